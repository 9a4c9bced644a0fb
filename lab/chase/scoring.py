"""Marks the referee's account of a simulated game against what really happened."""

from collections import Counter

from lab.chase.truth import Truth
from tableref.classroom.marks import Marker
from tableref.games.chase.state import Call, Chase
from tableref.referee.umpire import Umpire

CLOSE_S = 1.0


def marked(umpire: Umpire[Chase], truth: Truth, tally: Counter[str]) -> Counter[str]:
    """`tally` has the rulings that a table went along with, though they were wrong or lacking."""
    game, marker = umpire.game, Marker(umpire.setup)
    for event in umpire.match.events:
        marker.take(event)
    marks = marker.marks()
    early = any(out.at + CLOSE_S < truth.out.get(out.seat, float("inf")) for out in game.out)
    unjust = tally["unjust"] or early or game.winner not in (None, truth.winner)
    agreed = {out.seat for out in game.out} == truth.out.keys() and game.winner == truth.winner
    wrong = [game.calls[place] for place, mark in marks.items() if mark.wrong is not None]
    return Counter(
        games=1,
        unjust=bool(unjust),
        right=agreed and not unjust and not tally["missed"] and truth.winner is not None,
        rulings=len(truth.incidents),
        calls=sum(len(turn.calls) for turn in truth.turns),
        counted=len(marks),
        wronged=sum(not _slipped(truth, call) for call in wrong),
    )


def _slipped(truth: Truth, call: Call) -> bool:
    """Whether that child really made a wrong call on those dice, at about that time."""
    return any(
        not called.true
        for turn in truth.turns
        if turn.seat == call.seat and sorted(turn.faces) == sorted(call.roll.faces)
        for at, called in turn.calls
        if abs(at - call.at) < 10 or abs(turn.landed - call.roll.at) < CLOSE_S
    )
