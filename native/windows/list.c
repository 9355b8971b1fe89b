// Lists the processes of another launcher's tree, so that the user can be told what a stop would end.
#include "launch.h"

#include <stdio.h>
#include <stdlib.h>
#include <tlhelp32.h>

#define MAX_LISTED 16384

static bool has(const JOBOBJECT_BASIC_PROCESS_ID_LIST *list, DWORD pid) {
  const ULONG_PTR *ids = list->ProcessIdList;
  for (DWORD index = 0; index < list->NumberOfProcessIdsInList; index++) {
    if (ids[index] == pid) return true;
  }
  return false;
}

_Noreturn void list_tree(const wchar_t *name) {
  DWORD size = sizeof(JOBOBJECT_BASIC_PROCESS_ID_LIST) + MAX_LISTED * sizeof(ULONG_PTR);
  JOBOBJECT_BASIC_PROCESS_ID_LIST *list = calloc(1, size);
  HANDLE tree = OpenJobObjectW(JOB_OBJECT_QUERY, FALSE, name);
  if (!list || !tree || !QueryInformationJobObject(tree, JobObjectBasicProcessIdList, list, size, NULL)) {
    fail(name, GetLastError());
  }

  // The job object lists only process ids. Names and parents come from a snapshot of all processes.
  HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
  PROCESSENTRY32W entry = {.dwSize = sizeof entry};
  if (all == INVALID_HANDLE_VALUE || !Process32FirstW(all, &entry)) fail(L"process list", GetLastError());
  do {
    if (has(list, entry.th32ProcessID)) {
      printf("%lu %lu %s\n", entry.th32ProcessID, entry.th32ParentProcessID, to_utf8(entry.szExeFile));
    }
  } while (Process32NextW(all, &entry));
  exit(0);
}
