"""What the simulated voices say when the ears are trained. No sum in it is meant to be true."""

import json
import re
from collections.abc import Callable
from functools import cache
from random import Random

from lab.sound.engines import WHISPER, fetched
from lab.sound.phrasing import words
from speech.hearings import Equation, Op
from speech.language import under
from speech.pieces import VOCABULARY
from speech.words import FILLERS, PLURALS, TENS, UNITS, spell

_COMMON = """
the the the the a a to to to of and and in is it it you you that he was for for on are with as I I
his they be at have this from or had by but what some we can out other were all there when up use
your how said each she which do their time if will way about many then them would write like so
these her long thing see him has look more day could go come did my sound most people over know
water than call first who may down side been now find any new work part get place made live where
after back little only round man year came show every good me give our under name very through
just great think say help low line turn much mean before move right boy old too same tell does
want air well also play small end put home read hand large spell even land here must big high such
follow why ask men went light kind off need house picture try us again animal point mother world
near build self earth father head stand own page should found answer school grow study still learn
food sun between keep eye never last let thought city cross farm hard start might story saw far
sea draw left late run don't while close night real life few open seem together next white walk
children begin got paper always music those both often letter until mile river car feet care
second book carry took eat room friend idea fish stop once hear horse cut sure watch colour face
wood main enough girl young ready above ever red list feel talk bird soon body dog family leave
song door black short class wind question happen ship half rock fire problem piece told knew pass
top whole king best hour better true early hold fast sing listen table slow morning simple roll
dice quick hurry lunch teacher please okay wow yay oops I've it's can't let's that's mine game win
"""
_NEAR = """
challenging challenger college channel change chance balance orange sandwich chocolate village
Charlie children jelly talent thirsty dirty party plenty nifty city heaven seventh sticks sick fix
fine mine night tent then tree free throw more floor fourth fifth sixth third wait hate late
twelfth elephant self hungry tiny sometimes climbs bus please minute equally squirrel refer coffee
chalk chair champion cabbage damage manage lounge engine shall salad gallon hero zebra zoo won
wonder tooth through thirteenth fort forty's fourteenth fire fight sink since several seventieth
ache age aid eighth nice line tan tell twelves lemon twin tidy tired style past path trouble black
"""
_NAMES = """
Aaron Abby Adam Aisha Alex Alice Amy Anna Ava Bella Ben Beth Carlos Charlie Chloe Daisy Dan David
Eli Ella Emily Emma Eric Ethan Eva Finn Frank George Grace Hannah Harry Henry Holly Isaac Ivy Jack
Jake James Jenny Joe Josh Kate Kevin Kim Leo Liam Lily Lucy Luke Maria Mary Max Maya Mia Molly Nina
Noah Oliver Omar Oscar Owen Paul Peter Priya Rosie Ruby Ryan Sam Sara Sophie Theo Tim Tom Will Zoe
"""
NAMES = tuple(_NAMES.lower().split())
_ABOUT_NUMBERS = (
    *("i've got {}", "i have {}", "he is {}", "we need {} more", "there are {} of them", "page {}"),
    *("she was only {}", "{} years old", "at {} o'clock", "give me {}", "is that a {}", "me too"),
    *("{} people came", "i rolled a {}", "that one", "which one", "what is it for", "i want to"),
    *("number {}", "in {} minutes", "that was challenging", "what a challenge that was"),
    *("ha ha ha", "hee hee hee", "ho ho", "ow", "whoa", "yay", "oops", "ah", "hey", "huh", "shush"),
)
_REQUESTS = [
    one for forms in under("referee").values() for one in forms if {*one.split()} <= VOCABULARY
]
_HALVES = ("blank", *UNITS[1:7])
_OPS: tuple[Op, ...] = ("*", "*", "+", "-")


def line(rng: Random) -> str:
    """A comma is a short pause."""
    return rng.choices(list(_KINDS), list(_KINDS.values()))[0](rng)


def figures(rng: Random) -> str:
    """A call, or else numbers."""
    return rng.choice((*[_call] * 6, _digits, _number))(rng)


def talk(rng: Random) -> str:
    if rng.random() < 0.25:
        return rng.choice(_ABOUT_NUMBERS).format(_number(rng))
    pools = (_COMMON.split(), _NEAR.split(), _rare(), UNITS)
    size = rng.choice((1, 1, 2, 3, 4, 6, 8))
    return " ".join(map(rng.choice, rng.choices(pools, (7, 1.5, 2, 0.2), k=size))).lower()


def vocabulary() -> list[str]:
    rng = Random(0)
    drawn = (word for _ in range(30_000) for word in line(rng).replace(",", "").split())
    return sorted({*drawn, *_rare()})


def _call(rng: Random) -> str:
    answer = rng.choice(
        (rng.randint(-11, 20), rng.randint(13, 99), rng.randint(20, 99), rng.randint(90, 149))
    )
    answer = rng.choice((answer, answer, answer, rng.randint(13, 19), 10 * rng.randint(2, 9)))
    return words(Equation(rng.randint(1, 12), rng.choice(_OPS), rng.randint(1, 12), answer), rng)


def _part(rng: Random) -> str:
    said = _call(rng).replace(",", "").split()
    at = rng.randrange(1, len(said))
    return " ".join(rng.choice((said[:at], said[at:], said[at : at + 1])))


def _number(rng: Random) -> str:
    pools = (UNITS[:10], UNITS[:13], UNITS[13:], TENS, [spell(rng.randint(-11, 149))])
    return rng.choice(rng.choice(pools))


def _digits(rng: Random) -> str:
    return rng.choice((" ", ", ")).join(rng.choices(UNITS[:10], k=rng.randint(2, 5)))


def _numbers(rng: Random) -> str:
    return rng.choice((" ", ", ")).join(_number(rng) for _ in range(rng.randint(2, 3)))


def _odds(rng: Random) -> str:
    odds = [*FILLERS, "um", "uh", "no", "no", "nope", "yes", "yes", "yeah", "yep", "no wait"]
    odds += ["sorry", "i mean", "take away", "negative", "is equal to", "how do we play"]
    odds += [f"one oh {spell(rng.randint(1, 9))}", f"no, {_number(rng)}", f"it's {_number(rng)}"]
    odds += [f"{rng.choice(list(PLURALS))} {verb}" for verb in ("are", "make")]
    return rng.choice(odds)


def _player(rng: Random) -> str:
    return rng.choice((*rng.sample(NAMES, 2), f"seat {spell(rng.randint(1, 12))}"))


def _shout(rng: Random) -> str:
    return rng.choice((*["challenge"] * 3, "i challenge", f"challenge {_player(rng)}"))


def _command(rng: Random) -> str:
    count = rng.choice(("no tiles", f"{_number(rng)} tiles", f"{_number(rng)} points"))
    said = rng.choice((*_REQUESTS, f"caught {_player(rng)}", *[f"{_player(rng)} has {count}"] * 3))
    return f"referee{rng.choice(('', ','))} {said}"


def _dominoes(rng: Random) -> str:
    tiles = [" ".join(rng.choices(_HALVES, k=2)) for _ in range(3)]
    tiles += [f"double {rng.choice(_HALVES)}", " and ".join(rng.choices(_HALVES, k=2))]
    pairs = [" and ".join(rng.sample(tiles[:4], 2)) for _ in range(3)]
    return rng.choice((*tiles[2:], *pairs, "pass", "i pass", "one tile", "two tiles"))


_KINDS: dict[Callable[[Random], str], int] = {
    **{_call: 17, _part: 10, _number: 15, _digits: 9, _numbers: 3, _odds: 6},
    **{_player: 3, _shout: 5, _command: 4, _dominoes: 6, talk: 22},
}


@cache
def _rare() -> list[str]:
    """Any words will do. Among Whisper's tokens, "Ġ" marks the start of one."""
    tokens = json.loads(fetched(WHISPER, "vocab.json").read_bytes())
    return sorted(token[1:] for token in tokens if re.fullmatch("Ġ[a-z]{5,8}", token))
