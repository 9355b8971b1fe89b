// The part of the mount keeper (keep.c) that tracks the entries of one folder, which is the user's home. An entry is
// hidden if its name starts with a dot or was given with --hidden-name. With --show-entries, the sandbox has an empty
// folder there, and each entry that is not hidden is mounted into it. With --cover-entries, the sandbox has the real
// folder, and each hidden entry is covered with an empty mount.
#include "linux.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

// An entry can be replaced between the stat and the mount, so covering is retried.
#define COVER_ATTEMPTS 100
#define REMOVAL_TIMEOUT_MS 30000

static struct name {
  const char *text;
  struct name *next;
} *hidden_names, *skipped_names;

static const char *folder;
static bool covers;
static int outside = -1, outside_mounts = -1, inside_mounts = -1;

static void add_name(struct name **list, const char *text) {
  struct name *name = malloc(sizeof *name);
  if (!name) fail(text, strerror(errno));
  *name = (struct name){text, *list};
  *list = name;
}

static bool has_name(const struct name *list, const char *text) {
  for (; list; list = list->next) if (strcmp(list->text, text) == 0) return true;
  return false;
}

static void follow(const char *path, bool should_cover) {
  folder = path;
  covers = should_cover;
  outside = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (outside < 0) fail(path, strerror(errno));
  watch_folder(path);
}

static void await_removal(const char *path) {
  struct stat status;
  for (int waited_ms = 0; lstat(path, &status) == 0; waited_ms++) {
    if (waited_ms == REMOVAL_TIMEOUT_MS) fail(path, "the entries of this folder could not be mounted");
    poll(NULL, 0, 1);
  }
}

bool take_entries_option(char ***cursor) {
  char **values;
  if ((values = take(cursor, "--show-entries", 1))) follow(values[0], false);
  else if ((values = take(cursor, "--cover-entries", 1))) follow(values[0], true);
  else if ((values = take(cursor, "--hidden-name", 1))) add_name(&hidden_names, values[0]);
  else if ((values = take(cursor, "--leave-name", 1))) add_name(&skipped_names, values[0]);
  else if ((values = take(cursor, "--await-removal", 1))) await_removal(values[0]);
  else return false;
  return true;
}

// Makes a private copy of the outside mount namespace to clone mounts from. A mount can be cloned only from within its
// own namespace, and the keeper has no privileges in the outside one.
void copy_outside_mounts(int inside) {
  inside_mounts = inside;
  if (folder && !covers && unshare(CLONE_NEWNS) == 0) outside_mounts = open("/proc/self/ns/mnt", O_RDONLY);
}

static bool is_followed(const char *name) {
  if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || has_name(skipped_names, name)) return false;
  return covers == (name[0] == '.' || has_name(hidden_names, name));
}

// Whether the sandbox sees the real file at `path`.
static bool is_real_inside(const char *path, const char *name) {
  struct stat real, shown;
  return fstatat(outside, name, &real, AT_SYMLINK_NOFOLLOW) == 0 && lstat(path, &shown) == 0 && is_same_file(&real, &shown);
}

static void cover_folder(const char *path) {
  int target = open_without_links(path);
  if (fchdir(target) == 0) mount("tmpfs", ".", "tmpfs", MS_RDONLY | MS_NOSUID | MS_NODEV, NULL);
  close(target);
}

// Covers a hidden entry, and returns whether that succeeded. A symlink needs no cover, because the rules for its
// target's own path decide whether the target is readable.
static bool cover(const char *path, const char *name) {
  struct stat status;
  for (int attempt = 0; attempt < COVER_ATTEMPTS; attempt++) {
    if (!is_real_inside(path, name) || lstat(path, &status) != 0 || S_ISLNK(status.st_mode)) return true;
    if (S_ISDIR(status.st_mode)) cover_folder(path);
    else mount_read_only("/dev/null", path);
  }
  return false;
}

// Returns a second, writable mount of the sandbox's empty folder, which is read-only for the sandbox itself.
static int writable_folder(void) {
  static int writable = -1;
  if (writable >= 0) return writable;
  writable = (int)syscall(OPEN_TREE, AT_FDCWD, folder, CLONE_TREE);
  uint64_t attributes[4] = {0, READ_ONLY};
  syscall(MOUNT_SETATTR, writable, "", AT_EMPTY_PATH, attributes, sizeof attributes);
  return writable;
}

static int clone_from_outside(const char *path) {
  if (setns(outside_mounts, CLONE_NEWNS) != 0) return -1;
  int tree = clone_read_only(path);
  if (setns(inside_mounts, CLONE_NEWNS) != 0) fail(path, strerror(errno));
  return tree;
}

// Makes the sandbox's entry match the real one, by mounting, relinking or removing it.
static bool show(const char *path, const char *name) {
  char target[PATH_MAX] = {0}, shown_target[PATH_MAX] = {0};
  bool is_link = readlinkat(outside, name, target, sizeof target - 1) > 0;
  if (is_link && readlink(path, shown_target, sizeof shown_target - 1) > 0 && strcmp(target, shown_target) == 0) return true;
  if (is_real_inside(path, name)) return true;

  struct stat real;
  bool exists = fstatat(outside, name, &real, AT_SYMLINK_NOFOLLOW) == 0;
  int tree = exists && (S_ISDIR(real.st_mode) || S_ISREG(real.st_mode)) ? clone_from_outside(path) : -1;
  // If the kernel cannot clone mounts, leave in place whatever bubblewrap has mounted.
  if (exists && !is_link && tree < 0) return false;
  int writable = writable_folder();
  umount2(path, MNT_DETACH | UMOUNT_NOFOLLOW);
  if (unlinkat(writable, name, 0) != 0) unlinkat(writable, name, AT_REMOVEDIR);
  if (is_link) return symlinkat(target, writable, name) == 0;
  if (tree < 0) return true;
  if (S_ISDIR(real.st_mode)) mkdirat(writable, name, 0700);
  else mknodat(writable, name, S_IFREG | 0600, 0);
  return attach(tree, path);
}

static bool visit_entries(int parent, const char *path_in_parent, bool (*visit)(const char *path, const char *name)) {
  DIR *listing = fdopendir(openat(parent, path_in_parent, O_RDONLY | O_DIRECTORY));
  bool all_done = true;
  for (struct dirent *entry; listing && (entry = readdir(listing));) {
    char path[PATH_MAX];
    bool fits = snprintf(path, sizeof path, "%s/%s", folder, entry->d_name) < (int)sizeof path;
    if (fits && is_followed(entry->d_name) && !visit(path, entry->d_name)) all_done = false;
  }
  if (listing) closedir(listing);
  return all_done;
}

const char *update_entries(bool has_joined) {
  if (!folder) return NULL;
  if (covers) return has_joined && visit_entries(outside, ".", cover) ? NULL : folder;
  if (!has_joined || outside_mounts < 0) return NULL;
  visit_entries(outside, ".", show);
  // Remove the entries that the real folder does not have. This comes last, so that --await-removal can take the
  // removal of such an entry to mean that all the others are mounted.
  visit_entries(AT_FDCWD, folder, show);
  return NULL;
}
