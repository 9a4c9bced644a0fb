"""Settling a challenge, and going out."""

from dataclasses import replace

from tableref.games.chase import events as e
from tableref.games.chase.state import Call, Challenge, Chase, Why, spread, swap
from tableref.games.chase.sums import Sum
from tableref.games.match import Decision, Event, Refusal, Seat


def shout(game: Chase, move: e.Shouted) -> Decision:
    if game.options.mode != "classic" or game.in_final:
        return Refusal("no_challenges")
    if game.challenge:
        return Refusal("one_challenge")
    return [move]


def argue(game: Chase, challenge: Challenge, move: e.Said) -> Decision:
    """One of the challenger's equations."""
    if move.seat != challenge.seat:
        return Refusal("challenger_speaks")
    said, calls = move.sum, _open_calls(game)
    if challenge.pair is not None:
        call = calls[challenge.pair]
        again = said.bare and not call.sum.bare and said.answer == call.sum.answer
        return (
            [e.Repeated(move.at, challenge.pair)]
            if again
            else settle(game, move.at, challenge.pair, said)
        )
    pair, repeat = pick(game, said)
    if pair is None and said.bare and not _was_mended(game, said):
        others = {pair: call for pair, call in calls.items() if call.seat != challenge.seat}
        fitting = [pair for pair, call in others.items() if _puts_right(game, said, call)]
        if not fitting and len(others) > 1:
            return [e.Offered(move.at, said)]
        pair = next(iter(fitting or others), None)
    if pair is None or calls[pair].seat == challenge.seat:
        return drop(game, e.Dropped(move.at, "no open call"))
    return [e.Repeated(move.at, pair)] if repeat else settle(game, move.at, pair, said)


def name(game: Chase, challenge: Challenge, move: e.Named) -> Decision:
    if move.seat != challenge.seat or not challenge.offered:
        return Refusal("no_call", move.seat)
    theirs = (pair for pair, call in _open_calls(game).items() if call.seat == move.caller)
    return conclude(game, challenge, move.at, next(theirs, None), challenge.offered)


def conclude(
    game: Chase, challenge: Challenge, at: float, pair: int | None, correction: Sum | None
) -> list[Event]:
    call = None if pair is None else game.open_call(pair)
    if pair is None or not call or call.seat == challenge.seat:
        return drop(game, e.Dropped(at, "no open call"))
    return settle(game, at, pair, correction)


def pick(game: Chase, first: Sum) -> tuple[int | None, bool]:
    """The pair whose call a challenger's first equation picks, and whether it repeats it."""
    calls = _open_calls(game)
    for pair, call in calls.items():
        if _repeats(game, first, call):
            return pair, True
    if _was_mended(game, first):
        return None, False
    for pair, call in calls.items():
        if game.level(call.roll).names(first, call.roll.faces):
            return pair, False
    return None, False


def _open_calls(game: Chase) -> dict[int, Call]:
    """By pair, the newest first."""
    places = [
        (p.roll.calls[-1], pair) for pair, p in enumerate(game.pairs) if p.roll and p.roll.calls
    ]
    return {pair: game.calls[place] for place, pair in sorted(places, reverse=True)}


def _repeats(game: Chase, said: Sum, call: Call) -> bool:
    if said.bare == call.sum.bare:
        return said.same_as(call.sum)
    level = game.level(call.roll)
    fits = said.bare or (said.op == level.operation and level.names(said, call.roll.faces))
    return fits and said.answer == call.sum.answer


def _was_mended(game: Chase, said: Sum) -> bool:
    """An answer alone is too like any other to stand for a slip from an earlier roll."""
    lying = {place for pair in game.pairs if pair.roll for place in pair.roll.calls}
    return any(
        call.corrected and call.verdict == "wrong" and _repeats(game, said, call)
        for place, call in enumerate(game.calls)
        if place in lying or not said.bare
    )


def _puts_right(game: Chase, said: Sum, call: Call) -> bool:
    level, roll = game.level(call.roll), call.roll
    return call.verdict == "wrong" and level.judge(said, roll.faces, roll.sure) == "right"


def settle(game: Chase, at: float, pair: int, correction: Sum | None) -> list[Event]:
    call = game.open_call(pair)
    assert call
    level, roll = game.level(call.roll), call.roll
    verdict = level.judge(correction, roll.faces, roll.sure) if correction else "wrong"
    upheld = (call.verdict, verdict) == ("wrong", "right")
    nameless = game.challenge is not None and game.challenge.seat is None
    if "unsure" in (call.verdict, verdict) or (nameless and not upheld):
        return drop(game, e.Dropped(at, "doubt"))
    return rule(game, at, pair, correction, upheld)


def rule(game: Chase, at: float, pair: int, correction: Sum | None, upheld: bool) -> list[Event]:
    call, catch = game.open_call(pair), game.catch
    assert call and game.challenge
    seat = call.roll.seat if upheld else game.challenge.seat
    assert seat is not None
    loser: tuple[Seat, Why] = seat, "wrong call" if upheld else "wrong challenge"
    losers = [loser]
    if catch and catch.seat != loser[0] and not (upheld and catch.pair == pair):
        losers.append((catch.seat, "caught"))
    return _lose(game, e.Lost(at, tuple(losers), pair, correction))


def drop(game: Chase, dropped: e.Dropped) -> list[Event]:
    if game.catch and dropped.why == "doubt":
        # The challenge might have voided the catch, so the catch is in doubt too.
        return [dropped, respread(game, dropped.at, game.catch.seat)]
    return [dropped, *(close_catch(game, dropped.at) if game.catch else [])]


def silence(game: Chase, challenge: Challenge) -> list[Event]:
    if not challenge.asked:
        return [e.Nudged(challenge.deadline)]
    if challenge.pair is None:
        return drop(game, e.Dropped(challenge.deadline, "silence"))
    return settle(game, challenge.deadline, challenge.pair, None)


def close_catch(game: Chase, at: float) -> list[Event]:
    assert game.catch
    if not game.competing:
        return [respread(game, at, game.catch.seat)]
    return _lose(game, e.Lost(at, ((game.catch.seat, "caught"),)))


def _lose(game: Chase, lost: e.Lost) -> list[Event]:
    for seat, _ in lost.losers:
        game = replace(game, lives=swap(game.lives, seat, game.lives[seat] - 1))
    return [lost, respread(game, lost.at, lost.losers[-1][0])]


def respread(game: Chase, at: float, after: Seat) -> Event:
    first = game.left_of(after)
    if game.competing and len(game.playing) == 1:
        return e.Won(at, first)
    return e.Spread(at, spread(game, first))
