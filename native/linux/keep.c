// A mount belongs to a file, not to its name. When a program outside replaces that file, as Git does its config, the
// kernel drops the mount. The keeper is a process outside the sandbox, unseen from inside, that puts it back.
#include "linux.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { OPEN_TREE = 428, MOVE_MOUNT = 429, MOUNT_SETATTR = 442, OWNING_USER_NAMESPACE = 0xb701 };
enum { CLONE_TREE = 1, WHOLE_TREE = 0x8000, BY_DESCRIPTORS = 0x44, READ_ONLY_NO_SUID_NO_DEVICES = 7 };

#define START_INTERVAL_MS 5
// For a user who has no inotify watches left.
#define POLL_INTERVAL_MS 20

static struct kept {
  const char *source, *path;
  // The file that the mount is on. While it is open, no other can take its inode number.
  int file;
  struct kept *next;
} *all_kept;

static int outside_root = -1, changes = -1, timeout_ms = -1;

static int open_outside(const char *path) { return openat(outside_root, path + 1, O_PATH | O_NOFOLLOW | O_CLOEXEC); }

void keep_mounted(const char *source, const char *path) {
  if (!all_kept) {
    outside_root = open("/", O_PATH | O_CLOEXEC);
    changes = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
  }
  struct kept *kept = malloc(sizeof *kept);
  char *copy = strdup(path);
  if (!kept || !copy) fail(path, strerror(errno));
  if (inotify_add_watch(changes, dirname(copy), IN_CREATE | IN_MOVED_TO) < 0) timeout_ms = POLL_INTERVAL_MS;
  *kept = (struct kept){source, path, open_outside(path), all_kept};
  if (kept->file < 0) fail(path, strerror(errno));
  all_kept = kept;
}

static bool is_same_file(const struct stat *a, const struct stat *b) { return a->st_dev == b->st_dev && a->st_ino == b->st_ino; }

static bool shares(pid_t pid, const char *entry) {
  char path[64];
  struct stat own, other;
  snprintf(path, sizeof path, "/proc/self/%s", entry);
  if (stat(path, &own) != 0) return false;
  snprintf(path, sizeof path, "/proc/%d/%s", pid, entry);
  return stat(path, &other) == 0 && is_same_file(&own, &other);
}

// It runs only once the mounts are complete, and cut off from those outside.
static bool is_inner_launcher(pid_t pid) { return shares(pid, "exe") && !shares(pid, "ns/mnt"); }

static bool join_mounts_of(pid_t pid) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/ns/mnt", pid);
  int mounts = open(path, O_RDONLY);
  // Whoever made a user namespace has every capability in it. Started by root, bubblewrap makes none.
  setns(ioctl(mounts, OWNING_USER_NAMESPACE), CLONE_NEWUSER);
  return setns(mounts, CLONE_NEWNS) == 0;
}

// Where there is nothing at the path, as when the sandbox is not shown it, there is nothing to cover.
static bool mount_again(const struct kept *kept) {
  int target = open_without_links(kept->path);
  if (target < 0) return errno == ENOENT;
  int source = open_without_links(kept->source);
  int tree = (int)syscall(OPEN_TREE, source, "", CLONE_TREE | WHOLE_TREE | AT_EMPTY_PATH);
  uint64_t attributes[4] = {READ_ONLY_NO_SUID_NO_DEVICES};
  bool is_mounted = syscall(MOUNT_SETATTR, tree, "", WHOLE_TREE | AT_EMPTY_PATH, attributes, sizeof attributes) == 0 &&
                    syscall(MOVE_MOUNT, tree, "", target, "", BY_DESCRIPTORS) == 0;
  close(target), close(source), close(tree);
  return is_mounted;
}

static bool was_replaced(const struct kept *kept) {
  struct stat then, now;
  if (fstatat(outside_root, kept->path + 1, &now, AT_SYMLINK_NOFOLLOW) != 0) return false;
  return fstat(kept->file, &then) != 0 || !is_same_file(&then, &now);
}

static _Noreturn void keep(pid_t launcher) {
  pid_t inner;
  while (!(inner = find_descendant(launcher, is_inner_launcher))) poll(NULL, 0, START_INTERVAL_MS);
  bool has_joined = join_mounts_of(inner);
  // Joining cleared it.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  while (getppid() == launcher) {
    for (struct kept *kept = all_kept; kept; kept = kept->next) {
      while (was_replaced(kept)) {
        close(kept->file);
        kept->file = open_outside(kept->path);
        // A mount fails, too, on a file that has just been replaced once more.
        if ((has_joined && mount_again(kept)) || was_replaced(kept)) continue;
        kill(launcher, SIGTERM);
        fail(kept->path, "replaced from outside, and cannot be protected again");
      }
    }
    char events[4096];
    poll(&(struct pollfd){.fd = changes, .events = POLLIN}, 1, timeout_ms);
    while (read(changes, events, sizeof events) > 0) continue;
  }
  _exit(0);
}

// The keeper is part of the tree, and so ends with it.
void before_command(void) {
  if (!all_kept) return;
  pid_t launcher = getpid(), keeper = fork();
  if (keeper < 0) fail("fork", strerror(errno));
  if (keeper > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A launcher that has failed already sends no signal.
  if (getppid() != launcher) _exit(0);
  sigset_t stop;
  sigemptyset(&stop);
  sigaddset(&stop, SIGTERM);
  sigprocmask(SIG_UNBLOCK, &stop, NULL);
  keep(launcher);
}
