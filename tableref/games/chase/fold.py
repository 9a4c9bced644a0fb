"""What each event does to the state. Nothing is judged here."""

from dataclasses import replace

from tableref.games.chase import events as e
from tableref.games.chase.state import (
    Call,
    Catch,
    Challenge,
    Chase,
    Lead,
    Out,
    Pair,
    Roll,
    Ruling,
    Tally,
    swap,
)
from tableref.games.match import Event, Overruled, Paused, Resumed, Undone, later

CATCH_S = 2
SILENCE_S = 8
TIE_S = 0.3


def apply(game: Chase, event: Event) -> Chase:
    at, catch, challenge = event.at, game.catch, game.challenge
    match event:
        case e.Rolled():
            return _rolled(game, event)
        case e.Called():
            return _called(game, event)
        case e.Passed(seat=seat):
            pair = game.holders.index(seat)
            return game.with_pair(pair, _handed(game.pairs[pair], game.left_of(seat)))
        case e.Placed(holders=holders):
            return replace(game, pairs=tuple(map(_handed, game.pairs, holders)))
        case e.Fouled(seat=seat):
            pair = game.holders.index(seat)
            kept = None if game.pairs[pair].standing else game.pairs[pair].roll
            fouled = game.with_pair(pair, Pair(seat, kept, fouled=True))
            return replace(fouled, ruling=Ruling(event, game, game))
        case e.Reread():
            return _reread(game, event)
        case e.Rejudged(call=place, verdict=verdict, overruled=overruled):
            call = replace(game.calls[place], verdict=verdict, overruled=overruled)
            return _tallied(replace(game, calls=game.calls.put(place, call)), place)
        case e.Helped(seat=seat) | e.Missed(seat=seat):
            pair = game.holders.index(seat)
            roll = game.pairs[pair].roll
            assert roll
            helped = roll.helped + isinstance(event, e.Helped)
            muddled = roll.muddled or isinstance(event, e.Missed) or not event.sure
            roll = replace(roll, helped=helped, muddled=muddled)
            return game.with_pair(pair, replace(game.pairs[pair], roll=roll))
        case e.Caught(seat=seat, pair=passed):
            caught = replace(game, catch=Catch(at, seat, passed, later(at, CATCH_S), game))
            if passed is None:
                return caught
            return caught.with_pair(passed, _handed(game.pairs[passed], seat))
        case e.HeldUp(seat=seat) if catch:
            return replace(game, catch=replace(catch, held_up=(*catch.held_up, seat)))
        case e.GotAway() if catch:
            return catch.before
        case e.HeldBack() if catch:
            waiting = challenge and replace(challenge, before=catch.before)
            return replace(catch.before, challenge=waiting)
        case e.Shouted(seat=shouter):
            return replace(game, challenge=Challenge(at, shouter, later(at, SILENCE_S), game))
        case e.Identified(seat=seat) if challenge:
            return _waiting(game, replace(challenge, seat=seat, asked=False), at)
        case e.Repeated(pair=pair) if challenge:
            return _waiting(game, replace(challenge, pair=pair, asked=False), at)
        case e.Offered(sum=answer) if challenge:
            return _waiting(game, replace(challenge, offered=answer, asked=False), at)
        case e.Reopened(pair=pair):
            return game.with_pair(pair, Pair(game.holders[pair], game.pairs[pair].earlier))
        case e.Nudged() if challenge:
            return _waiting(game, replace(challenge, asked=True), at)
        case e.Dropped():
            return replace(game, challenge=None)
        case e.Lost():
            return _lost(game, event)
        case e.Benched(seat=seat):
            lives, out = swap(game.lives, seat, 0), (*game.out, Out(at, seat, "table"))
            return replace(game, lives=lives, out=out, ruling=Ruling(event, game, game))
        case e.Reinstated(seat=seat):
            lives, out = swap(game.lives, seat, 1), tuple(o for o in game.out if o.seat != seat)
            back = replace(game, lives=lives, out=out, winner=None, over=False)
            return replace(back, ruling=Ruling(event, game, game))
        case e.Spread(holders=holders):
            return game.spread_to(holders)
        case e.Tied():
            before = game.lead.before if game.lead else game
            return replace(game.spread_to(()), ruling=Ruling(event, before, game))
        case e.Won(seat=seat):
            before = game.lead.before if game.lead else game
            ruling = Ruling(event, before, game) if game.in_final else game.ruling
            return replace(game.spread_to(()), winner=seat, over=True, ruling=ruling)
        case e.Ended():
            return replace(game, over=True, catch=None)
        case e.Joined(name=name):
            return replace(
                game,
                players=(*game.players, name),
                levels=(*game.levels, game.options.level),
                lives=(*game.lives, game.options.lives),
                ruling=None,  # Undo would take the newcomer away again.
            )
        case e.Left(seat=seat):
            return replace(game, lives=swap(game.lives, seat, 0), ruling=None)
        case Undone() if before_undo := undo_point(game):
            return restored(game, before_undo, at)
        case Overruled() if game.ruling:
            return restored(game, game.ruling.upon, at)
        case Paused():
            return replace(game, paused=at)
        case Resumed() if game.paused is not None:
            return _delayed(replace(game, paused=None), at - game.paused)
    raise ValueError(f"{event} cannot follow the events before it")


def undo_point(game: Chase) -> Chase | None:
    last = game.challenge or game.catch or game.lead or game.ruling
    return last.before if last else None


def restored(game: Chase, before: Chase, at: float) -> Chase:
    """Whatever was pending then gets its whole time again."""
    # While paused, clocks stand at the time of the pause.
    now = at if game.paused is None else game.paused
    catch, challenge, lead = before.catch, before.challenge, before.lead
    return replace(
        before,
        catch=catch and replace(catch, deadline=later(now, CATCH_S)),
        challenge=challenge and replace(challenge, deadline=later(now, SILENCE_S)),
        lead=lead and replace(lead, deadline=later(now, TIE_S)),
        paused=game.paused,
        ends=game.ends,
    )


def _delayed(game: Chase, by: float) -> Chase:
    catch, challenge, lead = game.catch, game.challenge, game.lead
    return replace(
        game,
        ends=game.ends and later(game.ends, by),
        catch=catch and replace(catch, deadline=later(catch.deadline, by)),
        challenge=challenge and replace(challenge, deadline=later(challenge.deadline, by)),
        lead=lead and replace(lead, deadline=later(lead.deadline, by)),
    )


def _waiting(game: Chase, challenge: Challenge, at: float) -> Chase:
    return replace(game, challenge=replace(challenge, deadline=later(at, SILENCE_S)))


def _handed(pair: Pair, seat: int) -> Pair:
    if seat == pair.holder:
        return pair
    return Pair(seat, pair.roll and replace(pair.roll, passed=pair.roll.seat != seat))


def _rolled(game: Chase, event: e.Rolled) -> Chase:
    roll = Roll(event.at, event.seat, event.faces, event.sure, event.seat_sure, asked=event.asked)
    if not game.in_final:
        pair = game.holders.index(event.seat)
        return game.with_pair(pair, Pair(event.seat, roll, earlier=game.pairs[pair].roll))
    others = () if any(die.seat == event.seat for die in game.dice) else game.dice
    return replace(game, dice=tuple(sorted((*others, roll), key=lambda die: die.seat)))


def _reread(game: Chase, event: e.Reread) -> Chase:
    if game.in_final:
        die = replace(game.dice[event.pair], faces=event.faces, sure=event.sure)
        return replace(game, dice=swap(game.dice, event.pair, die))
    pair = game.pairs[event.pair]
    assert pair.roll
    calls = game.calls
    for place in pair.roll.calls:
        read = replace(calls[place].roll, faces=event.faces, sure=event.sure)
        calls = calls.put(place, replace(calls[place], roll=read))
    roll = replace(pair.roll, faces=event.faces, sure=event.sure)
    return replace(game, calls=calls).with_pair(event.pair, replace(pair, roll=roll))


def _called(before: Chase, event: e.Called) -> Chase:
    roll = before.final_roll if event.pair is None else before.pairs[event.pair].roll
    assert roll
    call = Call(
        event.at, event.seat, event.sum, event.verdict, roll, event.sure, thought=event.thought
    )
    game = _tallied(
        replace(before, calls=before.calls.put(len(before.calls), call)), len(before.calls)
    )
    calls = game.calls
    if event.pair is None:
        lead = game.lead
        if not lead and event.verdict == "right" and event.seat is not None:
            lead = Lead(event.seat, later(event.at, TIE_S), before)
        return replace(game, lead=lead)
    if roll.calls:
        calls = calls.put(roll.calls[-1], replace(calls[roll.calls[-1]], corrected=True))
    muddled = roll.muddled or event.verdict == "unsure"
    roll = replace(roll, calls=(*roll.calls, len(before.calls)), muddled=muddled)
    pair = replace(game.pairs[event.pair], roll=roll)
    return replace(game, calls=calls).with_pair(event.pair, pair)


def _tallied(game: Chase, since: int) -> Chase:
    """Counts the calls from this place on."""
    tally, calls = game.calls[since - 1].tally if since else Tally(), game.calls
    for number, call in enumerate(game.calls[since:], since):
        right, streak = call.verdict == "right", tally.streak
        scores = right and all(game.calls[place].verdict != "right" for place in call.roll.calls)
        if call.verdict != "unsure" and game.is_first_try(call):
            streak = streak + 1 if right and not call.aided else 0
        tally = Tally(tally.score + scores, streak, max(streak, tally.best_streak))
        calls = calls.put(number, replace(call, tally=tally))
    return replace(game, calls=calls)


def _lost(game: Chase, event: e.Lost) -> Chase:
    cause = game.catch if event.losers[-1][1] == "caught" else game.challenge
    assert cause
    lives, out = game.lives, game.out
    for seat, why in event.losers:
        lives = swap(lives, seat, lives[seat] - 1)
        if not lives[seat]:
            out = (*out, Out(event.at, seat, why))
    return replace(game, lives=lives, out=out, ruling=Ruling(event, cause.before, game))
