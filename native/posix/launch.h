#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

// The exit code of a launch that failed before the command ran, as with env(1) and timeout(1).
#define LAUNCH_FAILED 125

// A mark for main to find in a terminal's output, as an escape sequence that terminals ignore. The escape characters
// are added here and not passed as arguments, so that printing the launcher's command line cannot produce a mark.
#define TERMINAL_MARK "\033]7717;%s\007"

// launch.c
_Noreturn void fail(const char *what, const char *detail);
// Consumes the option at the cursor if it is `name`, and returns its `count` values. Otherwise returns NULL.
char **take(char ***cursor, const char *name, int count);
unsigned long long parse_number(const char *text);

// attributes.c
bool has_own_attributes(const char *path);

// supervise.c
struct supervision {
  pid_t child;
  // The pid given with --parent. The tree is stopped when that process dies. 0 disables the check.
  pid_t parent;
  // Whether the child only wraps the real command, as bubblewrap does. A wrapper is not sent SIGHUP or SIGTERM, because
  // its exit would kill the command without a grace period.
  bool child_is_wrapper;
  // With --job: the pipe that the tree writes to, and the mark that reports the child's exit. Otherwise -1 and NULL.
  int job_output;
  const char *job_mark;
  // A mark to write to the terminal after the tree's last output, or NULL.
  const char *ended_mark;
};
void block_supervisor_signals(void);
// Returns the child's exit code, once the whole tree has ended.
int supervise(const struct supervision *supervision);
bool await_rerun_request(void);

// Implemented for each OS, in linux/ and macos/.
// How often to poll for changes that no signal reports, or -1 if polling is not needed.
extern const int WATCH_INTERVAL_MS;
// Makes orphans stay in this process's tree, if the OS can do that.
void watch_tree(void);
// Asks for SIGTERM when the parent dies, if the OS can do that.
void watch_parent(void);
// Whether the tree has orphans that were reparented elsewhere, so that waitpid() no longer reports them.
bool orphans_remain(void);
// Signals every process of the tree except `spared`, which is 0 to spare none.
void signal_descendants(int signal_number, pid_t spared);
// Consumes the option at the cursor if it is specific to this OS, and returns whether it did.
bool take_system_option(char ***cursor);
// Called after the options have been read, and before the command is started.
void before_command(void);
// Called in the child, just before exec.
void confine_command(void);
