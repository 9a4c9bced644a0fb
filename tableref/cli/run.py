"""tableref run: referee live."""

import ctypes
import logging
import os
import platform
import signal
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from device.camera import PHONE, find_camera
from device.microphone import LiveMicrophone
from device.phone import Phone
from speech.ears import open_engine
from tableref.cli import options, results, serving, terminal
from tableref.games.errors import BadInput
from tableref.sayings import line
from tableref.station import settings as stored
from tableref.station.announcer import Announcer
from tableref.station.claim import claimed
from tableref.station.classroom import Classroom
from tableref.station.home import home
from tableref.station.keeper import Keeper
from tableref.station.live import Live
from tableref.station.loop import Loop
from tableref.station.plan import Plan
from tableref.station.settings import Settings
from tableref.station.stages import Sense, Sight, Sound
from tableref.web import teacher

log = logging.getLogger(__name__)

MALLOC = {-1: 16 << 20, -3: 4 << 20, -8: 2}  # M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX.
SWITCH_OFF = 64  # The service may not stop the machine, so its unit does, on seeing this status.


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--camera", metavar="N|URL|phone|none", help="a number, a stream or a phone"
    )
    parser.add_argument("--mic", metavar="NAME|phone|none", help="any part of a microphone's name")
    parser.add_argument("--speaker", metavar="NAME|none", help="any part of a loudspeaker's name")
    parser.add_argument("--mics", metavar="M", help="an array's name, or a file of positions")
    parser.add_argument("--roll-call", action="store_true", help="start with a roll call")
    parser.add_argument(
        "--own-dice", action="store_true", help="with no camera: players roll, and sums are judged"
    )
    parser.add_argument("--record", type=Path, metavar="FILE", help="save pictures, sound and taps")
    serving.add_arguments(parser)
    options.add_model(parser)
    options.add_game(parser)


def main(args: Namespace) -> None:
    _spare_memory()
    settings = stored.current()
    plan = _plan(args, settings)  # First, so that a mistyped flag gets the only line.
    with claimed(home()) as tell_where:
        loop, keeper = _referee(args, settings, plan, tell_where)
    results.show_sensed(loop, args.json)
    if loop.switched_off:
        os._exit(SWITCH_OFF)  # Whatever a slow thread may still be doing.
    if keeper.unsaved:
        raise OSError(f"{keeper.fault}. Games whose last calls are not saved: {keeper.unsaved}")


def _spare_memory() -> None:
    """Left alone, glibc lets each thread keep the most that it ever took: 200 MB in all."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in MALLOC.items():
            ctypes.CDLL(None).mallopt(option, value)


def _referee(
    args: Namespace, settings: Settings, plan: Plan | None, tell_where: Callable[[str], None]
) -> tuple[Loop, Keeper]:
    service = "NOTIFY_SOCKET" in os.environ  # It waits for parts that are not plugged in yet.
    settings = _with_parts(args, settings)
    sight, sound = _stages(settings, args.model, service)
    with Announcer(settings) as announcer, ExitStack() as stack:
        for part in (announcer.panel, announcer.loudspeaker):
            if part and part.fault:
                log.warning(part.fault)
        loop = Loop(announcer, sight, sound, time.monotonic())
        live = Live(loop, settings)
        # A part that the settings name is waited for too: the page that mends them must come up.
        flagged: dict[Sense, object] = {"camera": args.camera, "microphone": args.mic or args.mics}
        live.connect([] if service else [sense for sense, flag in flagged.items() if flag])
        terminal.watch(loop, args.json)
        classroom = stack.enter_context(Classroom(loop))
        with suppress(OSError):  # The keeper tells of a failing journal.
            classroom.expire(agreed=False)
        if args.record:
            stack.enter_context(loop.record(args.record))
        _take_up(classroom, loop, plan, args)
        if args.record and not loop.referee.umpire:  # A game says so itself.
            loop.referee.say(None, line("station.recording"))
        signal.signal(signal.SIGTERM, lambda *_: live.stop.set())
        if service:
            announcer.panel.on_long_hold = lambda: loop.do(live.switch_off)
        view = "" if loop.referee.umpire or not sight else "#setup"
        page = serving.page(loop, args, view, classroom.today())
        tell_where(page.url.partition("?")[0])
        teacher.attach(page.app, classroom)
        if not service:
            classroom.print_code()
        with page, suppress(KeyboardInterrupt):
            live.run()
    return loop, classroom.keeper


def _take_up(classroom: Classroom, loop: Loop, plan: Plan | None, args: Namespace) -> None:
    """A game that was cut off goes on, unless the command line asks for another."""
    asked = plan and (args.players or args.settings or args.game)
    if not args.record:  # A recording holds its games from their start.
        classroom.resume(plan.played_with(loop.referee.senses, 0)[0] if plan and asked else None)
    if plan and not (loop.referee.umpire or classroom.rotation.turns):
        if args.players or args.roll_call:
            loop.start(plan, args.roll_call, vouched=True)
        else:
            loop.remember(plan)


def _with_parts(args: Namespace, settings: Settings) -> Settings:
    return replace(
        settings,
        camera=args.camera or settings.camera or find_camera(),
        microphone=args.mic or settings.microphone,
        loudspeaker=args.speaker or settings.loudspeaker,
        mics=args.mics or settings.mics,
    )


def _stages(
    settings: Settings, model: Path | None, service: bool
) -> tuple[Sight | None, Sound | None]:
    """A phone that is the camera hears too, if nothing else can."""
    phone, films = Phone(), settings.camera == PHONE
    sight = Sight(phone if films else None) if _has_camera(settings, service) else None
    if settings.microphone == "none":
        return sight, None
    fault = None if settings.microphone or (service and not films) else _microphone_fault()
    if fault and not films:
        log.warning(f"calls are tapped on the page: {fault}")
        return sight, None
    listens = fault or settings.microphone == PHONE
    return sight, Sound(open_engine(model, home()), None, phone if listens else None)


def _has_camera(settings: Settings, service: bool) -> bool:
    if settings.camera is None and not service:
        log.warning("no camera was found, so the referee rolls the dice")
        return False
    return settings.camera != "none"


def _microphone_fault() -> OSError | None:
    try:
        with LiveMicrophone(None):
            return None
    except OSError as error:
        return error


def _plan(args: Namespace, settings: Settings) -> Plan | None:
    """The game on the command line, or else the one that was set up last."""
    if args.players:
        return Plan(options.setup(args), own_dice=args.own_dice)
    last = None
    with suppress(BadInput):
        last = Plan.read(settings.game)
    if not (args.settings or args.game or args.own_dice):
        return last
    setup = options.setup(args, last.setup.players if last else ["Player"])
    return Plan(setup, own_dice=args.own_dice)
