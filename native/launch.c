// banyan-launch --abi
// banyan-launch [OPTION]... -- PROGRAM [ARGUMENT]...
//
// Runs PROGRAM with no descriptor but 0 to 2, and exits only once every process that came from it has ended. SIGTERM
// or SIGHUP ends the whole tree, and so does the exit of PROGRAM, unless it is a job. Options apply in order.
//
//   --parent PID               also end when this process, the parent, dies
//   --wrapper                  PROGRAM wraps another launcher: leave the polite signals to that one
//   --job MARK                 relay output through a pipe; when PROGRAM exits, write "MARK CODE LEFT\n", where LEFT
//                              is 1 if processes remain, and let those run on
//   --started MARK             write MARK, as a terminal mark, just before PROGRAM runs
//   --ended MARK               write MARK, as a terminal mark, after the tree's last output; then wait for SIGTERM
//   --env NAME VALUE           set a variable for PROGRAM
//   --chdir DIR
//   --mounted DEVICE:INODE DIR fail unless DIR is a mount of that directory
//   --landlock FS NET SCOPES   deny these Landlock rights, except as allowed below
//   --allow RIGHTS PATH        PATH must exist, and contain no link
//   --allow-try RIGHTS PATH    as --allow, but skipped where that fails
//   --drop-privileges
#include "launch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

_Noreturn void fail(const char *what, const char *detail) {
  fprintf(stderr, "banyan-launch: %s: %s\n", what, detail);
  _exit(LAUNCH_FAILED);
}

// A child of Electron inherits dozens of descriptors: profile files, sockets, other terminals' masters.
static void close_inherited(void) {
  if (syscall(SYS_close_range, 3, ~0U, 0) == 0) return;
  DIR *open_files = opendir("/proc/self/fd");
  if (!open_files) fail("/proc/self/fd", strerror(errno));
  for (struct dirent *entry; (entry = readdir(open_files));) {
    int descriptor = atoi(entry->d_name);
    if (descriptor > 2 && descriptor != dirfd(open_files)) close(descriptor);
  }
  closedir(open_files);
}

struct launch {
  struct supervision supervision;
  const char *started_mark;
  int ruleset;
  bool drops_privileges;
  char **command;
};

// Consumes the option at the cursor if it is `name`, and returns its values.
static char **take(char ***cursor, const char *name, int count) {
  char **option = *cursor;
  if (strcmp(*option, name) != 0) return NULL;
  for (int index = 1; index <= count; index++) {
    if (!option[index]) fail(name, "needs more values");
  }
  *cursor += count + 1;
  return option + 1;
}

static uint64_t number(const char *text) {
  char *end;
  uint64_t value = strtoull(text, &end, 10);
  if (end == text || *end) fail(text, "not a number");
  return value;
}

static struct launch read_options(char **cursor) {
  struct launch launch = {.supervision.job_output = -1, .ruleset = -1};
  for (char **values; *cursor && !take(&cursor, "--", 0);) {
    if ((values = take(&cursor, "--parent", 1))) {
      prctl(PR_SET_PDEATHSIG, SIGTERM);
      if (getppid() != (pid_t)number(values[0])) fail("--parent", "already gone");
    } else if (take(&cursor, "--wrapper", 0)) {
      launch.supervision.child_is_wrapper = true;
    } else if ((values = take(&cursor, "--job", 1))) {
      launch.supervision.job_mark = values[0];
    } else if ((values = take(&cursor, "--started", 1))) {
      launch.started_mark = values[0];
    } else if ((values = take(&cursor, "--ended", 1))) {
      launch.supervision.ended_mark = values[0];
    } else if ((values = take(&cursor, "--env", 2))) {
      if (setenv(values[0], values[1], 1) != 0) fail(values[0], strerror(errno));
    } else if ((values = take(&cursor, "--chdir", 1))) {
      if (chdir(values[0]) != 0) fail(values[0], strerror(errno));
    } else if ((values = take(&cursor, "--mounted", 2))) {
      expect_mount(values[0], values[1]);
    } else if ((values = take(&cursor, "--landlock", 3))) {
      launch.ruleset = landlock_begin(number(values[0]), number(values[1]), number(values[2]));
    } else if ((values = take(&cursor, "--allow", 2))) {
      landlock_allow(launch.ruleset, number(values[0]), values[1], true);
    } else if ((values = take(&cursor, "--allow-try", 2))) {
      landlock_allow(launch.ruleset, number(values[0]), values[1], false);
    } else if (take(&cursor, "--drop-privileges", 0)) {
      launch.drops_privileges = true;
    } else {
      fail(*cursor, "unknown option");
    }
  }
  if (!*cursor) fail("usage", "banyan-launch [OPTION]... -- PROGRAM [ARGUMENT]...");
  launch.command = cursor;
  return launch;
}

static _Noreturn void become_command(const struct launch *launch, int job_input) {
  if (job_input >= 0 && (dup2(job_input, 1) < 0 || dup2(job_input, 2) < 0)) fail("dup2", strerror(errno));
  // In a group of its own, the command gets Ctrl+C and `kill 0`, and the supervisor gets neither.
  setpgid(0, 0);
  if (isatty(0)) tcsetpgrp(0, getpid());
  if (launch->ruleset >= 0) landlock_enforce(launch->ruleset);

  sigset_t none;
  sigemptyset(&none);
  // Node ignores SIGPIPE, and an ignored signal would be inherited.
  for (int signal_number = 1; signal_number < NSIG; signal_number++) signal(signal_number, SIG_DFL);
  sigprocmask(SIG_SETMASK, &none, NULL);

  if (launch->started_mark) dprintf(1, TERMINAL_MARK, launch->started_mark);
  execvp(launch->command[0], launch->command);
  fail(launch->command[0], strerror(errno));
}

int main(int count, char **arguments) {
  if (count == 2 && strcmp(arguments[1], "--abi") == 0) return printf("%d\n", landlock_abi()) < 0;

  close_inherited();
  block_supervisor_signals();
  // Leaves the terminal that Banyan itself was started from. Fails, rightly, for the leader of a new terminal.
  if (!isatty(0)) setsid();
  // Orphans, `nohup` and `setsid` children among them, come to this process and not to init.
  if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) fail("subreaper", strerror(errno));

  struct launch launch = read_options(arguments + 1);
  if (launch.drops_privileges) {
    drop_privileges();
    // Keeps the command from tracing this process, which Landlock does not confine.
    prctl(PR_SET_DUMPABLE, 0);
  }

  // Node's own "pipes" are sockets, on which `> /dev/stderr` fails.
  int job_pipe[2] = {-1, -1};
  if (launch.supervision.job_mark && pipe2(job_pipe, O_CLOEXEC) != 0) fail("pipe", strerror(errno));

  pid_t child = fork();
  if (child < 0) fail("fork", strerror(errno));
  if (child == 0) become_command(&launch, job_pipe[1]);

  if (job_pipe[1] >= 0) close(job_pipe[1]);
  launch.supervision.child = child;
  launch.supervision.job_output = job_pipe[0];
  supervise(&launch.supervision);
}
