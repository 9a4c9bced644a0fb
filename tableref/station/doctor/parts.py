"""Opens and tries each part in turn. The referee must not be holding them."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from itertools import islice

from device.camera import find_camera, list_cameras, open_camera
from device.captures import BLOCKS_A_SECOND
from device.cues import PATTERNS, Cue
from device.loudspeaker import Loudspeaker
from device.microphone import LiveMicrophone
from device.panel import Panel
from device.soundcard import list_loudspeakers, list_microphones
from speech.voice import Voice
from tableref.station import settings
from tableref.station.doctor import machine, picture, sound, speed
from tableref.station.doctor.check import Check
from tableref.station.home import home
from tableref.station.settings import Settings
from vision.pieces import PieceReader
from vision.sightings import Die

LOOK_S = 2.0  # Exposure and focus have settled by then.
SEAT_S = 0.4
TRIALS: dict[str, Cue] = {"green": "right", "yellow": "question", "red": "hint", "buzzer": "go"}


def devices() -> dict[str, list[str]]:
    """The names that the settings could take."""
    listed = {"cameras": list_cameras(), "microphones": [], "loudspeakers": []}
    with suppress(OSError):  # The microphone's check says why there is no sound.
        listed |= {"microphones": list_microphones(), "loudspeakers": list_loudspeakers()}
    return listed


def checks(tell: Callable[[str], None] = lambda _: None, timed: bool = False) -> Iterator[Check]:
    """`tell` is given what the user should see or hear at that moment."""
    stored, damage = settings.load()
    if damage:
        yield Check("settings", "warning", damage, "Look them over with: tableref settings")
    yield from camera(stored)
    yield from (heard := microphone(stored))
    yield (model := machine.speech_model())
    yield from voice(stored, tell)
    with Panel(stored.pins) as panel:
        yield pins(panel, stored, tell)
    yield machine.disk()
    if timed:
        tell("Timing this machine on the demo.")
        yield speed.seeing(stored)
        if model.state == "ok":
            yield speed.hearing(sound.found_array(heard))
    yield from machine.power_and_heat()  # Last, since hard work shows a weak supply.


def camera(stored: Settings) -> list[Check]:
    spec = stored.camera or find_camera()
    if spec is None or spec == "none":
        mend = "Plug one in to play with real dice."
        return [_absent("camera", spec, mend)]
    try:
        with open_camera(spec, stored.size, stored.rate) as opened:
            times = []
            for frame in opened.frames():
                times.append(frame.at)
                if frame.at - times[0] > LOOK_S:
                    break
    except (ValueError, OSError) as error:
        return [_failed("camera", error)]
    height, width = frame.image_bgr.shape[:2]
    rate = (len(times) - 1) / (times[-1] - times[0])
    found = f"{width}×{height} at {rate:.0f} frames a second"
    check = Check("camera", "ok", found)
    if rate < stored.rate / 2:
        check = Check(
            "camera", "warning", found, "Give it more light, and a USB socket of its own."
        )
    pieces = PieceReader(home()).find(frame.image_bgr, ("d12", "d6"))
    return [check, *picture.judge(frame.image_bgr, [p for p in pieces if isinstance(p, Die)])]


def microphone(stored: Settings) -> list[Check]:
    try:
        if stored.microphone == "none" or not (stored.microphone or list_microphones()):
            return [_absent("microphone", stored.microphone, "Plug one in to call aloud.")]
        with LiveMicrophone(stored.microphone) as opened:
            blocks = list(islice(opened.blocks(), round(LOOK_S * BLOCKS_A_SECOND)))
    except OSError as error:
        return [_failed("microphone", error)]
    check = Check("microphone", "ok", f"{opened.name}, at {opened.rate} Hz")
    return [check, *sound.judge(opened.name, blocks, stored.mics)]


def voice(stored: Settings, tell: Callable[[str], None]) -> Iterator[Check]:
    with closing(Voice()) as speaker:
        spoken = speaker.speak("This is the referee.")
    if spoken is None:
        yield Check("voice", "fault", "the speech engine says nothing", "Install espeak-ng.")
    else:
        yield Check("voice", "ok", "the speech engine works")
    if stored.loudspeaker == "none" or not (stored.loudspeaker or devices()["loudspeakers"]):
        yield _absent("loudspeaker", stored.loudspeaker, "Plug one in to hear the rulings.")
        return
    with Loudspeaker(stored.loudspeaker, stored.volume) as loudspeaker:
        if loudspeaker.fault:
            yield _failed("loudspeaker", loudspeaker.fault)
            return
        if spoken:
            tell("You should hear the referee now.")
            time.sleep(max(0, loudspeaker.play(*spoken) - time.monotonic()))
    mend = "If you heard nothing, choose another with: tableref settings loudspeaker=NAME"
    yield Check("loudspeaker", "ok", str(loudspeaker.name), mend)


def pins(panel: Panel, stored: Settings, tell: Callable[[str], None]) -> Check:
    """Nothing tells a Pi whether a lamp lit, so the user has to watch."""
    if panel.fault:
        return Check("pins", "fault", panel.fault)
    if not panel.real:
        return Check("pins", "absent", "not a Raspberry Pi, so the screen shows the lamps")
    for part, cue in TRIALS.items():
        if (pin := getattr(stored.pins, part)) is not None:
            tell(f"Now the {part if part == 'buzzer' else part + ' lamp'}, on BCM {pin}.")
            panel.show(cue)
            time.sleep(sum(PATTERNS[cue].rhythm) + SEAT_S)
    for seat, pin in enumerate(stored.pins.seats, 1):
        if pin is not None:
            tell(f"Now the lamp of seat {seat}, on BCM {pin}.")
            panel.seats({seat})
            time.sleep(SEAT_S)
    panel.seats(())
    mend = "Turn round an LED that stayed dark. A buzzer that clicks needs pins.passive_buzzer=true"
    return Check("pins", "ok", "each was switched on and off", mend)


def _absent(part: str, chosen: str | None, mend: str) -> Check:
    if chosen == "none":
        mend = f"Switch it on with: tableref settings {part}=null"
    return Check(part, "absent", "switched off" if chosen else "none was found", mend)


def _failed(part: str, error: object) -> Check:
    mend = f"Stop any other referee, or choose another with: tableref settings {part}=NAME"
    return Check(part, "fault", str(error), mend)
