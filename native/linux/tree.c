// Finds and signals the descendants of this process.
#include "linux.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

const int WATCH_INTERVAL_MS = -1;

// As a subreaper, this process adopts the tree's orphans, including `nohup` and `setsid` children, instead of init.
void watch_tree(void) {
  if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) fail("subreaper", strerror(errno));
}

void watch_parent(void) { prctl(PR_SET_PDEATHSIG, SIGTERM); }

// A subreaper adopts every orphan, so waitpid() already reports them all.
bool orphans_remain(void) { return false; }

struct pids {
  pid_t *items;
  size_t count, capacity;
};

static void add(struct pids *pids, pid_t pid) {
  if (pids->count == pids->capacity) {
    size_t capacity = pids->capacity * 2 + 64;
    pid_t *items = realloc(pids->items, capacity * sizeof *items);
    // The supervisor repeats the walk until no child is left, so a process that is missed now is found later.
    if (!items) return;
    pids->items = items;
    pids->capacity = capacity;
  }
  pids->items[pids->count++] = pid;
}

// Adds the children that the kernel lists for each thread of `parent`.
static void add_listed_children(struct pids *pids, pid_t parent) {
  char path[320];
  snprintf(path, sizeof path, "/proc/%d/task", parent);
  DIR *threads = opendir(path);
  if (!threads) return;
  for (struct dirent *thread; (thread = readdir(threads));) {
    if (thread->d_name[0] == '.') continue;
    snprintf(path, sizeof path, "/proc/%d/task/%s/children", parent, thread->d_name);
    FILE *children = fopen(path, "re");
    if (!children) continue;
    for (pid_t child; fscanf(children, "%d", &child) == 1;) add(pids, child);
    fclose(children);
  }
  closedir(threads);
}

// The fallback for kernels built without CONFIG_PROC_CHILDREN.
static void add_scanned_children(struct pids *pids, pid_t parent) {
  DIR *processes = opendir("/proc");
  if (!processes) return;
  for (struct dirent *entry; (entry = readdir(processes));) {
    pid_t pid = atoi(entry->d_name);
    char text[512];
    snprintf(text, sizeof text, "/proc/%d/stat", pid);
    FILE *status = pid > 0 ? fopen(text, "re") : NULL;
    if (!status) continue;
    text[fread(text, 1, sizeof text - 1, status)] = '\0';
    fclose(status);
    // The process name is in parentheses and may itself contain any character, so parse from the last ')'.
    const char *after_name = strrchr(text, ')');
    pid_t found;
    if (after_name && sscanf(after_name, ") %*c %d", &found) == 1 && found == parent) add(pids, pid);
  }
  closedir(processes);
}

// Lists the tree breadth-first, beginning with `ancestor` itself.
static struct pids tree_of(pid_t ancestor) {
  bool has_children_files = access("/proc/thread-self/children", R_OK) == 0;
  struct pids tree = {0};
  add(&tree, ancestor);
  for (size_t index = 0; index < tree.count; index++) (has_children_files ? add_listed_children : add_scanned_children)(&tree, tree.items[index]);
  return tree;
}

pid_t find_descendant(pid_t ancestor, bool (*is_wanted)(pid_t)) {
  struct pids tree = tree_of(ancestor);
  pid_t found = 0;
  for (size_t index = 1; index < tree.count && !found; index++) {
    if (is_wanted(tree.items[index])) found = tree.items[index];
  }
  free(tree.items);
  return found;
}

void signal_descendants(int signal_number, pid_t spared) {
  struct pids tree = tree_of(getpid());
  for (size_t index = 1; index < tree.count; index++) {
    if (tree.items[index] != spared) kill(tree.items[index], signal_number);
  }
  free(tree.items);
}
