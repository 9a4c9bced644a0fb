"""The phrase list that a recogniser listens for."""

from collections.abc import Iterator
from itertools import cycle, product

from speech.hearings import (
    Amendment,
    Equation,
    Listening,
    Number,
    Pass,
    Pips,
    Player,
    Remark,
    TileCount,
)
from speech.parser import name_words
from speech.words import (
    COMMANDS,
    CORRECTIONS,
    ITS,
    NO,
    OPERATORS,
    PLURALS,
    SAID_IN_PLAY,
    SAID_OF_A_PLAYER,
    UNITS,
    YES,
    spell,
)


def phrase_list(listening: Listening) -> list[str]:
    """Vosk keeps only which word follows which, so every pair of words is here at least once."""
    seats = [f"seat {spell(n + 1)}" for n in range(len(listening.names) or 12)]
    names = _names(listening)
    players = [*seats, *names]
    phrases = [*["challenge"] * 12, "i challenge", "how do we play", *YES, *NO]
    if Equation in listening.kinds:
        phrases += _calls()
    elif Number in listening.kinds:
        phrases += map(spell, range(200))
    if Number in listening.kinds:
        starts = (*range(20), *range(20, 110, 10))
        phrases += [f"{its} {spell(n)}" for n, its in zip(starts, cycle(ITS))]
    phrases += sayings(listening)
    phrases += [f"referee {command}" for command in COMMANDS] * 2
    phrases += [f"referee caught {player}" for player in players if listening.names]
    if Player in listening.kinds:
        phrases += players * 3
    if Pass in listening.kinds:
        phrases += ["pass", "pass", "i pass", *(f"challenge {player}" for player in players)] * 3
    if TileCount in listening.kinds:
        phrases += ["one tile", "two tiles"] * 6
    if Pips in listening.kinds:
        halves = ("blank", *UNITS[1:7])
        phrases += [f"{a} {b} and double {a}" for a, b in product(halves, halves)]
        phrases += [f"{a} and {b}" for a, b in product(halves, halves)]
    if Amendment in listening.kinds:
        phrases += [f"referee {player} has no tiles" for player in players]
        phrases += [f"has {spell(n)} {of}" for n in range(1, 30) for of in ("tiles", "points")]
        phrases += [f"has {spell(n)} points" for n in (*range(30, 320, 10), *range(31, 320, 7))]
    return phrases


def sayings(listening: Listening) -> list[str]:
    """The phrases in which the spotter knows no word."""
    forms = SAID_IN_PLAY if Remark in listening.kinds else ()
    more = SAID_OF_A_PLAYER if Player in listening.kinds else ()
    names = _names(listening)
    return [
        form.format(name) for form in (*forms, *more) for name in (names if "{}" in form else [""])
    ]


def _names(listening: Listening) -> list[str]:
    """Whole, and first names by themselves."""
    names = [" ".join(name_words(name)) for name in listening.names]
    return [*filter(None, names), *(name.split()[0] for name in names if " " in name)]


def _calls() -> Iterator[str]:
    """Operands and answers are dealt out separately: no sum is likelier for being true."""
    answers = [spell(n) for n in range(100)] + [f"minus {spell(n)}" for n in range(1, 12)]
    answers += [f"negative {spell(n)}" for n in range(1, 12)] + ["a hundred"] * 4
    for n in (*range(1, 20), *range(20, 100, 10)):
        answers += [f"one hundred and {spell(n)}", f"one {'oh ' * (n < 10)}{spell(n)}"]
    verbs = cycle(["times"] * 3 + [verb for verbs in OPERATORS.values() for verb in verbs])
    equals = cycle(("equals", "is", "makes", "equals", "is", "", "is"))
    dealt = cycle(answers)
    for a, b, _ in product(UNITS[1:13], UNITS[1:13], range(2)):
        yield f"{a} {next(verbs)} {b} {next(equals)} {next(dealt)}"
    for a, b in product(UNITS[2:13:2], [*list(PLURALS)[:-1], "twelve"]):
        yield f"{a} {b} are {next(dealt)}"
    for a in UNITS[:10] * 3:
        yield " ".join(f"{a} {b}" for b in UNITS[:10])
    yield from (f"{word} {next(dealt)}" for word in (*CORRECTIONS, "um", "uh") for _ in range(2))
    yield from (spell(n) for n in (*range(20), *range(20, 100, 10)))
