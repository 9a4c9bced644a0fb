"""A game of Challenge as JSON: its result, and what onlookers see of it."""

from collections.abc import Callable
from typing import Any

from tableref.games.dominoes.events import Judged
from tableref.games.dominoes.state import Dominoes

Wording = Callable[[Dominoes, Judged], str]


def result(game: Dominoes) -> dict[str, Any]:
    names = game.players
    return {
        "round": game.round,
        "roller": None if game.over else names[game.roller],
        "hands": dict(zip(names, game.hands, strict=True)),
        "points": dict(zip(names, game.points, strict=True)),
        "sheet": [dict(zip(names, row, strict=True)) for row in game.sheet],
        "verdicts": [
            {
                "at": round(one.at, 6),
                "challenger": names[one.challenger],
                "challenged": names[one.seat],
                "tiles": [*map(list, one.tiles), *[None] * one.unread],
                "honest": one.honest,
                "sure": one.certain,
            }
            for one in game.verdicts
        ],
        "winners": [names[seat] for seat in game.winners],
    }


def view(game: Dominoes, wording: Wording) -> dict[str, Any]:
    throw, challenge, last = game.throw, game.challenge, game.ruling and game.ruling.event
    fresh = isinstance(last, Judged) and game.ruling and game.ruling.before.throws == game.throws
    scored = {hand.seat: hand for hand in game.scored}
    return {
        "round": game.round,
        "rounds": game.rounds,
        "scoring": game.scoring,
        "phase": _phase(game),
        "roller": game.roller,
        "turn": game.turn,
        "dice": list(throw.dice) if throw else None,
        "seats": [
            {
                "name": name,
                "tiles": game.hands[seat],
                "laid": throw.plays[seat] if throw else 0,
                "points": game.points[seat],
                "cells": game.cells(seat),
                "has_laid": throw is not None and game.order.index(seat) < throw.turn,
                "judged": throw is not None and any(v.seat == seat for v in throw.verdicts),
                "scored": scored[seat].points if seat in scored else None,
                "to_show": game.may_count and seat in game.unscored,
            }
            for seat, name in enumerate(game.players)
        ],
        "challenge": challenge
        and {"seat": challenge.seat if challenge.sure else None, "target": challenge.target},
        "verdict": _verdict(game, last, wording) if fresh and isinstance(last, Judged) else None,
        "winners": game.winners,
    }


def _phase(game: Dominoes) -> str:
    if game.over or game.counting:
        return "over" if game.over else "count"
    if game.challenge or not game.throw:
        return "show" if game.challenge else "roll"
    return "lay" if game.laying else "challenge"


def _verdict(game: Dominoes, judged: Judged, wording: Wording) -> dict[str, Any]:
    return {
        "seat": judged.seat,
        "tiles": [list(tile) for tile in judged.tiles],
        "honest": judged.honest,
        "text": wording(game, judged),
    }
