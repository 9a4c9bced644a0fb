"""tableref demo: referee a bundled recording of a simulated game."""

import queue
import signal
import sys
import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from tableref.cli import options, playback, results, serving, terminal
from tableref.referee.games import GAMES
from tableref.referee.messages import Signal
from tableref.station import demo, settings
from tableref.station.announcer import Announcer
from tableref.station.live import TICK_S
from tableref.station.loop import Loop
from tableref.station.plan import Plan
from tableref.station.recording import Recording
from tableref.web.server import Choice, Page


class Chosen(Exception):
    """A visitor to the page wants something else."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--game", choices=GAMES, default="chase", help="which game (chase)")
    parser.add_argument("--fast", action="store_true", help="no pacing, no page, exit at the end")
    playback.add_draw(parser)
    options.add_model(parser)
    serving.add_arguments(parser)


def main(args: Namespace) -> None:
    print(demo.NOTICE, file=sys.stderr if args.json else sys.stdout, flush=True)
    with Announcer(None if args.fast else settings.current()) as announcer:
        loop, recording = _prepare(args.game, announcer, args)
        if args.fast:
            assert recording
            playback.run(loop, recording.played(loop), recording.duration, args.draw, args.json)
            results.show_sensed(loop, args.json, simulated=True)
            return
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt), serving.page(loop, args) as page:
            choice = _show(page, loop, recording, args, first=True)
            while True:
                choice = _show(page, *_prepare(choice, announcer, args), args, first=False)


def _prepare(
    choice: Choice, announcer: Announcer, args: Namespace
) -> tuple[Loop, Recording | None]:
    if isinstance(choice, Plan):
        loop, recording, plan = Loop(announcer, None, None), None, choice
    else:
        recording, plan = demo.load(choice)
        loop = recording.loop(announcer, args.model)
    terminal.watch(loop, args.json)
    loop.start(plan)
    return loop, recording


def _show(
    page: Page, loop: Loop, recording: Recording | None, args: Namespace, first: bool
) -> Choice:
    """Runs one game on the page, and goes on after its end until a visitor chooses another."""
    choices: queue.SimpleQueue[Choice] = queue.SimpleQueue()

    def leave_if_asked(signals: list[Signal]) -> None:
        if not choices.empty():
            raise Chosen

    page.offer(loop, choices.put)
    loop.watchers.append(leave_if_asked)
    with suppress(Chosen):
        if recording:
            played = recording.played(loop, paced=True)
            playback.run(loop, played, None, args.draw if first else None, progress=False)
        if first:
            results.show_sensed(loop, args.json, simulated=True)
            sys.stdout.flush()
            print("Play it yourself on the page, or press Ctrl-C to stop.", file=sys.stderr)
        origin = time.monotonic() - loop.referee.now
        while True:
            loop.wait(TICK_S)
            loop.step(time.monotonic() - origin)
    return choices.get()
