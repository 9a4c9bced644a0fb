"""How long results are kept, and what is past its time."""

from dataclasses import dataclass
from datetime import date, timedelta

from tableref.classroom import classes
from tableref.classroom.deleting import OLD_GAMES
from tableref.classroom.journal import Journal, note, set_note
from tableref.games.errors import BadInput

CHOICES = (0, 6, 12, 18, 24, 36, 60)  # Months; 0 is for ever.
LONGEST_BREAK = timedelta(120)  # A clock that has jumped further than a summer may be wrong.


@dataclass(frozen=True, slots=True)
class Expired:
    before: date
    games: int
    classes: list[classes.Class]
    plausible: bool  # Whether the date can be believed with nobody looking.


def months(journal: Journal) -> int:
    return int((note(journal, "retention") or [0])[0])


def choose(journal: Journal, kept: int) -> None:
    """Nothing goes until the teacher has seen what would, and agreed."""
    if kept not in CHOICES:
        raise BadInput("choose how long results are kept")
    set_note(journal, "retention", [kept, None])


def carried_out(journal: Journal, today: date) -> None:
    if months(journal):
        set_note(journal, "retention", [months(journal), today.toordinal()])


def expired(journal: Journal, today: date) -> Expired | None:
    """A month at a time, since deleting rewrites every backup."""
    if not (kept := months(journal)):
        return None
    year, month = divmod(12 * today.year + today.month - 1 - kept, 12)
    before, last = date(year, month + 1, 1), note(journal, "retention")[1]
    (games,) = journal.execute(
        f"SELECT count(*) FROM ({OLD_GAMES})", (before.toordinal(),)
    ).fetchone()
    old = [one for one in classes.every(journal) if one.archived and one.archived < before]
    plausible = bool(last) and today <= date.fromordinal(last) + LONGEST_BREAK
    return Expired(before, games, old, plausible) if games or old else None
