"""The lines of a typed game of Math Dice Chase, read and written."""

from collections.abc import Callable

from speech.hearings import Equation, Number, Phrase
from tableref.games.chase import events as e
from tableref.games.chase.state import Chase
from tableref.games.chase.sums import Faces, Sum
from tableref.games.errors import BadInput, quoted
from tableref.games.match import Event, Seat
from tableref.games.settings import not_playing, seat_named

# These record a doubt that the senses had, so that a saved game replays to the same end.
UNSURE, UNHEARD, UNSEEN = "unsure", "unheard", "unseen"
ASKED = "asked"


def read(
    game: Chase,
    at: float,
    seat: Seat | None,
    words: list[str],
    parse: Callable[[str], Phrase | None],
) -> Event:
    verb, *rest = words
    sure, silent = UNSURE not in rest, UNHEARD not in rest
    plain = [word for word in rest if word not in (UNSURE, UNHEARD, ASKED)]
    match verb.lower(), seat, plain:
        case "rolls", int(seat), [_, _] if ASKED in rest:  # A table may be beyond the dice.
            return e.Rolled(at, seat, _faces(12, plain), sure, silent=silent, asked=True)
        case "rolls", int(seat), [_] | [_, _]:
            return e.Rolled(at, seat, _faces(game.options.sides, plain), sure, silent=silent)
        case "rolls", int(), _:
            raise BadInput("a roll is two faces, or one in the final")
        case "passes", int(seat), []:
            return e.Passed(at, seat, silent)
        case "gets", int(seat), ["help"]:
            return e.Helped(at, seat, sure)
        case "mumbles", int(seat), []:
            return e.Missed(at, seat)
        case "touches", int(seat), []:
            return e.Fouled(at, seat, "touched")
        case "calls", _, [_, *_]:
            return e.Said(at, seat, _sum(plain, parse), sure)
        case "challenge", None, []:
            return e.Shouted(at, None)
        case "challenged", int(seat), []:
            return e.Identified(at, seat)
        case "leaves", int(seat), []:
            return e.Left(at, seat)
        case "join", None, [name]:
            return e.Joined(at, name)
        case "caught", None, [name]:
            return e.Caught(at, seat_named(game.players, name))
        case "holders", None, [_, *_]:
            return e.Placed(at, tuple(seat_named(game.players, name) for name in plain))
        case "admit", None, [pair, _, *_]:
            return e.Admitted(at, _pair(game, pair), _sum(plain[1:], parse))
        case "reread", None, [pair, *faces]:
            return e.Reread(at, _pair(game, pair), _faces(game.options.sides, faces), sure)
        case "reopen", None, [pair]:
            return e.Reopened(at, _pair(game, pair))
        case "drop", None, []:
            return e.Dropped(at, "no open call" if sure else "doubt")
        case "safe", None, []:
            return e.GotAway(at)
        case "held", None, []:
            return e.HeldBack(at)
        case "argued", None, [pair, *correction]:
            return e.Argued(at, _pair(game, pair), _sum(correction, parse) if correction else None)
        case "doubt", None, [pair]:
            return e.Doubted(at, _pair(game, pair))
        case "sits", int(seat), ["out"]:
            return e.Benched(at, seat)
        case "plays", int(seat), ["on"]:
            return e.Reinstated(at, seat)
        case "wins", int(seat), []:
            return e.Won(at, seat)
        case "tie", None, []:
            return e.Tied(at)
    if seat is None:
        raise BadInput(not_playing(game.players, verb))
    raise BadInput(f"a player rolls, says, passes or touches; {quoted(' '.join(words))} is none")


def write(game: Chase, move: Event) -> tuple[Seat | None, list[str]]:
    doubts = [UNSURE] * (not getattr(move, "sure", True))
    doubts += [UNHEARD] * (not getattr(move, "silent", True))
    match move:
        case e.Rolled(seat=seat, faces=faces, asked=asked):
            doubts += [ASKED] * asked
            return seat, ["rolls", *(map(str, faces) if faces else [UNSEEN]), *doubts]
        case e.Passed(seat=seat):
            return seat, ["passes", *doubts]
        case e.Helped(seat=seat):
            return seat, ["gets", "help", *doubts]
        case e.Missed(seat=seat):
            return seat, ["mumbles"]
        case e.Fouled(seat=seat):
            return seat, ["touches"]
        case e.Said(seat=caller, sum=called):
            verb = "calls" if doubts or caller is None else "says"
            return caller, [verb, *written(called).split(), *doubts]
        case e.Shouted(seat=shouter):
            return shouter, ["challenge"] if shouter is None else ["says", "challenge"]
        case e.Identified(seat=seat):
            return seat, ["challenged"]
        case e.Left(seat=seat):
            return seat, ["leaves"]
        case e.Joined(name=name):
            return None, ["join", name]
        case e.Caught(seat=seat):
            return None, ["caught", game.players[seat]]
        case e.Placed(holders=holders):
            return None, ["holders", *(game.players[seat] for seat in holders)]
        case e.Admitted(pair=pair, sum=called):
            return None, ["admit", str(pair + 1), *written(called).split()]
        case e.Reread(pair=pair, faces=faces):
            return None, ["reread", str(pair + 1), *map(str, faces), *doubts]
        case e.Reopened(pair=pair):
            return None, ["reopen", str(pair + 1)]
        case e.Dropped(why=why):
            return None, ["drop", *[UNSURE] * (why == "doubt")]
        case e.GotAway():
            return None, ["safe"]
        case e.HeldBack():
            return None, ["held"]
        case e.Argued(pair=pair, correction=said):
            return None, ["argued", str(pair + 1), *(written(said).split() if said else ())]
        case e.Named(seat=seat, caller=caller):
            return seat, ["says", "seat", str(caller + 1)]
        case e.Doubted(pair=pair):
            return None, ["doubt", str(pair + 1)]
        case e.Benched(seat=seat):
            return seat, ["sits", "out"]
        case e.Reinstated(seat=seat):
            return seat, ["plays", "on"]
        case e.Won(seat=seat):
            return seat, ["wins"]
        case e.Tied():
            return None, ["tie"]
    raise ValueError(f"{move} is no move")


def written(called: Sum) -> str:
    sign = "x" if called.op == "*" else called.op
    return str(called.answer) if called.bare else f"{called.a} {sign} {called.b} = {called.answer}"


def _faces(sides: int, words: list[str]) -> Faces:
    if words == [UNSEEN]:
        return ()
    for word in words:
        if word not in map(str, range(1, sides + 1)):
            raise BadInput(f"a die shows 1 to {sides}, not {quoted(word)}")
    return tuple(map(int, words))


def _sum(words: list[str], parse: Callable[[str], Phrase | None]) -> Sum:
    if not (called := as_sum(parse(" ".join(words)))):
        raise BadInput(f"{quoted(' '.join(words))} is no equation")
    return called


def _pair(game: Chase, word: str) -> int:
    pairs = len(game.pairs or game.dice)
    if word not in map(str, range(1, pairs + 1)):
        raise BadInput(f"there is no pair {quoted(word)}")
    return int(word) - 1


def as_sum(phrase: Phrase | None) -> Sum | None:
    match phrase:
        case Equation(a, op, b, answer):
            return Sum(a, op, b, answer)
        case Number(value):
            return Sum(None, None, None, value)
    return None
