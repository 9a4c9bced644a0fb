"""The doctor, for the page."""

import asyncio
from dataclasses import asdict

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from tableref.station.doctor import parts
from tableref.station.loop import Loop
from tableref.web.asking import on_loop


async def check(request: Request) -> Response:
    state = request.app.state
    if not state.choose and await on_loop(request, _playing):
        raise HTTPException(409, "Pause the game first: the check lights the lamps and buzzes.")
    if state.checking.locked():
        raise HTTPException(429, "A check is under way. Try again in a moment.")
    async with state.checking:
        live = None if state.choose else state.loop  # The demo's senses are a recording.
        checks = parts.checks(state.loop.announcer, live, timed=bool(live))
        found = await asyncio.to_thread(lambda: [asdict(one) for one in checks])
        return JSONResponse({"checks": found, "devices": await asyncio.to_thread(parts.devices)})


def _playing(loop: Loop) -> bool:
    umpire = loop.referee.umpire
    return umpire is not None and not umpire.game.over and umpire.game.paused is None


ROUTES = [Route("/check", check, methods=["POST"])]
