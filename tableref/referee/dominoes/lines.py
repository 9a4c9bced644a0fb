"""What the referee says. These are adults talking, so it is little."""

from collections.abc import Sequence

from tableref.games.dominoes import events as e
from tableref.games.dominoes.state import HAND, STALL, Dominoes
from tableref.games.dominoes.tiles import Dice, Tile, ends, is_honest
from tableref.games.match import Event, Paused, Restored, Resumed, Undone
from tableref.referee.messages import Cue, Query
from tableref.referee.wording import counted, listed

LESSON = (
    "Get rid of your eight tiles. One player rolls two dice. In turn, lay one tile that shows "
    "both numbers, or two that join and leave those numbers at their ends. Tiles go face down, so "
    "you may bluff, or pass. Then each may say challenge, and name a player. Whoever was wrong "
    "takes those tiles, and as many again from the other's hand. When a hand is empty, the rest "
    "count against you. Fewest points wins."
)
HALVES = ("blank", "one", "two", "three", "four", "five", "six")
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
QUESTIONS = {
    "who challenged": "Who challenged?",
    "who is challenged": "Who is challenged?",
    "is challenged": "Is {who} challenged? Say yes or no.",
    "tiles": "{who}, read your tiles aloud.",
    "roll": "What is the roll?",
    "points": "{who}, how many {scoring} have you?",
}

Line = tuple[Cue | None, str]


def question(game: Dominoes, query: Query) -> str:
    return QUESTIONS[query.topic].format(who=game.players[query.about or 0], scoring=game.scoring)


def doubted_hand(seen: int, held: int, third: Tile | None) -> str:
    if third:
        return f"I see a third {spoken([third])}, so I have misread one. "
    return f"I see {seen}, but I counted {held} tiles. " * (0 < seen < held)


def about(before: Dominoes, game: Dominoes, event: Event) -> Line | None:
    names = game.players
    match event:
        case e.Rolled(dice=dice) if dice:
            return None, f"{numbers(dice).capitalize()}."
        case e.Reread(dice=dice) if dice:
            return None, f"The roll is {numbers(dice)}."
        case e.Played():
            return "heard", ""
        case e.Challenged() if not before.challenge:
            return "challenge", ""
        case e.Dropped():
            return "hint", (
                "I could not judge that challenge. Tell me the two hands, as in: "
                f"Referee, {names[0]} has five tiles."
            )
        case e.Judged():
            return "right" if event.honest else "caught", verdict(game, event)
        case e.Closed() if game.stalls and game.stalls % STALL == 0:
            return "hint", "Nobody is playing. Show your hands to end the round, or lay a tile."
        case e.Scored(seat=seat, points=None):
            return "hint", (
                f"I have no count of {names[seat]}'s hand. "
                f"Say Referee, {names[seat]} has, and the total points."
            )
        case e.Scored(seat=seat, points=int(points), sure=False):
            return None, f"I take it that {names[seat]} has {points}."
        case e.Scored(seat=seat, points=int(points)):
            return None, f"{names[seat]}, {points}."
        case e.RoundEnded():
            return "win" if game.over else None, f"{_totals(game)} {briefing(game)}"
        case e.Amended(seat=seat, count=count, of=of, anyhow=False):
            winners = f" {briefing(game)}" if game.over else ""
            return None, f"{names[seat]} has {counted(count, of[:-1], of)}.{winners}"
        case e.Rescored(seat=seat, points=points, round=round):
            winners = f" {briefing(game)}" if game.over else ""
            total = f"{points} in round {round}, and {game.points[seat]} in all"
            return None, f"{names[seat]} has {total}.{winners}"
        case Undone() if before.challenge:
            return None, "The challenge is off."
        case Undone() | Restored():
            done = "Redone" if isinstance(event, Restored) and event.redone else "Undone"
            return None, f"{done}. {_hands(game)} {briefing(game)}"
        case Paused():
            return None, "Paused."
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
    empty = f"{listed(out)} {'has' if len(out) == 1 else 'have'} no tiles."
    if game.open_plays:
        return f"{empty} Any last challenges?"
    return f"{empty} Show your hands." if game.unscored else None


def briefing(game: Dominoes) -> str:
    names, throw = game.players, game.throw
    if game.over:
        winners = [names[seat] for seat in game.winners]
        return f"{listed(winners)} {'wins' if len(winners) == 1 else 'share the win'}."
    if game.challenge:
        target = game.challenge.target
        whose = "The challenged" if target is None else f"{names[target]}'s"
        return f"{whose} tiles, please."
    if game.counting:
        return f"{listed([names[seat] for seat in game.unscored])} to show."
    if throw:
        roll = f"The roll is {numbers(throw.dice)}. " if throw.dice else ""
        return f"{roll}{names[game.turn]} to {'lay' if game.laying else 'challenge'}."
    fresh = f"Round {game.round}: draw {HAND} tiles each. " if {*game.hands} == {HAND} else ""
    return f"{fresh}{names[game.roller]} rolls."


def score(game: Dominoes) -> str:
    if game.over:
        return f"{_totals(game)} {briefing(game)}"
    return f"Round {game.round} of {game.rounds}. {_hands(game)} {_totals(game)}"


def why(game: Dominoes) -> str:
    match game.ruling and game.ruling.event:
        case e.Judged() as judged:
            return verdict(game, judged)
        case e.Scored(seat=seat, points=points, tiles=tiles) if tiles:
            return f"{game.players[seat]} showed {spoken(tiles)}: {points}."
        case e.Scored(seat=seat, points=int(points)):
            return f"{game.players[seat]}'s hand was counted as {points}."
    return "There is no ruling to explain."


def verdict(game: Dominoes, judged: e.Judged) -> str:
    if judged.overruled:
        grounds = f"The table says {'honest' if judged.honest else 'a bluff'}."
    elif not judged.sure:
        kind = "honest" if judged.honest else "a bluff"
        grounds = f"I am not sure, but I take {spoken(judged.tiles)} to be {kind}."
    elif judged.unread or not judged.dice:
        roll = numbers(judged.dice) if judged.dice else "this roll"
        grounds = f"{spoken(judged.tiles).capitalize()} cannot make {roll}: a bluff."
    else:
        grounds = reason(judged.tiles, judged.dice)
    taken = ("it" if len(judged.tiles) + judged.unread == 1 else "them") + (
        "" if judged.honest else " back"
    )
    names = [*game.players]
    names[judged.challenger] = "the challenger" if judged.guessed else names[judged.challenger]
    more = f", and {HALVES[judged.given]} more from {names[judged.giver]}" * bool(judged.given)
    taker = "The challenger" if judged.guessed and judged.honest else names[judged.taker]
    return f"{grounds} {taker} takes {taken}{more}."


def reason(tiles: Sequence[Tile], dice: Dice) -> str:
    play, makes = spoken(tiles).capitalize(), "makes" if len(tiles) == 1 else "make"
    if is_honest(tiles, dice):
        return f"{spoken(_chained(tiles, dice)).capitalize()} {makes} {numbers(dice)}: honest."
    if len(tiles) == 1:
        return f"{play} is not {numbers(dice)}: a bluff."
    if made := ends(tiles):
        return f"{play} make {' or '.join(map(numbers, made))}, not {numbers(dice)}: a bluff."
    return f"{play} do not join: a bluff."


def _chained(tiles: Sequence[Tile], dice: Dice) -> list[Tile]:
    """An honest play as it would be laid out, from the smaller die to the larger."""
    low, high = sorted(dice)
    join = (sum(map(sum, tiles)) - low - high) // 2
    return [(low, high)] if len(tiles) == 1 else [(low, join), (join, high)]


def numbers(dice: Sequence[int]) -> str:
    return " and ".join(HALVES[face] for face in sorted(dice))


def spoken(tiles: Sequence[Tile]) -> str:
    return listed([f"{HALVES[low]}-{HALVES[high]}" for low, high in tiles])


def _hands(game: Dominoes) -> str:
    return f"Tiles: {_by_name(game, game.hands)}."


def _totals(game: Dominoes) -> str:
    return f"Points: {_by_name(game, game.points)}."


def _by_name(game: Dominoes, counts: Sequence[int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in zip(game.players, counts, strict=True))
