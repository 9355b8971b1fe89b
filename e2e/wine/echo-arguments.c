// Prints its arguments as the C runtime split them: one a line, as the hex of their UTF-16 code units.
#include <stdio.h>
#include <wchar.h>

int wmain(int count, wchar_t **arguments) {
  for (int index = 1; index < count; index++, puts("")) {
    for (wchar_t *unit = arguments[index]; *unit; unit++) printf("%04x", *unit);
  }
  return 0;
}
