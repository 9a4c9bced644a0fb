"""The routes that show the game and act on it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from speech.parser import parse
from tableref.games.errors import BadInput, one_line, quoted
from tableref.games.match import Seat
from tableref.referee.games import GAMES
from tableref.referee.takebacks import offers
from tableref.referee.umpire import Umpire
from tableref.station import settings, typed
from tableref.station.loop import Loop
from tableref.station.plan import Plan
from tableref.web.asking import fields, on_loop
from tableref.web.moments import moments
from tableref.web.teacher.visit import is_teacher

TEACHERS_MOVES = ("join", "leaves")
STALE = "The game had moved on, so that tap did nothing."


async def station(request: Request) -> Response:
    return JSONResponse({"games": list(GAMES), "teacher": hasattr(request.app.state, "classroom")})


def remembered(request: Request) -> Response:
    """The last game that was set up, which need not be the last one played."""
    plan = None
    if not request.app.state.choose:
        with suppress(BadInput):
            plan = Plan.read(settings.current().game).stored()
    return JSONResponse({"plan": plan})


async def events(request: Request) -> Response:
    stream = request.app.state.feed.events(request.query_params.get("player") or None)
    return StreamingResponse(stream, media_type="text/event-stream")


async def say(request: Request) -> Response:
    """Words, as if that seat had spoken them clearly."""
    asked = await fields(request)
    text = str(asked.get("text", ""))

    def tell(loop: Loop) -> None:
        umpire = loop.referee.umpire
        names = umpire.game.players if umpire else ()
        if not (phrase := parse(text, names)):
            raise BadInput(f"I did not understand {quoted(text[:40])}.")
        took = asked.get("took")  # Since the first key was pressed.
        began = loop.now - took if isinstance(took, int | float) and 0 <= took < 3600 else None
        loop.tell(_seat(asked, len(names)), phrase, began)

    await _tapped(request, asked, tell)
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
        seat = _seat(asked, len(names))
        meant = umpire.read_line(0, seat, words, lambda text: parse(text, names))
        umpire.check(meant)
        loop.move(meant)

    await _tapped(request, asked, make)
    return JSONResponse({})


async def take_back(request: Request) -> Response:
    """Undo, Redo or Overrule, as it is on offer."""
    name = request.path_params["name"]

    def take(loop: Loop) -> None:
        if name == "overrule":
            _unlocked(loop)
        if not (offer := offers(_umpire(loop)).get(name)):
            raise HTTPException(409, "There is nothing to take back.")
        loop.move(offer.move)

    await _tapped(request, await fields(request), take)
    return JSONResponse({})


async def start(request: Request) -> Response:
    asked = await fields(request)
    plan, choose, warning = Plan.read(asked), request.app.state.choose, None

    def begin(loop: Loop) -> None:
        _unlocked(loop)
        loop.start(plan, bool(asked.get("roll_call")), vouched=is_teacher(request))

    await _tapped(request, asked, (lambda loop: choose(plan)) if choose else begin)
    if asked.get("remember") and not choose:
        try:
            await asyncio.to_thread(settings.update, game=plan.stored())
        except OSError as error:
            warning = f"The game is on, but its set-up will not be remembered: {one_line(error)}"
    return JSONResponse({"warning": warning})


async def demo(request: Request) -> Response:
    if not request.app.state.choose:
        raise HTTPException(404, "This station is refereeing, and shows no demo.")
    asked = await fields(request)
    if (game := str(asked.get("game"))) not in GAMES:
        raise BadInput(f"there is no game {quoted(game)}")
    await _tapped(request, asked, lambda loop: request.app.state.choose(game))
    return JSONResponse({})


async def saved(request: Request) -> Response:
    text = await on_loop(request, lambda loop: typed.transcript(_umpire(loop)))
    return PlainTextResponse(text, headers={"Content-Disposition": "attachment; filename=game.txt"})


async def _tapped(request: Request, asked: dict[str, Any], act: Callable[[Loop], None]) -> None:
    """`meant` is the game's id, what the tap is about, and the moment of that which was shown."""

    def if_in_time(loop: Loop) -> None:
        game_id = request.app.state.feed.game_id(loop)
        now = ([game_id, *moment] for moment in moments(loop.referee).items())
        if "meant" in asked and asked["meant"] not in now:
            raise HTTPException(409, STALE)
        act(loop)

    await on_loop(request, if_in_time)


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
    Route("/remembered", remembered),
    Route("/events", events),
    Route("/game.txt", saved),
    Route("/say", say, methods=["POST"]),
    Route("/move", move, methods=["POST"]),
    Route("/take/{name}", take_back, methods=["POST"]),
    Route("/start", start, methods=["POST"]),
    Route("/demo", demo, methods=["POST"]),
]
