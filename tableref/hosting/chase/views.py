"""A game of Math Dice Chase as JSON: its result, and what onlookers see of it."""

from typing import Any

from tableref.games.chase.state import Call, Chase, Roll
from tableref.hosting.chase.typed import written


def result(game: Chase) -> dict[str, Any]:
    names = game.players
    return {
        "calls": [
            {
                "at": round(call.at, 6),
                "player": None if call.seat is None else names[call.seat],
                "dice": list(call.roll.faces) or None,
                "a": call.sum.a,
                "op": call.sum.op,
                "b": call.sum.b,
                "answer": call.sum.answer,
                "verdict": call.verdict,
            }
            for call in game.calls
        ],
        "out": [
            {"at": round(out.at, 6), "player": names[out.seat], "why": out.why} for out in game.out
        ],
        "holders": [names[seat] for seat in game.holders],
        "winners": [] if game.winner is None else [names[game.winner]],
    }


def view(game: Chase) -> dict[str, Any]:
    challenge = game.challenge
    return {
        "mode": game.options.mode,
        "sides": game.options.sides,
        "seats": [
            {
                "name": name,
                "lives": lives,
                "operation": level.operation,
                "table": list(level.table),
                "short_answers": level.short_answers,
            }
            for name, lives, level in zip(game.players, game.lives, game.levels, strict=True)
        ],
        "lives": game.options.lives if game.competing else None,
        "pairs": [
            {
                "holder": pair.holder,
                "roll": _roll(pair.roll),
                "call": _call(game, game.open_call(i)),
            }
            for i, pair in enumerate(game.pairs)
        ],
        "final": [_roll(die) for die in game.dice] if game.in_final else None,
        "last_call": _call(game, game.calls[-1] if game.calls else None),
        "caught": game.catch.seat if game.catch else None,
        "challenge": challenge and {"seat": challenge.seat, "pair": challenge.pair},
        "score": None if game.competing else game.score,
        "goal": game.options.goal,
        "ends": game.ends,
        "winners": [] if game.winner is None else [game.winner],
    }


def caption(game: Chase) -> str:
    """The newest call, with the dice that it was about."""
    call = game.calls[-1]
    who = "Someone" if call.seat is None else game.players[call.seat]
    dice = "".join(f"[{face}] " for face in call.roll.faces)
    return f"{dice}{who}: {written(call.sum)}"


def _roll(roll: Roll | None) -> dict[str, Any] | None:
    if not roll:
        return None
    return {"seat": roll.seat, "faces": list(roll.faces), "sure": roll.sure, "passed": roll.passed}


def _call(game: Chase, call: Call | None) -> dict[str, Any] | None:
    if not call:
        return None
    hidden = game.options.mode == "classic"
    text = written(call.sum).replace("x", "×").replace("-", "−")
    return {"seat": call.seat, "text": text, "verdict": None if hidden else call.verdict}
