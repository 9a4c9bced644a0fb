"""Tries each part in turn, for `tableref doctor` and for the page."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from device.camera import list_cameras
from device.cues import PATTERNS, Cue
from device.panel import Panel, Pins
from device.soundcard import list_loudspeakers, list_microphones
from speech.ears import open_engine
from tableref.sayings import line
from tableref.station.announcer import Announcer
from tableref.station.doctor import machine, senses, sound, speed
from tableref.station.doctor.check import Check, absent, failed
from tableref.station.home import home
from tableref.station.loop import Loop

SEAT_S = 0.4
TRIALS: dict[str, Cue] = {"green": "right", "yellow": "question", "red": "hint", "buzzer": "go"}


def devices() -> dict[str, list[str]]:
    """The names that the settings could take."""
    listed = {"cameras": list_cameras(), "microphones": [], "loudspeakers": []}
    with suppress(OSError):  # The microphone's check says why there is no sound.
        listed |= {"microphones": list_microphones(), "loudspeakers": list_loudspeakers()}
    return listed


def checks(
    announcer: Announcer,
    loop: Loop | None = None,
    tell: Callable[[str], None] = lambda _: None,
    timed: bool = True,
) -> Iterator[Check]:
    """Takes some seconds. A live `loop` holds the senses; without one they are opened here.

    `tell` is given what the user should see or hear at that moment.
    """
    settings, engine = announcer.settings, loop.sound.engine if loop and loop.sound else None
    yield from senses.camera_in_use(loop.sight, settings) if loop else senses.camera(settings)
    heard = senses.microphone_in_use(loop.sound, settings) if loop else senses.microphone(settings)
    yield from heard
    in_use = engine and engine.name == "vosk"  # It may be from --model, which is stored nowhere.
    yield (model := Check("model", "ok", "in use") if in_use else machine.speech_model())
    yield from voice(announcer, tell)
    announcer.panel.muted = False
    tried = pins(announcer.panel, settings.pins, tell)
    announcer.panel.muted = announcer.soft
    yield tried
    yield machine.disk()
    if timed:
        tell("Timing this machine on the demo.")
        if not loop or loop.sight:
            yield speed.seeing(settings)
        if not loop and model.state == "ok":
            engine = open_engine(None, home())
        if engine:
            yield speed.hearing(engine, sound.found_array(heard))
    yield from machine.power_and_heat()  # Last, since hard work shows a weak supply.


def voice(announcer: Announcer, tell: Callable[[str], None]) -> Iterator[Check]:
    spoken = announcer.voice.speak(line("station.trial"))
    if spoken is None:
        yield Check("voice", "fault", "the speech engine says nothing", "Install espeak-ng.")
    else:
        kind = "the natural voice" if announcer.voice.is_natural else "the system's voice"
        yield Check("voice", "ok", f"{kind} works")
    loudspeaker, chosen = announcer.loudspeaker, announcer.settings.loudspeaker
    if not loudspeaker or not (chosen or devices()["loudspeakers"]):
        yield absent("loudspeaker", chosen, "Plug one in, or tap Sound on the page.")
    elif loudspeaker.fault:
        yield failed("loudspeaker", loudspeaker.fault)
    else:
        if spoken:
            tell("You should hear the referee now.")
            time.sleep(max(0, loudspeaker.play(*spoken, words=True) - time.monotonic()))
        mend = "If you heard nothing, choose another with: tableref settings loudspeaker=NAME"
        yield Check("loudspeaker", "ok", str(loudspeaker.name), mend)


def pins(panel: Panel, plan: Pins, tell: Callable[[str], None]) -> Check:
    """Nothing tells a Pi whether a lamp lit, so the user has to watch."""
    if panel.fault:
        return Check("pins", "fault", panel.fault)
    if not panel.real:
        return Check("pins", "absent", "not a Raspberry Pi, so the screen shows the lamps")
    for part, cue in TRIALS.items():
        if (pin := getattr(plan, part)) is not None:
            tell(f"Now the {part if part == 'buzzer' else part + ' lamp'}, on BCM {pin}.")
            panel.show(cue)
            time.sleep(sum(PATTERNS[cue].rhythm) + SEAT_S)
    for seat, pin in enumerate(plan.seats, 1):
        if pin is not None:
            tell(f"Now the lamp of seat {seat}, on BCM {pin}.")
            panel.seats({seat})
            time.sleep(SEAT_S)
    panel.seats(())
    mend = "Turn round an LED that stayed dark. A buzzer that clicks needs pins.passive_buzzer=true"
    return Check("pins", "ok", "each was switched on and off", mend)
