#!/bin/sh
# The `tableref` command on a station: it works on the station's own settings and journal.
set -eu
[ "$(id -u)" = 0 ] || exec sudo "$0" "$@"

case "${1-}" in
demo | doctor | run | settings | teach)
    cd /var/lib/tableref
    # These need the devices that the service holds, or change what it reads as it starts.
    if [ "$*" != settings ] && systemctl --quiet is-active tableref 2>/dev/null; then
        trap 'systemctl --no-block start tableref' EXIT
        trap 'exit 130' HUP INT TERM
        systemctl stop tableref
    fi
    ;;
esac
runuser -u tableref -- env TABLEREF_HOME=/var/lib/tableref /opt/tableref/current/bin/tableref "$@"
