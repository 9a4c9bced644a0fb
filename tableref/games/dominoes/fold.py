"""What each event does to the state. Nothing is judged here."""

from dataclasses import replace

from tableref.games.dominoes import events as e
from tableref.games.dominoes.state import Challenge, Dominoes, Ruling, Throw, start
from tableref.games.match import Event, Overruled, Paused, Resumed, Seat, Undone


def apply(game: Dominoes, event: Event) -> Dominoes:
    throw = game.throw
    match event:
        case e.Rolled(seat=seat, dice=dice):
            fresh = Throw(dice, (0,) * len(game.players))
            return replace(game, roller=seat, throw=fresh, throws=game.throws + 1)
        case e.Reread(dice=dice) if throw:
            return replace(game, throw=replace(throw, dice=dice))
        case e.Played() if throw:
            return _played(game, throw, event)
        case e.Passed() if throw:
            return replace(game, throw=replace(throw, turn=throw.turn + 1))
        case e.Challenged(seat=seat, target=target, sure=sure, anyhow=anyhow):
            before = game.challenge.before if game.challenge else game
            return replace(game, challenge=Challenge(seat, target, sure, anyhow, before))
        case e.Dropped():
            return replace(game, challenge=None)
        case e.Judged() if throw:
            return _judged(game, throw, event)
        case e.Closed():
            return _closed(game)
        case e.Scored(seat=seat, points=points):
            return replace(
                _closed(game),
                points=_added(game.points, seat, points or 0),
                scored=(*game.scored, event),
                ruling=Ruling(event, game),
            )
        case e.RoundEnded():
            return _next_round(game)
        case e.Rescored(seat=seat, points=points, round=round):
            return _rescored(game, seat, points, round)
        case e.Amended(seat=seat, count=count, of="points"):
            return _retotalled(game, seat, count)
        case e.Amended(seat=seat, count=count):
            more = count - game.hands[seat]
            return replace(
                game, hands=_added(game.hands, seat, more), boneyard=game.boneyard - more
            )
        case Undone() if game.challenge:
            return replace(game, challenge=None)
        case Undone() | Overruled() if game.ruling:
            return restored(game, game.ruling.before, event.at)
        case Paused():
            return replace(game, paused=event.at)
        case Resumed():
            return replace(game, paused=None)
    raise ValueError(f"{event} cannot follow the events before it")


def undo_point(game: Dominoes) -> Dominoes | None:
    last = game.challenge or game.ruling
    return last.before if last else None


def restored(game: Dominoes, before: Dominoes, at: float) -> Dominoes:
    return replace(before, paused=game.paused)


def _rescored(game: Dominoes, seat: Seat, points: int, round: int) -> Dominoes:
    more = points - (game.cells(seat)[round - 1] or 0)
    game = replace(game, points=_added(game.points, seat, more))
    if round > len(game.sheet):
        mended = (replace(h, points=points) if h.seat == seat else h for h in game.scored)
        return replace(game, scored=tuple(mended))
    sheet = [list(row) for row in game.sheet]
    sheet[round - 1][seat] = points
    return replace(game, sheet=tuple(map(tuple, sheet)))


def _retotalled(game: Dominoes, seat: Seat, total: int) -> Dominoes:
    """The difference goes to a hand that was never counted, or the newest that can take it."""
    more, cells = total - game.points[seat], list(enumerate(game.cells(seat), 1))
    for round, cell in sorted(cells, key=lambda one: (one[1] is not None, -one[0])):
        if (cell or 0) + more >= 0:
            return _rescored(game, seat, (cell or 0) + more, round)
    return replace(game, points=_added(game.points, seat, more))


def _added(counts: tuple[int, ...], seat: Seat, more: int) -> tuple[int, ...]:
    return (*counts[:seat], counts[seat] + more, *counts[seat + 1 :])


def _played(game: Dominoes, throw: Throw, event: e.Played) -> Dominoes:
    more = event.count - throw.plays[event.seat]
    turn = max(throw.turn, game.order.index(event.seat) + 1)
    throw = replace(throw, plays=_added(throw.plays, event.seat, more), turn=turn)
    return replace(game, throw=throw, hands=_added(game.hands, event.seat, -more), stalls=0)


def _judged(game: Dominoes, throw: Throw, event: e.Judged) -> Dominoes:
    laid = throw.plays[event.seat]
    hands = _added(_added(game.hands, event.giver, -event.given), event.taker, laid + event.given)
    turn = max(throw.turn, len(game.players) + game.order.index(event.challenger) + 1)
    throw = Throw(
        throw.dice, _added(throw.plays, event.seat, -laid), turn, (*throw.verdicts, event)
    )
    after = replace(game, throw=throw, hands=hands, verdicts=(*game.verdicts, event))
    return replace(after, challenge=None, ruling=Ruling(event, game))


def _closed(game: Dominoes) -> Dominoes:
    if not game.throw:
        return game
    return replace(
        game,
        throw=None,
        roller=game.order[1],
        boneyard=game.boneyard + sum(game.throw.plays),
        stalls=game.stalls + game.throw.bare,
    )


def _next_round(game: Dominoes) -> Dominoes:
    points = {scored.seat: scored.points for scored in game.scored}
    sheet = (*game.sheet, tuple(points.get(seat, 0) for seat in range(len(game.players))))
    left = (*game.hands_left, game.hands)
    ended = replace(game, sheet=sheet, hands_left=left, scored=(), stalls=0)
    if game.round == game.rounds:
        return replace(ended, over=True)
    dealt = start(game.players, ())
    roller = game.round % len(game.players)
    return replace(
        ended, round=game.round + 1, roller=roller, hands=dealt.hands, boneyard=dealt.boneyard
    )
