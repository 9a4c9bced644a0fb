"""Rolling, calling and passing, and the catches that they lead to."""

from dataclasses import replace

from tableref.games.chase import events as e
from tableref.games.chase.fold import apply
from tableref.games.chase.state import Call, Chase, Roll
from tableref.games.chase.sums import Faces, Sum, operands
from tableref.games.match import Decision, Event, Refusal, Seat

HINTED, ANSWERED, LET_OFF = 1, 2, 3  # Helps.


def roll(game: Chase, move: e.Rolled) -> Decision:
    pair = game.held_by(move.seat)
    if pair is None:
        return Refusal("no_dice", move.seat)
    if move.sure and len(move.faces) == 1:
        return Refusal("both_dice", move.seat)
    standing = game.pairs[pair].standing
    if standing and standing.sure and not (standing.calls or standing.helped) and move.silent:
        return [e.Fouled(move.at, move.seat, "rolled again")]
    return [move]


def call(game: Chase, move: e.Said, seat: Seat) -> Decision:
    pair = _called_pair(game, seat, move.sum)
    if pair is None:
        return Refusal("no_dice" if game.held_by(seat) is None else "roll_first", seat)
    rolled = game.pairs[pair].roll
    assert rolled
    if move.sum.bare and not game.level(rolled).short_answers:
        return Refusal("whole_sum", seat)
    return [judged(game, move, pair, rolled)]


def judged(game: Chase, move: e.Said, pair: int | None, rolled: Roll) -> e.Called:
    level = game.level(rolled, move.seat)
    verdict = level.judge(move.sum, rolled.faces, rolled.sure) if move.sure else "unsure"
    return e.Called(move.at, move.seat, pair, move.sum, verdict, move.sure, move.thought)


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
        return Refusal("no_dice", move.seat)
    neighbour = game.left_of(move.seat)
    if neighbour == move.seat:
        return Refusal("alone", move.seat)
    if foul := _passing_foul(game, pair, move):
        return [e.Fouled(move.at, move.seat, foul)]
    return [e.Caught(move.at, neighbour, pair) if neighbour in game.holders else move]


def _passing_foul(game: Chase, pair: int, move: e.Passed) -> e.Foul | None:
    roll = game.pairs[pair].standing
    newest = game.open_call(pair) if roll else None
    if not move.silent or (roll and roll.helped and game.helps(roll) >= ANSWERED):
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
    faces = (roll.faces if roll.sure else ()) or operands(said)
    rights = game.level(roll, call.seat).right_sums(faces) if faces else []

    def fit(right: Sum) -> bool:
        return right.b == said.b and (right.a == said.a or right.op == said.op == "/")

    return max(rights, key=fit, default=None)


def fact_of(game: Chase, call: Call) -> Faces | None:
    """The two numbers that a call was an attempt at. For a division: its divisor and its answer."""
    meant: Sum | None = call.sum
    if call.sum.op == "/" or call.roll.asked:
        meant = right_sum(game, call) if call.verdict == "wrong" or call.sum.bare else call.sum
    elif call.sum.bare and len(call.roll.faces) == 2:
        sums = game.level(call.roll, call.seat).right_sums(call.roll.faces)
        meant = min(sums, key=lambda right: abs(right.answer - call.sum.answer))
    if not (meant and meant.a and meant.b):
        return None
    fact = (meant.b, meant.answer) if meant.op == "/" else (meant.a, meant.b)
    return fact if {*fact} <= {*range(1, 13)} else None


def finished(game: Chase, pair: int) -> bool:
    """Whether the pair may go on: it has been called, or the player has had all our help."""
    call, roll = game.open_call(pair), game.pairs[pair].standing
    if not roll:
        return False
    if call and (game.options.mode == "classic" or call.verdict == "right"):
        return True
    return not game.competing and game.helps(roll) >= (HINTED if game.options.check else LET_OFF)


def waiting(game: Chase, seat: Seat) -> Roll | None:
    """The player's roll, while it has yet to be called rightly."""
    pair = game.held_by(seat)
    return None if pair is None or finished(game, pair) else game.pairs[pair].standing
