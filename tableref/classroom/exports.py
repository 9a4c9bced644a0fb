"""A report as a spreadsheet, and in plain words."""

import csv
import io

from tableref.classroom.reports import (
    ENOUGH,
    ENOUGH_FOR_A_TABLE,
    FACES,
    OPERATIONS,
    Fact,
    Report,
    Results,
    Tally,
)

COLUMNS = (
    "pupil", "operation", "a", "b", "calls", "right",
    "timed", "fluent", "seconds", "usual_wrong", "thin",
)  # fmt: skip
ENOUGH_TO_COMPARE = 30  # Calls in each of two periods.


def counts(tally: Tally) -> dict[str, int | float | None]:
    return {
        "calls": tally.calls,
        "right": tally.right,
        "timed": tally.timed,
        "fluent": tally.quick,
        "seconds": tally.seconds and round(tally.seconds, 2),
    }


def fact_row(fact: Fact, tally: Tally) -> dict[str, object]:
    named = {"operation": OPERATIONS[fact.op], "a": fact.a, "b": fact.b}
    return {
        **named,
        **counts(tally),
        "usual_wrong": tally.usual_wrong,
        "thin": tally.calls < ENOUGH,
    }


def as_csv(report: Report) -> bytes:
    """A row for each pupil and fact. Excel needs the byte-order mark to read accents."""
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    for pupil, results in report.pupils.items():
        # A spreadsheet would run a name that starts like a formula.
        name = f"'{pupil.label}" if pupil.label[0] in "=+-@" else pupil.label
        for fact, tally in sorted(results.facts.items()):
            writer.writerow({"pupil": name, **fact_row(fact, tally)})
    return text.getvalue().encode("utf-8-sig")


def why_practise(tally: Tally) -> str:
    if tally.right == tally.calls:
        reason = f"right, but slow in {tally.timed - tally.quick} of {tally.timed}"
    else:
        reason = f"right in {tally.right} of {tally.calls}"
    if tally.usual_wrong is not None:
        reason += f"; the usual wrong answer is {tally.usual_wrong}".replace("-", "−")
    return reason + ("; too few calls to be sure" if tally.calls < ENOUGH else "")


def for_parents(name: str, results: Results, fluent_s: int) -> list[str]:
    """Sentences about one child, who is compared with nobody."""
    total = results.total()
    if not total.calls:
        return [f"{name} has no answers recorded for this period."]
    said = f"{name} answered {total.calls} question{'s' * (total.calls != 1)}"
    lines = [f"{said}, and got {total.right} right at the first try ({total.accuracy:.0%})."]
    if total.timed >= ENOUGH_FOR_A_TABLE:
        lines.append(f"Of the right answers, {total.fluency:.0%} came within {fluent_s} seconds.")
    if total.calls < ENOUGH_TO_COMPARE:
        lines.append("That is too few answers to say much yet.")
    for op in results.operations():
        standings = {n: results.table(op, n).by_accuracy(ENOUGH_FOR_A_TABLE) for n in FACES}
        for standing, opening in (("secure", "Going well"), ("practise", "Still being learned")):
            if numbers := [str(n) for n in FACES if standings[n] == standing]:
                listed = " and ".join(filter(None, (", ".join(numbers[:-1]), numbers[-1])))
                tables = f"the {listed} times table{'s' * (len(numbers) > 1)}"
                what = tables if op == "*" else f"{OPERATIONS[op]} with {listed}"
                lines.append(f"{opening}: {what}.")
    return lines


def change(before: Tally, after: Tally) -> str:
    """Whether accuracy has moved by more than the dice alone would move it."""
    if min(before.calls, after.calls) < ENOUGH_TO_COMPARE:
        return "There are too few calls to compare."
    both = (before.right + after.right) / (before.calls + after.calls)
    error = (both * (1 - both) * (1 / before.calls + 1 / after.calls)) ** 0.5
    if abs(after.accuracy - before.accuracy) <= 2 * error:
        return "The change in right calls is small enough to be chance."
    return f"{'More' if after.accuracy > before.accuracy else 'Fewer'} calls are right now."
