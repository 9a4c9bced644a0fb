"""tableref script: referee a typed game."""

import sys
from argparse import ArgumentParser, Namespace

from tableref.classroom.files import decoded
from tableref.cli import results
from tableref.games.errors import BadInput
from tableref.station import saving, typed
from tableref.station.home import home

MOST_BYTES = 5_000_000


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the typed game; - reads standard input")
    parser.add_argument("--save", action="store_true", help="keep the game in the journal")


def main(args: Namespace) -> None:
    piped = args.file == "-"
    with sys.stdin.buffer if piped else open(args.file, "rb") as file:
        data = file.read(MOST_BYTES + 1)
    try:
        if len(data) > MOST_BYTES:
            raise BadInput(f"a typed game is at most {MOST_BYTES // 1_000_000} MB")
        umpire = typed.play(decoded(data))
    except BadInput as error:
        raise BadInput(f"{'standard input' if piped else args.file}: {error}") from None
    if args.save:
        saving.save(umpire, home())
    if not args.json:
        for signal in umpire.said:
            print(f"{signal.at:7.1f}  {signal.text}")
    results.show(umpire, args.json)
