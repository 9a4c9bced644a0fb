"""Hands an umpire's game to the journal."""

from pathlib import Path
from typing import Any

from tableref.classroom import dates
from tableref.classroom.games import Scribe, Seated
from tableref.classroom.journal import change
from tableref.classroom.mending import tended
from tableref.classroom.standings import Standing
from tableref.referee.umpire import Umpire


def scribe_for(
    umpire: Umpire[Any],
    seated: Seated,
    gentle: bool = False,
    id: int | None = None,
    standing: Standing = "counts",
) -> Scribe:
    dealing, seating = umpire.dealing, umpire.seating
    # Not the seed, from which every hidden tile could be worked out.
    dealt = dealing and {name: getattr(dealing, name) for name in ("own_dice", "computers")}
    details = {"dealing": dealt, "hands": seating.hands, "voices": seating.voices, "gentle": gentle}
    computers = {umpire.setup.players[seat]: None for seat in dealing.computers} if dealing else {}
    return Scribe(umpire.setup, umpire.match, details, {**seated, **computers}, id, standing)


def save(umpire: Umpire[Any], folder: Path) -> None:
    """Stores a whole game at once, dated today."""
    with tended(folder) as journal, change(journal):
        scribe = scribe_for(umpire, {})
        scribe.write(journal, dates.stamp(journal, dates.Clock()))
        journal.execute("DELETE FROM moves WHERE game = ?", (scribe.id,))
