// Relays a job's input and output. A write-restricted token cannot open the named pipes that Node creates for a child,
// so the launcher can use a loopback connection to Node instead. The command itself always gets anonymous pipes, which
// do work under that token.
#include "launch.h"

#include <stdlib.h>
#include <string.h>

// A read from an anonymous pipe cannot be interrupted, so the pipe is polled at this interval.
#define IDLE_MS 5

static SOCKET connection = INVALID_SOCKET;
static HANDLE from_command;
static SRWLOCK sending = SRWLOCK_INIT;

// If the other end has closed, the bytes are dropped, so that the tree does not block on a full pipe.
static void send_all(const char *bytes, DWORD length) {
  for (DWORD sent = 0, step = 1; sent < length && (int)step > 0; sent += step) {
    if (connection != INVALID_SOCKET) step = (DWORD)send(connection, bytes + sent, (int)(length - sent), 0);
    else if (!WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), bytes + sent, length - sent, &step, NULL)) return;
  }
}

void connect_relay(const wchar_t *port, const wchar_t *token) {
  WSADATA version;
  struct sockaddr_in host = {.sin_family = AF_INET, .sin_port = htons((u_short)wcstoul(port, NULL, 10))};
  host.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  if (WSAStartup(MAKEWORD(2, 2), &version) != 0 || (connection = socket(AF_INET, SOCK_STREAM, 0)) == INVALID_SOCKET ||
      connect(connection, (struct sockaddr *)&host, sizeof host) != 0) {
    fail(L"--connect", (DWORD)WSAGetLastError());
  }
  setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, (const char *)&(BOOL){TRUE}, sizeof(BOOL));
  const char *text = to_utf8(token);
  send_all(text, (DWORD)strlen(text));
}

// Sends only what the pipe holds now, because a background child may never stop writing, and then sends `then`. Returns
// whether the pipe held any output.
static bool send_pending(const char *then) {
  static char buffer[65536];
  AcquireSRWLockExclusive(&sending);
  DWORD pending = 0, length;
  PeekNamedPipe(from_command, NULL, 0, NULL, &pending, NULL);
  bool had_output = pending > 0;
  for (; pending > 0 && ReadFile(from_command, buffer, min(pending, sizeof buffer), &length, NULL); pending -= length) {
    send_all(buffer, length);
  }
  send_all(then, (DWORD)strlen(then));
  ReleaseSRWLockExclusive(&sending);
  return had_output;
}

static DWORD WINAPI relay_output(void *unused) {
  for (;;) {
    if (!send_pending("")) Sleep(IDLE_MS);
  }
  return (DWORD)(UINT_PTR)unused;
}

static DWORD WINAPI relay_input(void *to_command) {
  char buffer[4096];
  DWORD written;
  for (int length; (length = recv(connection, buffer, sizeof buffer, 0)) > 0;) {
    if (!WriteFile(to_command, buffer, (DWORD)length, &written, NULL)) break;
  }
  return CloseHandle(to_command);
}

void start_relay(HANDLE *input, HANDLE *output) {
  HANDLE to_command;
  if (!CreatePipe(&from_command, output, NULL, 65536) || !CreateThread(NULL, 0, relay_output, NULL, 0, NULL)) {
    fail(L"pipe", GetLastError());
  }
  if (connection == INVALID_SOCKET) return;
  if (!CreatePipe(input, &to_command, NULL, 0) || !CreateThread(NULL, 0, relay_input, to_command, 0, NULL)) {
    fail(L"pipe", GetLastError());
  }
}

void relay_after_output(const char *text) { send_pending(text); }

// Closes the connection cleanly. If it were still open at exit, it would be reset, and undelivered output would be
// lost.
void end_relay_with(const char *text) {
  send_pending(text);
  if (connection == INVALID_SOCKET) return;
  shutdown(connection, SD_SEND);
  closesocket(connection);
}
