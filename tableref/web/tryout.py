"""Try it: reads one photograph or recording, and keeps nothing of it."""

import asyncio
import base64
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, get_args

import cv2
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from device.recorded import RecordedMicrophone
from speech.ears import Ears, Engine, open_engine
from speech.hearings import Hearing, Unclear, settled
from tableref.games.errors import BadInput
from tableref.station.home import home
from tableref.web.asking import upload
from vision import drawing, pictures
from vision.pieces import PieceReader
from vision.sightings import Kind

MOST_BYTES = 20_000_000
MOST_SECONDS = 60
SHOWN_PX = 1280
Found = dict[str, Any]


async def picture(request: Request) -> Response:
    return await _read(request, _seen)


async def recording(request: Request) -> Response:
    sound = request.app.state.loop.sound
    return await _read(request, partial(_heard, sound.engine if sound else None))


async def _read(request: Request, reader: Callable[[Path], Found]) -> Response:
    """One file at a time, so that a game in progress keeps most of the machine."""
    data, turn = await upload(request, MOST_BYTES), request.app.state.trying
    if turn.locked():
        raise HTTPException(429, "Another file is being read. Try again in a moment.")
    async with turn:
        return JSONResponse(await asyncio.to_thread(_from_file, data, reader))


def _from_file(data: bytes, reader: Callable[[Path], Found]) -> Found:
    with tempfile.TemporaryDirectory(prefix="tableref-") as folder:
        path = Path(folder, "upload")
        path.write_bytes(data)
        try:
            return reader(path)
        except OSError as error:
            raise BadInput(str(error).replace(f"{path}: ", "")) from None


def _seen(path: Path) -> Found:
    image = pictures.load(path)
    pieces = PieceReader(home()).find(image, get_args(Kind))
    scale = SHOWN_PX / max(image.shape[:2])
    size = [max(1, round(side * scale)) for side in image.shape[1::-1]]
    shown = cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    pieces = [
        replace(piece, xy=(piece.xy[0] * scale, piece.xy[1] * scale), size=piece.size * scale)
        for piece in pieces
    ]
    jpeg = cv2.imencode(".jpg", drawing.draw(shown, pieces, least=0.9))[1].tobytes()
    return {
        "picture": f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}",
        "pieces": [asdict(piece) for piece in pieces],
    }


def _heard(engine: Engine | None, path: Path) -> Found:
    microphone, engine = RecordedMicrophone(path), engine or _own_engine()
    sounds = settled(_hearings(microphone, Ears(engine)))
    heard = [
        {"kind": type(one.phrase).__name__, "at": one.start, "sure": one.sure, **asdict(one.phrase)}
        for one in sounds
        if not isinstance(one.phrase, Unclear)
    ]
    spoke = any(one.phrase != Unclear(lost=True) for one in sounds)
    return {
        "engine": engine.name,
        "spoke": spoke,
        "heard": sorted(heard, key=lambda one: one["at"]),
    }


def _hearings(microphone: RecordedMicrophone, ears: Ears) -> Iterator[Hearing]:
    for block in microphone.blocks():
        if max(block.at, microphone.duration or 0) > MOST_SECONDS:
            raise BadInput(f"longer than {MOST_SECONDS} seconds; choose a shorter recording")
        yield from ears.feed(block.at, block.channels, block.rate)
    yield from ears.finish()


@cache
def _own_engine() -> Engine:
    return open_engine(None, home())


ROUTES = [
    Route("/try/picture", picture, methods=["POST"]),
    Route("/try/recording", recording, methods=["POST"]),
]
