#!/bin/sh
set -e

ln -sf /opt/Banyan/banyan /usr/bin/banyan

# Chromium's sandbox falls back on this helper where users may not create namespaces. Root always may, so testing here
# whether the helper is needed would show nothing.
chmod 4755 /opt/Banyan/chrome-sandbox

# Ubuntu 24.04 gives user namespaces only to programs with a profile. The launcher and bwrap inherit this one.
# AppArmor 3 cannot parse it and does not need it.
profile=/opt/Banyan/resources/apparmor-profile
if [ -d /etc/apparmor.d ] && apparmor_parser --skip-kernel-load --skip-cache "$profile" >/dev/null 2>&1; then
  cp "$profile" /etc/apparmor.d/banyan
  if aa-enabled --quiet 2>/dev/null; then
    apparmor_parser --replace --skip-cache /etc/apparmor.d/banyan ||
      echo "Banyan's AppArmor profile could not be loaded now. It will be at the next boot." >&2
  fi
fi
