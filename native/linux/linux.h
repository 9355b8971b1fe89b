#pragma once

#include "../posix/launch.h"

// confine.c
// What is done through this descriptor binds to the file itself, so a link swapped in after a check is never followed.
int open_without_links(const char *path);

// keep.c
void keep_mounted(const char *source, const char *path);

// tree.c
// The shallowest one, or 0.
pid_t find_descendant(pid_t ancestor, bool (*is_wanted)(pid_t));
