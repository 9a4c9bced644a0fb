"""Turns recognised words, or typed words and figures, into one phrase."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace

from speech.hearings import (
    Amendment,
    Challenge,
    Command,
    Equation,
    Number,
    Op,
    Pass,
    Phrase,
    Pips,
    Player,
    Remark,
    TileCount,
    YesNo,
)
from speech.words import (
    COMMANDS,
    CORRECTIONS,
    EQUALS,
    FILLERS,
    NO,
    OPERATORS,
    PLURALS,
    REMARKS,
    TENS,
    UNITS,
    VALUES,
    YES,
)

MOST_WORDS = 60
MOST_SEATS = 12


def _any(words: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(words, key=len, reverse=True))) + ")"


_SIGNS = str.maketrans("×·−–—", "**---")
_OPS: dict[str, Op] = {word: op for op, words in OPERATORS.items() for word in (op, *words)}
_OPS |= {"x": "*", "subtract": "-"}
_BELOW_100 = rf"(?:{_any(TENS)}(?: {_any(UNITS[1:10])})?|{_any(UNITS)})\b"
_SPELLED = re.compile(
    rf"\b(?:(?:(?P<hundreds>a|one) )?(?P<hundred>hundred)\b(?:(?: and)? (?P<rest>{_BELOW_100}))?"
    rf"|{_BELOW_100})"
)
_STAMMER = re.compile(rf"\b({_any(TENS)})(?: \1\b)+")  # "Thirty… thirty-two".
_N = r"\d{1,4}"
# "One forty-four" and "one oh eight" are answers only: "ten times one ten" is 10 × 1 = 10.
_ANSWER = rf"(?P<sign>(?:minus|negative|-) )?(?P<answer>1 [1-9]\d|1 (?:oh|0) [1-9]|{_N})"
_IS = rf"(?:{_any((*EQUALS, '='))} )"
_EQUATIONS = (
    re.compile(rf"(?P<a>{_N}) (?P<op>{_any(_OPS)}) (?P<b>{_N}) {_IS}*{_ANSWER}"),
    re.compile(rf"(?P<a>{_N}) (?P<b>{_any(PLURALS)}) {_IS}*{_ANSWER}"),
    re.compile(rf"(?P<a>{_N}) (?P<b>{_N}) are {_ANSWER}"),
)
_NUMBER = re.compile(rf"(?:(?:no )?(?:its|it is) |{_IS})?{_ANSWER}")
_CORRECTED = re.compile(rf"(.+?)(?: {_any(CORRECTIONS)})+ (.+)")
_HALF = r"(?:[0-6]|blank)"
_TILE = rf"(?:{_HALF} (?:- |and )?{_HALF}|double {_HALF})"
_PIPS = re.compile(rf"{_TILE}(?: (?:and |with )?{_TILE})*")


def parse(text: str, names: Sequence[str] = ()) -> Phrase | None:
    """The phrase that the whole of `text` makes, if any. `names` are the players', by seat."""
    said = _plain(text)
    if said.count(" ") >= MOST_WORDS:
        return None
    first, _, rest = said.partition(" ")
    if first == "referee":
        return _command(rest, names)
    if COMMANDS.get(said) == "lesson":  # Newcomers do not yet know to say "Referee".
        return Command("lesson")
    if first == "challenge" or said.startswith("i challenge"):
        whom = re.fullmatch(r"(?:i )?challenge(?: challenge)*(?: (.+))?", said)
        if whom and whom[1] is None:
            return Challenge()
        seat = _seat(whom[1], names) if whom else None
        return None if seat is None else Challenge(seat)
    if said in YES or said in NO:
        return YesNo(said in YES)
    if said in ("pass", "i pass"):
        return Pass()
    if count := re.fullmatch(r"([12]) tiles?", said):
        return TileCount(int(count[1]))
    if phrase := _pips(said) or _call(said):  # "Two two and two six" is no sum with a false start.
        return phrase
    if remark := _remark(said, names):
        return remark
    seat = _seat(said, names)
    if seat is None and (wrapped := re.fullmatch(r"it was (.+)|(.+) (?:did|was|wins|won)", said)):
        seat = _seat(wrapped[1] or wrapped[2], names)
    return None if seat is None else Player(seat)


def name_words(name: str) -> list[str]:
    """Lower-case words and signs, without accents or punctuation."""
    decomposed = unicodedata.normalize("NFKD", name.translate(_SIGNS)).casefold()
    bare = "".join(c for c in decomposed if not unicodedata.combining(c) and c not in "'’")
    # A hyphen between letters joins words; anywhere else it is a minus.
    bare = re.sub(r"(?<=[^\W\d])-(?=[^\W\d])", " ", bare)
    return re.findall(r"\d+(?:\.\d+)?|[^\W\d_]+|[-+*=/÷]", bare)


def _plain(text: str) -> str:
    """One space between words, no "um", and numbers in figures."""
    words = name_words(text)
    said = " ".join([word for word in words if word not in FILLERS] or words)
    return _SPELLED.sub(_figures, _STAMMER.sub(r"\1", said))


def _figures(spelled: re.Match[str]) -> str:
    words = (spelled["rest"] or "") if spelled["hundred"] else spelled[0]
    return str(100 * bool(spelled["hundred"]) + sum(VALUES[word] for word in words.split()))


def _call(said: str) -> Equation | Number | None:
    if corrected := _CORRECTED.fullmatch(said):
        old, new = _call(corrected[1]), _call(corrected[2])
        if isinstance(old, Equation) and isinstance(new, Number):
            return replace(old, answer=new.value)
        return new if old or isinstance(new, Equation) else None
    if number := _NUMBER.fullmatch(said):
        return Number(_answer(number))
    words = said.split()
    for start in range(len(words)):
        # A false start must be the call's own: anything else may be another player's.
        repeats = words[start : 2 * start] == words[:start] or words[start:][:3] == words[:3]
        if repeats and (equation := _equation(" ".join(words[start:]))):
            return equation
    return None


def _equation(said: str) -> Equation | None:
    for form in _EQUATIONS:
        if found := form.fullmatch(said):
            op = _OPS[found.groupdict().get("op", "*")]
            b = PLURALS.get(found["b"]) or int(found["b"])
            return Equation(int(found["a"]), op, b, _answer(found))
    return None


def _answer(found: re.Match[str]) -> int:
    size = int(found["answer"].replace("oh", "0").replace(" ", ""))
    return -size if found["sign"] else size


def _pips(said: str) -> Pips | None:
    if not _PIPS.fullmatch(said):
        return None
    halves = re.sub(r"double (\d)", r"\1 \1", said.replace("blank", "0"))
    return Pips(tuple(int(half) for half in re.findall(r"\d", halves)))


def _remark(said: str, names: Sequence[str]) -> Remark | None:
    if said in REMARKS:
        return Remark(REMARKS[said])
    out = re.fullmatch(r"(.+) (?:youre|you are|is) out|(?:youre|you are) out (.+)", said)
    seat = _seat(out[1] or out[2], names) if out else None
    return None if seat is None else Remark("you're out", seat)


def _command(said: str, names: Sequence[str]) -> Command | Amendment | None:
    if said in COMMANDS:
        return Command(COMMANDS[said])
    if said.startswith("caught "):
        seat = _seat(said.removeprefix("caught "), names)
        return None if seat is None else Command("caught", seat)
    said = re.sub(r"has ([2-9]) 1(\d\d)\b", r"has \1\2", said)  # "Two hundred and six".
    found = re.fullmatch(rf"(.+) has ({_N}|no) (tile|point)s?", said)
    if not found or (seat := _seat(found[1], names)) is None:
        return None
    count = 0 if found[2] == "no" else int(found[2])
    return Amendment(seat, count, "tiles" if found[3] == "tile" else "points")


def _seat(said: str, names: Sequence[str]) -> int | None:
    """By seat number, by whole name, or by a first name that only one player has."""
    if numbered := re.fullmatch(rf"seat ({_N})", said):
        seat = int(numbered[1]) - 1
        return seat if 0 <= seat < (len(names) or MOST_SEATS) else None
    whole = [_plain(name) for name in names]
    for known in (whole, [name.partition(" ")[0] for name in whole]):
        if said and known.count(said) == 1:
            return known.index(said)
    return None
