"""Catches a mistyped score on the page. A typed game takes any, so that saved ones replay."""

from tableref.games.dominoes import events as e
from tableref.games.dominoes.state import Dominoes
from tableref.games.dominoes.tiles import most_pips
from tableref.games.errors import BadInput
from tableref.games.match import Event

# A finished round's count of tiles cannot be put right, and one misjudged challenge is this much.
MISCOUNTED = 4


def check(game: Dominoes, move: Event) -> None:
    match move:
        case e.Counted(seat=seat, points=int(points)):
            held, slack = game.hands[seat], 0
        case e.Rescored(seat=seat, points=points, round=round):
            held, slack = (
                (*game.hands_left, game.hands)[min(round - 1, len(game.sheet))][seat],
                MISCOUNTED,
            )
        case _:
            return
    if points > (most_pips(held + slack) if game.scoring == "pips" else held + slack):
        tiles = f"{held} tile{'s' * (held != 1)}"
        mend = "" if slack else " If there are more tiles, put that right on the score sheet first."
        raise BadInput(f"{points} is too many for {game.players[seat]}’s {tiles}.{mend}")
