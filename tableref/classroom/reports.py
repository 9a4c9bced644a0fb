"""How well each fact is known, for a pupil or for the class."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Literal

from tableref.classroom import pupils
from tableref.classroom.journal import Journal, note
from tableref.classroom.pupils import Pupil
from tableref.games.chase.sums import Op, work_out
from tableref.games.errors import BadInput

Standing = Literal["none", "thin", "practise", "nearly", "secure"]

SIGNS: dict[Op, str] = {"*": "×", "+": "+", "-": "−"}
OPERATIONS: dict[Op, str] = {"*": "multiplication", "+": "addition", "-": "subtraction"}
FLUENT_CHOICES, USUAL_FLUENT_S = (3, 6), 6
ENOUGH = 3  # Calls. Fewer are thin evidence of a fact.
ENOUGH_FOR_A_TABLE = 10
NEARLY, SECURE = 0.7, 0.9
TO_PRACTISE = 5
FACES = range(1, 13)
COUNTED = "standing = 'counts' AND day BETWEEN :first AND :last"


@dataclass(frozen=True, slots=True)
class Period:
    first: date = date.min
    last: date = date.max

    def __post_init__(self) -> None:
        if self.first > self.last:
            raise BadInput(f"the period ends on {self.last}, before it starts on {self.first}")

    @classmethod
    def read(cls, first: str | None, last: str | None) -> "Period":
        try:
            ends = (
                date.fromisoformat(first or "0001-01-01"),
                date.fromisoformat(last or "9999-12-31"),
            )
        except ValueError:
            raise BadInput("write a date as year-month-day, such as 2026-09-30") from None
        return cls(*ends)


@dataclass(frozen=True, slots=True, order=True)
class Fact:
    op: Op
    a: int
    b: int

    @classmethod
    def pooled(cls, op: Op, a: int, b: int) -> "Fact":
        return cls(op, a, b) if op == "-" else cls(op, min(a, b), max(a, b))

    @property
    def answer(self) -> int:
        return work_out(self.a, self.op, self.b)

    def __str__(self) -> str:
        return f"{self.a} {SIGNS[self.op]} {self.b}"


@dataclass(slots=True)
class Tally:
    calls: int = 0
    right: int = 0
    timed: int = 0  # Right calls whose time is known.
    quick: int = 0  # Those of them within the limit.
    total_seconds: float = 0
    wrong: Counter[int] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.calls += other.calls
        self.right += other.right
        self.timed += other.timed
        self.quick += other.quick
        self.total_seconds += other.total_seconds
        if other.wrong:
            self.wrong.update(other.wrong)

    @property
    def accuracy(self) -> float:
        return self.right / self.calls if self.calls else 0

    @property
    def fluency(self) -> float:
        return self.quick / self.timed if self.timed else 0

    @property
    def seconds(self) -> float | None:
        return self.total_seconds / self.timed if self.timed else None

    @property
    def usual_wrong(self) -> int | None:
        """A wrong answer that was given at least twice, and more often than any other."""
        (answer, times), (_, runner_up), *_ = [*self.wrong.most_common(2), (0, 0), (0, 0)]
        return answer if times > max(1, runner_up) else None

    def by_accuracy(self, enough: int = ENOUGH) -> Standing:
        return _standing(self.accuracy, self.calls, enough)

    def by_time(self, enough: int = ENOUGH) -> Standing:
        return _standing(self.fluency, self.timed, enough)


@dataclass(slots=True)
class Results:
    facts: dict[Fact, Tally] = field(default_factory=dict)

    def fact(self, op: Op, a: int, b: int) -> Tally:
        return self.facts.get(Fact.pooled(op, a, b)) or Tally()

    def operations(self) -> list[Op]:
        return [op for op in SIGNS if any(fact.op == op for fact in self.facts)]

    def table(self, op: Op, number: int) -> Tally:
        """Every fact with this number in it."""
        return _sum(t for f, t in self.facts.items() if f.op == op and number in (f.a, f.b))

    def total(self) -> Tally:
        return _sum(self.facts.values())

    def to_practise(self) -> list[tuple[Fact, Tally]]:
        """The most missed, then the slowest. A fact that was never called is not blamed."""

        def need(tally: Tally) -> float:
            # As if each fact had two more good calls, so that one slip does not head the list.
            slow = tally.timed - tally.quick
            return (tally.calls - tally.right + slow / 4) / (tally.calls + 2)

        weak = [
            (fact, tally)
            for fact, tally in sorted(self.facts.items())
            if tally.accuracy < SECURE or (tally.timed and tally.fluency < NEARLY)
        ]
        return sorted(weak, key=lambda each: -need(each[1]))[:TO_PRACTISE]


@dataclass(frozen=True, slots=True)
class Report:
    fluent_s: int
    pupils: dict[Pupil, Results]  # Everyone on the list, and the guests who have a mark.
    whole: Results
    days: Period | None  # From the first game with a mark to the last.
    undated: int  # Games among them whose date is a guess.


def fluent_seconds(journal: Journal) -> int:
    return int(note(journal, "fluent") or USUAL_FLUENT_S)


def report(journal: Journal, period: Period, fluent_s: int, only: Pupil | None = None) -> Report:
    where, values = _chosen(period, fluent_s, only)
    by_id: dict[int, Results] = defaultdict(Results)
    whole = Results()
    # This index is in the order of the grouping, so a year's calls need no sorting.
    for pupil, op, a, b, wrong, calls, timed, quick, seconds in journal.execute(
        f"""SELECT pupil, op, a, b, wrong, count(*), count(seconds), total(seconds <= :fluent),
        total(seconds) FROM marks INDEXED BY marks_by_fact WHERE {where}
        GROUP BY pupil, op, a, b, wrong""",
        values,
    ):
        fact, facts = Fact(op, a, b), by_id[pupil].facts
        tally = facts.get(fact) or facts.setdefault(fact, Tally())
        tally.calls += calls
        if wrong is None:
            tally.right, tally.timed, tally.quick = calls, timed, int(quick)
            tally.total_seconds = seconds
        else:
            tally.wrong[wrong] = calls
    for results in by_id.values():
        for fact, tally in results.facts.items():
            (whole.facts.get(fact) or whole.facts.setdefault(fact, Tally())).add(tally)
    first, last, undated = journal.execute(
        f"""SELECT min(day), max(day), total(NOT dated) FROM games
        WHERE {COUNTED} AND EXISTS
        (SELECT 1 FROM marks WHERE game = id {"AND +pupil = :pupil" if only else ""})""",
        values,
    ).fetchone()
    shown = [only] if only else [p for p in pupils.everyone(journal) if p.listed or p.id in by_id]
    days = first and Period(date.fromordinal(first), date.fromordinal(last))
    return Report(fluent_s, {p: by_id[p.id] for p in shown}, whole, days, int(undated))


def missed(journal: Journal, id: int) -> tuple[tuple[str, int, int], ...]:
    """The facts that a pupil should practise next."""
    pupil = Pupil(id, "", 1, True)  # Only the number matters, and they may just have been deleted.
    results = report(journal, Period(), fluent_seconds(journal), pupil).pupils[pupil]
    return tuple((fact.op, fact.a, fact.b) for fact, _ in results.to_practise())


def weeks(
    journal: Journal, period: Period, fluent_s: int, only: Pupil | None = None
) -> dict[date, Tally]:
    """By each week's Monday, in order."""
    _, values = _chosen(period, fluent_s, only)
    theirs = "AND id IN (SELECT game FROM seats WHERE pupil = :pupil) AND +pupil = :pupil"
    found: dict[date, Tally] = defaultdict(Tally)
    for day, *counts in journal.execute(
        f"""SELECT day, count(*), count(*) - count(wrong), count(iif(wrong IS NULL, seconds, NULL)),
        count(iif(wrong IS NULL AND seconds <= :fluent, 1, NULL)),
        total(iif(wrong IS NULL, seconds, 0))
        FROM games CROSS JOIN marks ON game = id
        WHERE {COUNTED} {theirs if only else ""} GROUP BY id""",
        values,
    ):
        played = date.fromordinal(day)
        found[played - timedelta(played.weekday())].add(Tally(*counts))
    return dict(sorted(found.items()))


def _chosen(period: Period, fluent_s: int, only: Pupil | None) -> tuple[str, dict[str, object]]:
    conditions = ["pupil = :pupil"] if only else []
    conditions.append(f"+game NOT IN (SELECT id FROM games WHERE NOT ({COUNTED}))")
    return " AND ".join(conditions), {
        "first": period.first.toordinal(),
        "last": period.last.toordinal(),
        "fluent": fluent_s,
        "pupil": only and only.id,
    }


def _sum(tallies: Iterable[Tally]) -> Tally:
    total = Tally()
    for tally in tallies:
        total.add(tally)
    return total


def _standing(share: float, calls: int, enough: int) -> Standing:
    if calls < enough:
        return "thin" if calls else "none"
    share = round(share, 2)  # As it is shown.
    return "secure" if share >= SECURE else "nearly" if share >= NEARLY else "practise"
