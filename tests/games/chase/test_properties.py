"""What holds in every game, over random ones full of moves that the rules refuse."""

from dataclasses import replace
from functools import cache, reduce
from random import Random

import pytest

from tableref.games.chase import events as e
from tableref.games.chase.fold import apply
from tableref.games.chase.setup import start
from tableref.games.chase.state import spread
from tableref.games.chase.sums import Sum
from tableref.games.match import Overruled, Paused, Resumed, Undone
from tableref.games.settings import Setup
from tableref.referee.games import umpire_for
from tableref.referee.messages import Senses
from tableref.station import typed

pytestmark = pytest.mark.parametrize("seed", range(0, 120, 30))
NAMES = ("Ana", "Mary Ann", 'Cy "2"', "Zoë", "7", "undo", "mode", "#8", "Ida", "Jo", "Kit", "Lu")


def any_setup(random):
    players = NAMES[: random.randint(1, 12)]
    settings = [
        ("mode", random.choice(["classic"] * 3 + ["strict", "coach"])),
        ("lives", random.choice("112")),
        ("operation", random.choice(players), random.choice("+-x")),
        ("table", players[0], "7"),
        ("short_answers", random.choice(players)),
    ]
    return Setup("chase", players, tuple(s for s in settings if random.random() < 0.6))


def any_move(game, at, random):
    anyone = random.randrange(len(game.players))
    likely = [game.challenge.seat] if game.challenge else game.holders or game.playing
    seat = random.choice(likely) if random.random() < 0.85 else anyone
    faces = tuple(random.randint(1, 4) for _ in range(1 if game.in_final else 2))
    held = game.held_by(seat)
    rolls = [pair.roll for pair in game.pairs] or [game.final_roll]
    roll = random.choice(rolls) if held is None or game.challenge else rolls[held]
    right = game.levels[seat].right_sums(roll.faces if roll else (1, 2))[0]
    called = random.choice([right, right, replace(right, answer=99), Sum(None, None, None, 6)])
    moves = [e.Rolled(at, seat, faces), e.Said(at, seat, called), e.Passed(at, seat)]
    if held is not None and not game.challenge and random.random() < 0.8:
        standing = game.pairs[held].standing
        return moves[bool(standing) + bool(standing and standing.calls)]
    rare = [Undone(at), Overruled(at), Paused(at), e.Fouled(at, seat, "touched")]
    rare += [e.HeldBack(at), e.Benched(at, anyone), e.Reinstated(at, anyone)]
    if game.paused is not None:
        return random.choice([Resumed(at), Resumed(at), Undone(at), *moves])
    return random.choice([*moves, moves[1], e.Shouted(at, anyone), random.choice(rare)])


@cache
def games(first):
    """Each game's umpire, with the state before each move, the move and what it led to."""
    played = []
    for seed in range(first, first + 30):
        random, at, steps = Random(seed), 0.0, []
        umpire = umpire_for(any_setup(random), Senses())
        for _ in range(150):
            at = round(at + random.choice([0, 0, 0.3, 1, 1, 2, 5]), 1)
            umpire.run_until(at)
            before, known = umpire.game, len(umpire.match.events)
            umpire.move(move := any_move(before, at, random))
            steps.append((before, move, umpire.match.events[known:]))
        umpire.run_out()
        played.append((umpire, steps))
    kinds = {type(event) for umpire, _ in played for event in umpire.match.events}
    assert kinds >= {e.Caught, e.Lost, e.Won, e.Fouled, e.Repeated, e.Dropped, Undone, Overruled}
    return played


def steps(first):
    return [step for _, steps in games(first) for step in steps]


def test_no_pair_is_lost_or_held_by_someone_who_is_out(seed):
    for game, _, _ in steps(seed):
        assert len(game.pairs) == len(spread(game, game.playing[0]))
        assert set(game.holders) <= set(game.playing)
        assert game.catch or len(set(game.holders)) == len(game.pairs)
        assert len({out.seat for out in game.out}) == len(game.players) - len(game.playing)


def test_nobody_who_is_out_acts(seed):
    tries = [
        events
        for game, move, events in steps(seed)
        if hasattr(move, "seat") and move.seat not in game.playing
        if not isinstance(move, e.Reinstated)
    ]
    assert tries
    assert not any(tries)


def test_undo_restores_the_state_before(seed):
    undone = 0
    for before, _, events in steps(seed):
        starts = events and isinstance(events[0], e.Fouled | e.Caught | e.Shouted)
        again = starts and before.ruling and before.ruling.event == events[0]
        if starts and not before.catch and not again:
            after = reduce(apply, events, before)
            assert after != before
            assert apply(after, Undone(events[0].at)) == before
            undone += 1
    assert undone > 50


def test_folding_the_events_again_gives_the_same_state(seed):
    for umpire, _ in games(seed):
        first = start(umpire.setup.players, umpire.setup.settings)
        assert reduce(apply, umpire.match.events, first) == umpire.game


def test_a_games_transcript_replays_to_the_same_events(seed):
    for umpire, _ in games(seed):
        assert typed.play(typed.transcript(umpire)).match.events == umpire.match.events
