#!/bin/sh
set -e

# An upgrade runs this script too, rpm after the new version's set-up. dpkg passes a word, rpm the number of
# versions that remain.
case "$1" in
  remove | purge | 0) ;;
  *) exit 0 ;;
esac

if [ "$(readlink /usr/bin/banyan)" = /opt/Banyan/banyan ]; then
  rm /usr/bin/banyan
fi

if [ -f /etc/apparmor.d/banyan ]; then
  # This command fails if the profile was never loaded.
  apparmor_parser --remove /etc/apparmor.d/banyan 2>/dev/null || true
  rm /etc/apparmor.d/banyan
fi
