"""Weighs the recogniser's readings of a stretch of speech together with the spotter's."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby

import numpy as np

from speech import sounding
from speech.audio import Audio
from speech.engines import Readings
from speech.grammar import phrases
from speech.hearings import Listening
from speech.language import DENIALS
from speech.phrases import spoken_names
from speech.pieces import BLANK, OTHER, PIECES, VOCABULARY, Spelling, merged, pieces, spelled
from speech.spotter import Spotted
from speech.words import UNKNOWN, Words

BEAM = 24
HOSTS = 5  # The spotter's best readings, into which the words that it was never taught are put.
FAINTEST = 1e-5  # The spotter may doubt a piece this much, and no more.
MISTAKEN = 0.15  # That it takes a word that it was never taught for one that it was.
UNTAUGHT, LENIENCE = -2.0, 0.3  # Such a reading loses at most this, and this share of the rest.
SPOTTER_WEIGHT = 0.9
SOUNDS_WEIGHT = 0.4
UNLISTED = -3.0  # The recogniser's score for a reading that it did not offer.
OTHER_WORDS = -2.0  # And for one that it did, but for the names and the words round the numbers.
NO_OPINION = -2.0
_SMALL = {PIECES.index(piece) for piece in ("is", "are", "equal", "make", "um", "s", "a")}


@dataclass(frozen=True, slots=True)
class Reading:
    words: Words
    spotter: float  # Log scores.
    recogniser: float
    sounds: float = 0.0

    @property
    def score(self) -> float:
        return SPOTTER_WEIGHT * self.spotter + SOUNDS_WEIGHT * self.sounds + self.recogniser

    def then(self, later: "Reading") -> "Reading":
        return Reading(
            self.words + later.words,
            self.spotter + later.spotter,
            min(self.recogniser, later.recogniser),
            self.sounds + later.sounds,
        )


def weigh(spotted: Spotted, offered: Readings, listening: Listening) -> list[Reading]:
    """Every reading that the recogniser, the spotter's words or its sounds offer, scored by all."""
    if not any(offered):  # Vosk hears nothing in much that is speech, so this says little.
        offered = {(): NO_OPINION}
    sounds = sounding.scored(spotted.sounds)
    worded = [
        sounding.sounded_out(sounds, listening),
        *sorted(offered, key=offered.__getitem__)[::-1],
    ]
    chances = _search(spotted.rows, [pieces(words) for words in worded])
    spellings = sorted(chances, key=chances.__getitem__, reverse=True)[:BEAM]
    own = {spelled(spelling): spelling for spelling in spellings[::-1]}
    hosts = [spelled(spelling) for spelling in spellings[:HOSTS]]
    mixed = [_grafted(donor, host) for donor in worded[:3] for host in hosts]
    named = [words for one in (*worded[:2], *hosts[:2]) for words in _renamed(one, listening)]
    sayings = sounding.closest_sayings(sounds, listening)
    every = list(dict.fromkeys([*worded, *own, *mixed, *named, *sayings]))
    spotter = [_log(chances.get(own.get(words) or pieces(words), 0)) for words in every]
    for at, score in _leniently(spotted.rows, every).items():
        spotter[at] = max(spotter[at], score, UNTAUGHT + score * LENIENCE)
    votes, sounded = _votes(every, offered), _sounded(sounds, every)
    return [Reading(*scores) for scores in zip(every, spotter, votes, sounded, strict=True)]


def untaught(words: Words) -> Words:
    """Those that the spotter knows only by their sounds."""
    return tuple(word for word in words if word not in VOCABULARY)


def _grafted(donor: Words, host: Words) -> Words:
    """The host's words, but the donor's where those are untaught."""
    changes = SequenceMatcher(None, donor, host, autojunk=False).get_opcodes()
    runs = ((donor[a:b], host[c:d]) for _, a, b, c, d in changes)
    return tuple(word for given, own in runs for word in (given if untaught(given) else own))


def _renamed(words: Words, listening: Listening) -> Iterator[Words]:
    """Names are easily muddled, so each is tried wherever one or an unknown word was heard."""
    names = [tuple(name.split()) for name in spoken_names(listening.names)]
    heard = {word for name in names for word in name}
    places = [at for at, word in enumerate(words) if word in heard or word == UNKNOWN]
    for name in names if places else ():
        if phrases(renamed := words[: places[0]] + name + words[places[-1] + 1 :], listening):
            yield renamed


def _leniently(rows: Audio, every: Sequence[Words]) -> dict[int, float]:
    """The spotter's scores for the readings with untaught words, by their places."""
    places = [at for at, words in enumerate(every) if untaught(words)]
    scores = np.log(np.maximum(rows, FAINTEST))
    scores[:, OTHER] = np.log(np.maximum(rows[:, OTHER] + rows[:, BLANK], MISTAKEN))
    paths = sounding.best_paths(scores, [(), *(pieces(every[at]) for at in places)])
    return dict(zip(places, paths[1:].tolist(), strict=True))


def _sounded(sounds: Audio, every: Sequence[Words]) -> list[float]:
    """Readings that differ only in taught words score alike, or the spotter would count twice."""
    paths = sounding.best_paths(sounds, [sounding.spelling(words) for words in every])
    others = [(untaught(words), UNKNOWN in words) for words in every]
    best = dict(sorted(zip(others, paths.tolist(), strict=True), key=lambda pair: pair[1]))
    return [best[key] for key in others]


def _votes(every: Sequence[Words], offered: Readings) -> Iterator[float]:
    """The recogniser's scores. Its vote for one reading counts for others with the same gist."""
    votes: dict[tuple[Spelling, Words | None], float] = defaultdict(lambda: UNLISTED)
    for words, vote in offered.items():
        for key, worth in ((untaught(words), vote), (None, vote + OTHER_WORDS)):
            votes[_gist(words), key] = max(votes[_gist(words), key], worth)
    for words in every:
        if words in offered:
            yield max(offered[words], UNLISTED)
        else:
            yield max(votes[_gist(words), untaught(words)], votes[_gist(words), None])


def likeliest(rows: Audio) -> Words:
    """The spotter's best piece in each row: quick, and good enough to know how long to wait."""
    best = (piece for piece, _ in groupby(rows.argmax(axis=1).tolist()))
    return spelled(merged(piece for piece in best if piece != BLANK))


def _search(rows: Audio, kept: list[Spelling]) -> dict[Spelling, float]:
    """CTC prefix search that never drops the spellings in `kept`. Unknown words run together."""
    following: dict[Spelling, set[int]] = defaultdict(set)
    for spelling in kept:
        for at, piece in enumerate(spelling):
            following[spelling[:at]].add(piece)
    busy = rows[:, BLANK] < 0.999
    wanted = busy | np.roll(busy, 1) | (np.arange(len(rows)) % 6 == 0)
    beams: dict[Spelling, list[float]] = {(): [1.0, 0.0]}  # Ending in a blank, and in a piece.
    for row in np.maximum(rows[wanted], FAINTEST).tolist():
        likely = {piece for piece, chance in enumerate(row) if chance > 1e-3 and piece != BLANK}
        grown: dict[Spelling, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for spelling, (closed, open_) in beams.items():
            last = spelling[-1] if spelling else BLANK
            grown[spelling][0] += (closed + open_) * row[BLANK]
            grown[spelling][1] += (open_ + closed * (last == OTHER)) * row[last]
            for piece in likely.union(following.get(spelling, ())):
                if not piece == last == OTHER:
                    grown[(*spelling, piece)][1] += (closed + open_ * (piece != last)) * row[piece]
        order = sorted(grown, key=lambda spelling: -sum(grown[spelling]))
        beams = {
            spelling: grown[spelling]
            for rank, spelling in enumerate(order)
            if rank < BEAM or spelling in following or spelling in kept
        }
    return {spelling: sum(chances) for spelling, chances in beams.items()}


def _gist(words: Words) -> Spelling:
    kept = [piece for piece in pieces(words) if piece not in _SMALL and piece != OTHER]
    return (*kept, *[OTHER] * (not DENIALS.isdisjoint(words)))


def _log(chance: float) -> float:
    return math.log(chance + 1e-40)
