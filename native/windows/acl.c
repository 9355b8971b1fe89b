// Adds or removes one access control entry (ACE) on a folder, and touches nothing else in its security descriptor.
#include "launch.h"

#include <aclapi.h>
#include <sddl.h>
#include <stdio.h>
#include <wchar.h>

// The rights to write, append, change attributes and delete. WRITE_DAC and WRITE_OWNER are left out, because a command
// could widen its own grant with them.
#define WRITE_MASK 0x00110156
#define REPORT_EVERY 1000

static void count_file(LPWSTR name, DWORD status, PPROG_INVOKE_SETTING setting, PVOID files, BOOL was_set) {
  (void)name, (void)status, (void)setting, (void)was_set;
  if (++*(unsigned long *)files % REPORT_EVERY != 0) return;
  printf("%lu\n", *(unsigned long *)files);
  fflush(stdout);
}

// Opens the folder without FILE_SHARE_DELETE. While the handle is open, the folder cannot be swapped for a junction.
static HANDLE hold_folder(const wchar_t *folder) {
  DWORD flags = FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT;
  HANDLE handle = CreateFileW(folder, READ_CONTROL | WRITE_DAC | FILE_LIST_DIRECTORY, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, flags, NULL);
  WIN32_FIND_DATAW entry;
  if (handle == INVALID_HANDLE_VALUE) fail(folder, GetLastError());
  // A cloud-synced folder is a reparse point too, but only a name surrogate, such as a junction, leads to another path.
  bool is_reparse_point = FindFirstFileW(folder, &entry) != INVALID_HANDLE_VALUE && entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT;
  if (is_reparse_point && IsReparseTagNameSurrogate(entry.dwReserved0)) fail(folder, ERROR_CANT_RESOLVE_FILENAME);
  return handle;
}

void change_ace(const wchar_t *sid_text, const wchar_t *folder, bool is_granted) {
  PSID sid;
  // Banyan's SIDs start with S-1-4, Windows's "non-unique" authority, which no account uses (see sid_of in token.c).
  // Revoking any other SID would take away a real account's access.
  if (wcsncmp(sid_text, L"S-1-4-", 6) != 0 || !ConvertStringSidToSidW(sid_text, &sid)) fail(sid_text, ERROR_INVALID_SID);
  HANDLE handle = hold_folder(folder);
  PACL old, changed;
  PSECURITY_DESCRIPTOR descriptor;
  DWORD error = GetSecurityInfo(handle, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, &old, NULL, &descriptor);
  if (error != ERROR_SUCCESS) fail(folder, error);
  // A folder without a DACL, as on FAT, allows everyone. Giving it a DACL with only this ACE would lock the user out.
  if (!old && !is_granted) return;
  if (!old) fail(folder, ERROR_NOT_SUPPORTED);

  EXPLICIT_ACCESS_W entry = {WRITE_MASK, is_granted ? GRANT_ACCESS : REVOKE_ACCESS, SUB_CONTAINERS_AND_OBJECTS_INHERIT, {0}};
  BuildTrusteeWithSidW(&entry.Trustee, sid);
  if ((error = SetEntriesInAclW(1, &entry, old, &changed)) != ERROR_SUCCESS) fail(folder, error);

  SECURITY_DESCRIPTOR_CONTROL control;
  DWORD revision;
  if (!GetSecurityDescriptorControl(descriptor, &control, &revision)) fail(folder, GetLastError());
  SECURITY_INFORMATION what_to_set = DACL_SECURITY_INFORMATION | (control & SE_DACL_PROTECTED ? PROTECTED_DACL_SECURITY_INFORMATION : UNPROTECTED_DACL_SECURITY_INFORMATION);
  unsigned long files = 0;
  // Both functions propagate the change to the whole tree. Only the first reports progress, but not every system has
  // it.
  typeof(TreeSetNamedSecurityInfoW) *set_tree = (void *)GetProcAddress(GetModuleHandleW(L"advapi32"), "TreeSetNamedSecurityInfoW");
  error = set_tree ? set_tree((LPWSTR)folder, SE_FILE_OBJECT, what_to_set, NULL, NULL, changed, NULL, TREE_SEC_INFO_SET, count_file, ProgressInvokeEveryObject, &files)
                   : SetSecurityInfo(handle, SE_FILE_OBJECT, what_to_set, NULL, NULL, changed, NULL);
  if (error != ERROR_SUCCESS) fail(folder, error);
}
