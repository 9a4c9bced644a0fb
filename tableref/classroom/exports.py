"""A report as a spreadsheet, and in plain words."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from tableref.classroom.evidence import Day
from tableref.classroom.pupils import Pupil
from tableref.classroom.reports import ENOUGH, OPERATIONS, Fact, Report, Tally, Timing

COLUMNS = (
    "pupil", "operation", "a", "b", "calls", "right",
    "timed", "fluent", "seconds", "usual_wrong", "thin",
    "thinking_timed", "thinking_fluent", "thinking_seconds", "class",
)  # fmt: skip
DAY_COLUMNS = (
    "pupil", "date", "present", "minutes", "calls", "right", "unheard",
    "thinking_seconds", "check", "class",
)  # fmt: skip
ENOUGH_TO_COMPARE = 30  # Calls in each of two periods.


def counts(tally: Tally) -> dict[str, int | float | None]:
    found: dict[str, int | float | None] = {"calls": tally.calls, "right": tally.right}
    for name, timing in zip(("", "thinking_"), tally.exported or (Timing(), Timing()), strict=True):
        found[f"{name}timed"], found[f"{name}fluent"] = timing.timed, timing.quick
        found[f"{name}seconds"] = timing.seconds and round(timing.seconds, 2)
    return found


def fact_row(fact: Fact, tally: Tally) -> dict[str, object]:
    named = {"operation": OPERATIONS[fact.op], "a": fact.terms[0], "b": fact.terms[1]}
    return {
        **named,
        **counts(tally),
        "usual_wrong": tally.usual_wrong,
        "thin": tally.calls < ENOUGH,
    }


def as_csv(report: Report, classes: Mapping[int, str]) -> bytes:
    """A row for each pupil and fact."""
    rows = (
        _who(pupil, classes) | fact_row(fact, tally)
        for pupil, results in report.pupils.items()
        for fact, tally in sorted(results.facts.items())
    )
    return _sheet(COLUMNS, rows)


def days_as_csv(days: Mapping[Pupil, Sequence[Day]], classes: Mapping[int, str]) -> bytes:
    """A row for each pupil and day."""
    rows = (
        _who(pupil, classes) | {name: getattr(day, name) for name in DAY_COLUMNS[1:-1]}
        for pupil in days
        for day in days[pupil]
    )
    return _sheet(DAY_COLUMNS, rows)


def _who(pupil: Pupil, classes: Mapping[int, str]) -> dict[str, object]:
    # A spreadsheet would run a name that starts like a formula.
    names = {"pupil": pupil.label, "class": classes[pupil.class_id]}
    return {column: "'" * (name[0] in "=+-@") + name for column, name in names.items()}


def _sheet(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    """Excel needs the byte-order mark to read accents."""
    text = io.StringIO()
    writer = csv.DictWriter(text, columns)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def why_practise(tally: Tally) -> str:
    if tally.right == tally.calls:
        reason = f"right, but slow in {tally.timed - tally.quick} of {tally.timed}"
    else:
        reason = f"right in {tally.right} of {tally.calls}"
    if tally.usual_wrong is not None:
        reason += f"; the usual wrong answer is {tally.usual_wrong}".replace("-", "−")
    return reason + ("; too few calls to be sure" if tally.calls < ENOUGH else "")


def change(before: Tally, after: Tally) -> str:
    """Whether accuracy has moved by more than the dice alone would move it."""
    if min(before.calls, after.calls) < ENOUGH_TO_COMPARE:
        return "There are too few calls to compare."
    both = (before.right + after.right) / (before.calls + after.calls)
    error = (both * (1 - both) * (1 / before.calls + 1 / after.calls)) ** 0.5
    if abs(after.accuracy - before.accuracy) <= 2 * error:
        return "The change in right calls is small enough to be chance."
    return f"{'More' if after.accuracy > before.accuracy else 'Fewer'} calls are right now."
