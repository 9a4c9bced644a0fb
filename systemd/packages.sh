#!/bin/sh
# Installs those of the named Debian packages that are missing. Where it may not, it says so and
# succeeds, since every part that needs one can be done without.
set -u

missing() {
    for name in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$name" 2>/dev/null | grep -qx installed ||
            echo "$name"
    done
}

apt_get() {
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@"
}

# --no-remove keeps a desktop's own sound server.
install() {
    apt_get install -y --no-install-recommends --no-remove "$@" >/dev/null
}

may_install() {
    as_root=
    command -v apt-get >/dev/null || return 1
    [ "$(id -u)" = 0 ] && return
    as_root=sudo
    sudo -n true 2>/dev/null || { [ -t 0 ] && command -v sudo >/dev/null && sudo -v; }
}

# shellcheck disable=SC2046
set -- $(missing "$@")
[ $# = 0 ] && exit
echo "Installing system packages: $*"
if may_install; then
    apt_get update
    install "$@" || for name in "$@"; do install "$name"; done
fi
# shellcheck disable=SC2046
set -- $(missing "$@")
[ $# = 0 ] || echo "Going on without: $*" >&2
