"""With no camera, the referee rolls and passes for everyone."""

from collections.abc import Callable, Iterator
from random import Random

from tableref.games.chase import events as e
from tableref.games.chase.state import Chase
from tableref.games.chase.sums import Faces
from tableref.games.chase.turn import finished
from tableref.games.match import Seat
from tableref.hosting.chase.tutor import Tutor
from tableref.hosting.dealing import Dealing, Wish

ROLL_S = 1.0
PASS_S = 1.0
CHECK_S = 2.5  # Time for a beginner to check a computer's call before it is passed.
BRIEFING_S = 2.0  # Time to take in a ruling, and the head start when three play.
NEXT_S = 0.4  # Between the questions of a check.
REVISIT = 0.3  # How often a roll in a race is one that the player has missed.
STUCK_S = 30


def wishes(game: Chase, dealing: Dealing, tutor: Callable[[Seat], Tutor]) -> Iterator[Wish]:
    if game.catch or game.challenge or game.lead:
        return
    if game.in_final:
        waiting = [seat for seat in game.playing if seat not in (die.seat for die in game.dice)]
        seat = (waiting or game.playing)[0]
        face = Random(f"{dealing.seed} {seat} {tutor(seat).rolls}").randint(1, _largest(game, seat))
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
        rolled = () if dealing.own_dice else _faces(game, seat, dealing, tutor(seat))
        after = (NEXT_S if game.options.check else ROLL_S) if held.roll else ROLL_S + BRIEFING_S
        if not held.roll and len(game.playing) == 3 and game.left_of(seat) in game.holders:
            after += BRIEFING_S
        move = e.Rolled(0, seat, rolled, silent=False, asked=bool(rolled))
        yield Wish(("roll", pair, held, rolled), 0 if dealing.own_dice else after, move)


def _faces(game: Chase, seat: Seat, dealing: Dealing, tutor: Tutor) -> Faces:
    """A race and a check are left to chance, or they would not be fair."""
    if not (game.competing or game.options.check or seat in dealing.computers):
        return tutor.next()
    level, random = game.levels[seat], Random(f"{dealing.seed} {seat} {tutor.rolls}")
    if game.competing and (due := tutor.due()) and random.random() < REVISIT:
        return due
    largest = _largest(game, seat)
    return random.choice(level.table or range(1, largest + 1)), random.randint(1, largest)


def _largest(game: Chase, seat: Seat) -> int:
    return min(game.levels[seat].up_to, game.options.sides)
