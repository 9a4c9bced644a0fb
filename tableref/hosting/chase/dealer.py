"""With no camera, the referee rolls and passes for everyone."""

from collections.abc import Iterator
from random import Random

from tableref.games.chase import events as e
from tableref.games.chase.state import Chase
from tableref.games.chase.sums import Faces, Level, Sum, operands
from tableref.games.chase.turn import finished
from tableref.games.match import Seat
from tableref.hosting.dealing import Dealing, Wish

ROLL_S = 1.0
PASS_S = 1.0
CHECK_S = 2.5  # Time for a beginner to check a computer's call before it is passed.
BRIEFING_S = 2.0  # Time to take in a ruling, and the head start when three play.
REVISIT = 0.3  # How often a roll is one that the player has missed.
STUCK_S = 30


def wishes(game: Chase, dealing: Dealing, turn: int) -> Iterator[Wish]:
    """`turn` is any number that grows as the game goes on, so that no two rolls share a seed."""
    if game.catch or game.challenge or game.lead:
        return
    if game.in_final:
        waiting = [seat for seat in game.playing if seat not in (die.seat for die in game.dice)]
        seat = (waiting or game.playing)[0]
        face = _faces(game, seat, dealing, f"{turn}")[-1]
        after = (STUCK_S, 0, ROLL_S + BRIEFING_S)[len(waiting)]
        yield Wish(("final", game.dice, len(game.calls)), after, e.Rolled(0, seat, (face,)))
        return
    for pair, held in enumerate(game.pairs):
        seat, roll = held.holder, held.standing
        if roll and not finished(game, pair):
            continue
        if roll and len(game.playing) > 1:
            slow = dealing.computers.get(seat) == "slow" and game.options.mode == "classic"
            after = CHECK_S if slow else PASS_S
            yield Wish(("pass", pair, roll.calls), after, e.Passed(0, seat, silent=False))
            continue
        rolled = () if dealing.own_dice else _faces(game, seat, dealing, f"{turn} {pair}")
        after = ROLL_S if held.roll else ROLL_S + BRIEFING_S
        if not held.roll and len(game.playing) == 3 and game.left_of(seat) in game.holders:
            after += BRIEFING_S
        move = e.Rolled(0, seat, rolled, silent=False)
        yield Wish(("roll", pair, held), 0 if dealing.own_dice else after, move)


def _faces(game: Chase, seat: Seat, dealing: Dealing, roll: str) -> Faces:
    level, random = game.levels[seat], Random(f"{dealing.seed} {roll}")
    largest = min(level.up_to, game.options.sides)
    missed = [
        call.roll.faces
        for call in game.calls
        if call.seat == seat and call.verdict == "wrong" and len(call.roll.faces) == 2
    ]
    missed += [
        (first, second)
        for op, a, b in dealing.missed.get(seat, ())
        for first, second in ((a, b), (b, a))
        if op == level.operation and second <= largest and first <= game.options.sides
        if (first in level.table if level.table else first <= largest)
    ]
    if missed and random.random() < REVISIT:
        return random.choice(missed)
    tables = [table for table in level.table if table <= game.options.sides]
    first = random.choice(tables) if tables else random.randint(1, largest)
    return first, random.randint(1, largest)


def meant(level: Level, faces: Faces) -> Sum:
    """The call that a dealt roll asks for. With a table, the first die shows the table."""
    return min(level.right_sums(faces), key=lambda right: operands(right) != tuple(sorted(faces)))
