// share-console LAUNCHER: exits with 0 if a launcher that starts without a console gives its program the named one.
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static int run(char *line, DWORD flags) {
  STARTUPINFOA startup = {.cb = sizeof startup};
  PROCESS_INFORMATION child;
  DWORD code = 2;
  if (!CreateProcessA(NULL, line, NULL, NULL, FALSE, flags, NULL, NULL, &startup, &child)) return 3;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &code);
  return (int)code;
}

int main(int count, char **arguments) {
  char line[2000];
  DWORD own = GetCurrentProcessId(), sharing[16];
  if (count == 2) {
    sprintf(line, "%s %s with-console", arguments[0], arguments[1]);
    return run(line, CREATE_NO_WINDOW);
  }
  if (count == 3) {
    sprintf(line, "%s --console %lu -- \"%s is shared %lu\"", arguments[1], own, arguments[0], own);
    return run(line, DETACHED_PROCESS);
  }
  for (DWORD index = GetConsoleProcessList(sharing, 16); index > 0; index--) {
    if (sharing[index - 1] == strtoul(arguments[3], NULL, 10)) return 0;
  }
  return 1;
}
