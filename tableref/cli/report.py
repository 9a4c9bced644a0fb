"""tableref report: show the class's results."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tableref.classroom import exports, madeup, pupils, reports, standings
from tableref.classroom.journal import FILE
from tableref.classroom.mending import tended
from tableref.classroom.reports import Period, Report, Results
from tableref.games.errors import BadInput
from tableref.station.home import home


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--csv", metavar="F", help="write a row for each pupil and fact; - prints")
    parser.add_argument("--pupil", metavar="NAME", help="only this pupil")
    parser.add_argument("--from", dest="first", metavar="DATE", help="such as 2026-09-01")
    parser.add_argument("--to", dest="last", metavar="DATE", help="the last day that counts")
    parser.add_argument(
        "--fluent", type=int, choices=reports.FLUENT_CHOICES, help="seconds for a fluent call"
    )


def main(args: Namespace) -> None:
    period = Period.read(args.first, args.last)
    if args.csv == "-" and args.json:
        raise BadInput("--json and --csv - both print; give --csv a file")
    if args.csv and Path(args.csv).resolve() == (home() / FILE).resolve():
        raise BadInput(f"{args.csv}: is the journal itself; give --csv another name")
    with tended(home()) as journal:
        only = pupils.find(journal, args.pupil) if args.pupil else None
        if args.pupil and not only:
            raise BadInput(f"no one pupil is called {args.pupil!r}; see tableref roster list")
        fluent_s = args.fluent or reports.fluent_seconds(journal)
        report, made_up = (
            reports.report(journal, period, fluent_s, only),
            madeup.is_made_up(journal),
        )
        waiting = standings.waiting(journal)
    if args.csv == "-":
        sys.stdout.buffer.write(exports.as_csv(report))
        return
    if args.csv:
        Path(args.csv).write_bytes(exports.as_csv(report))
    if args.json:
        print(json.dumps(_as_json(report) | {"made_up": made_up, "waiting_games": waiting}))
        return
    if made_up:
        print("This class and its results are made up.\n")
    if waiting:
        print(f"Games that do not count until the teacher accepts them on the page: {waiting}.\n")
    _show(report, detailed=bool(only))


def _as_json(report: Report) -> dict[str, object]:
    def summed(results: Results) -> dict[str, object]:
        return {
            **exports.counts(results.total()),
            "practise": [exports.fact_row(*each) for each in results.to_practise()],
            "facts": [exports.fact_row(*each) for each in sorted(results.facts.items())],
        }

    return {
        "from": report.days and report.days.first.isoformat(),
        "to": report.days and report.days.last.isoformat(),
        "undated_games": report.undated,
        "fluent_seconds": report.fluent_s,
        "class": summed(report.whole),
        "pupils": [{"name": p.name, **summed(results)} for p, results in report.pupils.items()],
    }


def _show(report: Report, detailed: bool) -> None:
    if not report.days:
        print("No calls are recorded yet. Play with tableref run, or see tableref sample.")
        return
    print(f"From {report.days.first} to {report.days.last}; fluent is within {report.fluent_s} s.")
    if report.undated:
        print(f"Games whose date is uncertain: {report.undated}.")
    rows = {pupil.label: results for pupil, results in report.pupils.items()}
    rows |= {} if detailed else {"(whole class)": report.whole}
    width = max(map(len, [*rows, "Pupil"]))
    print(f"\n{'Pupil':{width}}  calls  right  fluent  practise next")
    for name, results in rows.items():
        total = results.total()
        right = f"{total.accuracy:.0%}" if total.calls else "-"
        fluent = f"{total.fluency:.0%}" if total.timed else "-"
        facts = ", ".join(str(fact) for fact, _ in results.to_practise())
        print(f"{name:{width}}  {total.calls:5}  {right:>5}  {fluent:>6}  {facts}".rstrip())
    print()
    for fact, tally in report.whole.to_practise():
        print(f"{fact}: {exports.why_practise(tally)}")
    for op in report.whole.operations() if detailed else ():
        print(f"\n{reports.SIGNS[op]:>2}" + "".join(f"{b:>6}" for b in reports.FACES))
        for a in reports.FACES:
            tallies = (report.whole.fact(op, a, b) for b in reports.FACES)
            cells = (f"{t.right}/{t.calls}" if t.calls else "." for t in tallies)
            print(f"{a:2}" + "".join(f" {cell:>5}" for cell in cells))
