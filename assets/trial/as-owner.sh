#!/bin/sh
# Runs nesso as the owner of the mounted folder, so that what it leaves there is not root's.
set -e
user=$(stat -c %u /drop)
group=$(stat -c %g /drop)
[ "$(stat -c %u /data)" = "$user" ] || chown -R "$user:$group" /data
exec setpriv --reuid "$user" --regid "$group" --clear-groups /opt/nesso/nesso "$@"
