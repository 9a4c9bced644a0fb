"""tableref teach: learns the faces of an unusual die, as somebody shows them one by one."""

import json
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from device.captures import Frame
from device.recorded import RecordedCamera
from tableref.classroom.files import write_whole
from tableref.games.errors import BadInput
from tableref.referee.messages import Signal
from tableref.sayings import line
from tableref.station import sensors
from tableref.station import settings as stored
from tableref.station.announcer import Announcer
from tableref.station.home import home
from vision import colours, taught
from vision.pieces import PieceReader
from vision.teaching import Teaching

PATIENCE_S = 60
LAST_WORDS_S = 3


def add_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--camera", metavar="N|URL", help="a camera's number, or a stream")
    source.add_argument("--video", type=Path, metavar="F", help="a film of each face, from 1 up")
    source.add_argument("--forget", action="store_true", help="forget every taught die")
    parser.add_argument("--speaker", metavar="NAME|none", help="any part of a loudspeaker's name")


def main(args: Namespace) -> None:
    if args.forget:
        taught.forget(home())
        print(json.dumps({"taught": None}) if args.json else "Every taught die is forgotten.")
        return
    settings = stored.current()
    speaker = "none" if args.video else args.speaker or settings.loudspeaker
    settings = replace(settings, camera=args.camera or settings.camera, loudspeaker=speaker)
    with ExitStack() as stack:
        if args.video:
            frames = RecordedCamera(args.video).frames()
        else:
            frames = stack.enter_context(sensors.watching(settings))
        announcer = stack.enter_context(Announcer(settings))

        def say(words: str) -> None:
            announcer.give([Signal(0, "go", words)])  # This cue cuts short what has gone stale.
            if not args.json:
                print(words, flush=True)

        reader = PieceReader()
        die = _learn(Teaching(reader), frames, say, args.video or "the camera")
        write_whole(home() / taught.FILE, taught.with_die(home(), reader.version, die))
        colour = colours.name(die.tint)
        say(line("teach.done", colour=colour))
        if announcer.loudspeaker:
            time.sleep(LAST_WORDS_S)
    if args.json:
        print(json.dumps({"taught": {"sides": len(die.faces), "colour": colour}}))


def _learn(
    teaching: Teaching, frames: Iterator[Frame], say: Callable[[str], None], source: object
) -> taught.TaughtDie:
    say(line("teach.begin"))
    asked: dict[int, float] = {}
    for frame in frames:
        if frame.at - asked.setdefault(teaching.wanted, frame.at) > PATIENCE_S:
            break
        if prompt := teaching.feed(frame.at, frame.image_bgr):
            say(line(f"teach.{prompt.about}", wanted=prompt.wanted, seen=prompt.seen))
        if teaching.die:
            return teaching.die
    raise BadInput(
        f"{source}: showed no die lying still with {teaching.wanted} on top, so nothing was learnt"
    )
