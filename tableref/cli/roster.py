"""tableref roster: import or list the class."""

import csv
import json
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace

from tableref.classroom import classes, deleting, pupils, rosters, sheets
from tableref.classroom.journal import change
from tableref.classroom.mending import tended
from tableref.games.errors import BadInput
from tableref.station.home import home

CHOOSE = 'name the columns, as in --columns "First,Last" or --columns 1, or use the page'


def add_arguments(parser: ArgumentParser) -> None:
    jobs = parser.add_subparsers(dest="job", metavar="import|undo|list", required=True)
    importing = jobs.add_parser("import", help="add the names in a CSV, XLSX or text file")
    importing.add_argument("file", metavar="FILE", help="the class list; - reads standard input")
    importing.add_argument(
        "--columns", default="", metavar="A,B", help="the headings or numbers of a name's parts"
    )
    undoing = jobs.add_parser("undo", help="take back the last import")
    listing = jobs.add_parser("list", help="show the classes that are not archived")
    parser.set_defaults(class_name=None)
    importing.add_argument("--class", dest="class_name", metavar="NAME", help="made if it is new")
    listing.add_argument("--class", dest="class_name", metavar="NAME", help="only this class")
    for job in (importing, undoing, listing):
        job.add_argument("--json", action="store_true", default=SUPPRESS, help="print only JSON")


def main(args: Namespace) -> None:
    found = _read(args.file, args.columns) if args.job == "import" else None
    changes: dict[str, object] = {}
    lines = []
    with tended(home()) as journal:
        class_id = None
        if found:
            with change(journal):
                given = args.class_name is not None
                class_id = (
                    classes.named(journal, args.class_name) if given else classes.only(journal)
                )
                added = pupils.enrol(journal, found.names, class_id)
            changes = {"added": added, "skipped": found.skipped}
            lines = [*found.names, *(f"Left out: {text[:60]!r}" for text in found.skipped)]
            lines.append(pupils.enrolled(added, len(found.names)))
        elif args.job == "undo":
            changes = {"removed": deleting.undo_import(home())}
            lines = [f"Taken off the list: {changes['removed']}."]
        elif args.class_name is not None:
            class_id = classes.find(journal, args.class_name).id
        labels = {one.id: one.label for one in classes.every(journal)}
        listed = [p for p in pupils.current(journal, None if found else class_id) if p.listed]
    roster = [pupil for id in labels for pupil in listed if pupil.class_id == id]
    if args.json:
        shown = [{"name": pupil.name, "class": labels[pupil.class_id]} for pupil in roster]
        print(json.dumps({"pupils": shown, **changes}))
    elif lines:
        size = sum(pupil.class_id == class_id for pupil in roster)
        print("\n".join(lines), f"{labels[class_id]} has {size}." if class_id else "")
    else:
        several = len({pupil.class_id for pupil in roster}) > 1
        names = (f"{labels[p.class_id]}: " * several + p.label for p in roster)
        print("\n".join(names) or "No pupils yet: tableref roster import FILE")


def _read(name: str, columns: str) -> rosters.Reading:
    with sys.stdin.buffer if name == "-" else open(name, "rb") as file:
        data = file.read(sheets.MOST_BYTES + 1)
    chosen = next(csv.reader([" ".join(columns.split())[:1000]], skipinitialspace=True))
    try:
        found = rosters.read(data, [int(c) if c.isdecimal() else c for c in chosen])
        if found.doubts and not chosen:
            raise BadInput(f"{found.doubts[0]}; {CHOOSE}")
        if not found.names:
            raise BadInput(f"there are no names in it; give one a line, or {CHOOSE}")
    except BadInput as error:
        raise BadInput(f"{'standard input' if name == '-' else name}: {error}") from None
    return found
