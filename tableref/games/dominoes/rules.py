"""What each move leads to, or why it is refused."""

from dataclasses import replace
from functools import reduce

from tableref.games.dominoes import events as e
from tableref.games.dominoes.fold import apply, restored, undo_point
from tableref.games.dominoes.state import Challenge, Dominoes, Throw
from tableref.games.dominoes.tiles import ALL_TILES, is_honest, pips, third_copy
from tableref.games.match import Decision, Event, Overruled, Refusal, Rules, Seat, Undone

HANDS_FIRST = Refusal("The round is over, so show your hands first.")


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
            return [move] if game.challenge or game.ruling else Refusal("There is nothing to undo.")
        case Overruled():
            return _overrule(game, move)
        case e.Amended(of="points"):
            return [move]
        case e.Rescored(seat=seat, round=round):
            scored = 1 <= round <= len(game.cells(seat))
            return [move] if scored else Refusal(f"you have no score for round {round}.", seat)
        case _ if game.over:
            return Refusal("The game is over.")
        case e.Amended():
            return _amend(game, move)
        case e.Reread() if game.throw:
            return [move]
        case _ if game.paused is not None:
            return Refusal("The game is paused.")
        case e.Showed() if game.challenge and game.throw:
            return _turn_up(game, game.throw, game.challenge, move)
        case e.Dropped():
            return [move] if game.challenge else Refusal("There is no challenge.")
        case e.Played(anyhow=False) | e.Challenged(anyhow=False) if game.challenge:
            return _pending(game, game.challenge)
        case e.Rolled() | e.Passed() | e.Counted() if game.challenge:
            return _pending(game, game.challenge)
        case e.Showed() | e.Counted():
            return _score(game, move)
        case e.Rolled():
            return _roll(game, move)
    if not game.throw:
        return HANDS_FIRST if game.counting else Refusal("roll first.", game.roller)
    match move:
        case e.Played():
            return _play(game, game.throw, move)
        case e.Passed(seat=seat):
            wait = Refusal(f"it is {game.players[game.turn]}'s turn.", seat)
            return [move] if seat == game.turn else wait
        case e.Challenged():
            return _challenge(game, game.throw, move)
    return Refusal("That does not fit the game just now.")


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
        return Refusal(f"it is {game.players[after.roller]}'s roll.", move.seat)
    return [*events, move]


def _play(game: Dominoes, throw: Throw, move: e.Played) -> Decision:
    seat, judged = move.seat, [verdict.seat for verdict in throw.verdicts]
    if seat in judged or (not move.anyhow and game.order.index(seat) < throw.turn):
        return Refusal("your turn to lay has gone by.", seat)
    challenged = game.challenge is not None and game.challenge.target == seat
    if move.count not in ((0, 1, 2) if move.anyhow and not challenged else (1, 2)):
        return Refusal("lay one tile or two.", seat)
    if move.count > (held := game.hands[seat] + throw.plays[seat]):
        return Refusal(f"I count only {held} in your hand.", seat)
    return [move]


def _challenge(game: Dominoes, throw: Throw, move: e.Challenged) -> Decision:
    gone = len(game.players) + game.order.index(move.seat) < throw.turn
    if not move.anyhow and (gone or move.seat in (one.challenger for one in throw.verdicts)):
        return Refusal("your turn to challenge has gone by.", move.seat)
    if move.target is not None:
        return _unfit_target(game, throw, move.seat, move.target) or [move]
    if not set(game.open_plays) - {move.seat}:
        return Refusal("there is no play to challenge.", move.seat)
    return [move]


def _unfit_target(game: Dominoes, throw: Throw, seat: Seat, target: Seat) -> Refusal | None:
    if target == seat:
        return Refusal("you cannot challenge yourself.", seat)
    if target in (verdict.seat for verdict in throw.verdicts):
        return Refusal(f"{game.players[target]} has been challenged already.")
    return None if throw.plays[target] else Refusal(f"{game.players[target]} laid no tiles.")


def _turn_up(game: Dominoes, throw: Throw, challenge: Challenge, move: e.Showed) -> Decision:
    seat = move.seat
    if challenge.target not in (None, seat):
        return _pending(game, challenge)
    if refusal := _unfit_target(game, throw, challenge.seat, seat):
        return refusal
    unread = throw.plays[seat] - len(move.tiles)
    if unread < 0 or (unread and move.honest is None):
        return Refusal(f"you laid {throw.plays[seat]}, not {len(move.tiles)}.", seat)
    if move.honest is None and not throw.dice:
        return Refusal("Tell me the roll first.")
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
        return Refusal("Tiles are shown only on a challenge, or when the round is over.")
    if seat not in game.unscored:
        return Refusal("your hand is scored already." if held else "you have no tiles.", seat)
    if isinstance(move, e.Counted):
        return [e.Scored(move.at, seat, move.points, sure=move.sure)]
    if len(move.tiles) != held:
        return Refusal(f"you show {len(move.tiles)}, but I count {held} in your hand.", seat)
    earlier = [tile for scored in game.scored for tile in scored.tiles]
    if third := third_copy([*earlier, *move.tiles]):
        return Refusal("that makes a third {}-{}. Would you check?".format(*third), seat)
    points = pips(move.tiles) if game.scoring == "pips" else held
    return [e.Scored(move.at, seat, points, move.tiles)]


def _amend(game: Dominoes, move: e.Amended) -> Decision:
    if move.count - game.hands[move.seat] > max(0, game.boneyard) and not move.anyhow:
        return Refusal(f"There are only {len(ALL_TILES)} tiles. First tell me who has fewer.")
    return [move]


def _overrule(game: Dominoes, move: Overruled) -> Decision:
    """A verdict turns round, and a score is taken back."""
    ruling = game.ruling
    if game.challenge or (ruling and isinstance(ruling.event, e.Scored)):
        return [Undone(move.at)]
    if not ruling or not isinstance(ruling.event, e.Judged):
        return Refusal("There is no ruling to overrule.")
    if ruling.before.throws != game.throws:
        return Refusal("The dice have been rolled since. Tell me how many tiles each has now.")
    turned = replace(
        ruling.event, at=move.at, honest=not ruling.event.honest, overruled=True, sure=True
    )
    return [move, _with_debt(ruling.before, turned)]


def _pending(game: Dominoes, challenge: Challenge) -> Refusal:
    whose = "the challenged" if challenge.target is None else f"{game.players[challenge.target]}'s"
    return Refusal(f"First turn up {whose} tiles.")


RULES = Rules(decide, lambda game: [], apply, undo_point, restored)  # No clock runs in this game.
