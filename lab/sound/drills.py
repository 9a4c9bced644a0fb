"""What the simulated voices say when the network is trained. No sum in it is meant to be true."""

from functools import cache
from pathlib import Path
from random import Random

import pocketsphinx

from lab.sound.phrasing import words
from lab.sound.voices import TRAINING
from speech.hearings import Equation
from speech.words import COMMANDS, PLURALS, TENS, UNITS, spell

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
"""
_ACCENTS = ("en-us", "en-us-nyc", "en-gb", "en-gb-scotland", "en-gb-x-rp", "en-029")
_THROATS = ("m1", "m2", "m3", "m4", "m7", "f1", "f2", "f3", "f4", "f5", "klatt", "whisper", "Annie")


def lines() -> list[tuple[str, str]]:
    """Every voice and what it says. The better a synthesiser, the slower, and the less it says."""
    rng = Random(0)
    shares = {"piper/en_US-ljspeech-medium": 168, "piper/en_US-john-medium": 168}
    shares |= {"piper/en_GB-cori-high": 28}
    shares |= {f"flite/{name}": 112 for name in ("awb", "kal16", "rms", "slt")}
    shares |= {f"espeak/{accent}+{throat}": 7 for accent in _ACCENTS for throat in _THROATS}
    kinds = (*[_call] * 4, _digits, _numbers, _numbers, _digits, _odds, _shout, *[talk] * 4)
    said = [(voice, rng.choice(kinds)(rng)) for voice, n in shares.items() for _ in range(n)]
    # Kokoro spends as long on the silence round a line as on a call, so its lines are longer.
    joined = ((_call, _call), (_call, _shout), (_digits, _digits), (_numbers, _odds), (talk,))
    return said + [
        (voice, ", ".join(kind(rng).rstrip("!") for kind in line) + rng.choice(("", "!")))
        for voice in TRAINING
        for line in joined
    ]


def talk(rng: Random) -> str:
    pools = rng.choices((_COMMON.split(), _NEAR.split(), _dictionary()), (7, 1.5, 1.5), k=9)
    return " ".join(rng.choice(pool) for pool in pools[: rng.randint(6, 9)])


def _call(rng: Random) -> str:
    answer = rng.choice(
        (rng.randint(-11, 20), rng.randint(13, 99), rng.randint(20, 99), rng.randint(90, 149))
    )
    op = rng.choice(("*", "*", "+", "-"))
    call = Equation(rng.randint(1, 12), op, rng.randint(1, 12), answer)  # type: ignore[arg-type]
    return words(call, rng) + rng.choice(("", "", "!"))


def _digits(rng: Random) -> str:
    return rng.choice((" ", ", ")).join(rng.sample(UNITS[:13], 5))


def _numbers(rng: Random) -> str:
    return ", ".join(rng.sample((*UNITS[11:], *TENS), 4))


def _odds(rng: Random) -> str:
    odds = ["um", "uh", "no", "yes", "yeah", "no wait", "sorry", "I mean", "take away", "negative"]
    odds += [f"seat {spell(rng.randint(1, 12))}", f"one oh {spell(rng.randint(1, 9))}"]
    odds += [f"{rng.choice(list(PLURALS))} are", f"{rng.choice(list(PLURALS))} make", "um", "no"]
    return ", ".join(rng.sample(odds, 3))


def _shout(rng: Random) -> str:
    parts = [f"referee {rng.choice(list(COMMANDS))}", rng.choice(("challenge", "I challenge"))]
    return ", ".join(parts[:: rng.choice((1, -1))]) + "!"


@cache
def _dictionary() -> list[str]:
    listing = Path(pocketsphinx.get_model_path("en-us/cmudict-en-us.dict")).read_text()
    heads = (line.split()[0] for line in listing.splitlines())
    return [word for word in heads if word.isalpha() and 3 < len(word) < 9]
