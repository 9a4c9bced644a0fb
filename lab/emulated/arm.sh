#!/bin/sh
# Referees the demo's first challenge with the locked Arm wheels, as a Pi 4's processor, and on this
# machine, and compares the rulings. It changes nothing outside .cache.
set -eu
here=$PWD/.cache/arm
python=$PWD/.venv/bin/python
mkdir -p "$here"

unpack() { # A folder, an architecture, a release and packages.
    [ -d "$here/$1" ] && return
    rm -rf "$here/part"
    mmdebstrap --quiet --variant=extract --skip=check/qemu --arch="$2" --include="$4" "$3" "$here/part"
    mv "$here/part" "$here/$1"
}

# Bookworm's own qemu crashes in onnxruntime.
unpack qemu amd64 trixie qemu-user
unpack root arm64 bookworm python3.11,libatomic1,libstdc++6
.venv/bin/uv pip install --quiet --target "$here/wheels" --requirement pyproject.toml \
    --constraint requirements.lock --python-version 3.11 --python-platform aarch64-manylinux_2_36

TABLEREF_MODEL=$($python -m lab.vosk_model)
export TABLEREF_MODEL TABLEREF_HOME="$here/home"
echo "Refereeing on this machine, and then as a Cortex-A72, which takes some minutes"
$python lab/emulated/opening.py >"$here/native.json"
PYTHONPATH=$PWD:$here/wheels "$here/qemu/usr/bin/qemu-aarch64" -cpu cortex-a72 -L "$here/root" \
    "$here/root/usr/bin/python3.11" lab/emulated/opening.py aarch64 >"$here/arm.json"
cat "$here/arm.json"
diff "$here/native.json" "$here/arm.json"
echo "The rulings are the same."
