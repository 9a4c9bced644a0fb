"""Settles one open point at a time by the rule for doubt: sure, or a question, or else a guess."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar, cast

from speech.hearings import Hearing, Number, Phrase, Pips, Player, YesNo
from tableref.games.dominoes.state import Dominoes
from tableref.games.dominoes.tiles import Tile, paired
from tableref.games.match import Seat
from tableref.referee import doubt
from tableref.referee.dominoes import lines
from tableref.referee.doubt import Signs, Story
from tableref.referee.messages import Query, Topic
from tableref.referee.umpire import Umpire

V = TypeVar("V", bound=Hashable)
LIKELIHOODS = {  # Logs, for each unit of a sign. They are guesses.
    "none of these": -7.0,
    "sure piece misread": -15.0,  # More than a sure answer weighs, since this is a game of lies.
    "unsure piece misread": -2.0,
    "misread in just this way": -1.5,
    "sure answer false": -9.0,
    "half-heard answer false": -3.0,
    "agreed by chance": -5.0,
    "tap false": -20.0,
    "voice off the seat": -1.0,
    "arm off the seat": -1.0,
    "second challenge by one player": -3.0,
    "place in the order": -0.1,
    "shout for nothing": -9.0,
    "murmur for nothing": -5.0,
    "turned by another for nothing": -7.0,
    "left up for nothing": -1.5,
}
KINDS: dict[str, type[Phrase]] = {
    **dict.fromkeys(("who challenged", "who is challenged", "who laid"), Player),
    **dict.fromkeys(("is challenged", "is the roll"), YesNo),
    **dict.fromkeys(("tiles", "roll"), Pips),
    "points": Number,
}
HALF_HEARD = 0.3  # What is less likely than this is noise.
UNHEEDED = 2  # A table that lets so many questions in a row go by is asked no more that round.


@dataclass(frozen=True, slots=True)
class Finding(Generic[V]):
    value: V | None  # None if we have no idea.
    chance: float

    @property
    def sure(self) -> bool:
        return self.chance >= doubt.SURE


class Inquiry:
    """A finding of None is not ready: a question is open, and it is to be asked for again after."""

    def __init__(self, umpire: Umpire[Dominoes]) -> None:
        self._umpire = umpire
        self._replies: dict[Query, list[tuple[Hashable, float]]] = {}  # Each with its chance.
        self._asked: set[Query] = set()
        self._expected: Hashable = None
        self._read: tuple[Tile, ...] = ()  # Aloud so far, one by one.
        self._round = self._questions = self._unheeded = 0

    @property
    def sparing(self) -> bool:
        """One microphone would have to ask all the time, so it guesses."""
        umpire = self._umpire
        placed = any(sound.bearing is not None for sound in umpire.sounds)
        return umpire.senses.camera and umpire.senses.microphone and not placed

    @property
    def open(self) -> Query | None:
        return self._umpire.question.query if self._umpire.question else None

    def forget(self, *topics: Topic, about: Seat | None = None) -> None:
        for query in (Query(topic, about=about) for topic in topics):
            self._replies.pop(query, None)
            self._asked.discard(query)
            self._withdraw(query)

    def may_ask(self, query: Query) -> bool:
        if self._round != self._umpire.game.round:
            self._round, self._questions, self._unheeded = self._umpire.game.round, 0, 0
        spent = self.sparing and self._questions > 0 and query.topic != "points"
        unheeded = self._unheeded >= UNHEEDED and self._umpire.senses.camera
        return not (query in self._asked or spent or unheeded)

    def choose(
        self, query: Query, options: Mapping[V | None, Signs], asking: bool, text: str = ""
    ) -> Finding[V] | None:
        """The option None is anything that has not been thought of."""
        replies = self._replies.get(query, [])
        stories = [
            Story(signs | _belied(value, replies), answers={query: (value,)}, ruling=value)
            for value, signs in options.items()
        ]
        weighed = doubt.chances([*stories, Story({"none of these": 1})], LIKELIHOODS)
        chance, value = doubt.likeliest(weighed)
        finding = Finding(cast(V | None, value), chance)
        # With nothing to go on, any answer is worth having.
        worth = None in options or doubt.decide(weighed, [query]) == query
        if asking and not finding.sure and (self.open == query or (worth and self.may_ask(query))):
            self._ask(query, text, value)
            return None
        self._withdraw(query)
        return finding

    def reading(
        self,
        query: Query,
        seen: V | None,
        sure: bool,
        asking: bool,
        fits: Callable[[V], bool] = lambda heard: True,
        text: str = "",
    ) -> Finding[V] | None:
        """What the camera saw, against what was said. What `fits` leaves its sure pieces alone."""
        misread = "sure piece misread" if sure else "unsure piece misread"
        options: dict[V | None, Signs] = {None: {misread: seen is not None}}
        for heard, _ in self._replies.get(query, []):
            sign = misread if fits(cast(V, heard)) else "sure piece misread"
            options[cast(V, heard)] = {sign: seen is not None, "misread in just this way": 1}
            if heard == seen:
                options[None]["agreed by chance"] = 1
        return self.choose(query, options | ({} if seen is None else {seen: {}}), asking, text)

    def hear(self, hearing: Hearing) -> bool:
        """Whether it was meant as an answer to the open question."""
        question = self._umpire.question
        if not (
            question and question.query and self._wants(phrase := question.meant(hearing.phrase))
        ):
            return False
        contested = any(isinstance(rival, Player) for rival in hearing.rivals)
        chance = 1 if hearing.sure and not contested else min(hearing.probability, 0.8)
        self.reply(question.query, phrase, chance)
        return True

    def reply(self, query: Query, phrase: Phrase, chance: float = 1) -> None:
        """Asked for or not. Unsure numbers leave a question open, unless they are as we thought."""
        value = self._value(query, phrase) if chance >= HALF_HEARD else None
        if value is not None:
            self._replies.setdefault(query, []).append((value, chance))
            if chance == 1 or value == self._expected or isinstance(phrase, Player | YesNo):
                self._unheeded = 0
                self._withdraw(query)

    def _wants(self, phrase: Phrase) -> bool:
        question = self._umpire.question
        return question is not None and not question.by_ear and question.allows(phrase)

    def _value(self, query: Query, phrase: Phrase) -> Hashable:
        throw = self._umpire.game.throw
        match phrase:
            case Player(value) | YesNo(value) | Number(value):
                return value
            case Pips(values) if query.topic == "roll":
                return tuple(sorted(values)) if is_roll(values) else None
            case Pips(values) if throw and query.about is not None:
                tiles = self._read = paired(values) if values[2:] else self._read + paired(values)
                if len(tiles) >= throw.plays[query.about]:
                    self._read = ()
                    return tuple(sorted(tiles)) if len(tiles) <= 2 else None
        return None

    def _ask(self, query: Query, text: str, expected: Hashable) -> None:
        umpire = self._umpire

        def tapped(phrase: Phrase | None) -> None:
            self._unheeded += not phrase
            if phrase:
                self.reply(query, phrase)

        if not umpire.question:
            self._asked.add(query)
            self._questions, self._expected = self._questions + 1, expected
            text += lines.question(umpire.game, query)
            insist = not umpire.senses.camera  # Then there is no guess to fall back on.
            umpire.ask(text, tapped, KINDS[query.topic], insist=insist, query=query, by_ear=False)

    def _withdraw(self, query: Query) -> None:
        if self.open == query:
            self._umpire.question, self._read = None, ()


def is_roll(values: tuple[int, ...]) -> bool:
    return len(values) == 2 and 0 not in values


def _belied(value: Hashable, replies: list[tuple[Hashable, float]]) -> Signs:
    others = [chance for said, chance in replies if said != value]
    half = sum(chance for chance in others if chance < 1)
    return {"sure answer false": 1 in others, "half-heard answer false": half}
