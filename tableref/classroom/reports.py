"""How well each fact is known, for a pupil or for the class."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Literal

from tableref.classroom import pupils
from tableref.classroom.journal import Journal, note
from tableref.classroom.marks import LONGEST_S, UNANSWERED
from tableref.classroom.pupils import UNTIMED, Pupil
from tableref.games.chase.sums import Op, made_of
from tableref.games.errors import BadInput

Standing = Literal["none", "thin", "practise", "nearly", "secure"]

SIGNS: dict[Op, str] = {"*": "×", "+": "+", "-": "−", "/": "÷"}
OPERATIONS: dict[Op, str] = {
    "*": "multiplication",
    "+": "addition",
    "-": "subtraction",
    "/": "division",
}
FLUENT_CHOICES, USUAL_FLUENT_S = (3, 6), 6
ENOUGH = 3  # Calls. Fewer are thin evidence of a fact.
ENOUGH_FOR_A_TABLE = 10
NEARLY, SECURE = 0.7, 0.9
NEEDS_HELP, SLOW = 0.8, 0.5  # Shares of a pupil's calls that are right, and fluent.
TO_PRACTISE = 5
FACES = range(1, 13)
COUNTED = "standing = 'counts' AND day BETWEEN :first AND :last"
SAT = "id IN (SELECT game FROM seats WHERE pupil IN (SELECT value FROM json_each(:pupils)))"
THEIRS = "+pupil IN (SELECT value FROM json_each(:pupils))"
# The player's own time where it was taken, and the whole call's in games that have only that.
FAIR_TIME = "iif(doubted, NULL, coalesce(thought, marks.seconds))"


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

    @property
    def days(self) -> dict[str, int]:
        return {"first": self.first.toordinal(), "last": self.last.toordinal()}

    def in_order_with(self, other: "Period") -> tuple["Period", "Period"]:
        earlier, later = sorted((self, other), key=lambda period: period.first)
        if earlier.last >= later.first:
            raise BadInput("the two periods overlap; end one before the other starts")
        return earlier, later


@dataclass(frozen=True, slots=True, order=True)
class Fact:
    op: Op
    a: int  # In a division, the divisor and the answer.
    b: int

    @classmethod
    def pooled(cls, op: Op, a: int, b: int) -> "Fact":
        return cls(op, a, b) if op in ("-", "/") else cls(op, min(a, b), max(a, b))

    @property
    def terms(self) -> tuple[int, int]:
        """As it is written."""
        return (self.a * self.b, self.a) if self.op == "/" else (self.a, self.b)

    @property
    def answer(self) -> int:
        return made_of(self.a, self.op, self.b).answer

    def __str__(self) -> str:
        return f" {SIGNS[self.op]} ".join(map(str, self.terms))


@dataclass(frozen=True, slots=True)
class Timing:
    timed: int = 0  # Right calls whose time is known.
    quick: int = 0  # Those of them within the limit.
    total_seconds: float = 0

    def __add__(self, other: "Timing") -> "Timing":
        return Timing(
            self.timed + other.timed,
            self.quick + other.quick,
            self.total_seconds + other.total_seconds,
        )

    @property
    def seconds(self) -> float | None:
        return self.total_seconds / self.timed if self.timed else None


@dataclass(slots=True)
class Tally:
    calls: int = 0
    right: int = 0
    timed: int = 0  # These three are a Timing of FAIR_TIME.
    quick: int = 0
    total_seconds: float = 0
    wrong: Counter[int] = field(default_factory=Counter)
    exported: tuple[Timing, Timing] | None = None  # Of whole calls, and of thinking.

    def add(self, other: "Tally") -> None:
        self.calls += other.calls
        self.right += other.right
        self.timed += other.timed
        self.quick += other.quick
        self.total_seconds += other.total_seconds
        if other.wrong:
            self.wrong.update(other.wrong)
        if other.exported:
            whole, thinking = self.exported or (Timing(), Timing())
            self.exported = whole + other.exported[0], thinking + other.exported[1]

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


@dataclass(frozen=True, slots=True)
class Need:
    total: Tally
    tables: list[tuple[Op, int]]  # The weakest first.
    slow: bool


@dataclass(slots=True)
class Results:
    facts: dict[Fact, Tally] = field(default_factory=dict)

    def fact(self, op: Op, a: int, b: int) -> Tally:
        return self.facts.get(Fact.pooled(op, a, b)) or Tally()

    def operations(self) -> list[Op]:
        return [op for op in SIGNS if any(fact.op == op for fact in self.facts)]

    def table(self, op: Op, number: int) -> Tally:
        """Every fact with this number in it; in division, as the divisor."""
        return _sum(
            tally
            for fact, tally in self.facts.items()
            if fact.op == op and (fact.a == number or (fact.b == number and op != "/"))
        )

    def need(self) -> "Need | None":
        """Whether this pupil needs help: with right answers, or failing that with speed."""
        total = self.total()
        tables = {(op, n): self.table(op, n) for op in self.operations() for n in FACES}
        weak = [key for key in tables if tables[key].by_accuracy(ENOUGH_FOR_A_TABLE) == "practise"]
        weak.sort(key=lambda key: tables[key].accuracy)
        shaky = total.calls >= ENOUGH_FOR_A_TABLE and total.accuracy < NEEDS_HELP
        slow = total.timed >= ENOUGH_FOR_A_TABLE and total.fluency < SLOW
        return Need(total, weak[:3], slow) if weak or shaky or slow else None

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

    def needs(self) -> list[tuple[Pupil, Need]]:
        """The most pressing first."""
        found = [
            (pupil, need) for pupil, results in self.pupils.items() if (need := results.need())
        ]
        return sorted(found, key=lambda each: each[1].total.accuracy)

    def limit_s(self, pupil: Pupil) -> float | None:
        return limit_for(pupil, self.fluent_s)


def fluent_seconds(journal: Journal) -> int:
    return int(note(journal, "fluent") or USUAL_FLUENT_S)


def limit_for(pupil: Pupil, fluent_s: float) -> float | None:
    return None if pupil.limit_s == UNTIMED else pupil.limit_s or fluent_s


def report(
    journal: Journal,
    period: Period,
    fluent_s: int,
    only: Pupil | None = None,
    class_id: int | None = None,
    exported: bool = False,
) -> Report:
    """With no pupil and no class, of every class that is not archived."""
    chosen = [only] if only else pupils.current(journal, class_id)
    found = {pupil: _results(journal, pupil, period, fluent_s, exported) for pupil in chosen}
    whole = Results()
    for results in found.values():
        for fact, tally in results.facts.items():
            (whole.facts.get(fact) or whole.facts.setdefault(fact, Tally())).add(tally)
    first, last, undated = journal.execute(
        f"""SELECT min(day), max(day), total(NOT dated) FROM games WHERE {SAT} AND {COUNTED}
        AND EXISTS (SELECT 1 FROM marks WHERE game = id AND {THEIRS})""",
        {**period.days, "pupils": json.dumps([pupil.id for pupil in chosen])},
    ).fetchone()
    shown = {p: results for p, results in found.items() if only or p.listed or results.facts}
    days = first and Period(date.fromordinal(first), date.fromordinal(last))
    return Report(fluent_s, shown, whole, days, int(undated))


def weeks(journal: Journal, period: Period, report: Report) -> dict[date, Tally]:
    """Of that report's pupils, by each week's Monday, in order."""
    found: dict[date, Tally] = defaultdict(Tally)
    time = f"iif(wrong IS NULL AND limit_s IS NOT {UNTIMED}, {FAIR_TIME}, NULL)"
    ids = json.dumps([pupil.id for pupil in report.pupils])
    for day, *counts in journal.execute(
        f"""SELECT day, count(*), count(*) - count(wrong), count({time}),
        count(iif({time} <= coalesce(limit_s, :fluent), 1, NULL)), total({time})
        FROM games CROSS JOIN marks ON game = games.id CROSS JOIN pupils ON pupils.id = pupil
        WHERE games.{SAT} AND {COUNTED} AND {THEIRS} GROUP BY games.id""",
        {**period.days, "fluent": report.fluent_s, "pupils": ids},
    ):
        played = date.fromordinal(day)
        found[played - timedelta(played.weekday())].add(Tally(*counts))
    return dict(sorted(found.items()))


def _results(
    journal: Journal, pupil: Pupil, period: Period, fluent_s: int, exported: bool
) -> Results:
    limit, results = limit_for(pupil, fluent_s), Results()
    times = {"NULL" if limit is None else FAIR_TIME: ":limit"}
    times |= {"seconds": ":fluent", "thought": ":limit"} if exported else {}
    sums = ", ".join(f"count({t}), total({t} <= {most}), total({t})" for t, most in times.items())
    # This index is in the order of the grouping, so a year's calls need no sorting.
    for op, a, b, wrong, calls, *timed in journal.execute(
        f"""SELECT op, a, b, wrong, count(*), {sums} FROM marks INDEXED BY marks_by_fact
        WHERE pupil = :pupil AND +game NOT IN (SELECT game FROM seats JOIN games ON id = game
        WHERE pupil = :pupil AND NOT ({COUNTED})) GROUP BY op, a, b, wrong""",
        {**period.days, "pupil": pupil.id, "fluent": fluent_s, "limit": limit or LONGEST_S},
    ):
        fact = Fact(op, a, b)
        tally = results.facts.get(fact) or results.facts.setdefault(fact, Tally())
        tally.calls += calls
        if wrong is None:
            tally.right, tally.timed, tally.quick = calls, timed[0], int(timed[1])
            tally.total_seconds = timed[2]
            if exported:
                whole, own = (Timing(timed[n], int(timed[n + 1]), timed[n + 2]) for n in (3, 6))
                tally.exported = whole, own
        elif wrong != UNANSWERED:
            tally.wrong[wrong] = calls
    return results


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
