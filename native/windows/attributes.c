// Checks whether a file has an explicit ACE or alternate data streams. Replacing such a file with a new one would lose
// them.
#include "launch.h"

#include <aclapi.h>

static bool has_own_acl(const wchar_t *path) {
  PACL acl;
  PSECURITY_DESCRIPTOR descriptor;
  if (GetNamedSecurityInfoW(path, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, &acl, NULL, &descriptor) != ERROR_SUCCESS) return false;
  for (DWORD index = 0; acl && index < acl->AceCount; index++) {
    ACE_HEADER *entry;
    if (GetAce(acl, index, (void **)&entry) && !(entry->AceFlags & INHERITED_ACE)) return true;
  }
  return false;
}

bool has_own_attributes(const wchar_t *path) {
  WIN32_FIND_STREAM_DATA stream;
  // The first stream is the file's content.
  HANDLE streams = FindFirstStreamW(path, FindStreamInfoStandard, &stream, 0);
  return (streams != INVALID_HANDLE_VALUE && FindNextStreamW(streams, &stream)) || has_own_acl(path);
}
