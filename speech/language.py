"""Reads phrases.toml, and finds its phrases in a run of words."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from speech.words import PLURALS, Words, in_figures, name_words

Role = tuple[str, str]  # A heading in the file, and a key under it.

PATTERNS: dict[Role, list[str]] = {
    (heading, key): patterns
    for heading, table in tomllib.loads(
        Path(__file__).with_name("phrases.toml").read_text("utf-8")
    ).items()
    for key, patterns in table.items()
}
ASIDE, DENIAL = ("anywhere", "aside"), ("anywhere", "denial")
UNPLACED = ("", "")


def expanded(pattern: str) -> Iterator[str]:
    """Innermost choices first, so a form may come more than once."""
    if not (choice := re.search(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]", pattern)):
        yield " ".join(pattern.split())
        return
    for words in (choice[1] or f"{choice[2]}|").split("|"):
        yield from expanded(pattern[: choice.start()] + words + pattern[choice.end() :])


FORMS = {
    role: list(dict.fromkeys(form for pattern in patterns for form in expanded(pattern)))
    for role, patterns in PATTERNS.items()
}


DENIALS = frozenset(FORMS[DENIAL])


def plain(form: str) -> Words:
    """As the parser takes words. Slots stay as they are."""
    words = (word if "{" in word else name_words(word)[0] for word in form.split())
    return in_figures(list(words))


def under(*headings: str) -> dict[Role, list[str]]:
    return {role: FORMS[role] for heading in headings for role in FORMS if role[0] == heading}


class Item(NamedTuple):
    role: Role
    words: Words
    slots: Mapping[str, int]


@dataclass(slots=True)
class Lexicon:
    """A tree of forms, word by word."""

    role: Role | None = None
    following: dict[str, "Lexicon"] = field(default_factory=dict)

    @classmethod
    def of(cls, forms: Mapping[Role, Sequence[str]]) -> "Lexicon":
        """Where two roles have the same words, the later has them."""
        root = cls()
        for role, form in ((key, form) for key in forms for form in forms[key]):
            node = root
            for word in plain(form):
                node = node.following.setdefault(word, cls())
            node.role = role
        return root

    def scan(self, words: Words, seats: Mapping[Words, int]) -> list[Item]:
        """The division into items that leaves the fewest words unplaced, and then is shortest."""
        best: dict[int, tuple[int, int, list[Item]]] = {len(words): (0, 0, [])}
        for start in reversed(range(len(words))):
            unplaced, count, rest = best[start + 1]
            found = unplaced + 1, count + 1, [Item(UNPLACED, words[start : start + 1], {}), *rest]
            for end, role, slots in self._matches(words, start, {}, seats):
                unplaced, count, rest = best[end]
                if (unplaced, count + 1) < found[:2]:
                    found = unplaced, count + 1, [Item(role, words[start:end], slots), *rest]
            best[start] = found
        return best[0][2]

    def _matches(
        self, words: Words, at: int, slots: dict[str, int], seats: Mapping[Words, int]
    ) -> list[tuple[int, Role, dict[str, int]]]:
        """Where each ends. Names come first, since a player may be called "Mum"."""
        found, following = [], self.following
        if following and at < len(words):
            for name, seat in seats.items() if "{name}" in following else ():
                if words[at : at + len(name)] == name:
                    named = slots | {"name": seat}
                    found += following["{name}"]._matches(words, at + len(name), named, seats)
            if (word := words[at]) in following:
                found += following[word]._matches(words, at + 1, slots, seats)
            for slot, value in _slots(word):
                if slot in following:
                    found += following[slot]._matches(
                        words, at + 1, slots | {slot[1]: value}, seats
                    )
        return [*found, (at, self.role, slots)] if self.role else found


@lru_cache(maxsize=1024)
def _slots(word: str) -> list[tuple[str, int]]:
    """Those that a word can fill, each with its value."""
    if word in PLURALS:
        return [("{bs}", PLURALS[word])]
    number = word.isdecimal() and len(word) < 5
    return [(slot, int(word)) for slot in ("{a}", "{b}", "{n}") if number]
