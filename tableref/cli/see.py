"""`tableref see`: reads the dice and dominoes in photographs and films."""

import argparse
import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import cv2
from tqdm import tqdm

from device.recorded import RecordedCamera
from tableref.games.errors import BadInput, one_line
from tableref.station.home import home
from vision import drawing, pictures
from vision.pieces import PieceReader
from vision.rests import Rest, rests
from vision.sightings import Die, Domino, Kind
from vision.tracker import Tracker

log = logging.getLogger(__name__)

FILMS = (".mp4", ".mov", ".m4v", ".mkv", ".webm", ".avi", ".3gp", ".mpg", ".mts", ".ts", ".wmv")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    limit = f"a photograph of at most {pictures.MOST_MEGAPIXELS} megapixels, or a film"
    parser.add_argument("images", nargs="+", metavar="FILE", help=limit)
    parser.add_argument("--pieces", choices=get_args(Kind), help="report only this kind")
    parser.add_argument("--draw", type=Path, metavar="DIR", help="write marked copies there")


def main(args: argparse.Namespace) -> int:
    """A bad file gets its line on standard error, and the others are still read."""
    reader, kinds = PieceReader(home()), [args.pieces] if args.pieces else get_args(Kind)
    taken, status = {Path(name).resolve() for name in args.images}, 0
    if args.draw:
        if args.draw.is_file():
            raise BadInput(f"{args.draw}: is a file, and --draw takes a folder")
        args.draw.mkdir(parents=True, exist_ok=True)
    for name in tqdm(args.images, unit="picture", delay=1, leave=False, disable=None):
        try:
            if Path(name).suffix.lower() in FILMS:
                tqdm.write(_film(name, kinds, args.json))
                continue
            image = pictures.load(Path(name))
        except OSError as error:
            with tqdm.external_write_mode():
                log.warning(one_line(error))
            status = 2
            continue
        pieces = reader.find(image, kinds)
        tqdm.write(
            json.dumps({"file": name, **record(pieces)}) if args.json else sentence(name, pieces)
        )
        if args.draw:
            copy = _free_name(args.draw, Path(name), taken)
            copy.write_bytes(cv2.imencode(copy.suffix, drawing.draw(image, pieces))[1].tobytes())
    return status


def film_rests(path: Path) -> list[Rest]:
    frames = ((frame.at, frame.unpack) for frame in RecordedCamera(path).frames())
    return rests(Tracker(get_args(Kind), home()), frames)


def _film(name: str, kinds: Sequence[Kind], as_json: bool) -> str:
    found = [
        (rest.at, [piece for piece in rest.pieces if piece.kind in kinds])
        for rest in film_rests(Path(name))
    ]
    if as_json:
        listed = [{"at": round(at, 2), **record(pieces)} for at, pieces in found]
        return json.dumps({"file": name, "rests": listed})
    lines = [sentence(f"{name}, at {at:.1f} s", pieces) for at, pieces in found]
    return "\n".join(lines) or f"{name}: no piece comes to rest"


def record(pieces: list[Die | Domino]) -> dict[str, Any]:
    line: dict[str, Any] = {"d12": [], "d6": [], "dominoes": [], "face_down": 0}
    for piece in pieces:
        shared = {"sure": piece.sure, "xy": [round(at) for at in piece.xy]}
        shared["size"] = round(piece.size)
        if isinstance(piece, Die):
            more = {"colour": piece.colour, "runner_up": piece.runner_up}
            line[f"d{piece.sides}"].append({"value": piece.value, **shared, **more})
        elif piece.halves:
            line["dominoes"].append({"halves": list(piece.halves), **shared})
        else:
            line["face_down"] += 1
    return line


def sentence(name: str, pieces: list[Die | Domino]) -> str:
    words = [
        f"{piece.colour} d{piece.sides} showing {drawing.label(piece)}"
        if isinstance(piece, Die)
        else f"domino {drawing.label(piece)}"
        for piece in pieces
    ]
    return f"{name}: {', '.join(words) or 'no pieces'}"


def _free_name(folder: Path, source: Path, taken: set[Path]) -> Path:
    """The source's own name, unless that would overwrite a photograph or another's copy."""
    suffix = source.suffix if source.suffix.lower() in (".jpg", ".jpeg", ".png") else ".jpg"
    path, number = folder / f"{source.stem}{suffix}", 1
    while path.resolve() in taken:
        number += 1
        path = folder / f"{source.stem}-{number}{suffix}"
    taken.add(path.resolve())
    return path
