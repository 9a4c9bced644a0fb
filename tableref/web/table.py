"""The routes that show the game and act on it."""

import asyncio
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from speech.parser import parse
from tableref.games.errors import BadInput, one_line
from tableref.games.match import Overruled, Seat
from tableref.referee.games import GAMES
from tableref.referee.umpire import Umpire
from tableref.station import settings, typed
from tableref.station.loop import Loop
from tableref.station.plan import Plan
from tableref.web.asking import fields, on_loop
from tableref.web.teacher.visit import is_teacher

TEACHERS_MOVES = ("overrule", "join", "leaves")


async def station(request: Request) -> Response:
    return JSONResponse({"games": list(GAMES), "teacher": hasattr(request.app.state, "classroom")})


async def events(request: Request) -> Response:
    return StreamingResponse(request.app.state.feed.events(), media_type="text/event-stream")


async def say(request: Request) -> Response:
    """Words, as if that seat had spoken them clearly."""
    asked = await fields(request)
    text = str(asked.get("text", ""))

    def tell(loop: Loop) -> None:
        umpire = loop.referee.umpire
        names = umpire.game.players if umpire else ()
        if not (phrase := parse(text, names)):
            raise BadInput(f"I did not understand {text[:40]!r}.")
        loop.tell(_seat(asked, len(names)), phrase)

    await on_loop(request, tell)
    return JSONResponse({})


async def move(request: Request) -> Response:
    """A move, in the words that a typed game has for it."""
    asked = await fields(request)
    words = asked.get("words")
    if not (isinstance(words, list) and words and all(isinstance(word, str) for word in words)):
        raise BadInput("a move is a list of words")

    def make(loop: Loop) -> None:
        umpire = _umpire(loop)
        names = umpire.game.players
        if words[0].lower() in TEACHERS_MOVES:
            _unlocked(loop)
        if words == ["overrule"]:
            loop.move(Overruled(0))
        else:
            seat = _seat(asked, len(names))
            loop.move(umpire.read_line(0, seat, words, lambda text: parse(text, names)))

    await on_loop(request, make)
    return JSONResponse({})


async def start(request: Request) -> Response:
    asked = await fields(request)
    plan, choose, warning = Plan.read(asked), request.app.state.choose, None

    def begin(loop: Loop) -> None:
        _unlocked(loop)
        loop.start(plan, bool(asked.get("roll_call")), vouched=is_teacher(request))

    if choose:
        choose(plan)
    else:
        await on_loop(request, begin)
    if asked.get("remember") and not choose:
        try:
            await asyncio.to_thread(settings.update, game=plan.stored())
        except OSError as error:
            warning = f"The game is on, but its set-up will not be remembered: {one_line(error)}"
    return JSONResponse({"warning": warning})


async def demo(request: Request) -> Response:
    if not request.app.state.choose:
        raise HTTPException(404, "To watch the demo, run: tableref demo")
    if (game := str((await fields(request)).get("game"))) not in GAMES:
        raise BadInput(f"there is no game {game!r}")
    request.app.state.choose(game)
    return JSONResponse({})


async def saved(request: Request) -> Response:
    text = await on_loop(request, lambda loop: typed.transcript(_umpire(loop)))
    return PlainTextResponse(text, headers={"Content-Disposition": "attachment; filename=game.txt"})


def _umpire(loop: Loop) -> Umpire[Any]:
    if not loop.referee.umpire:
        raise HTTPException(409, "No game is being played.")
    return loop.referee.umpire


def _unlocked(loop: Loop) -> None:
    if loop.referee.locked:
        raise HTTPException(403, "Please ask your teacher for that.")


def _seat(asked: dict[str, Any], seats: int) -> Seat | None:
    seat = asked.get("seat")
    if seat is None or (type(seat) is int and 0 <= seat < seats):
        return seat
    raise BadInput("nobody sits there")


ROUTES = [
    Route("/station", station),
    Route("/events", events),
    Route("/game.txt", saved),
    Route("/say", say, methods=["POST"]),
    Route("/move", move, methods=["POST"]),
    Route("/start", start, methods=["POST"]),
    Route("/demo", demo, methods=["POST"]),
]
