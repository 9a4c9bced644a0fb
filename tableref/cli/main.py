"""The `tableref` command. Each of its commands is the module of that name beside this one."""

import argparse
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from tableref.games.errors import BadInput, one_line

log = logging.getLogger(__name__)


COMMANDS = {
    "run": "referee live, and serve the page",
    "demo": "referee a bundled recording of a simulated game",
    "play": "play at the keyboard, against computer players",
    "replay": "referee a recording",
    "script": "referee a typed game",
    "see": "read the dice or dominoes in photographs",
    "hear": "read the calls in recordings",
    "teach": "teach the camera an unusual set of dice",
    "roster": "import or list the class",
    "report": "show the class's results",
    "pin": "make a new recovery code, for a teacher who has lost her PIN",
    "sample": "look at the teacher's pages with a made-up class",
    "settings": "show or change the camera, microphone, pins and other settings",
    "doctor": "check each part and say how to mend it",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}; see {self.prog} --help\n")


def main(argv: Sequence[str] | None = None) -> int:
    # Every room warns through `logging`. This handler follows `sys.stderr` wherever it leads.
    if to_stderr := logging.lastResort:
        to_stderr.setFormatter(logging.Formatter("tableref: %(message)s"))
        logging.getLogger().addHandler(to_stderr)
    words = list(sys.argv[1:] if argv is None else argv)
    parser = Parser(prog="tableref", description="A referee for table games.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, job in COMMANDS.items():
        command = commands.add_parser(name, help=job, description=f"{job.capitalize()}.")
        # Only the chosen command is imported: OpenCV and Vosk take seconds to load on a Pi.
        if words[:1] == [name]:
            module = importlib.import_module(f"tableref.cli.{name}")
            command.add_argument("--json", action="store_true", help="print only JSON")
            module.add_arguments(command)
            command.set_defaults(main=module.main)
    args = parser.parse_args(words)
    if "main" not in args:
        parser.print_help()
        return 0
    if isinstance(sys.stdout, io.TextIOWrapper):  # A Windows pipe cannot take every name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return int(args.main(args) or 0)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (BadInput, OSError) as error:
        log.warning(one_line(error))
        return 2
