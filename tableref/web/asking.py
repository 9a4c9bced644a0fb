"""What every route needs: the request's body within a limit, and a turn on the loop's thread."""

import asyncio
import json
import queue
from collections.abc import Callable
from typing import Any, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request

from tableref.games.errors import BadInput
from tableref.station.loop import Loop

T = TypeVar("T")
MOST_JSON_BYTES = 100_000
PATIENCE_S = 10


async def upload(request: Request, most_bytes: int) -> bytes:
    """The raw body, in memory. A file is sent as `fetch(url, {method: "POST", body: file})`."""
    too_big = HTTPException(413, f"That is too big: the most is {most_bytes / 1e6:g} MB.")
    length = request.headers.get("content-length", "")
    if length.isdecimal() and int(length) > most_bytes:
        raise too_big
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > most_bytes:
            raise too_big
    return bytes(data)


async def fields(request: Request) -> dict[str, Any]:
    try:
        found = json.loads(await upload(request, MOST_JSON_BYTES))
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise BadInput("the request is not a JSON object")
    return found


async def on_loop(request: Request, job: Callable[[Loop], T]) -> T:
    """Only the loop's thread may touch the game."""
    loop: Loop = request.app.state.loop
    try:
        return await asyncio.wait_for(asyncio.wrap_future(loop.do(lambda: job(loop))), PATIENCE_S)
    except (queue.Full, TimeoutError):
        raise HTTPException(503, "The referee is busy. Try again.") from None
