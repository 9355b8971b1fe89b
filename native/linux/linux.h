#pragma once

#include "../posix/launch.h"

#include <sys/stat.h>

// confine.c
// Opens `path` with O_PATH, and fails if any part of it is a symlink. Rules and mounts made through the descriptor apply
// to that very file, so a symlink that is swapped in after a check is never followed.
int open_without_links(const char *path);

// keep.c
enum { OPEN_TREE = 428, MOUNT_SETATTR = 442, CLONE_TREE = 1, READ_ONLY = 1 };
void keep_mounted(const char *source, const char *path);
// Wakes the keeper whenever an entry of this folder is created, deleted or moved.
void watch_folder(const char *path);
bool is_same_file(const struct stat *a, const struct stat *b);
// Returns a detached, read-only, recursive clone of the mount at `path`, or -1.
int clone_read_only(const char *path);
// Mounts the detached `tree` at `path`, and closes `tree`.
bool attach(int tree, const char *path);
bool mount_read_only(const char *source, const char *path);

// entries.c
bool take_entries_option(char ***cursor);
// The keeper calls this after it joins the sandbox's user namespace and before it joins `inside`, the sandbox's mount
// namespace.
void copy_outside_mounts(int inside);
// Brings the tracked folder up to date. Returns its path if a hidden entry could not be covered, and otherwise NULL.
const char *update_entries(bool has_joined);

// tree.c
// Returns the shallowest descendant that matches, or 0.
pid_t find_descendant(pid_t ancestor, bool (*is_wanted)(pid_t));
