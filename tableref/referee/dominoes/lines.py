"""What the referee says. These are adults talking, so it is little."""

from collections.abc import Sequence
from typing import Any

from tableref.games.dominoes import events as e
from tableref.games.dominoes.state import HAND, STALL, Dominoes
from tableref.games.dominoes.tiles import Dice, Tile, ends, is_honest
from tableref.games.match import Event, Paused, Restored, Resumed, Undone
from tableref.referee.messages import Cue, Query
from tableref.sayings import counted, joined, line, listed

NAMES: dict[type[Event], str] = {
    e.Rolled: "{who}’s roll",
    e.Reread: "changing the dice",
    e.Played: "{who}’s play",
    e.Passed: "{who}’s pass",
    e.Challenged: "{who}’s challenge",
    **dict.fromkeys((e.Showed, e.Judged), "the verdict on {who}"),
    **dict.fromkeys((e.Counted, e.Scored), "{who}’s score"),
    **dict.fromkeys((e.Amended, e.Rescored), "the change for {who}"),
}

Line = tuple[Cue | None, str]


def question(game: Dominoes, query: Query) -> str:
    topic = query.topic if " " in query.topic else f"what {query.topic}"
    return _say(topic, name=game.players[query.about or 0], scoring=game.scoring)


def doubted_hand(seen: int, held: int, third: Tile | None) -> str:
    if third:
        return _say("third_tile", tile=spoken([third])) + " "
    return (_say("fewer_seen", seen=seen, held=held) + " ") * (0 < seen < held)


def about(before: Dominoes, game: Dominoes, event: Event) -> Line | None:
    name = game.players[getattr(event, "seat", 0) or 0]
    winners = briefing(game) if game.over else ""
    match event:
        case e.Rolled(dice=dice) if dice:
            return None, f"{numbers(dice).capitalize()}."
        case e.Reread(dice=dice) if dice:
            return None, _say("roll", roll=numbers(dice))
        case e.Played():
            return "heard", ""
        case e.Challenged() if not before.challenge:
            return "challenge", ""
        case e.Dropped():
            return "hint", _say("not_judged", name=game.players[0])
        case e.Judged():
            return "right" if event.honest else "caught", verdict(game, event)
        case e.Closed() if game.stalls and game.stalls % STALL == 0:
            return "hint", _say("stalled")
        case e.Scored(points=None):
            return "hint", _say("no_count", name=name)
        case e.Scored(points=points, sure=sure):
            return None, _say("count" if sure else "guessed_count", name=name, points=points)
        case e.RoundEnded():
            return "win" if game.over else None, joined(_totals(game), briefing(game))
        case e.Amended(count=count, of=of, anyhow=False):
            return None, joined(_say("has", name=name, count=counted(count, of)), winners)
        case e.Rescored(seat=seat, points=points, round=round):
            told = _say("rescored", name=name, points=points, round=round, total=game.points[seat])
            return None, joined(told, winners)
        case Undone() if before.challenge:
            return None, _say("challenge_off")
        case Undone() | Restored():
            done = (
                "table.redone" if isinstance(event, Restored) and event.redone else "table.undone"
            )
            return None, joined(line(done), _hands(game), briefing(game))
        case Paused():
            return None, line("table.paused")
        case Resumed():
            return "go", briefing(game)
    return None


def caption(game: Dominoes, event: Event) -> str:
    """What everyone at a real table has seen for themselves."""
    names = game.players
    match event:
        case e.Rolled(seat=seat):
            return f"{names[seat]} rolls."
        case e.Played(seat=seat, count=count):
            return f"{names[seat]} lays {count}, and has {game.hands[seat]} left."
        case e.Passed(seat=seat) if game.throw and game.throw.turn <= len(names):
            return f"{names[seat]} passes."
        case e.Challenged(seat=seat, target=int(target), sure=True):
            return f"{names[seat]} challenges {names[target]}."
    return ""


def named(game: Dominoes, move: Event) -> str:
    seat = getattr(move, "seat", None)
    who = "" if seat is None else game.players[seat]
    return NAMES.get(type(move), "the last move").format(who=who)


def ending(game: Dominoes) -> str | None:
    """What the table has to do once a hand is empty."""
    if game.over or game.challenge or game.scored or 0 not in game.hands:
        return None
    out = [name for name, held in zip(game.players, game.hands, strict=True) if not held]
    empty = _say("empty_hands" if out[1:] else "empty_hand", names=listed(out))
    if game.open_plays:
        return joined(empty, _say("last_challenges"))
    return joined(empty, _say("show_hands")) if game.unscored else None


def briefing(game: Dominoes) -> str:
    names, throw = game.players, game.throw
    if game.over:
        winners = [names[seat] for seat in game.winners]
        return _say("share" if winners[1:] else "wins", names=listed(winners))
    if game.challenge:
        if (target := game.challenge.target) is None:
            return _say("challenged_tiles_please")
        return _say("tiles_please", name=names[target])
    if game.counting:
        return _say("to_show", names=listed([names[seat] for seat in game.unscored]))
    if throw:
        roll = _say("roll", roll=numbers(throw.dice)) if throw.dice else ""
        return joined(
            roll, _say("to_lay" if game.laying else "to_challenge", name=names[game.turn])
        )
    fresh = _say("new_round", round=game.round, hand=HAND) * ({*game.hands} == {HAND})
    return joined(fresh, _say("rolls", name=names[game.roller]))


def score(game: Dominoes) -> str:
    if game.over:
        return joined(_totals(game), briefing(game))
    return joined(_say("round", round=game.round, rounds=game.rounds), _hands(game), _totals(game))


def why(game: Dominoes) -> str:
    match game.ruling and game.ruling.event:
        case e.Judged() as judged:
            return verdict(game, judged)
        case e.Scored(seat=seat, points=points, tiles=tiles) if tiles:
            return _say("showed", name=game.players[seat], tiles=spoken(tiles), points=points)
        case e.Scored(seat=seat, points=int(points)):
            return _say("counted", name=game.players[seat], points=points)
    return _say("no_ruling")


def verdict(game: Dominoes, judged: e.Judged) -> str:
    """It opens with words that the voice has ready."""
    kind = "honest" if judged.honest else "bluff"
    if judged.overruled:
        grounds = _say(f"table_says_{kind}")
    elif not judged.sure:
        grounds = joined(_say("guess"), _say(f"taken_as_{kind}", tiles=spoken(judged.tiles)))
    elif judged.unread or not judged.dice:
        roll = numbers(judged.dice) if judged.dice else _say("this_roll")
        grounds = joined(
            _say(kind), _say("cannot_make", tiles=spoken(judged.tiles), roll=roll).capitalize()
        )
    else:
        grounds = joined(_say(kind), reason(judged.tiles, judged.dice).capitalize())
    several = len(judged.tiles) + judged.unread > 1
    names = [*game.players]
    if judged.guessed:
        unnamed = _say("the_challenger")
        names[judged.challenger] = unnamed.capitalize() if judged.honest else unnamed
    takes = _say(
        "takes_more" if judged.given else "takes",
        name=names[judged.taker],
        what=line("dominoes.taken", way=several + 2 * (not judged.honest)),
        more=half(judged.given),
        giver=names[judged.giver],
    )
    return joined(grounds, takes)


def reason(tiles: Sequence[Tile], dice: Dice) -> str:
    play, roll = spoken(tiles), numbers(dice)
    if is_honest(tiles, dice):
        return _say(
            "make" if tiles[1:] else "makes", tiles=spoken(_chained(tiles, dice)), roll=roll
        )
    if len(tiles) == 1:
        return _say("is_not", tiles=play, roll=roll)
    if made := ends(tiles):
        return _say("make_other", tiles=play, made=listed([*map(numbers, made)], "or"), roll=roll)
    return _say("do_not_join", tiles=play)


def _chained(tiles: Sequence[Tile], dice: Dice) -> list[Tile]:
    """An honest play as it would be laid out, from the smaller die to the larger."""
    low, high = sorted(dice)
    join = (sum(map(sum, tiles)) - low - high) // 2
    return [(low, high)] if len(tiles) == 1 else [(low, join), (join, high)]


def half(pips: int) -> str:
    return line("words.halves", way=pips)


def numbers(dice: Sequence[int]) -> str:
    return listed([half(face) for face in sorted(dice)])


def spoken(tiles: Sequence[Tile]) -> str:
    return listed([f"{half(low)}-{half(high)}" for low, high in tiles])


def _hands(game: Dominoes) -> str:
    return _say("hands", counts=_by_name(game, game.hands))


def _totals(game: Dominoes) -> str:
    return _say("totals", counts=_by_name(game, game.points))


def _by_name(game: Dominoes, counts: Sequence[int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in zip(game.players, counts, strict=True))


def _say(key: str, **values: Any) -> str:
    return line(f"dominoes.{key}", **values)
