// The supervisor: waits for the whole process tree to exit, and ends the tree when asked to stop.
#include "launch.h"

#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

// The time between SIGTERM and SIGKILL. It lets a shell save its history and Git remove its lock, without a noticeable
// wait.
#define GRACE_MS 400
// Killing is repeated, because a process may fork while the tree is being walked.
#define KILL_INTERVAL_MS 10

static int exit_code = LAUNCH_FAILED;
static volatile sig_atomic_t asked_to_stop;

static sigset_t signal_set(const int *numbers) {
  sigset_t set;
  sigemptyset(&set);
  for (; *numbers; numbers++) sigaddset(&set, *numbers);
  return set;
}

void block_supervisor_signals(void) {
  sigset_t set = signal_set((int[]){SIGCHLD, SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGTSTP, SIGTTIN, SIGTTOU, SIGPIPE, 0});
  sigprocmask(SIG_BLOCK, &set, NULL);
}

static long long now_ms(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000LL + time.tv_nsec / 1000000;
}

// Copies one chunk to stdout, and returns the number of bytes read. If stdout is closed the bytes are dropped, so that
// the tree does not block on a full pipe.
static ssize_t relay(int from) {
  static char buffer[65536];
  ssize_t length = read(from, buffer, sizeof buffer);
  for (ssize_t sent = 0, step; sent < length; sent += step) {
    if ((step = write(1, buffer + sent, length - sent)) < 0) break;
  }
  return length;
}

// Relays only what the pipe holds now: a background child may never stop writing.
static void relay_pending(int from) {
  int pending = 0;
  if (from >= 0) ioctl(from, FIONREAD, &pending);
  for (ssize_t length; pending > 0 && (length = relay(from)) > 0;) pending -= length;
}

// Reaps the children that have exited, and returns whether any child is left.
static bool reap(pid_t child, bool *child_exited) {
  for (;;) {
    int status;
    pid_t pid = waitpid(-1, &status, WNOHANG);
    if (pid <= 0) return pid == 0;
    if (pid != child || *child_exited) continue;
    *child_exited = true;
    exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
}

static void exit_on_signal(int signal_number) {
  (void)signal_number;
  _exit(exit_code);
}

// Writes the end mark and waits for main to send a signal. Output that is still in a terminal's buffer is lost when
// the terminal closes, so the launcher keeps it open until main has read the mark.
static void await_main_reading_mark(const char *mark) {
  sigset_t releasing = signal_set((int[]){SIGTERM, SIGHUP, SIGALRM, 0});
  signal(SIGTERM, exit_on_signal);
  signal(SIGHUP, exit_on_signal);
  signal(SIGALRM, exit_on_signal);
  sigprocmask(SIG_UNBLOCK, &releasing, NULL);
  // After a stop, main may be dead and never send its signal, so wait for one second at most.
  if (asked_to_stop) alarm(1);
  // Resume output, in case the user paused it with Ctrl+S.
  tcflow(1, TCOOFF);
  tcflow(1, TCOON);
  if (dprintf(1, TERMINAL_MARK, mark) > 0) pause();
}

static void record_signal(int signal_number) {
  if (signal_number != SIGCHLD) asked_to_stop = true;
}

// Sleeps until a signal arrives, `output` is readable or the timeout passes, and returns whether `output` is readable.
// Signals are blocked everywhere except in this function.
static bool await_event(int output, int timeout_ms) {
  sigset_t during;
  sigprocmask(SIG_BLOCK, NULL, &during);
  for (int *watched = (int[]){SIGCHLD, SIGTERM, SIGHUP, 0}; *watched; watched++) {
    signal(*watched, record_signal);
    sigdelset(&during, *watched);
  }
  fd_set readable;
  FD_ZERO(&readable);
  if (output >= 0) FD_SET(output, &readable);
  struct timespec timeout = {.tv_nsec = timeout_ms * 1000000L};
  bool has_output = pselect(output + 1, &readable, NULL, NULL, timeout_ms < 0 ? NULL : &timeout, &during) > 0;
  // pselect() delivers no signal when output is ready, so a flood of output would delay a stop forever. Unblocking the
  // signals for a moment delivers them.
  sigset_t before;
  sigprocmask(SIG_SETMASK, &during, &before);
  sigprocmask(SIG_SETMASK, &before, NULL);
  return has_output;
}

int supervise(const struct supervision *supervision) {
  int output = supervision->job_output;
  bool child_exited = false, reported = false;
  // When to send SIGKILL, or 0 until the tree has been asked to stop.
  long long kill_at = 0;

  for (;;) {
    bool any_left = reap(supervision->child, &child_exited) || orphans_remain();
    if (child_exited && supervision->job_mark && !reported) {
      relay_pending(output);
      dprintf(1, "%s %d %d\n", supervision->job_mark, exit_code, any_left);
      reported = true;
    }
    if (!any_left) break;

    if (kill_at == 0 && (asked_to_stop || (child_exited && !supervision->job_mark))) {
      kill_at = now_ms() + GRACE_MS;
      pid_t spared = supervision->child_is_wrapper ? supervision->child : 0;
      // An interactive shell ignores SIGTERM, and a suspended process acts on neither signal until it gets SIGCONT.
      for (int *graceful = (int[]){SIGHUP, SIGTERM, SIGCONT, 0}; *graceful; graceful++) signal_descendants(*graceful, spared);
    } else if (kill_at != 0 && now_ms() >= kill_at) {
      signal_descendants(SIGKILL, 0);
    }

    if (await_event(output, kill_at == 0 ? WATCH_INTERVAL_MS : KILL_INTERVAL_MS) && relay(output) <= 0) output = -1;
    if (supervision->parent != 0 && getppid() != supervision->parent) asked_to_stop = true;
  }

  relay_pending(output);
  if (supervision->ended_mark) await_main_reading_mark(supervision->ended_mark);
  return exit_code;
}

// With --again: waits for the byte 1 on stdin, which asks for another run. Any other byte is input that the last run
// left unread. The function then returns false and the launcher exits, so that no later run receives that input.
bool await_rerun_request(void) {
  while (!asked_to_stop && !await_event(0, -1)) continue;
  char request;
  return !asked_to_stop && read(0, &request, 1) == 1 && request == '\1';
}
