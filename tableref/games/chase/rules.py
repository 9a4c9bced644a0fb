"""Takes each move to the rule that decides it."""

from tableref.games.chase import challenge, turn
from tableref.games.chase import events as e
from tableref.games.chase.fold import apply, restored, undo_point
from tableref.games.chase.setup import MOST_PLAYERS
from tableref.games.chase.state import Chase, spread
from tableref.games.match import Decision, Event, Overruled, Refusal, Rules, Undone
from tableref.games.settings import BadSetting, check_players

STOPPED = Refusal("stopped")


def decide(game: Chase, move: Event) -> Decision:
    decision = _decide(game, move)
    goal = game.options.goal
    if isinstance(decision, list) and goal and isinstance(decision[-1], e.Called | e.Rejudged):
        for event in decision:
            game = apply(game, event)
        if game.score >= goal:
            decision.append(e.Ended(move.at))
    return decision


def _decide(game: Chase, move: Event) -> Decision:
    if isinstance(move, Undone):
        return [move] if undo_point(game) else Refusal("nothing_to_undo")
    if isinstance(move, Overruled):
        return _overrule(game, move)
    if isinstance(move, e.Reinstated) and any(out.seat == move.seat for out in game.out):
        return [move, e.Spread(move.at, spread(apply(game, move), move.seat))]
    if game.over:
        return Refusal("over")
    seat = getattr(move, "seat", None)
    if seat is not None and not game.lives[seat]:
        return Refusal("out", seat)
    match move:
        case e.Reread():
            return _reread(game, move)
        case e.Doubted(pair=pair) if game.pairs and (roll := game.pairs[pair].roll) and roll.calls:
            return [e.Rejudged(move.at, roll.calls[-1], "unsure")]
        case e.Joined() | e.Left():
            return _reseat(game, move)
        case _ if game.paused is not None:
            return Refusal("paused")
        case e.Shouted():
            return challenge.shout(game, move)
    if game.in_final:
        return _in_final(game, move)
    if game.challenge or game.catch:
        return _while_stopped(game, move)
    match move:
        case e.Rolled():
            return turn.roll(game, move)
        case e.Said() if move.seat is not None:
            return turn.call(game, move, move.seat)
        case e.Passed():
            return turn.hand_on(game, move)
        case e.Helped(seat=stuck) if not game.competing and turn.waiting(game, stuck):
            return [move]
        case e.Missed(seat=unheard) if turn.waiting(game, unheard):
            return [move]
        case e.Fouled() if move.seat in game.holders:
            return [move]
        case e.Placed(holders=holders) if len(set(holders) & {*game.playing}) == len(game.pairs):
            return [move]
        case e.Benched() if game.competing:
            return [move, challenge.respread(apply(game, move), move.at, move.seat)]
        case e.Caught() if len(game.pairs) > 1:
            return [move]
    return Refusal("misfit")


def _while_stopped(game: Chase, move: Event) -> Decision:
    pending = game.challenge
    match move:
        case e.Passed():
            return turn.pass_at_catch(game, move) or STOPPED
        case e.GotAway() if not pending:
            return [move]
        case e.HeldBack() if game.catch:
            return [move]
        case e.Named() if pending:
            return challenge.name(game, pending, move)
        case e.Argued(pair=pair, correction=correction) if pending:
            return challenge.conclude(game, pending, move.at, pair, correction)
        case e.Said() if pending:
            return challenge.argue(game, pending, move)
        case e.Dropped() if pending:
            return challenge.drop(game, move)
        case e.Identified() if pending:
            return [move]
        case e.Reopened(pair=pair) if pending and pending.pair is None and game.pairs[pair].earlier:
            return [move]
        case e.Admitted(pair=pair) if pending and (roll := game.pairs[pair].roll):
            return [turn.judged(game, e.Said(move.at, roll.seat, move.sum), pair, roll)]
        case e.Rolled() if pending and move.at < pending.at and not game.catch:
            # Dice that were already tumbling at the shout have closed their old call.
            return turn.roll(game, move) if pending.pair is None else STOPPED
    return STOPPED


def _in_final(game: Chase, move: Event) -> Decision:
    match move:
        case e.Rolled() if not game.lead:
            return [move] if len(move.faces) == 1 else Refusal("one_die", move.seat)
        case e.Tied() | e.Won():
            return [move]
        case e.Said(seat=seat):
            if not game.final_roll:
                return Refusal("not_landed")
            if move.sum.bare and (
                seat is None or not game.level(game.final_roll, seat).short_answers
            ):
                return Refusal("whole_sum", seat)
            called = turn.judged(game, move, None, game.final_roll)
            ties = game.lead and called.verdict == "right" and seat != game.lead.seat
            return [called, e.Tied(move.at)] if ties else [called]
    return Refusal("in_the_final")


def _reread(game: Chase, move: e.Reread) -> Decision:
    rolls = game.dice if game.in_final else [pair.roll for pair in game.pairs]
    roll = rolls[move.pair] if 0 <= move.pair < len(rolls) else None
    if not roll or (move.sure and len(move.faces) != (1 if game.in_final else 2)):
        return Refusal("no_such_dice")
    level = game.level(roll)
    events: list[Event] = [move]
    for place in roll.calls:
        call = game.calls[place]
        if call.sure and (verdict := level.judge(call.sum, move.faces, move.sure)) != call.verdict:
            events.append(e.Rejudged(move.at, place, verdict))
    return events


def _reseat(game: Chase, move: e.Joined | e.Left) -> Decision:
    if game.options.mode == "practice" or game.catch or game.challenge:
        return Refusal("no_coming_or_going")
    after = apply(game, move)
    if isinstance(move, e.Left):
        if not after.playing:
            return Refusal("last_player")
        return [move, challenge.respread(after, move.at, move.seat)]
    try:
        check_players(after.players, 1, MOST_PLAYERS)
    except BadSetting as error:
        return Refusal("no_seat", about=(str(error),))
    return [move, e.Spread(move.at, spread(after, (game.holders or game.playing)[0]))]


def _overrule(game: Chase, move: Overruled) -> Decision:
    """The other side of a challenge wins; a catch, foul or win is void; a verdict turns round."""
    at, ruling = move.at, game.ruling
    if game.catch or game.challenge or game.lead:
        return [Undone(at)]
    if newest := game.last_verdict:
        verdict = e.Rejudged(
            at, len(game.calls) - 1, "wrong" if newest.verdict == "right" else "right", True
        )
        return [verdict]
    if not ruling:
        return Refusal("no_ruling")
    upon = ruling.upon
    match ruling.event:
        case e.Lost(pair=int(pair), losers=((_, why), *_), correction=correction):
            upheld = why == "wrong challenge"
            roll = upon.pairs[pair].roll
            assert roll and upon.challenge
            turned = e.Rejudged(at, roll.calls[-1], "wrong" if upheld else "right", True)
            if upon.challenge.seat is None:
                return [move, turned, challenge.respread(upon, at, roll.seat)]
            return [move, turned, *challenge.rule(upon, at, pair, correction, upheld)]
        case e.Lost(losers=((seat, _), *_)):
            return [move, challenge.respread(upon, at, seat)]
        case e.Won():
            return [move, e.Tied(at)]
        case e.Tied() if upon.lead:
            return [move, e.Won(at, upon.lead.seat)]
    return [Undone(at)]


def due(game: Chase) -> list[Event]:
    if game.over:
        return []
    if game.ends is not None and not (game.catch and game.catch.deadline <= game.ends):
        return [e.Ended(game.ends)]
    if game.challenge:
        return challenge.silence(game, game.challenge)
    if game.catch:
        return challenge.close_catch(game, game.catch.deadline)
    return [e.Won(game.lead.deadline, game.lead.seat)] if game.lead else []


RULES = Rules(decide, due, apply, undo_point, restored)
