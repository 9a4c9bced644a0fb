"""tableref report: show the class's results."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tableref.classroom import classes, evidence, exports, madeup, pupils, reports, standings
from tableref.classroom.journal import FILE
from tableref.classroom.mending import tended
from tableref.classroom.reports import Period, Report, Results
from tableref.games.errors import BadInput
from tableref.station.home import home


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--csv", metavar="F", help="write a row for each pupil and fact; - prints")
    parser.add_argument("--days", metavar="F", help="write a row for each pupil and day; - prints")
    parser.add_argument("--class", dest="class_name", metavar="NAME", help="only this class")
    parser.add_argument("--pupil", metavar="NAME", help="only this pupil")
    parser.add_argument("--from", dest="first", metavar="DATE", help="such as 2026-09-01")
    parser.add_argument("--to", dest="last", metavar="DATE", help="the last day that counts")
    parser.add_argument(
        "--fluent", type=int, choices=reports.FLUENT_CHOICES, help="seconds for a fluent call"
    )


def main(args: Namespace) -> None:
    period = Period.read(args.first, args.last)
    files = {flag: file for flag, file in (("--csv", args.csv), ("--days", args.days)) if file}
    printing = ["--json"] * args.json + [f"{flag} -" for flag in files if files[flag] == "-"]
    if printing[1:]:
        raise BadInput(
            f"{printing[0]} and {printing[1]} both print; give {printing[1][:-2]} a file"
        )
    for flag, file in files.items():
        if Path(file).resolve() == (home() / FILE).resolve():
            raise BadInput(f"{file}: is the journal itself; give {flag} another name")
    with tended(home()) as journal:
        class_id = None if args.class_name is None else classes.find(journal, args.class_name).id
        only = pupils.find(journal, args.pupil, class_id) if args.pupil else None
        if args.pupil and not only:
            raise BadInput(
                f"no one pupil is called {args.pupil!r}; see tableref roster list, or give --class"
            )
        fluent_s = args.fluent or reports.fluent_seconds(journal)
        report = reports.report(journal, period, fluent_s, only, class_id, exported=True)
        labels = {one.id: one.label for one in classes.every(journal)}
        made_up, waiting = madeup.is_made_up(journal), standings.waiting(journal, class_id)
        days = {p: evidence.days(journal, p.id, period) for p in report.pupils if args.days}
    for flag, file in files.items():
        sheet = (
            exports.as_csv(report, labels) if flag == "--csv" else exports.days_as_csv(days, labels)
        )
        (sys.stdout.buffer.write if file == "-" else Path(file).write_bytes)(sheet)
    if args.json:
        print(json.dumps(_as_json(report, labels) | {"made_up": made_up, "waiting_games": waiting}))
    if printing:
        return
    if made_up:
        print("This class and its results are made up.\n")
    if waiting:
        print(f"Games that do not count until the teacher accepts them on the page: {waiting}.\n")
    _show(report, labels, detailed=bool(only))


def _as_json(report: Report, labels: dict[int, str]) -> dict[str, object]:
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
        "pupils": [
            {"name": p.name, "class": labels[p.class_id], **summed(results)}
            for p, results in report.pupils.items()
        ],
    }


def _show(report: Report, labels: dict[int, str], detailed: bool) -> None:
    if not report.days:
        print("No calls are recorded yet. Play with tableref run, or see tableref sample.")
        return
    print(f"From {report.days.first} to {report.days.last}; fluent is within {report.fluent_s} s.")
    if report.undated:
        print(f"Games whose date is uncertain: {report.undated}.")
    several = len({pupil.class_id for pupil in report.pupils}) > 1
    rows = {f"{labels[p.class_id]}: " * several + p.label: one for p, one in report.pupils.items()}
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
