"""Turns recognised words, or typed words and figures, into one phrase."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, cast

from speech import sums
from speech.hearings import (
    Amendment,
    Challenge,
    Command,
    Me,
    Pass,
    Phrase,
    Pips,
    Player,
    Remark,
    TileCount,
    YesNo,
)
from speech.language import ASIDE, DENIAL, FORMS, UNPLACED, Item, Lexicon, plain, under
from speech.sums import Parsed
from speech.words import FILLERS, Words, in_figures, name_words

MOST_WORDS = 60
MOST_SEATS = 12
REFEREE = "referee"

_ASIDES = Lexicon.of({ASIDE: FORMS[ASIDE]})
_WEAK = {plain(form) for form in (*FORMS[ASIDE], *FORMS["small", "words"])}
_REQUESTS = Lexicon.of(under("anywhere", "small", "asking", "referee"))
_SAYINGS = Lexicon.of(under("anywhere", "small", "answer", "remark", "challenge", "dominoes"))
_HALF = r"(?:[0-6]|blank)"
_TILE = rf"(?:{_HALF} (?:- |and )?{_HALF}|double {_HALF})"
_PIPS = re.compile(rf"{_TILE}(?: (?:and |with )?{_TILE})*")


def parse(text: str, names: Sequence[str] = ()) -> Phrase | None:
    """The phrase that the whole of `text` makes, if any. `names` are the players', by seat."""
    parsed = read(text, tuple(names))
    return parsed.phrase if parsed and parsed.whole else None


def read(text: str, names: tuple[str, ...]) -> Parsed | None:
    """The same, or else a phrase that leaves some of the words unexplained."""
    said, seats = name_words(text), _seats(names)
    if not 0 < len(said) <= MOST_WORDS:
        return None
    said = said[:-1] if said[1:][-1:] == [REFEREE] else said  # "Yes, Referee".
    words = in_figures([word for word in said if word not in FILLERS])
    if REFEREE in words:
        at = words.index(REFEREE)
        first = all(item.role == ASIDE for item in _ASIDES.scan(words[:at], {}))
        return _saying(_REQUESTS.scan(words[at + 1 :], seats)) if first else None
    if words[:1] == ("how",):  # Newcomers do not yet know to say "Referee".
        asked = _saying(_REQUESTS.scan(words, seats))
        return asked if asked and asked.phrase == Command("lesson") else None
    if pips := _pips(" ".join(words)):  # "Two two and two six" is no sum with a false start.
        return Parsed(pips, True)
    called = sums.call(words)
    if called and said[-2:] == ["hundred", "and"]:
        return called._replace(whole=False)
    if called or sum(map(str.isdecimal, words)) > 1:
        return called
    return _saying(_SAYINGS.scan(in_figures(said), seats))


def _saying(items: Sequence[Item]) -> Parsed | None:
    """Where words disagree, the last is meant. "No" and "wait" give way to anything else."""
    meant = [(at, phrase) for at, item in enumerate(items) if (phrase := _meaning(item))]
    meant = [(at, phrase) for at, phrase in meant if items[at].words not in _WEAK] or meant
    if not meant:
        return None
    # "No, it was Ben" names Ben, and "That's wrong, Ben" is a challenge.
    named = [one.seat for _, one in meant if isinstance(one, Player)]
    for lesser in (YesNo, Player):
        meant = [one for one in meant if not isinstance(one[1], lesser)] or meant
    (at, phrase), roles = meant[-1], [item.role for item in items]
    whole = UNPLACED not in roles and DENIAL not in roles
    if isinstance(phrase, Challenge):  # "That was a challenge" is none.
        whole &= all(role[0] != "small" for role in roles)
    whole &= all(other == phrase for _, other in meant)
    if phrase == Challenge() and len(named) == 1 and roles[at][0] == "dominoes":
        phrase = Challenge(named[0])
    # A name or a request stands out. "No", "me" and "challenge" turn up in any talk.
    stands_out = isinstance(phrase, Command | Player) and DENIAL not in roles[:at][-1:]
    return Parsed(phrase, whole) if whole or stands_out else None


def _meaning(item: Item) -> Phrase | None:
    slots, seat = item.slots, item.slots.get("name")
    match item.role:
        case ("challenge", _) | ("dominoes", "challenge"):
            return Challenge(seat)
        case "answer", "player" | "me":
            return Me() if seat is None else Player(seat)
        case "answer", word:
            return YesNo(word == "yes")
        case "remark", name:
            return Remark(cast(Any, name), seat)
        case "dominoes", "pass":
            return Pass()
        case "dominoes", "tiles":
            return TileCount(slots["n"]) if slots["n"] in (1, 2) else None
        case "referee", ("tiles" | "points") as of if seat is not None:
            # "Two hundred and six" comes as a two and a hundred and six.
            count = slots["a"] * 100 + slots["b"] % 100 if "a" in slots else slots.get("n", 0)
            return Amendment(seat, count, cast(Any, of))
        case "referee", name:
            return Command(cast(Any, name), seat)
    return None


def _pips(said: str) -> Pips | None:
    if not _PIPS.fullmatch(said):
        return None
    halves = re.sub(r"double (\d)", r"\1 \1", said.replace("blank", "0"))
    return Pips(tuple(int(half) for half in re.findall(r"\d", halves)))


@lru_cache(maxsize=16)
def _seats(names: tuple[str, ...]) -> dict[Words, int]:
    """By seat number, by whole name, or by a first name that only one player has."""
    whole = [in_figures(name_words(name)) for name in names]
    seats: dict[Words, int] = {}
    for known in ([name[:1] for name in whole], whole):
        seats |= {name: seat for seat, name in enumerate(known) if name and known.count(name) == 1}
    owned = {(*name[:-1], f"{name[-1]}s"): seat for name, seat in seats.items()}  # "Ben's".
    return (
        owned | seats | {("seat", str(seat + 1)): seat for seat in range(len(names) or MOST_SEATS)}
    )
