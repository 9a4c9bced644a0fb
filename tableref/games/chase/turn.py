"""Rolling, calling and passing, and the catches that they lead to."""

from dataclasses import replace

from tableref.games.chase import events as e
from tableref.games.chase.fold import apply
from tableref.games.chase.state import Call, Chase, Roll
from tableref.games.chase.sums import Sum
from tableref.games.match import Decision, Event, Refusal, Seat

NO_DICE = "you do not have the dice."
WHOLE_SUM = "say the whole equation."


def roll(game: Chase, move: e.Rolled) -> Decision:
    pair = game.held_by(move.seat)
    if pair is None:
        return Refusal(NO_DICE, move.seat)
    if move.sure and len(move.faces) == 1:
        return Refusal("roll both dice.", move.seat)
    standing = game.pairs[pair].standing
    if standing and standing.sure and not standing.calls and move.silent:
        return [e.Fouled(move.at, move.seat, "rolled again")]
    return [move]


def call(game: Chase, move: e.Said, seat: Seat) -> Decision:
    pair = _called_pair(game, seat, move.sum)
    if pair is None:
        return Refusal(NO_DICE if game.held_by(seat) is None else "roll first.", seat)
    if move.sum.bare and not game.levels[seat].short_answers:
        return Refusal(WHOLE_SUM, seat)
    rolled = game.pairs[pair].roll
    assert rolled
    return [judged(game, move, pair, rolled)]


def judged(game: Chase, move: e.Said, pair: int | None, rolled: Roll) -> e.Called:
    level = game.levels[rolled.seat if move.seat is None else move.seat]
    verdict = level.judge(move.sum, rolled.faces, rolled.sure) if move.sure else "unsure"
    return e.Called(move.at, move.seat, pair, move.sum, verdict, move.sure)


def _called_pair(game: Chase, seat: Seat, called: Sum) -> int | None:
    level, held = game.levels[seat], game.held_by(seat)
    standing = None if held is None else game.pairs[held].standing
    passed = [
        (pair.roll.at, place, level.names(called, pair.roll.faces))
        for place, pair in enumerate(game.pairs)
        if pair.roll and pair.roll.passed and pair.roll.seat == seat
    ]
    _, newest, named = max(passed, default=(0, None, False))
    if standing:
        return newest if named and not level.names(called, standing.faces) else held
    return None if held is not None and game.pairs[held].fouled and not named else newest


def hand_on(game: Chase, move: e.Passed) -> Decision:
    pair = game.held_by(move.seat)
    if pair is None:
        return Refusal(NO_DICE, move.seat)
    neighbour = game.left_of(move.seat)
    if neighbour == move.seat:
        return Refusal("there is nobody to pass to. Roll again.", move.seat)
    if foul := _passing_foul(game, pair, move):
        return [e.Fouled(move.at, move.seat, foul)]
    return [e.Caught(move.at, neighbour, pair) if neighbour in game.holders else move]


def _passing_foul(game: Chase, pair: int, move: e.Passed) -> e.Foul | None:
    newest = game.open_call(pair) if game.pairs[pair].standing else None
    if not move.silent:
        return None
    if newest is None:
        return "passed without a call"
    if game.options.mode != "classic" and newest.verdict == "wrong":
        return "passed a wrong call"
    return None


def pass_at_catch(game: Chase, move: e.Passed) -> Decision | None:
    """A pass at the very instant of a catch. The caught player's own pass saves them."""
    catch = game.catch
    if not catch or catch.pair is None or catch.at != move.at or game.challenge:
        return None
    passer, pair = catch.before.holders[catch.pair], catch.before.held_by(move.seat)
    if pair is None or move.seat in (passer, *catch.held_up):
        return None
    if _passing_foul(catch.before, pair, move):
        return None
    if move.seat != catch.seat:
        return [e.HeldUp(move.at, move.seat)]
    events: list[Event] = [e.GotAway(move.at)]
    game = catch.before
    for seat in (move.seat, passer, *catch.held_up):
        again = replace(move, seat=seat, silent=False)
        decision = pass_at_catch(game, again) if game.catch else hand_on(game, again)
        for event in decision if isinstance(decision, list) else []:
            events.append(event)
            game = apply(game, event)
    return events


def right_sum(game: Chase, call: Call) -> Sum | None:
    """The right call nearest to this one."""
    said, roll = call.sum, call.roll
    level = game.levels[roll.seat if call.seat is None else call.seat]
    faces = roll.faces if roll.sure else ()
    if not faces and said.a is not None and said.b is not None:
        faces = (said.a, said.b)
    rights = level.right_sums(faces) if faces else []
    return max(rights, key=lambda right: (right.a, right.b) == (said.a, said.b), default=None)


def finished(game: Chase, pair: int) -> bool:
    """Whether the pair may go on: it has been called, or the referee has given the answer."""
    call, roll = game.open_call(pair), game.pairs[pair].standing
    if not (call and roll):
        return False
    if game.options.mode == "classic" or call.verdict == "right":
        return True
    return not game.competing and game.misses(roll) >= 2
