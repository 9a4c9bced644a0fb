"""tableref play: play at the keyboard, against computer players."""

import sys
import threading
import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from functools import partial
from typing import get_args

from speech.parser import parse
from tableref.cli import options, results, terminal
from tableref.hosting.dealing import Pace
from tableref.referee.messages import Signal
from tableref.referee.takebacks import offers
from tableref.sayings import joined, line
from tableref.station.announcer import SILENT, Announcer
from tableref.station.live import Live
from tableref.station.loop import Loop
from tableref.station.plan import Plan

PLAYERS = ("Player", "Ada", "Bit", "Cog")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, metavar="N", help="the same number deals the same game")
    parser.add_argument(
        "--pace", choices=get_args(Pace), default="slow", help="how fast the computers are (slow)"
    )
    options.add_game(parser)


def main(args: Namespace) -> None:
    alone = ("mode", "practice") in args.settings
    setup = options.setup(args, PLAYERS[:1] if alone else PLAYERS)
    plan = Plan(setup, dict.fromkeys(setup.players[1:], args.pace))
    with Announcer() as announcer:
        loop = Loop(announcer, None, None, time.monotonic())
        loop.start(plan, seed=args.seed)
        umpire, live = loop.referee.umpire, Live(loop, SILENT)
        assert umpire
        print(f"{umpire.TYPING} Also: undo, redo, why, score, pause, go on, quit.", file=sys.stderr)
        terminal.watch(loop, args.json)

        prompts = [""]

        def prompt_or_end(signals: list[Signal]) -> None:
            playing = loop.referee.umpire
            if playing and playing.game.over:
                live.stop.set()
            elif playing and (prompt := playing.prompt()) != prompts[0]:
                prompts[0] = prompt
                if prompt:
                    print(prompt, file=sys.stderr if args.json else sys.stdout, flush=True)

        loop.watchers.append(prompt_or_end)
        threading.Thread(target=_read_keyboard, args=(loop, live), daemon=True).start()
        with suppress(KeyboardInterrupt):
            live.run()
    results.show(loop.referee.umpire or umpire, args.json)


def _read_keyboard(loop: Loop, live: Live) -> None:
    # Unbuffered, since Python cannot exit while a thread holds the lock of sys.stdin.
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as keyboard:
        while typed := keyboard.readline(1000):
            text = typed.decode(errors="replace").strip()
            if text.lower() in ("quit", "exit", "q"):
                break
            if text:
                loop.do(partial(_typed, loop, text)).result()
    loop.do(live.stop.set)


def _typed(loop: Loop, text: str) -> None:
    umpire = loop.referee.umpire
    assert umpire
    names, text = umpire.game.players, "challenge" if text.lower() == "c" else text
    if text.lower() in ("undo", "redo") and (offer := offers(umpire)[text.lower()]):
        loop.move(offer.move)
    elif text.lower() == "redo":
        umpire.say(None, line("refused.nothing_to_redo"))
    elif phrase := parse(text, names) or parse(f"referee {text}", names):
        loop.tell(0, phrase)
    else:
        umpire.say(None, joined(line("table.not_understood"), umpire.TYPING))
