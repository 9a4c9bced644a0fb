"""Checks the camera and the microphone: opened for the while, or as a running loop has them."""

import time
from collections.abc import Collection, Sequence
from itertools import islice

from device.camera import PHONE, find_camera, open_camera
from device.captures import BLOCKS_A_SECOND, Frame, Samples
from device.microphone import LiveMicrophone
from device.soundcard import list_microphones
from speech import arrays
from tableref.station.doctor import picture, sound
from tableref.station.doctor.check import Check, absent, failed
from tableref.station.home import home
from tableref.station.settings import Settings
from tableref.station.stages import Sight, Sound
from vision.pieces import PieceReader
from vision.sightings import Die

LOOK_S = 2.0  # Exposure and focus have settled by then.
GLANCE_S = 0.01
GONE = "Plug it in again, or try another socket."
ON_THE_PAGE = "Start the referee, and use Check on its page."
AGAIN = "Plug one in, and start the referee again."


def camera(settings: Settings) -> list[Check]:
    spec = settings.camera or find_camera()
    if spec is None or spec == "none":
        return [absent("camera", spec, "Plug one in to play with real dice.")]
    if spec == PHONE:
        return [Check("camera", "absent", "is a phone", ON_THE_PAGE)]
    try:
        with open_camera(spec, settings.size, settings.rate) as opened:
            times = []
            for frame in opened.frames():
                times.append(frame.at)
                if frame.at - times[0] > LOOK_S:
                    break
    except OSError as error:
        return [failed("camera", error)]
    return _seen(frame, times, settings)


def camera_in_use(sight: Sight | None, settings: Settings) -> list[Check]:
    if not sight:
        return [absent("camera", settings.camera, AGAIN)]
    times, until = set(), time.monotonic() + LOOK_S
    while time.monotonic() < until:
        if sight.latest:
            times.add(sight.latest[0].at)
        time.sleep(GLANCE_S)
    if len(times) < 2 or not sight.latest:
        return [Check("camera", "fault", "gives no pictures", GONE)]
    return _seen(sight.latest[0], times, settings)


def microphone(settings: Settings) -> list[Check]:
    if settings.microphone == PHONE:
        return [Check("microphone", "absent", "is a phone", ON_THE_PAGE)]
    try:
        if settings.microphone == "none" or not (settings.microphone or list_microphones()):
            return [absent("microphone", settings.microphone, "Plug one in to call aloud.")]
        with LiveMicrophone(settings.microphone, arrays.CARDS) as opened:
            blocks = list(islice(opened.blocks(), round(LOOK_S * BLOCKS_A_SECOND)))
    except OSError as error:
        return [failed("microphone", error)]
    return _heard(opened.name, blocks, settings)


def microphone_in_use(stage: Sound | None, settings: Settings) -> list[Check]:
    if not stage:
        return [absent("microphone", settings.microphone, AGAIN)]
    stage.recent.clear()
    time.sleep(LOOK_S)
    if not (blocks := stage.recent.copy()):
        return [Check("microphone", "fault", "gives no sound", GONE)]
    if stage.trouble:
        found, _, cure = stage.trouble.partition("; ")
        return [Check("microphone", "ok", stage.card), Check("array", "warning", found, cure)]
    return _heard(stage.card, blocks, settings)


def _seen(frame: Frame, times: Collection[float], settings: Settings) -> list[Check]:
    pieces = PieceReader(home()).find(frame.image_bgr, ("d12", "d6"))
    height, width = frame.image_bgr.shape[:2]
    rate = (len(times) - 1) / (max(times) - min(times))
    found = f"{width}×{height} at {rate:.0f} frames a second"
    check = Check("camera", "ok", found)
    if rate < settings.rate / 2:
        mend = "Give it more light, a USB socket of its own, or a size and rate that keep up."
        check = Check("camera", "warning", found, mend)
    return [check, *picture.judge(frame.image_bgr, [p for p in pieces if isinstance(p, Die)])]


def _heard(card: str, blocks: Sequence[Samples], settings: Settings) -> list[Check]:
    check = Check("microphone", "ok", f"{card}, at {blocks[0].rate} Hz")
    return [check, *sound.judge(card, blocks, settings.mics)]
