"""tableref script: referee a typed game."""

import sys
from argparse import ArgumentParser, Namespace

from tableref.cli import results
from tableref.station import saving, typed
from tableref.station.home import home


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the typed game; - reads standard input")
    parser.add_argument("--save", action="store_true", help="keep the game in the journal")


def main(args: Namespace) -> None:
    piped = args.file == "-"
    with sys.stdin.buffer if piped else open(args.file, "rb") as file:
        data = file.read(typed.MOST_BYTES + 1)
    try:
        umpire = typed.play(typed.decoded(data))
    except ValueError as error:
        raise ValueError(f"{'standard input' if piped else args.file}: {error}") from None
    if args.save:
        saving.save(umpire, home())
    if not args.json:
        for signal in umpire.said:
            print(f"{signal.at:7.1f}  {signal.text}")
    results.show(umpire, args.json)
