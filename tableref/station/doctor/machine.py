"""Checks the disk, the speech model, and a Pi's power and heat."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from speech import model
from tableref.station.doctor.check import Check
from tableref.station.home import home

LEAST_FREE_MB = 100
# The firmware's flags; the same ones shifted by 16 bits mean "since it was switched on".
LOW_VOLTAGE, TOO_HOT = 0b0001, 0b1010
SLOWED = 0b0100


def disk() -> Check:
    try:
        home().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=home(), buffering=0) as file:
            file.write(bytes(4096))
            os.fsync(file.fileno())
    except OSError as error:
        mend = "Free some space, or set TABLEREF_HOME to a folder of your own."
        return Check("disk", "fault", f"{home()}: cannot be written: {error.strerror}", mend)
    free = shutil.disk_usage(home()).free // 10**6
    found = f"{free:,} MB free in {home()}"
    if free < LEAST_FREE_MB:
        return Check("disk", "warning", found, "Free some space.")
    return Check("disk", "ok", found)


def speech_model() -> Check:
    """Whether it is there; nothing is downloaded."""
    if not (os.environ.get("TABLEREF_MODEL") or model.is_model(home() / model.NAME)):
        found = "not downloaded; the spotter hears alone, and is less often sure"
        mend = f"Run the referee once while online, or unpack {model.URL} in {home()}"
        return Check("model", "warning", found, mend)
    try:
        folder: Path = model.find(None, home())
    except OSError as error:
        return Check("model", "fault", str(error), "Mend or unset TABLEREF_MODEL.")
    return Check("model", "ok", str(folder))


def power_and_heat() -> list[Check]:
    """Nothing, off a Pi."""
    if not shutil.which("vcgencmd"):
        return []
    if not (reply := re.search(r"throttled=0x([0-9a-f]+)", _ask_firmware("get_throttled"))):
        return [Check("power", "warning", "cannot be read", "Join the video group.")]
    flags = int(reply[1], 16)
    degrees = re.search(r"temp=([0-9]+)", _ask_firmware("measure_temp"))
    warmth = f"{degrees[1]} °C" if degrees else "unknown temperature"
    power, heat = Check("power", "ok", "steady"), Check("heat", "ok", warmth)
    for shift, when in ((16, "has been"), (0, "is")):
        bits = flags >> shift
        if bits & LOW_VOLTAGE:
            mend = "Use the official supply, and a powered hub for hungry USB parts."
            power = Check("power", "warning", f"the voltage {when} too low", mend)
        elif bits & (TOO_HOT | SLOWED):
            mend = "Fit a fan, and keep its vents clear."
            heat = Check("heat", "warning", f"{warmth}; the Pi {when} slowed to cool it", mend)
    return [power, heat]


def _ask_firmware(question: str) -> str:
    try:
        asked = subprocess.run(["vcgencmd", question], capture_output=True, text=True, timeout=5)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return asked.stdout
