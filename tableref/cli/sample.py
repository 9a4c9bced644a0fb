"""tableref sample: the teacher's pages with a made-up class, apart from the real journal."""

import json
import os
import signal
import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from datetime import date
from pathlib import Path

from tableref.classroom import madeup
from tableref.classroom.journal import opened
from tableref.classroom.pin import Pin
from tableref.cli import serving
from tableref.games.errors import BadInput
from tableref.station.announcer import Announcer
from tableref.station.classroom import Classroom
from tableref.station.live import Live
from tableref.station.loop import Loop
from tableref.station.settings import Settings
from tableref.web import teacher

PIN = "1234"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--into", type=Path, metavar="DIR", help="only fill this folder, for use as TABLEREF_HOME"
    )
    serving.add_arguments(parser)


def main(args: Namespace) -> None:
    if args.into:
        _fill(args.into)
        told = f"{args.into} holds a made-up class. Set TABLEREF_HOME to it; its PIN is {PIN}."
        print(json.dumps({"home": str(args.into), "pin": PIN}) if args.json else told)
        return
    with tempfile.TemporaryDirectory(prefix="tableref-") as scratch, Announcer() as announcer:
        os.environ["TABLEREF_HOME"] = scratch  # So that the settings are scratch ones too.
        _fill(Path(scratch))
        loop = Loop(announcer, None, None, time.monotonic())
        live, page = Live(loop, Settings()), serving.page(loop, args)
        print(
            f"Choose Teacher there; the PIN is {PIN}. The class is made up, and goes at Ctrl-C.",
            file=sys.stderr if args.json else sys.stdout,
            flush=True,
        )
        signal.signal(signal.SIGTERM, lambda *_: live.stop.set())
        with Classroom(loop) as classroom, suppress(KeyboardInterrupt):
            teacher.attach(page.app, classroom)
            with page:
                live.run()


def _fill(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise BadInput(f"{folder}: is not empty; give a new folder for the made-up class")
    with opened(folder) as journal:
        madeup.fill(journal, date.today())
    pin = Pin(folder)
    pin.change(PIN)
    pin.written_down()
