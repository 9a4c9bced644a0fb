"""A game of Math Dice Chase as JSON: its result, and what onlookers see of it."""

from collections.abc import Sequence
from typing import Any

from tableref.games.chase import events as e
from tableref.games.chase.state import Call, Chase, Roll
from tableref.games.chase.sums import Sum
from tableref.games.chase.turn import finished
from tableref.games.match import Event, Seat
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
                **({"overruled": True} if call.overruled else {}),
            }
            for call in game.calls
        ],
        "out": [
            {"at": round(out.at, 6), "player": names[out.seat], "why": out.why} for out in game.out
        ],
        "holders": [names[seat] for seat in game.holders],
        "winners": [] if game.winner is None else [names[game.winner]],
    }


def view(game: Chase, argued: Sequence[Sum]) -> dict[str, Any]:
    """`argued` is what has been heard since a challenge stopped play."""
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
                "roll": _roll(game, pair.roll),
                "finished": finished(game, i),
                "call": _call(game, game.open_call(i)),
            }
            for i, pair in enumerate(game.pairs)
        ],
        "final": [_roll(game, die) for die in game.dice] if game.in_final else None,
        "last_call": _call(game, _last_call(game)),
        "caught": game.catch.seat if game.catch else None,
        "challenge": _challenge(game, argued),
        "score": None if game.competing else game.score,
        "streak": None if game.competing or game.options.check else game.tally.streak,
        "goal": game.options.goal,
        "ends": game.ends,
        "winners": [] if game.winner is None else [game.winner],
    }


def moment(game: Chase, seat: Seat | None) -> object:
    """Other people's turns run beside a player's own, and do not make their tap stale."""
    pending = game.challenge
    stop = pending and (pending.at, pending.seat, pending.pair, pending.offered)
    rolls = game.dice or [p.roll for p in game.pairs if p.roll and p.roll.seat == seat]
    newest = max((roll.at for roll in rolls), default=None)
    calls = sum(call.seat == seat for call in game.calls[-50:] if call.roll.at == newest)
    return stop, game.over, seat is not None and (newest, calls)


def caption(before: Chase, game: Chase, event: Event) -> str:
    """The words that an event was about, which were said at the table and are only shown."""
    pending = before.challenge
    challenger = game.players[pending.seat] if pending and pending.seat is not None else "Someone"
    match event:
        case e.Called():
            call = game.calls[-1]
            who = "Someone" if call.seat is None else game.players[call.seat]
            dice = "".join(f"[{face or '?'}] " for face in _shown(game, call.roll))
            return f"{dice}{who}: {written(call.sum)}"
        case e.Shouted(seat=None):
            return "Challenge! Say the wrong call, then the right one."
        case e.Lost(pair=int(pair), correction=said) if doubted := before.open_call(pair):
            mended = f", and said {written(said)}" if said else ""
            return f"{challenger} challenged {written(doubted.sum)}{mended}."
    return ""


def _last_call(game: Chase) -> Call | None:
    """While it is about dice that still lie there."""
    rolls = [game.final_roll, *(pair.roll for pair in game.pairs)]
    call = game.calls[-1] if game.calls else None
    return call if call and any(roll and roll.at == call.roll.at for roll in rolls) else None


def _challenge(game: Chase, argued: Sequence[Sum]) -> dict[str, Any] | None:
    if not (pending := game.challenge):
        return None
    repeated = None if pending.pair is None else game.open_call(pending.pair)
    said = [one for one in (repeated and repeated.sum, pending.offered, *argued) if one]
    return {"seat": pending.seat, "pair": pending.pair, "said": [*map(_text, said[-2:])]}


def _text(called: Sum) -> str:
    return written(called).replace("x", "×").replace("-", "−").replace("/", "÷")


def _roll(game: Chase, roll: Roll | None) -> dict[str, Any] | None:
    if not roll:
        return None
    asked = roll.asked and _text(game.level(roll).right_sums(roll.faces)[0]).partition(" =")[0]
    faces = _shown(game, roll)
    return {
        "seat": roll.seat,
        "faces": faces,
        "sure": roll.sure,
        "passed": roll.passed,
        "asked": asked or None,
    }


def _shown(game: Chase, roll: Roll) -> list[int | None]:
    """The second face of a division that the referee asks is its answer."""
    hidden = roll.asked and game.levels[roll.seat].operation == "/"
    return [roll.faces[0], None] if hidden else [*roll.faces]


def _call(game: Chase, call: Call | None) -> dict[str, Any] | None:
    if not call:
        return None
    verdict = "overruled" if call.overruled else call.verdict
    hidden = game.options.mode == "classic"
    return {"seat": call.seat, "text": _text(call.sum), "verdict": None if hidden else verdict}
