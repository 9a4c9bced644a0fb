"""Computer players, who sometimes err, correct themselves and challenge."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from tableref.games.chase import events as e
from tableref.games.chase.state import Chase, Roll
from tableref.games.chase.sums import Sum
from tableref.games.chase.turn import right_sum
from tableref.games.match import Seat
from tableref.hosting.dealing import Pace, Wish

THINK_S: dict[Pace, float] = {"slow": 8, "steady": 5, "quick": 3}  # From the roll to the last word.
ERRS = 0.12
CORRECTS = 0.35
SPOTS = 0.7  # That anyone at all notices a wrong call.
IMAGINES = 0.01  # That anyone challenges a right one.
SPEAK_S = 2.5


def wishes(game: Chase, seat: Seat, pace: Pace, seed: int) -> Iterator[Wish]:
    """The same game and seed always give the same wishes."""
    if not game.lives[seat]:
        return
    if game.challenge:
        if game.challenge.seat == seat:
            yield from _argue(game, seat, seed)
        return
    if game.final_roll and not (game.lead and game.lead.seat == seat):
        tries = sum(call.seat == seat and call.roll == game.final_roll for call in game.calls)
        yield _call(game, seat, game.final_roll, tries, THINK_S[pace], seed)
    for pair, held in enumerate(game.pairs):
        roll, call = held.roll, game.open_call(pair)
        if not roll:
            continue
        if roll.seat != seat:
            if call and (wish := _shout(game, seat, pair, seed)):
                yield wish
        elif not game.catch and _calls_again(game, pair, seed):
            think = SPEAK_S if call else THINK_S[pace]
            yield _call(game, seat, roll, len(roll.calls), think, seed)


def _calls_again(game: Chase, pair: int, seed: int) -> bool:
    call, held = game.open_call(pair), game.pairs[pair]
    if not call:
        return held.standing is not None
    if game.options.mode != "classic":
        return call.verdict != "right" and held.standing is not None
    return call.verdict == "wrong" and Random(f"{seed} {call.at} mend").random() < CORRECTS


def _call(game: Chase, seat: Seat, roll: Roll, tries: int, think: float, seed: int) -> Wish:
    random = Random(f"{seed} {seat} {roll.at} {tries}")
    said = game.level(roll, seat).right_sums(roll.faces)[0]
    if random.random() < ERRS:
        said = replace(said, answer=_near_miss(said, random))
    after = think * random.lognormvariate(0, 0.25)
    return Wish(("call", seat, roll.at, tries), after, e.Said(0, seat, said))


def _near_miss(right: Sum, random: Random) -> int:
    steps = [1, 2, *((right.a or 1, right.b or 1) if right.op == "*" else ())]
    near = [right.answer + sign * step for step in steps for sign in (1, -1)]
    return random.choice([answer for answer in near if answer > 0] or near)


def _shout(game: Chase, seat: Seat, pair: int, seed: int) -> Wish | None:
    call = game.open_call(pair)
    assert call
    random = Random(f"{seed} {call.at} doubt")
    others = [other for other in game.playing if other != call.seat]
    doubts = random.random() < (SPOTS if call.verdict == "wrong" else IMAGINES)
    if game.options.mode != "classic" or not doubts or random.choice(others) != seat:
        return None
    return Wish(("shout", seat, call.at), random.uniform(1.1, 1.9), e.Shouted(0, seat))


def _argue(game: Chase, seat: Seat, seed: int) -> Iterator[Wish]:
    assert game.challenge
    pair = game.challenge.pair
    if pair is None:
        doubted = [p for p in range(len(game.pairs)) if game.open_call(p)]
        pair = next((p for p in doubted if _shout(game, seat, p, seed)), None)
    call = None if pair is None else game.open_call(pair)
    if not call or not (right := right_sum(game, call)):
        return
    if game.challenge.pair is None:
        said = call.sum
    elif call.verdict == "wrong":
        said = right
    else:
        said = replace(right, answer=_near_miss(right, Random(f"{seed} {call.at}")))
    yield Wish(("argue", game.challenge.at, game.challenge.pair), SPEAK_S, e.Said(0, seat, said))
