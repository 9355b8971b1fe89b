// Finds and signals the process tree on macOS. There is no subreaper and no PID namespace, so launchd adopts orphans,
// and the tree has to be found by scanning all processes. Without a sandbox, the tree is this process's descendants
// plus the processes in its POSIX session (see setsid). Inside Seatbelt, which allows signals only within one sandbox,
// the tree is every process that this process may signal.
#include "../posix/launch.h"

#include <libproc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/proc.h>
#include <unistd.h>

// Guards against a cycle of parents, which can appear if pids are reused during the walk.
#define MAX_DEPTH 256

const int WATCH_INTERVAL_MS = 100;

static bool is_whole_sandbox;

void watch_tree(void) {}
void watch_parent(void) {}
void before_command(void) {}
void confine_command(void) {}

bool take_system_option(char ***cursor) {
  if (!take(cursor, "--whole-sandbox", 0)) return false;
  // The parent is outside the sandbox. If it can be signalled, the tree would include all of the user's processes.
  if (kill(getppid(), 0) == 0) fail("--whole-sandbox", "this sandbox does not confine signals");
  return is_whole_sandbox = true;
}

static bool read_process_info(pid_t pid, struct proc_bsdshortinfo *info) {
  return proc_pidinfo(pid, PROC_PIDT_SHORTBSDINFO, 0, info, sizeof *info) == sizeof *info;
}

static bool is_in_tree(pid_t pid) {
  struct proc_bsdshortinfo info;
  if (pid <= 1 || pid == getpid() || !read_process_info(pid, &info) || info.pbsi_status == SZOMB) return false;
  if (is_whole_sandbox) return kill(pid, 0) == 0;
  if (getsid(pid) == getpid()) return true;
  for (int depth = 0; depth < MAX_DEPTH && info.pbsi_ppid > 1; depth++) {
    if ((pid_t)info.pbsi_ppid == getpid()) return true;
    if (!read_process_info((pid_t)info.pbsi_ppid, &info)) break;
  }
  return false;
}

// Signals the tree and returns its size. Signal 0 only counts. All processes are found before any is signalled, since a
// parent's death would orphan its children.
static int signal_tree(int signal_number, pid_t spared) {
  int capacity = proc_listallpids(NULL, 0) + 256;
  pid_t *pids = calloc((size_t)capacity, sizeof *pids);
  int count = pids ? proc_listallpids(pids, capacity * (int)sizeof *pids) : 0;
  int found = 0;
  for (int index = 0; index < count; index++) {
    if (pids[index] != spared && is_in_tree(pids[index])) pids[found++] = pids[index];
  }
  for (int index = 0; index < found && signal_number != 0; index++) kill(pids[index], signal_number);
  free(pids);
  return found;
}

bool orphans_remain(void) { return signal_tree(0, 0) > 0; }

void signal_descendants(int signal_number, pid_t spared) { signal_tree(signal_number, spared); }
