// Checks whether a file has extended attributes or an ACL. Replacing such a file with a new one would lose them.
#include "launch.h"

#include <string.h>
#include <sys/xattr.h>
#ifdef __APPLE__
#include <sys/acl.h>
#endif

// The OS adds these attributes to every new file, so nothing is lost with them.
static bool is_automatic(const char *name) {
  return strncmp(name, "security.", 9) == 0 || strcmp(name, "com.apple.provenance") == 0;
}

bool has_own_attributes(const char *path) {
  // 64 KiB is Linux's limit for the list of names. On Linux, a file's ACL appears in this list too.
  static char names[65536];
#ifdef __APPLE__
  if (acl_get_file(path, ACL_TYPE_EXTENDED)) return true;
  ssize_t length = listxattr(path, names, sizeof names, 0);
#else
  ssize_t length = listxattr(path, names, sizeof names);
#endif
  for (ssize_t at = 0; at < length; at += (ssize_t)strlen(names + at) + 1) {
    if (!is_automatic(names + at)) return true;
  }
  return false;
}
