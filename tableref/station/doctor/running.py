"""Checks a referee that is running, through the parts that it already holds."""

import time
from collections.abc import Iterator

from tableref.station import settings
from tableref.station.doctor import machine, parts, picture, sound, speed
from tableref.station.doctor.check import Check
from tableref.station.loop import Loop
from tableref.station.settings import Settings
from tableref.station.stages import Sight, Sound
from vision.sightings import Die

GLANCE_S = 0.01
GONE = "Plug it in again, or try another socket."


def checks(loop: Loop) -> Iterator[Check]:
    """Takes some seconds, so not on the loop's thread."""
    stored, _ = settings.load()
    again = "Plug one in, and start the referee again."
    if loop.sight:
        yield from _camera(loop.sight, stored)
    else:
        yield Check("camera", "absent", "none is in use, so the referee rolls the dice", again)
    if loop.sound:
        heard = _microphone(loop.sound, stored)
        yield from heard
    else:
        yield Check("microphone", "absent", "none is in use, so calls are tapped", again)
    yield machine.speech_model()
    panel = loop.announcer.panel
    panel.muted = False
    yield parts.pins(panel, stored, lambda _: None)
    panel.muted = loop.announcer.soft
    yield _loudspeaker(loop)
    yield machine.disk()
    yield from machine.power_and_heat()
    if loop.sight:
        yield speed.seeing(stored)
    if loop.sound:
        yield speed.hearing(sound.found_array(heard))


def _camera(sight: Sight, stored: Settings) -> list[Check]:
    times, until = set(), time.monotonic() + parts.LOOK_S
    while time.monotonic() < until:
        if sight.latest:
            times.add(sight.latest[0].at)
        time.sleep(GLANCE_S)
    if len(times) < 2 or not sight.latest:
        return [Check("camera", "fault", "gives no pictures", GONE)]
    frame, pieces = sight.latest
    height, width = frame.image_bgr.shape[:2]
    rate = (len(times) - 1) / (max(times) - min(times))
    found = f"{width}×{height}, and {rate:.0f} frames a second are read"
    check = Check("camera", "ok", found)
    if rate < stored.rate / 2:
        mend = "Give it more light, or choose a size and rate that keep up."
        check = Check("camera", "warning", found, mend)
    return [check, *picture.judge(frame.image_bgr, [p for p in pieces if isinstance(p, Die)])]


def _microphone(stage: Sound, stored: Settings) -> list[Check]:
    stage.recent.clear()
    time.sleep(parts.LOOK_S)
    if not (blocks := stage.recent.copy()):
        return [Check("microphone", "fault", "gives no sound", GONE)]
    check = Check("microphone", "ok", f"{stage.card}, at {blocks[0].rate} Hz")
    return [check, *sound.judge(stage.card, blocks, stored.mics)]


def _loudspeaker(loop: Loop) -> Check:
    loudspeaker = loop.announcer.loudspeaker
    if not loudspeaker or loudspeaker.fault:
        found = loudspeaker.fault if loudspeaker and loudspeaker.fault else "switched off"
        return Check("loudspeaker", "absent", found, "Plug one in, or tap Sound on the table.")
    loop.do(lambda: loop.referee.say(None, "This is the referee."))
    mend = "If you hear no voice, turn it up, or install espeak-ng."
    return Check("loudspeaker", "ok", str(loudspeaker.name), mend)
