"""Which games count in the reports: the teacher accepts a game, or strikes it out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from tableref.classroom.journal import Journal, change

Standing = Literal["counts", "waits", "struck"]
PAGE = 30
WITH_CALLS = "EXISTS (SELECT 1 FROM marks WHERE game = id)"
OF_CLASS = """(:class IS NULL OR EXISTS (SELECT 1 FROM seats JOIN pupils ON pupils.id = pupil
    WHERE game = games.id AND class = :class))"""


@dataclass(frozen=True, slots=True)
class Played:
    id: int
    day: date
    standing: Standing
    players: list[tuple[str, int, int]]  # Each one's name, calls and right calls.


def waiting(journal: Journal, class_id: int | None = None) -> int:
    query = f"SELECT count(*) FROM games WHERE standing = 'waits' AND {WITH_CALLS} AND {OF_CLASS}"
    return int(journal.execute(query, {"class": class_id}).fetchone()[0])


def played(journal: Journal, class_id: int, skip: int = 0) -> list[Played]:
    """A page of a class's games that have calls: those that wait, then the newest."""
    players = """SELECT name, count(*), count(*) - count(wrong) FROM marks JOIN pupils
        ON id = pupil WHERE game = ? AND class = ? GROUP BY pupil ORDER BY min(place)"""
    return [
        Played(
            id, date.fromordinal(day), standing, journal.execute(players, (id, class_id)).fetchall()
        )
        for id, day, standing in journal.execute(
            f"""SELECT id, day, standing FROM games WHERE {WITH_CALLS} AND id IN
            (SELECT game FROM seats WHERE pupil IN (SELECT id FROM pupils WHERE class = ?))
            ORDER BY standing = 'waits' DESC, day DESC, nth DESC LIMIT ? OFFSET ?""",
            (class_id, PAGE, skip),
        )
    ]


def decide(
    journal: Journal, games: Sequence[int], standing: Standing, class_id: int | None = None
) -> None:
    with change(journal):
        journal.executemany(
            "UPDATE games SET standing = :standing, revision = revision + 1"
            f" WHERE id = :id AND standing != :standing AND {OF_CLASS}",
            [{"standing": standing, "id": id, "class": class_id} for id in games],
        )
