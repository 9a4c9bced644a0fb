"""What Undo, Redo and Overrule would do just now, so that the page can say so before the tap."""

from dataclasses import dataclass
from typing import Any

from tableref.games.match import Back, Event, Overruled, Redo, Undone
from tableref.referee.umpire import Ruled, Umpire


@dataclass(frozen=True, slots=True)
class Offer:
    move: Event
    what: str  # As in "Undo Ana's call".
    discards: bool  # Play has gone on since, and would be lost.
    key: object  # The same for as long as a tap means the same.


def offers(umpire: Umpire[Any]) -> dict[str, Offer | None]:
    return {"undo": _undo(umpire), "redo": _redo(umpire), "overrule": _overrule(umpire)}


def _undo(umpire: Umpire[Any]) -> Offer | None:
    """The last thing that a person did, or the last ruling: whichever takes back less."""
    match, ruled = umpire.match, umpire.ruled()
    point = match.undo_place() if ruled else None
    for since, step in enumerate(match.steps()):
        if point is not None and step.place < point:
            break
        if step.place in umpire.by_hand:
            what = "the overrule" if isinstance(step.move, Overruled) else umpire.named(step.move)
            return Offer(Back(0, since + 1), what, since > 0, step.place)
    return Offer(Undone(0), ruled.what, _played_since(umpire, ruled), point) if ruled else None


def _redo(umpire: Umpire[Any]) -> Offer | None:
    """Undo takes an overrule back, so Redo need not. A person's new move ends the offer."""
    match, reversal = umpire.match, umpire.match.reversal
    if not reversal or isinstance(reversal.move, Overruled):
        return None
    since = [step for step in match.steps() if step.place > reversal.place]
    move = Redo(0, anyhow=bool(since))
    if any(step.place in umpire.by_hand for step in since) or not _allowed(umpire, move):
        return None
    return Offer(move, "what was undone", bool(since), reversal.place)


def _overrule(umpire: Umpire[Any]) -> Offer | None:
    """A ruling is overruled once, so that a second tap never reaches an older one."""
    ruled = umpire.ruled(verdicts=True)
    if not ruled or umpire.overruled_since(ruled.at) or not _allowed(umpire, Overruled(0)):
        return None
    discards = ruled.moves_game and _played_since(umpire, ruled)
    return Offer(Overruled(0), ruled.what, discards, (ruled.what, umpire.match.undo_place()))


def _played_since(umpire: Umpire[Any], ruled: Ruled) -> bool:
    step = umpire.match.step
    return step is not None and step.move.at > ruled.at and not ruled.pending


def _allowed(umpire: Umpire[Any], move: Event) -> bool:
    return isinstance(umpire.match.decide(move), list)
