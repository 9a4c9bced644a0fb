"""Shows the lamps and the referee's words in a terminal."""

import os
import sys
from typing import TextIO

from device.cues import PATTERNS
from tableref.referee.messages import Signal
from tableref.station.loop import Loop

COLOURS = {"green": 32, "yellow": 33, "red": 31}


def watch(loop: Loop, as_json: bool) -> None:
    """With --json, standard output is kept for the result."""
    out = sys.stderr if as_json else sys.stdout
    if as_json and not out.isatty():
        return

    def show(signals: list[Signal]) -> None:
        at = loop.referee.umpire.now if loop.referee.umpire else 0
        for signal in signals:
            text = "  ".join(filter(None, (signal.caption, signal.text)))
            if text or signal.cue not in ("heard", None):
                print(f"{at:6.1f}  {_lamps(signal, out)}  {text}".rstrip(), file=out, flush=True)

    loop.watchers.append(show)


def _lamps(signal: Signal, out: TextIO) -> str:
    lit = PATTERNS[signal.cue].lamps if signal.cue else ()
    coloured = out.isatty() and "NO_COLOR" not in os.environ
    lamps = [
        "." if lamp not in lit else f"\033[{code}m●\033[0m" if coloured else lamp[0].upper()
        for lamp, code in COLOURS.items()
    ]
    return f"{''.join(lamps)} {signal.cue or '':9}"
