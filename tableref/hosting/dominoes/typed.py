"""The lines of a typed game of Challenge, read and written."""

import re

from tableref.games.dominoes import events as e
from tableref.games.dominoes.state import Dominoes
from tableref.games.dominoes.tiles import Dice, Tile, paired
from tableref.games.errors import BadInput, quoted
from tableref.games.match import Event, Seat
from tableref.games.settings import not_playing, seat_named

# These record what the senses made of a move, so that a saved game replays to the same end.
ANYHOW, UNSURE, UNSEEN = "anyhow", "unsure", "unseen"


def read(game: Dominoes, at: float, seat: Seat | None, words: list[str]) -> Event:
    verb, *rest = words
    marks = []
    while rest and rest[-1] in (ANYHOW, UNSURE) and not (rest[0] in game.players and not rest[1:]):
        marks.append(rest.pop())
    anyhow = ANYHOW in marks
    match verb.lower(), seat, rest:
        case "rolls", int(seat), _:
            return e.Rolled(at, seat, _dice(rest), anyhow)
        case "plays", int(seat), [count]:
            return e.Played(at, seat, _count(count), anyhow)
        case "passes", int(seat), []:
            return e.Passed(at, seat)
        case "challenges", int(seat), _:
            target = seat_named(game.players, " ".join(rest)) if rest else None
            return e.Challenged(at, seat, target, anyhow, UNSURE not in marks)
        case "shows", int(seat), [_, *_, ("honest" | "bluff") as verdict]:
            tiles = tuple(map(_tile, rest[:-1]))
            return e.Showed(at, seat, tiles, verdict == "honest", UNSURE not in marks)
        case "shows", int(seat), [_, *_]:
            return e.Showed(at, seat, tuple(map(_tile, rest)))
        case "counts", int(seat), [points]:
            return e.Counted(
                at, seat, None if points == UNSEEN else _count(points), UNSURE not in marks
            )
        case "has", int(seat), [count, "tiles" | "tile"]:
            return e.Amended(at, seat, _count(count), "tiles", anyhow)
        case "has", int(seat), [count, "points" | "point"]:
            return e.Amended(at, seat, _count(count), "points")
        case "scored", int(seat), [points, "in", "round", round]:
            return e.Rescored(at, seat, _count(points), _count(round))
        case "reread", None, _:
            return e.Reread(at, _dice(rest))
        case "drop", None, []:
            return e.Dropped(at)
    if seat is None:
        raise BadInput(not_playing(game.players, verb))
    raise BadInput(
        "a player rolls 2 6, plays 1, says pass, challenges NAME or shows 2-4 4-6; "
        f"{quoted(' '.join(words))} is none of these"
    )


def write(game: Dominoes, move: Event) -> tuple[Seat | None, list[str]]:
    marks = [ANYHOW] * getattr(move, "anyhow", False) + [UNSURE] * (not getattr(move, "sure", True))
    match move:
        case e.Rolled(seat=seat, dice=dice):
            return seat, ["rolls", *map(str, dice or [UNSEEN]), *marks]
        case e.Played(seat=seat, count=count):
            return seat, ["plays", str(count), *marks]
        case e.Passed(seat=seat):
            return seat, ["says", "pass"]
        case e.Challenged(seat=seat, target=target):
            return seat, ["challenges", *([] if target is None else [game.players[target]]), *marks]
        case e.Showed(seat=seat, tiles=tiles, honest=honest):
            verdict = [] if honest is None else ["honest" if honest else "bluff"]
            return seat, ["shows", *map(written, tiles), *verdict, *marks]
        case e.Counted(seat=seat, points=points):
            return seat, ["counts", UNSEEN if points is None else str(points), *marks]
        case e.Amended(seat=seat, count=count, of=of):
            return seat, ["has", str(count), of, *marks]
        case e.Rescored(seat=seat, points=points, round=round):
            return seat, ["scored", str(points), "in", "round", str(round)]
        case e.Reread(dice=dice):
            return None, ["reread", *map(str, dice or [UNSEEN])]
        case e.Dropped():
            return None, ["drop"]
    raise ValueError(f"{move} is no move")


def written(tile: Tile) -> str:
    return f"{tile[0]}-{tile[1]}"


def _dice(words: list[str]) -> Dice:
    if words == [UNSEEN]:
        return ()
    if len(words) != 2:
        raise BadInput("a roll is two faces")
    for word in words:
        if not re.fullmatch("[1-6]", word):
            raise BadInput(f"a die shows 1 to 6, not {quoted(word)}")
    return tuple(map(int, words))


def _tile(word: str) -> Tile:
    if not (found := re.fullmatch("([0-6])[-–]([0-6]),?", word)):
        raise BadInput(f"a tile is two numbers from 0 to 6, as in 2-4, not {quoted(word)}")
    return paired([int(half) for half in found.groups()])[0]


def _count(word: str) -> int:
    if not re.fullmatch("[0-9]{1,4}", word):
        raise BadInput(f"a count is a whole number below 10000, not {quoted(word)}")
    return int(word)
