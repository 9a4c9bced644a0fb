"""`tableref hear`: read the calls in recordings, streamed as if they were live."""

import argparse
import json
import math
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from device.recorded import RecordedMicrophone
from speech import arrays
from speech.ears import Ears, open_engine
from speech.hearings import Challenge, Command, Equation, Hearing, Listening, Number, settled
from tableref.games.errors import BadInput
from tableref.station.home import home

KINDS = (Equation, Number, Challenge, Command)
MOST_SEATS = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("audio", nargs="+", metavar="AUDIO", help="WAV, FLAC, Ogg or MP3 files")
    parser.add_argument(
        "--mics",
        metavar="M",
        help=f"an array ({', '.join(arrays.KNOWN)}) or a JSON file of [x, y] positions in metres",
    )
    parser.add_argument(
        "--bearings",
        type=_bearings,
        default=(),
        metavar="0,180",
        help="where the callers sit round the array, in degrees clockwise from seat 1",
    )
    parser.add_argument("--model", type=Path, metavar="DIR", help="the Vosk model's folder")


def main(args: argparse.Namespace) -> None:
    positions = arrays.positions(args.mics) if args.mics else None
    if args.bearings and not positions:
        raise BadInput("--bearings needs an array: name it with --mics")
    recordings = [RecordedMicrophone(Path(name)) for name in args.audio]
    for recording in recordings if positions else ():
        arrays.fitted(args.mics, recording.path, recording.channel_count)
    engine = open_engine(args.model, home())
    for name, recording in zip(args.audio, recordings, strict=True):
        ears = Ears(engine, positions)
        ears.listen(Listening(seats=args.bearings, callers=args.bearings))
        calls = (
            one for one in settled(_hearings(ears, recording)) if isinstance(one.phrase, KINDS)
        )
        heard = sorted(calls, key=lambda hearing: hearing.start)
        if args.json:
            fields = [_fields(hearing) for hearing in heard]
            print(json.dumps({"file": name, "engine": engine.name, "heard": fields}), flush=True)
        else:
            told = "; ".join(map(_told, heard)) or "no calls"
            print(f"{name} ({engine.name}): {told}", flush=True)


def _hearings(ears: Ears, recording: RecordedMicrophone) -> Iterator[Hearing]:
    for block in recording.blocks():
        yield from ears.feed(block.at, block.channels, block.rate)
    yield from ears.finish()


def _bearings(text: str) -> tuple[float, ...]:
    try:
        bearings = tuple(float(part) % 360 for part in text.replace(",", " ").split())
    except ValueError:
        bearings = ()
    if not 0 < len(bearings) <= MOST_SEATS or not all(map(math.isfinite, bearings)):
        raise argparse.ArgumentTypeError(f"give 1 to {MOST_SEATS} bearings, such as 0,180")
    return bearings


def _fields(hearing: Hearing) -> dict[str, Any]:
    return {
        "kind": type(hearing.phrase).__name__.lower(),
        **{name: value for name, value in asdict(hearing.phrase).items() if value is not None},
        "probability": round(hearing.probability, 3),
        "sure": hearing.sure,
        "start": round(hearing.start, 2),
        "end": round(hearing.end, 2),
        "decided": round(hearing.decided, 2),
        "bearing": None if hearing.bearing is None else round(hearing.bearing) % 360,
    }


def _told(hearing: Hearing) -> str:
    match hearing.phrase:
        case Equation(a, op, b, answer):
            words = f"{a} {op.replace('*', 'x')} {b} = {answer}"
        case Number(value):
            words = str(value)
        case Command(name):
            words = f"referee, {name}"
        case _:
            words = "challenge"
    bearing = "" if hearing.bearing is None else f" from {round(hearing.bearing) % 360} degrees"
    return f"{words}{'' if hearing.sure else ' (unsure)'} at {hearing.start:.1f} s{bearing}"
