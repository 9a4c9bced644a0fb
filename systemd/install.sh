#!/bin/sh
# Makes this machine a station, or upgrades it. Games, settings and earlier choices are kept.
set -eu
umask 022

usage="usage: sudo sh systemd/install.sh [--name NAME] [--hotspot COUNTRY | --no-hotspot] [--model FOLDER]"
source=$(cd "$(dirname "$0")/.." && pwd)
program=/opt/tableref
state=/var/lib/tableref
avahi=/etc/avahi/avahi-daemon.conf
hotspot=/etc/NetworkManager/system-connections/tableref-hotspot.nmconnection
hotspot_address=10.42.0.1
countries=/usr/share/zoneinfo/iso3166.tab

refuse() {
    echo "install.sh: $1" >&2
    exit 2
}

booted() {
    [ -d /run/systemd/system ]
}

is_country() {
    echo "$country" | grep -Eqx '([A-Z]{2})?' && { [ ! -f $countries ] || grep -q "^$country" $countries; }
}

read_options() {
    name='' country='' model='' no_hotspot=''
    while [ $# -gt 0 ]; do
        case "$1" in
        -h | --help) echo "$usage" && exit ;;
        --no-hotspot) no_hotspot=yes && shift && continue ;;
        --name) name=${2-} ;;
        --hotspot) country=${2-} ;;
        --model) model=${2-} ;;
        *) refuse "$1 is not an option; $usage" ;;
        esac
        [ -n "${2-}" ] || refuse "$1 needs a value; $usage"
        shift 2
    done
    name=${name:-$(cat $program/name 2>/dev/null || echo tableref)}
    echo "$name" | grep -Eqx '[a-z0-9]([a-z0-9-]{0,30}[a-z0-9])?' ||
        refuse "--name $name: use up to 32 small letters, digits and hyphens"
    country=$(echo "$country" | tr '[:lower:]' '[:upper:]')
    is_country ||
        refuse "--hotspot $country: give your country's two letters, such as US, or GB for the UK"
    [ -z "$model" ] || [ -f "$model/am/final.mdl" ] ||
        refuse "--model $model: is not an unpacked Vosk model"
    [ "$(id -u)" = 0 ] || refuse "run it with sudo"
    [ "$(getconf LONG_BIT)" = 64 ] || refuse "this system is 32-bit; use 64-bit Raspberry Pi OS"
}

install_packages() {
    set -- python3-venv libportaudio2 espeak-ng libatomic1 avahi-daemon ca-certificates
    if grep -qs 'Raspberry Pi' /proc/device-tree/model; then
        set -- "$@" python3-lgpio
        command -v rpicam-vid >/dev/null || set -- "$@" rpicam-apps-lite
    fi
    [ -z "$country" ] || set -- "$@" network-manager dnsmasq-base wpasupplicant
    sh "$source/systemd/packages.sh" "$@"
    /usr/bin/python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' ||
        refuse "Python 3.11 or newer is needed, with python3-venv; use Bookworm or Trixie, online"
}

add_user() {
    id tableref >/dev/null 2>&1 ||
        useradd --system --user-group --home-dir $state --shell /usr/sbin/nologin tableref
    for group in audio gpio video; do
        groupadd --force --system $group
        usermod --append --groups $group tableref
    done
    install -d -o tableref -g tableref -m 700 $state
}

# Built beside the one in use, so that a failed upgrade or a power cut leaves a working station.
build_program() {
    mkdir -p $program
    [ "$(readlink $program/current)" = a ] && fresh=b stale=a || fresh=a stale=b
    echo "Installing tableref and its libraries in $program"
    /usr/bin/python3 -m venv --clear --system-site-packages "$program/$fresh" # apt has lgpio
    python=$program/$fresh/bin/python
    PIP_USE_PEP517=1 $python -m pip install --quiet --disable-pip-version-check --no-cache-dir \
        --constraint "$source/requirements.lock" "$source"
    $python -I -c 'import tableref.cli.doctor, vosk'
}

fetch_model() {
    if [ -n "$model" ]; then
        folder=$($python -I -c 'from speech.model import NAME; print(NAME)')
        tar -C "$model" -c . | runuser -u tableref -- sh -c \
            "mkdir -p $state/$folder && tar -C $state/$folder -x"
    fi
    runuser -u tableref -- env -u TABLEREF_MODEL "$python" -I -c "
import pathlib, speech.model
try:
    speech.model.find(None, pathlib.Path('$state'))
except OSError as error:
    print(f'The speech model could not be downloaded ({error}). Run this again, or add --model.')"
    runuser -u tableref -- "$python" -I -c "
import pathlib, speech.natural as voice
try:
    voice.is_in(folder := pathlib.Path('$state/voice')) or voice.download(folder)
except OSError as error:
    print(f'The natural voice could not be downloaded ({error}). Run this again when online.')"
}

fit_picture() {
    echo "Timing this machine"
    runuser -u tableref -- env TABLEREF_HOME=$state "$python" -I -m tableref.station.fit
}

announce_name() {
    echo "$name" >$program/name
    [ -f $avahi ] || return 0
    sed -i -e '/^host-name=/d' -e "/^\[server\]/a host-name=$name" $avahi
    if booted; then systemctl restart avahi-daemon; fi
}

# It starts at the next boot, since the installer may have been reached over Wi-Fi.
set_hotspot() {
    [ -z "$no_hotspot" ] || rm -f $hotspot
    password=$(sed -n 's/^psk=//p' $hotspot 2>/dev/null || true)
    [ -n "$country$password" ] || return 0
    password=${password:-$(tr -dc 'a-hjkmnp-z2-9' </dev/urandom | head -c 12)}
    if [ -n "$country" ] && command -v raspi-config >/dev/null; then
        # Wi-Fi is off until there is one.
        raspi-config nonint do_wifi_country "$country" ||
            refuse "--hotspot $country: raspi-config refuses it; has this Pi Wi-Fi?"
    fi
    install -D -m 600 /dev/null $hotspot
    cat >$hotspot <<PROFILE
[connection]
id=tableref-hotspot
type=wifi
autoconnect-priority=100

[wifi]
mode=ap
band=bg
ssid=$name

[wifi-security]
key-mgmt=wpa-psk
proto=rsn
pairwise=ccmp
group=ccmp
pmf=1
psk=$password

[ipv4]
method=shared
address1=$hotspot_address/24

[ipv6]
method=disabled
PROFILE
}

write_card() {
    if [ -n "$password" ]; then
        page=https://$hotspot_address/
        echo "From the next start, join the Wi-Fi network $name with the password $password"
    else
        page=https://$name.local/
    fi
    code=$(runuser -u tableref -- env TABLEREF_HOME=$state "$python" -I -c \
        'from tableref.web.address import table_code; print(table_code())')
    TABLE_CODE=$code WIFI_PASSWORD=$password $python -I "$source/systemd/card.py" "$page" "$name" |
        install -m 600 -o "${SUDO_UID:-0}" /dev/stdin "$source/card.html"
}

start_service() {
    install -m 644 "$source/systemd/tableref.service" /etc/systemd/system/
    install -m 755 "$source/systemd/tableref.sh" /usr/local/bin/tableref
    systemctl --quiet enable tableref
    sync
    ln -sfn "$fresh" $program/current
    if booted; then
        systemctl daemon-reload
        systemctl restart tableref || refuse "the station did not start; see journalctl -u tableref"
    fi
    rm -rf "${program:?}/$stale"
}

read_options "$@"
install_packages
add_user
build_program
fetch_model
fit_picture
announce_name
set_hotspot
write_card
start_service
echo "The station's page is $page?code=$code and its card is $source/card.html"
echo "A browser warns once of the station's own certificate: choose Advanced, and go on."
echo "To check the parts: tableref doctor"
