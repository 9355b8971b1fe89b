// Waits for the tree, and ends it when asked. As a subreaper, "no child is left" means that all of it has ended.
#include "launch.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

// Long enough for a shell to save its history and for Git to remove its lock; short enough not to be waited for.
#define GRACE_MS 400
// Killing is repeated, because a process may fork while the tree is being walked.
#define KILL_INTERVAL_MS 10

static int exit_code = LAUNCH_FAILED;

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

// Returns how many bytes were read. If nobody listens any more they are dropped, so that the tree is not blocked.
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

// Returns whether any child is left.
static bool reap(pid_t child, bool *child_exited) {
  for (;;) {
    int status;
    pid_t pid = waitpid(-1, &status, WNOHANG | __WALL);
    if (pid <= 0) return pid == 0;
    if (pid != child || *child_exited) continue;
    *child_exited = true;
    exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
}

static void leave(int signal_number) {
  (void)signal_number;
  _exit(exit_code);
}

// Output still in a terminal's buffer is lost when the terminal closes, so it is held open until main has read the mark.
static void await_reader(const char *mark, bool was_asked_to_stop) {
  sigset_t releasing = signal_set((int[]){SIGTERM, SIGHUP, SIGALRM, 0});
  signal(SIGTERM, leave);
  signal(SIGHUP, leave);
  signal(SIGALRM, leave);
  sigprocmask(SIG_UNBLOCK, &releasing, NULL);
  // The reader may be dead.
  if (was_asked_to_stop) alarm(1);
  // Undoes a Ctrl+S.
  tcflow(1, TCOOFF);
  tcflow(1, TCOON);
  if (dprintf(1, TERMINAL_MARK, mark) > 0) pause();
}

_Noreturn void supervise(const struct supervision *supervision) {
  sigset_t watched = signal_set((int[]){SIGCHLD, SIGTERM, SIGHUP, 0});
  struct pollfd sources[] = {
      {.fd = signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK), .events = POLLIN},
      {.fd = supervision->job_output, .events = POLLIN},
  };
  // Without it there is no waiting for signals; the tree is ended instead of being left unwatched.
  bool asked_to_stop = sources[0].fd < 0;
  bool child_exited = false, reported = false;
  long long kill_at = 0;

  for (;;) {
    bool any_left = reap(supervision->child, &child_exited);
    if (child_exited && supervision->job_mark && !reported) {
      relay_pending(sources[1].fd);
      dprintf(1, "%s %d %d\n", supervision->job_mark, exit_code, any_left);
      reported = true;
    }
    if (!any_left) break;

    if (kill_at == 0 && (asked_to_stop || (child_exited && !supervision->job_mark))) {
      kill_at = now_ms() + GRACE_MS;
      pid_t spared = supervision->child_is_wrapper ? supervision->child : 0;
      // An interactive shell ignores SIGTERM, and a stopped job acts on neither until it is continued.
      for (int *polite = (int[]){SIGHUP, SIGTERM, SIGCONT, 0}; *polite; polite++) signal_descendants(*polite, spared);
    } else if (kill_at != 0 && now_ms() >= kill_at) {
      signal_descendants(SIGKILL, 0);
    }

    poll(sources, 2, kill_at == 0 ? -1 : KILL_INTERVAL_MS);
    if (sources[1].revents && relay(sources[1].fd) <= 0) sources[1].fd = -1;
    for (struct signalfd_siginfo received; read(sources[0].fd, &received, sizeof received) > 0;) {
      if (received.ssi_signo != SIGCHLD) asked_to_stop = true;
    }
  }

  if (supervision->ended_mark) await_reader(supervision->ended_mark, asked_to_stop);
  _exit(exit_code);
}
