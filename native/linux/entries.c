// Keeps the sandbox's view of one folder, the user's home, up to date as entries are created, deleted and replaced in
// the real folder. Apart from option parsing, this code runs in the mount keeper: a process that the outer launcher
// forks, and that changes the sandbox's mounts from outside it (keep.c). The keeper calls update_entries() when it
// starts and after every change.
//
// An entry is hidden if its name starts with a dot or was given with --hidden-name. There are two modes:
// - --show-entries: the sandbox has an empty tmpfs in place of the folder, and each entry that is not hidden is mounted
//   into it. A failure only leaves an entry missing or outdated, so it is ignored.
// - --cover-entries: the sandbox has the real folder, and each hidden entry is covered, which means that an empty mount
//   is put on top of it. A failure would expose the entry, so it stops the sandbox.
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

// The names given with --hidden-name and with --leave-name. Entries in the second list are neither mounted nor covered.
static struct name {
  const char *text;
  struct name *next;
} *hidden_names, *leave_names;

// The path of the tracked folder, or NULL if neither mode was requested.
static const char *folder;
// True for --cover-entries, and false for --show-entries.
static bool is_cover_mode;
// A descriptor of the real folder. After the keeper joins the sandbox, the path `folder` leads to the sandbox's view.
static int real_folder = -1;
// Descriptors of two mount namespaces: a copy of the one outside the sandbox, and the sandbox's own.
static int outside_namespace = -1, sandbox_namespace = -1;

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

static void track_folder(const char *path, bool should_cover) {
  folder = path;
  is_cover_mode = should_cover;
  real_folder = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (real_folder < 0) fail(path, strerror(errno));
  watch_folder(path);
}

// Runs in the inner launcher, and delays the command until the keeper has mounted the entries. `path` is a marker
// symlink that exists only in the sandbox's folder, and update_entries() removes it as its last step.
static void await_removal(const char *path) {
  struct stat status;
  for (int waited_ms = 0; lstat(path, &status) == 0; waited_ms++) {
    if (waited_ms == REMOVAL_TIMEOUT_MS) fail(path, "the entries of this folder could not be mounted");
    poll(NULL, 0, 1);
  }
}

bool take_entries_option(char ***cursor) {
  char **values;
  if ((values = take(cursor, "--show-entries", 1))) track_folder(values[0], false);
  else if ((values = take(cursor, "--cover-entries", 1))) track_folder(values[0], true);
  else if ((values = take(cursor, "--hidden-name", 1))) add_name(&hidden_names, values[0]);
  else if ((values = take(cursor, "--leave-name", 1))) add_name(&leave_names, values[0]);
  else if ((values = take(cursor, "--await-removal", 1))) await_removal(values[0]);
  else return false;
  return true;
}

// Makes a private copy of the outside mount namespace to clone mounts from. A mount can be cloned only from within its
// own namespace, and the keeper has no privileges in the outside one.
void copy_outside_mounts(int inside) {
  sandbox_namespace = inside;
  if (folder && !is_cover_mode && unshare(CLONE_NEWNS) == 0) outside_namespace = open("/proc/self/ns/mnt", O_RDONLY);
}

// Whether the current mode acts on an entry: cover mode on the hidden entries, and show mode on all the others.
static bool is_tracked(const char *name) {
  if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || has_name(leave_names, name)) return false;
  return is_cover_mode == (name[0] == '.' || has_name(hidden_names, name));
}

// Whether `path` in the sandbox is the same file as the entry `name` of the real folder.
static bool sandbox_sees_real_entry(const char *path, const char *name) {
  struct stat real, shown;
  return fstatat(real_folder, name, &real, AT_SYMLINK_NOFOLLOW) == 0 && lstat(path, &shown) == 0 && is_same_file(&real, &shown);
}

static void cover_folder(const char *path) {
  int target = open_without_links(path);
  if (fchdir(target) == 0) mount("tmpfs", ".", "tmpfs", MS_RDONLY | MS_NOSUID | MS_NODEV, NULL);
  close(target);
}

// Covers a hidden entry. Returns true once the entry is covered or gone, and false if every attempt failed. A symlink
// needs no cover, because the rules for its target's own path decide whether the target is readable.
static bool cover_entry(const char *path, const char *name) {
  struct stat status;
  for (int attempt = 0; attempt < COVER_ATTEMPTS; attempt++) {
    if (!sandbox_sees_real_entry(path, name) || lstat(path, &status) != 0 || S_ISLNK(status.st_mode)) return true;
    if (S_ISDIR(status.st_mode)) cover_folder(path);
    else mount_read_only("/dev/null", path);
  }
  return false;
}

// Returns a second, writable mount of the sandbox's empty folder, which is read-only for the sandbox itself.
static int writable_mount_of_folder(void) {
  static int writable = -1;
  if (writable >= 0) return writable;
  writable = (int)syscall(OPEN_TREE, AT_FDCWD, folder, CLONE_TREE);
  uint64_t attributes[4] = {[FLAGS_TO_CLEAR] = READ_ONLY};
  syscall(MOUNT_SETATTR, writable, "", AT_EMPTY_PATH, attributes, sizeof attributes);
  return writable;
}

// Returns a detached, read-only clone of the real `path`, or -1. The keeper leaves the sandbox's namespace to make it.
static int clone_from_outside(const char *path) {
  if (setns(outside_namespace, CLONE_NEWNS) != 0) return -1;
  int tree = clone_read_only(path);
  if (setns(sandbox_namespace, CLONE_NEWNS) != 0) fail(path, strerror(errno));
  return tree;
}

// Makes the sandbox's entry match the real one: a file or folder is mounted, a symlink is recreated, and an entry that
// the real folder lacks is removed. Returns false if that failed.
static bool sync_entry(const char *path, const char *name) {
  char target[PATH_MAX] = {0}, shown_target[PATH_MAX] = {0};
  bool is_link = readlinkat(real_folder, name, target, sizeof target - 1) > 0;
  if (is_link && readlink(path, shown_target, sizeof shown_target - 1) > 0 && strcmp(target, shown_target) == 0) return true;
  if (sandbox_sees_real_entry(path, name)) return true;

  struct stat real;
  bool exists = fstatat(real_folder, name, &real, AT_SYMLINK_NOFOLLOW) == 0;
  int tree = exists && (S_ISDIR(real.st_mode) || S_ISREG(real.st_mode)) ? clone_from_outside(path) : -1;
  // If the kernel cannot clone mounts, leave in place whatever bubblewrap has mounted.
  if (exists && !is_link && tree < 0) return false;
  // Remove the old entry, and then create the new one: a symlink, or a mount point with its mount.
  int writable = writable_mount_of_folder();
  umount2(path, MNT_DETACH | UMOUNT_NOFOLLOW);
  if (unlinkat(writable, name, 0) != 0) unlinkat(writable, name, AT_REMOVEDIR);
  if (is_link) return symlinkat(target, writable, name) == 0;
  if (tree < 0) return true;
  if (S_ISDIR(real.st_mode)) mkdirat(writable, name, 0700);
  else mknodat(writable, name, S_IFREG | 0600, 0);
  return attach_mount(tree, path);
}

// Lists a folder and calls `visit` for each tracked name, with its path in the sandbox. Returns whether all succeeded.
static bool visit_entries(int parent, const char *path_in_parent, bool (*visit)(const char *path, const char *name)) {
  DIR *listing = fdopendir(openat(parent, path_in_parent, O_RDONLY | O_DIRECTORY));
  bool all_done = true;
  for (struct dirent *entry; listing && (entry = readdir(listing));) {
    char path[PATH_MAX];
    bool fits = snprintf(path, sizeof path, "%s/%s", folder, entry->d_name) < (int)sizeof path;
    if (fits && is_tracked(entry->d_name) && !visit(path, entry->d_name)) all_done = false;
  }
  if (listing) closedir(listing);
  return all_done;
}

const char *update_entries(bool is_in_sandbox_namespace) {
  if (!folder) return NULL;
  // Only cover mode reports a failure, by returning the folder's path.
  if (is_cover_mode) return is_in_sandbox_namespace && visit_entries(real_folder, ".", cover_entry) ? NULL : folder;
  if (!is_in_sandbox_namespace || outside_namespace < 0) return NULL;
  // First pass, over the real folder: add or replace entries in the sandbox.
  visit_entries(real_folder, ".", sync_entry);
  // Second pass, over the sandbox's folder: remove the entries that the real folder lacks. The marker of
  // --await-removal is such an entry, so this pass must come last: the command starts as soon as the marker is gone.
  visit_entries(AT_FDCWD, folder, sync_entry);
  return NULL;
}
