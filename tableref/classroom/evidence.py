"""One pupil over time: each day at the table, the one-minute checks, and the tables mastered."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from tableref.classroom.journal import Journal
from tableref.classroom.marks import CHECK
from tableref.classroom.reports import COUNTED, FACES, SIGNS, Fact, Period
from tableref.games.chase.sums import Op

USUAL_GOAL = 20  # Right answers in a check.
MASTERED_TO = 10
HISTORY = 3000  # Calls.
GAMES = "seats JOIN games ON id = seats.game"


@dataclass(frozen=True, slots=True)
class Day:
    date: date
    present: bool
    minutes: float | None = None
    calls: int = 0
    right: int = 0
    unheard: int | None = None  # Games from before this was kept have no count.
    thinking_seconds: float | None = None  # The mean for right calls.
    check: int | None = None  # The best, if there were several.


def days(journal: Journal, pupil: int, period: Period) -> list[Day]:
    values = {**period.days, "pupil": pupil}
    absent = "SELECT day FROM absences WHERE pupil = :pupil AND day BETWEEN :first AND :last"
    found = {day: Day(date.fromordinal(day), False) for (day,) in journal.execute(absent, values)}
    marked = {
        day: rest
        for day, *rest in journal.execute(
            f"""SELECT day, count(*), count(*) - count(wrong),
            round(avg(iif(wrong IS NULL, thought, NULL)), 2)
            FROM games CROSS JOIN marks ON game = id
            WHERE id IN (SELECT game FROM seats WHERE pupil = :pupil) AND +pupil = :pupil
            AND {COUNTED} GROUP BY day""",
            values,
        )
    }
    for day, minutes, unheard, check in journal.execute(
        f"""SELECT day, round(sum(seconds) / 60, 1), sum(unheard),
        max(iif(drill LIKE '{CHECK} %', CAST(pace AS INT), NULL))
        FROM {GAMES} WHERE pupil = :pupil AND {COUNTED} GROUP BY day""",
        values,
    ):
        calls, right, thought = marked.get(day, (0, 0, None))
        found[day] = Day(
            date.fromordinal(day), True, minutes, calls, right, unheard, thought, check
        )
    return [found[day] for day in sorted(found)]


def note_absences(journal: Journal, pupils: Iterable[int], day: date) -> None:
    """A game on the same day outweighs one."""
    journal.executemany(
        "INSERT OR IGNORE INTO absences SELECT id, ? FROM pupils WHERE id = ?",
        [(day.toordinal(), pupil) for pupil in pupils],
    )


def checks(journal: Journal, pupil: int, period: Period) -> dict[str, list[tuple[date, int]]]:
    """The scores in order, for each kind of check, such as "× 7 to 10"."""
    found = defaultdict(list)
    for drill, day, score in journal.execute(
        f"""SELECT drill, day, pace FROM {GAMES} WHERE pupil = :pupil AND {COUNTED}
        AND drill LIKE '{CHECK} %' ORDER BY day, nth""",
        {**period.days, "pupil": pupil},
    ):
        _, op, *rest = drill.split()
        found[" ".join((SIGNS[op], *rest))].append((date.fromordinal(day), int(score)))
    return dict(found)


def last_check(journal: Journal, pupil: int) -> tuple[str, tuple[int, ...], int] | None:
    """Its operation, tables and largest number, so that the next can be the same."""
    query = f"""SELECT drill FROM {GAMES} WHERE pupil = ? AND drill LIKE '{CHECK} %'
        ORDER BY day DESC, nth DESC LIMIT 1"""
    for (drill,) in journal.execute(query, (pupil,)):
        _, op, *tables, _, largest = drill.split()
        return op, tuple(map(int, tables)), int(largest)
    return None


def history(journal: Journal, pupil: int) -> list[tuple[Op, int, int, int, bool]]:
    """The latest first tries, the oldest first: the fact, the day, and whether it was right."""
    found: list[tuple[Op, int, int, int, bool]] = []
    for game, day in journal.execute(
        f"""SELECT DISTINCT id, day FROM {GAMES} WHERE pupil = ? AND standing = 'counts'
        ORDER BY day DESC, nth DESC""",
        (pupil,),
    ).fetchall():
        query = (
            "SELECT op, a, b, wrong FROM marks WHERE game = ? AND +pupil = ? ORDER BY place DESC"
        )
        found += (
            (op, a, b, day, w is None) for op, a, b, w in journal.execute(query, (game, pupil))
        )
        if len(found) >= HISTORY:
            break
    return found[::-1]


def mastered(journal: Journal, pupil: int) -> list[tuple[Op, int]]:
    """Tables of which every fact up to ten has been right on two days since it was last missed."""
    right_on: dict[Fact, set[int]] = defaultdict(set)
    for op, a, b, day, right in history(journal, pupil):
        fact = Fact.pooled(op, a, b)
        right_on[fact] = right_on[fact] | {day} if right else set()

    def fact_of(op: Op, table: int, face: int) -> Fact:
        return (
            Fact(op, max(table, face), min(table, face))
            if op == "-"
            else Fact.pooled(op, table, face)
        )

    return [
        (op, table)
        for op in SIGNS
        for table in FACES
        if all(len(right_on[fact_of(op, table, n)]) >= 2 for n in range(1, MASTERED_TO + 1))
    ]
