"""One tap, one effect: a tap names the moment that it was meant for, and a stale one is refused."""

import zlib
from typing import Any

from tableref.referee.referee import Referee
from tableref.referee.takebacks import offers


def moments(referee: Referee) -> dict[str, int]:
    """By what a tap is about. Each changes only when that tap would mean something else."""
    umpire, called = referee.umpire, referee.roll_call
    found: dict[str, Any] = {
        "game": umpire and umpire.game.over,
        "question": called and called.seat,
    }
    if umpire:
        match, paused = umpire.match, umpire.game.paused is not None
        reversed_at = match.reversal and match.reversal.place
        found["question"] = umpire.question and (umpire.question.text, umpire.question.guess)
        found["pause"] = paused
        found |= {name: offer and (offer.key,) for name, offer in offers(umpire).items()}
        for seat in (None, *range(len(umpire.game.players))):
            name = "table" if seat is None else f"seat {seat}"
            found[name] = umpire.moment(seat), paused, reversed_at
    return {name: zlib.crc32(repr(value).encode()) for name, value in found.items()}
