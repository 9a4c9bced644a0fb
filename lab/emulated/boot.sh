#!/bin/sh
# Boots a Debian guest that has 41d7b49 installed and no network. There guest.py upgrades it to this
# tree and tries the station. It needs root, and changes nothing outside .cache.
set -eu
here=$PWD/.cache/boot
root=$here/root
python=$PWD/.venv/bin/python
released=41d7b49
mkdir -p "$here"

wheels() { # For a tree, with what builds it.
    .venv/bin/uv pip compile --quiet "$1/pyproject.toml" --constraint "$1/requirements.lock" \
        --python-version 3.11 -o "$here/wanted.txt" >/dev/null
    $python -m pip wheel --quiet --wheel-dir "$root/wheels" hatchling srt
    $python -m pip download --quiet --dest "$root/wheels" --find-links "$root/wheels" \
        --python-version 3.11 --only-binary :all: --requirement "$here/wanted.txt"
    rm "$here/wanted.txt"
}

if [ ! -f "$here/prepared" ]; then
    rm -rf "$root"
    mmdebstrap --quiet --variant=important bookworm "$root" --include=linux-image-amd64,systemd-sysv \
        --include=udev,dbus,python3-venv,libportaudio2,espeak-ng,libatomic1,avahi-daemon \
        --include=ca-certificates,alsa-utils,v4l-utils
    mkdir -p "$root/old"
    git archive $released | tar -x -C "$root/old"
    wheels "$root/old"
    printf '[global]\nno-index = true\nfind-links = /wheels\n' >"$root/etc/pip.conf"
    cp -rL "$($python -m lab.vosk_model)" "$root/model"
    # shellcheck disable=SC2016
    unshare --mount --net sh -c 'mount -t proc proc "$1/proc" && mount --rbind /dev "$1/dev" &&
        env -i PATH=/usr/sbin:/usr/bin chroot "$1" sh /old/systemd/install.sh --model /model' sh "$root"
    touch "$here/prepared"
fi

rm -rf "$root/new"
mkdir "$root/new"
git ls-files -z --cached --others --exclude-standard | tar --null -T - -c | tar -x -C "$root/new"
wheels "$root/new"
$python -m lab.emulated.props "$root/props"
echo '/dev/vda / ext4 defaults 0 1' >"$root/etc/fstab"
printf 'vivid\nsnd-aloop\nsnd-dummy\n' >"$root/etc/modules-load.d/parts.conf"
# No cropping or scaling: vivid's scaler crashes the guest's kernel on pixels of three bytes.
echo 'options vivid node_types=0x101 num_inputs=1 input_types=2 num_outputs=1 output_types=0' \
    ccs_cap_mode=0 ccs_out_mode=0 >"$root/etc/modprobe.d/parts.conf"
cat >"$root/etc/systemd/system/check.service" <<UNIT
[Service]
ExecStart=/usr/bin/python3 -u /new/lab/emulated/guest.py
StandardOutput=tty
TTYPath=/dev/ttyS0
UNIT
ln -sf ../check.service "$root/etc/systemd/system/multi-user.target.wants/"
rm -f "$here/disk"
mke2fs -q -t ext4 -d "$root" "$here/disk" 6G

# With -icount the guest's clock counts its instructions, as on a machine of 1 GHz, however slow
# this one is. It is stopped by SIGKILL, which loses all that it had not yet written to its disk.
boot() {
    : >"$here/console"
    qemu-system-x86_64 -nic none -accel tcg -icount shift=0,sleep=off -cpu Westmere -m 2G \
        -display none -serial "file:$here/console" -drive "file=$here/disk,format=raw,if=virtio" \
        -kernel "$root/vmlinuz" -initrd "$root/initrd.img" \
        -append 'root=/dev/vda rw quiet console=ttyS0 systemd.mask=serial-getty@ttyS0.service' &
    guest=$!
    trap 'kill -KILL $guest 2>/dev/null || true' EXIT
    tail -n +1 -f --pid=$guest "$here/console" &
    while kill -0 $guest 2>/dev/null && ! grep -qE 'Cut the power|FAILED:' "$here/console"; do
        sleep 1
    done
    kill -KILL $guest 2>/dev/null || true
    wait
    grep -q "$1" "$here/console" && ! grep -q FAILED: "$here/console"
}

boot 'Cut the power'
boot 'All is well'
