"""`tableref see`: reads the dice and dominoes in photographs."""

import argparse
import json
import logging
from pathlib import Path
from typing import Any, get_args

import cv2
from tqdm import tqdm

from tableref.games.errors import BadInput, one_line
from tableref.station.home import home
from vision import drawing, pictures
from vision.pieces import PieceReader
from vision.sightings import Die, Domino, Kind

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    limit = f"JPEG, PNG or WebP, of at most {pictures.MOST_MEGAPIXELS} megapixels"
    parser.add_argument("images", nargs="+", metavar="IMAGE", help=limit)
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
            image = pictures.load(Path(name))
        except OSError as error:
            with tqdm.external_write_mode():
                log.warning(one_line(error))
            status = 2
            continue
        pieces = reader.find(image, kinds)
        tqdm.write(json.dumps(record(name, pieces)) if args.json else sentence(name, pieces))
        if args.draw:
            copy = _free_name(args.draw, Path(name), taken)
            copy.write_bytes(cv2.imencode(copy.suffix, drawing.draw(image, pieces))[1].tobytes())
    return status


def record(name: str, pieces: list[Die | Domino]) -> dict[str, Any]:
    line: dict[str, Any] = {"file": name, "d12": [], "d6": [], "dominoes": [], "face_down": 0}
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
