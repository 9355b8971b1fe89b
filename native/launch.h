// banyan-launch: what Node cannot do around a child process. It holds no policy: main/sandbox decides every right.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

// The exit code of a launch that failed before the command ran, as with env(1) and timeout(1).
#define LAUNCH_FAILED 125

// An escape sequence that terminals ignore. It is wrapped here, so that printing a command line cannot imitate it.
#define TERMINAL_MARK "\033]7717;%s\007"

_Noreturn void fail(const char *what, const char *detail);

// confine.c
int landlock_abi(void);
int landlock_begin(uint64_t filesystem, uint64_t network, uint64_t scopes);
void landlock_allow(int ruleset, uint64_t rights, const char *path, bool required);
void landlock_enforce(int ruleset);
void expect_mount(const char *identity, const char *path);
void drop_privileges(void);

// tree.c
void signal_descendants(int signal_number, pid_t spared);

// supervise.c
struct supervision {
  pid_t child;
  // The child only wraps the real command, and would take it down at once if it were asked to end.
  bool child_is_wrapper;
  // Without a job: -1. With one: the pipe that the tree writes to, and the mark that reports the child's exit.
  int job_output;
  const char *job_mark;
  // Written to the terminal after the tree's last output.
  const char *ended_mark;
};
void block_supervisor_signals(void);
_Noreturn void supervise(const struct supervision *supervision);
