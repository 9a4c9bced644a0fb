"""What each move leads to, or why it is refused."""

from dataclasses import replace
from functools import reduce

from tableref.games.dominoes import events as e
from tableref.games.dominoes.fold import apply, restored, undo_point
from tableref.games.dominoes.state import Challenge, Dominoes, Throw
from tableref.games.dominoes.tiles import ALL_TILES, is_honest, pips, third_copy
from tableref.games.match import Decision, Event, Overruled, Refusal, Rules, Seat, Undone

HANDS_FIRST = Refusal("hands_first")


def decide(game: Dominoes, move: Event) -> Decision:
    events = _decide(game, move)
    if isinstance(events, Refusal):
        return events
    after = reduce(apply, events, game)
    # At a real table, those who were passed over keep their turn.
    any_order = game.challenge is not None and game.challenge.anyhow and bool(after.open_plays)
    if after.throw and not (after.challenge or any_order) and _played_out(after, after.throw):
        events.append(e.Closed(move.at))
        after = apply(after, events[-1])
    if after.counting and not after.unscored:
        events.append(e.RoundEnded(move.at))
    return events


def _played_out(game: Dominoes, throw: Throw) -> bool:
    return throw.turn >= len(game.players) * (1 if throw.bare else 2)


def _decide(game: Dominoes, move: Event) -> Decision:
    match move:
        case Undone():
            return [move] if game.challenge or game.ruling else Refusal("nothing_to_undo")
        case Overruled():
            return _overrule(game, move)
        case e.Amended(of="points"):
            return [move]
        case e.Rescored(seat=seat, round=round):
            scored = 1 <= round <= len(game.cells(seat))
            return [move] if scored else Refusal("no_score", seat, (round,))
        case _ if game.over:
            return Refusal("over")
        case e.Amended():
            return _amend(game, move)
        case e.Reread() if game.throw:
            return [move]
        case _ if game.paused is not None:
            return Refusal("paused")
        case e.Showed() if game.challenge and game.throw:
            return _turn_up(game, game.throw, game.challenge, move)
        case e.Dropped():
            return [move] if game.challenge else Refusal("no_challenge")
        case e.Played(anyhow=False) | e.Challenged(anyhow=False) if game.challenge:
            return _pending(game, game.challenge)
        case e.Rolled() | e.Passed() | e.Counted() if game.challenge:
            return _pending(game, game.challenge)
        case e.Showed() | e.Counted():
            return _score(game, move)
        case e.Rolled():
            return _roll(game, move)
    if not game.throw:
        return HANDS_FIRST if game.counting else Refusal("roll_first", game.roller)
    match move:
        case e.Played():
            return _play(game, game.throw, move)
        case e.Passed(seat=seat):
            wait = Refusal("whose_turn", seat, (game.players[game.turn],))
            return [move] if seat == game.turn else wait
        case e.Challenged():
            return _challenge(game, game.throw, move)
    return Refusal("misfit")


def _roll(game: Dominoes, move: e.Rolled) -> Decision:
    events: list[Event] = [e.Closed(move.at)] if game.throw else []
    if not any(game.hands):
        events.append(e.RoundEnded(move.at))
    after = reduce(apply, events, game)
    if after.over:
        return events
    if after.counting:
        return HANDS_FIRST
    if move.seat != after.roller and not move.anyhow:
        return Refusal("whose_roll", move.seat, (game.players[after.roller],))
    return [*events, move]


def _play(game: Dominoes, throw: Throw, move: e.Played) -> Decision:
    seat, judged = move.seat, [verdict.seat for verdict in throw.verdicts]
    if seat in judged or (not move.anyhow and game.order.index(seat) < throw.turn):
        return Refusal("too_late_to_lay", seat)
    challenged = game.challenge is not None and game.challenge.target == seat
    if move.count not in ((0, 1, 2) if move.anyhow and not challenged else (1, 2)):
        return Refusal("one_or_two", seat)
    if move.count > (held := game.hands[seat] + throw.plays[seat]):
        return Refusal("too_few_tiles", seat, (held,))
    return [move]


def _challenge(game: Dominoes, throw: Throw, move: e.Challenged) -> Decision:
    gone = len(game.players) + game.order.index(move.seat) < throw.turn
    if not move.anyhow and (gone or move.seat in (one.challenger for one in throw.verdicts)):
        return Refusal("too_late_to_challenge", move.seat)
    if move.target is not None:
        return _unfit_target(game, throw, move.seat, move.target) or [move]
    if not set(game.open_plays) - {move.seat}:
        return Refusal("no_play", move.seat)
    return [move]


def _unfit_target(game: Dominoes, throw: Throw, seat: Seat, target: Seat) -> Refusal | None:
    if target == seat:
        return Refusal("yourself", seat)
    if target in (verdict.seat for verdict in throw.verdicts):
        return Refusal("challenged_already", about=(game.players[target],))
    return None if throw.plays[target] else Refusal("laid_none", about=(game.players[target],))


def _turn_up(game: Dominoes, throw: Throw, challenge: Challenge, move: e.Showed) -> Decision:
    seat = move.seat
    if challenge.target not in (None, seat):
        return _pending(game, challenge)
    if refusal := _unfit_target(game, throw, challenge.seat, seat):
        return refusal
    unread = throw.plays[seat] - len(move.tiles)
    if unread < 0 or (unread and move.honest is None):
        return Refusal("laid_otherwise", seat, (throw.plays[seat], len(move.tiles)))
    if move.honest is None and not throw.dice:
        return Refusal("no_roll")
    honest = is_honest(move.tiles, throw.dice) if move.honest is None else move.honest
    verdict = e.Judged(move.at, seat, challenge.seat, move.tiles, throw.dice, honest, 0)
    return [
        _with_debt(
            game, replace(verdict, unread=unread, sure=move.sure, guessed=not challenge.sure)
        )
    ]


def _with_debt(game: Dominoes, verdict: e.Judged) -> e.Judged:
    owed = len(verdict.tiles) + verdict.unread
    return replace(verdict, given=min(owed, game.hands[verdict.giver]))


def _score(game: Dominoes, move: e.Showed | e.Counted) -> Decision:
    seat, held = move.seat, game.hands[move.seat]
    if not game.may_count:
        return Refusal("no_showing")
    if seat not in game.unscored:
        return Refusal("scored_already" if held else "no_tiles", seat)
    if isinstance(move, e.Counted):
        return [e.Scored(move.at, seat, move.points, sure=move.sure)]
    if len(move.tiles) != held:
        return Refusal("miscount", seat, (len(move.tiles), held))
    earlier = [tile for scored in game.scored for tile in scored.tiles]
    if third := third_copy([*earlier, *move.tiles]):
        return Refusal("third_tile", seat, third)
    points = pips(move.tiles) if game.scoring == "pips" else held
    return [e.Scored(move.at, seat, points, move.tiles)]


def _amend(game: Dominoes, move: e.Amended) -> Decision:
    if move.count - game.hands[move.seat] > max(0, game.boneyard) and not move.anyhow:
        return Refusal("too_many_tiles", about=(len(ALL_TILES),))
    return [move]


def _overrule(game: Dominoes, move: Overruled) -> Decision:
    """A verdict turns round, and a score is taken back."""
    ruling = game.ruling
    if game.challenge or (ruling and isinstance(ruling.event, e.Scored)):
        return [Undone(move.at)]
    if not ruling or not isinstance(ruling.event, e.Judged):
        return Refusal("no_ruling")
    if ruling.before.throws != game.throws:
        return Refusal("rolled_since")
    turned = replace(
        ruling.event, at=move.at, honest=not ruling.event.honest, overruled=True, sure=True
    )
    return [move, _with_debt(ruling.before, turned)]


def _pending(game: Dominoes, challenge: Challenge) -> Refusal:
    if challenge.target is None:
        return Refusal("turn_up")
    return Refusal("turn_up_whose", about=(game.players[challenge.target],))


RULES = Rules(decide, lambda game: [], apply, undo_point, restored)  # No clock runs in this game.
