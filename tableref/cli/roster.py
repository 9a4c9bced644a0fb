"""tableref roster: import or list the class."""

import json
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace

from tableref.classroom import pupils, rosters, sheets
from tableref.classroom.journal import opened
from tableref.games.errors import BadInput
from tableref.station.home import home


def add_arguments(parser: ArgumentParser) -> None:
    jobs = parser.add_subparsers(dest="job", metavar="import|list", required=True)
    importing = jobs.add_parser("import", help="add the names in a CSV, XLSX or text file")
    importing.add_argument("file", metavar="FILE", help="the class list; - reads standard input")
    for job in (importing, jobs.add_parser("list", help="show the class")):
        job.add_argument("--json", action="store_true", default=SUPPRESS, help="print only JSON")


def main(args: Namespace) -> None:
    found = _read(args.file) if args.job == "import" else None
    with opened(home()) as journal:
        added = pupils.enrol(journal, found.names) if found else 0
        roster = pupils.roster(journal)
    if args.json:
        changes = {"added": added, "skipped": found.skipped} if found else {}
        print(json.dumps({"pupils": [{"name": pupil.name} for pupil in roster], **changes}))
    elif found:
        print(found.outcome(added), f"The class has {len(roster)}.")
    else:
        print("\n".join(p.label for p in roster) or "No pupils yet: tableref roster import FILE")


def _read(name: str) -> rosters.Found:
    with sys.stdin.buffer if name == "-" else open(name, "rb") as file:
        data = file.read(sheets.MOST_BYTES + 1)
    try:
        return rosters.read(data)
    except BadInput as error:
        raise BadInput(f"{'standard input' if name == '-' else name}: {error}") from None
