"""The phrase list that a recogniser listens for."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import cycle, pairwise, product

from speech.hearings import (
    Amendment,
    Command,
    Equation,
    Listening,
    Number,
    Pass,
    Phrase,
    Pips,
    Player,
    Remark,
    TileCount,
    YesNo,
)
from speech.language import ASIDE, DENIAL, FORMS, under
from speech.pieces import VOCABULARY
from speech.words import PLURALS, UNITS, VALUES, name_words, spell

_SAYINGS: dict[type[Phrase], list[str]] = {
    YesNo: [*FORMS["answer", "yes"], *FORMS["answer", "no"], "i did"],
    Player: [*FORMS["answer", "player"], *FORMS["answer", "me"], "it was {name}", "it was me"],
    Remark: [form for forms in under("remark").values() for form in forms],
    Pass: [*FORMS["dominoes", "pass"], "challenge {name}", *FORMS["dominoes", "challenge"]],
}


def phrase_list(listening: Listening) -> list[str]:
    """Vosk keeps only which word follows which, and how often."""
    return _phrase_list(listening.kinds, listening.names)


@lru_cache(maxsize=16)
def _phrase_list(kinds: frozenset[type[Phrase]], names: tuple[str, ...]) -> list[str]:
    seats = [f"seat {spell(n + 1)}" for n in range(len(names) or 12)]
    players = [*seats, *spoken_names(names)]
    phrases = [*["challenge"] * 16, "i challenge", "how do we play", "yes", "no"]
    if Equation in kinds:
        phrases += [*_calls()] * 2
    elif Number in kinds:
        phrases += map(spell, range(200))
    if Player in kinds:
        phrases += players * 3
    if Pass in kinds:
        phrases += ["pass", "pass", *(f"challenge {player}" for player in players)] * 3
    if TileCount in kinds:
        phrases += ["one tile", "two tiles"] * 6
    if Pips in kinds:
        halves = ("blank", *UNITS[1:7])
        phrases += [f"{a} {b} and double {a}" for a, b in product(halves, halves)]
        phrases += [f"{a} and {b}" for a, b in product(halves, halves)]
    if Amendment in kinds:
        phrases += [f"referee {player} has no tiles" for player in players]
        phrases += [f"has {spell(n)} {of}" for n in range(1, 30) for of in ("tiles", "points")]
        phrases += [f"has {spell(n)} points" for n in (*range(30, 320, 10), *range(31, 320, 7))]
    return [*phrases, *_with_new_pairs(_filled(_forms(kinds), players if names else []))]


def spoken_names(names: Iterable[str]) -> list[str]:
    """Whole, and first names by themselves."""
    whole = [" ".join(name_words(name)) for name in names]
    return [*filter(None, whole), *(name.split()[0] for name in whole if " " in name)]


def _forms(kinds: frozenset[type[Phrase]]) -> Iterator[str]:
    """Each among the words that it usually stands between."""
    for (heading, _), forms in under("referee", "asking", "small").items():
        if Command in kinds:
            yield from (
                f"referee {form}" for form in forms if Amendment in kinds or "has {" not in form
            )
        elif heading == "referee":  # The rest would only be mistaken for numbers.
            yield from (f"referee {form}" for form in forms if {*form.split()} <= VOCABULARY)
    yield from ("referee caught {name}", *FORMS["challenge", "dispute"])
    yield from (form for kind in _SAYINGS if kind in kinds for form in _SAYINGS[kind])
    if Equation in kinds:
        yield from (f"{form} is {{n}}" for forms in under("sum").values() for form in forms)
        yield from (f"{{a}} {form} {{n}}" for form in FORMS[DENIAL])
    if kinds & {Equation, Number}:
        forms = [form for forms in under("call").values() for form in forms]
        yield from (f"{form} {{n}} {form} {{a}}" for form in forms)
    yield from (f"{form} {{a}} {form}" if Number in kinds else form for form in FORMS[ASIDE])


def _filled(forms: Iterable[str], players: list[str]) -> Iterator[str]:
    faces, plurals = cycle(UNITS[1:13]), cycle(PLURALS)
    answers = cycle(spell(n) for n in range(5, 100, 7))
    for form in forms:
        for name in players if "{name}" in form else [""]:
            a, b, bs, n = next(faces), next(faces), next(plurals), next(answers)
            next(faces)  # Or the odd faces would always come first.
            yield form.format(a=a, b=b, bs=bs, n=n, name=name)


def _with_new_pairs(phrases: Iterable[str]) -> Iterator[str]:
    """No more than is needed, lest the rare ways to say a thing crowd out the plain ones."""
    pairs: set[tuple[str, str]] = set()
    for phrase in phrases:
        if new := {*pairwise(["", *map(word_class, phrase.split()), ""])} - pairs:
            pairs |= new
            yield phrase


def word_class(word: str) -> str:
    return "one" if word in VALUES else word


def _calls() -> Iterator[str]:
    """Operands and answers are dealt out separately: no sum is likelier for being true."""
    answers = [spell(n) for n in range(100)] + [f"minus {spell(n)}" for n in range(1, 12)]
    answers += [f"negative {spell(n)}" for n in range(1, 12)] + ["a hundred"] * 4
    for n in (*range(1, 20), *range(20, 100, 10)):
        answers += [f"one hundred and {spell(n)}", f"one {'oh ' * (n < 10)}{spell(n)}"]
    verbs = cycle(
        [*["times"] * 4, "multiplied by", "by", "plus", "and", "add", "minus", "take away"]
    )
    equals = cycle(("equals", "is", "makes", "equals", "is", "", "is"))
    dealt = cycle(answers)
    for a, b, _ in product(UNITS[1:13], UNITS[1:13], range(2)):
        yield f"{a} {next(verbs)} {b} {next(equals)} {next(dealt)}"
    for a, b in product(UNITS[2:13:2], [*list(PLURALS)[:-1], "twelve"]):
        yield f"{a} {b} are {next(dealt)}"
    for a in UNITS[:10] * 3:
        yield " ".join(f"{a} {b}" for b in UNITS[:10])
    yield from (spell(n) for n in (*range(20), *range(20, 100, 10)))
