"""Weighs the recogniser's readings of a stretch of speech together with the spotter's."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from speech.audio import Audio
from speech.engines import Readings
from speech.pieces import BLANK, OTHER, PIECES, pieces, spelled
from speech.words import UNKNOWN, Words

Spelling = tuple[int, ...]

BEAM = 24
FAINTEST = 1e-5  # The spotter may doubt a piece this much, and no more.
SPOTTER_WEIGHT = 0.8
UNTAUGHT = -2.0  # The spotter's score, at worst, for words that it was never taught.
UNLISTED = -3.0  # The recogniser's score for a reading that it did not offer.
NO_OPINION = -2.0
_SMALL = {PIECES.index(piece) for piece in ("is", "are", "equal", "make", "um", "s", "a")}


@dataclass(frozen=True, slots=True)
class Reading:
    words: Words
    spotter: float  # Log scores.
    recogniser: float

    @property
    def score(self) -> float:
        return SPOTTER_WEIGHT * self.spotter + self.recogniser

    def then(self, later: "Reading") -> "Reading":
        return Reading(
            self.words + later.words,
            self.spotter + later.spotter,
            min(self.recogniser, later.recogniser),
        )


def weigh(rows: Audio, offered: Readings) -> list[Reading]:
    """Every reading that either witness offers, with both their scores."""
    if not any(offered):  # Vosk hears nothing in much that is speech, so this says little.
        offered = {(): NO_OPINION}
    spellings = {words: _merged(pieces(words)) for words in offered}
    chances = _search(rows, list(spellings.values()))
    gists: dict[Spelling, float] = defaultdict(lambda: UNLISTED)
    for words, spelling in spellings.items():
        gists[_gist(spelling)] = max(gists[_gist(spelling)], offered[words])
    readings = []
    for words, spelling in spellings.items():
        spotter = _log(chances.get(spelling, 0))
        if OTHER in pieces(set(words) - {UNKNOWN}):  # It takes "tiles" for "times".
            spotter = max(spotter, UNTAUGHT + spotter / 5)
        readings.append(Reading(words, spotter, max(offered[words], UNLISTED)))
    own = sorted(chances, key=chances.__getitem__, reverse=True)[:BEAM]
    return readings + [
        Reading(spelled(spelling), _log(chances[spelling]), gists[_gist(spelling)])
        for spelling in own
        if spelling not in spellings.values()
    ]


def likeliest(rows: Audio) -> Words:
    """The spotter's best piece in each row: quick, and good enough to know how long to wait."""
    best = rows.argmax(axis=1).tolist()
    changes = zip(best, [BLANK, *best], strict=False)
    return spelled(_merged([new for new, old in changes if new not in (old, BLANK)]))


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


def _merged(spelling: Sequence[int]) -> Spelling:
    pairs = zip(spelling, [BLANK, *spelling], strict=False)
    return tuple(piece for piece, before in pairs if not piece == before == OTHER)


def _gist(spelling: Spelling) -> Spelling:
    return tuple(piece for piece in spelling if piece not in _SMALL and piece != OTHER)


def _log(chance: float) -> float:
    return math.log(chance + 1e-40)
