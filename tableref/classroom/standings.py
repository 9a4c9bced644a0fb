"""Which games count in the reports: the teacher accepts a game, or strikes it out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from tableref.classroom.journal import Journal, change

Standing = Literal["counts", "waits", "struck"]
PAGE = 30
WITH_CALLS = "EXISTS (SELECT 1 FROM marks WHERE game = id)"


@dataclass(frozen=True, slots=True)
class Played:
    id: int
    day: date
    standing: Standing
    players: list[tuple[str, int, int]]  # Each one's name, calls and right calls.


def waiting(journal: Journal) -> int:
    query = f"SELECT count(*) FROM games WHERE standing = 'waits' AND {WITH_CALLS}"
    return int(journal.execute(query).fetchone()[0])


def played(journal: Journal, skip: int = 0) -> list[Played]:
    """A page of the games that have calls: those that wait, then the newest."""
    players = """SELECT name, count(*), count(*) - count(wrong) FROM marks
        JOIN pupils ON id = pupil WHERE game = ? GROUP BY pupil ORDER BY min(place)"""
    return [
        Played(id, date.fromordinal(day), standing, journal.execute(players, (id,)).fetchall())
        for id, day, standing in journal.execute(
            f"""SELECT id, day, standing FROM games WHERE {WITH_CALLS}
            ORDER BY standing = 'waits' DESC, day DESC, nth DESC LIMIT ? OFFSET ?""",
            (PAGE, skip),
        )
    ]


def decide(journal: Journal, games: Sequence[int], standing: Standing) -> None:
    with change(journal):
        journal.executemany(
            "UPDATE games SET standing = ?1, revision = revision + 1"
            " WHERE id = ?2 AND standing != ?1",
            [(standing, id) for id in games],
        )
