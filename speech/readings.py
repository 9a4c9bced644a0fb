"""Weighs the recogniser's readings of a stretch of speech together with the spotter's."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import groupby, product

import numpy as np

from speech.audio import Audio
from speech.engines import Readings
from speech.grammar import phrases
from speech.hearings import Listening, Pass
from speech.parser import name_words
from speech.phrases import sayings
from speech.pieces import BLANK, OTHER, PIECES, VOCABULARY, Spelling, merged, pieces, spelled
from speech.sounds import learn, sounds
from speech.spotter import Spotted
from speech.words import ITS, SAID_IN_PLAY, SAID_OF_A_PLAYER, UNKNOWN, Words

BEAM = 24
FAINTEST = 1e-5  # The spotter may doubt a piece this much, and no more.
SPOTTER_WEIGHT = 0.9
SOUNDS_WEIGHT = 0.4
UNTAUGHT = -2.0  # The spotter's score for a name that it cannot judge.
OTHER_NAME = -1.0  # Vosk muddles names, so a vote for one is nearly a vote for any.
FAR_FETCHED, NEVER = -8.0, -200.0
UNLISTED = -3.0  # The recogniser's score for a reading that it did not offer.
NO_OPINION = -2.0
PLAINLY, FAINTLY = -1.2, -5.0  # How well the sounds bear out words that the spotter does not know.
STRAY_SOUNDS = 5  # Talk with more to spare is too long to be worth trying.
_BY_SOUND = set(" ".join((*ITS, *SAID_IN_PLAY, *SAID_OF_A_PLAYER)).split()) - VOCABULARY - {"{}"}
_ACCENTS = {"you're": ("your", "yaw", "yer")}  # Spelled so that espeak-ng says them.
_ALWAYS_SOUNDED = VOCABULARY.union(_BY_SOUND, *_ACCENTS.values(), ["i"])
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


def weigh(spotted: Spotted, offered: Readings, listening: Listening) -> list[Reading]:
    """Every reading that either witness offers, with both their scores."""
    if not any(offered):  # Vosk hears nothing in much that is speech, so this says little.
        offered = {(): NO_OPINION}
    spellings = {words: pieces(words) for words in offered}
    chances = _search(spotted.rows, list(spellings.values()))
    gists: dict[Spelling, float] = defaultdict(lambda: UNLISTED)
    for words, spelling in spellings.items():
        gists[_gist(spelling)] = max(gists[_gist(spelling)], offered[words])
    readings = [
        Reading(words, _log(chances.get(spelling, 0)), max(offered[words], UNLISTED))
        for words, spelling in spellings.items()
    ]
    for spelling in sorted(chances, key=chances.__getitem__, reverse=True)[:BEAM]:
        if spelling not in spellings.values():
            score = _log(chances[spelling])
            readings.append(Reading(spelled(spelling), score, gists[_gist(spelling)]))
    learn(_ALWAYS_SOUNDED.union(*map(name_words, listening.names)))
    readings = _unknown_to_the_spotter(readings, listening)
    said = _sayings(readings, spotted, offered, listening)
    return _with_its(_filled_in(readings, spotted, listening), spotted, offered, listening) + said


def _unknown_to_the_spotter(readings: list[Reading], listening: Listening) -> list[Reading]:
    """Vosk bends any talk toward its phrases, so its "not yet" is just talk until it is sounded."""
    names = {word for name in listening.names for word in name_words(name)}
    found: dict[Words, Reading] = {}
    for one in readings:
        if (_BY_SOUND - names).intersection(one.words):
            one = Reading(spelled(pieces(one.words)), one.spotter, one.recogniser + OTHER_NAME)
        found[one.words] = max(found.get(one.words, one), one, key=lambda one: one.score)
    return list(found.values())


def _sayings(
    readings: list[Reading], spotted: Spotted, offered: Readings, listening: Listening
) -> list[Reading]:
    """As far as the spotter heard no phrase of its own, tries each saying against the sounds."""
    talk = _log(sum(math.exp(one.spotter) for one in readings if not _is_known(one, listening)))
    if talk < FAINTLY:
        return []
    heard = sum(sound != BLANK for sound, _ in groupby(spotted.sounds.argmax(axis=1).tolist()))
    found = []
    for words in dict.fromkeys(tuple(saying.split()) for saying in sayings(listening)):
        if not sounds(words) or heard > len(sounds(words)) + STRAY_SOUNDS:
            continue
        accents = product(*(_ACCENTS.get(word, (word,)) for word in words))
        fit = max(_fit(spotted.sounds, (), accent, ()) for accent in accents)
        if fit > FAINTLY and phrases(words, listening):
            listed = max(offered.get(words, UNLISTED), UNLISTED)
            found.append(Reading(words, min(talk, 0) + fit, listed))
    return found


def _is_known(reading: Reading, listening: Listening) -> bool:
    return VOCABULARY.issuperset(reading.words) and bool(phrases(reading.words, listening))


def _with_its(
    readings: list[Reading], spotted: Spotted, offered: Readings, listening: Listening
) -> list[Reading]:
    """An unknown word before a number becomes "it's", if it plainly sounds so."""
    found = []
    for one in readings:
        if one.words.count(UNKNOWN) == 1 and one.spotter > FAR_FETCHED:
            at = one.words.index(UNKNOWN)
            before, after = one.words[:at], one.words[at + 1 :]
            fits = {
                words: _fit(spotted.sounds, before, its, after)
                for its in (tuple(its.split()) for its in ITS)
                if phrases(words := before + its + after, listening)
            }
            if fits and fits[words := max(fits, key=fits.__getitem__)] > PLAINLY:
                listed = max(offered.get(words, UNLISTED), one.recogniser)
                one = Reading(words, one.spotter + fits[words], listed)
        found.append(one)
    return found


def _filled_in(readings: list[Reading], spotted: Spotted, listening: Listening) -> list[Reading]:
    """Where an unknown word or a name was heard, tries each name, and "I", against its sounds."""
    names = {tuple(name_words(name)) for name in listening.names}
    names |= {name[:1] for name in names}
    untaught = {word for name in names for word in name if pieces([word]) == (OTHER,)}
    offered = {one.words: one.recogniser for one in readings}
    found = {one.words: one for one in readings if untaught.isdisjoint(one.words)}
    for one in sorted(readings, key=lambda one: -one.score):
        places = [at for at, word in enumerate(one.words) if word in untaught or word == UNKNOWN]
        # The spotter may take a name for a word that it knows.
        score = one.spotter if one.words in found else max(one.spotter, UNTAUGHT + one.spotter / 5)
        if not places or score < FAR_FETCHED:
            continue
        before, after = one.words[: places[0]], one.words[places[-1] + 1 :]
        for name in sorted({*names, ("i",)}):
            if (words := before + name + after) not in found and phrases(words, listening):
                fit = _fit(spotted.sounds, before, name, after)
                listed = max(offered.get(words, UNLISTED), one.recogniser + OTHER_NAME)
                found[words] = Reading(words, score + fit, listed)
    for words in {("referee", "caught"), *[("challenge",)] * (Pass in listening.kinds)} & {*found}:
        left_over = max(
            _fit(spotted.sounds, words, (), ()), FAR_FETCHED
        )  # Sounds of a name, perhaps.
        found[words] = replace(found[words], spotter=found[words].spotter + min(left_over, 0))
    return list(found.values()) or [Reading((UNKNOWN,), 0, 0)]


def _fit(rows: Audio, before: Words, name: Words, after: Words) -> float:
    """The log score of a name between these words, against any sounds at all in its place."""
    if name and not sounds(name):
        return UNTAUGHT
    scores = np.log(np.maximum(rows, FAINTEST) / rows.max(axis=1, keepdims=True))
    scores, anything = np.pad(scores, ((0, 0), (0, 1))), [rows.shape[1]]
    named, unnamed = (
        _best_path(scores, sounds(before) + middle + sounds(after))
        for middle in (sounds(name), anything)
    )
    return SOUNDS_WEIGHT * (named - unnamed)


def _best_path(scores: Audio, wanted: list[int]) -> float:
    states = np.array([BLANK, *(state for sound in wanted for state in (sound, BLANK))])
    skip = np.where(states[2:] == states[:-2], NEVER, 0)
    best = np.where(np.arange(len(states)), NEVER, 0)
    for row in scores[:, states]:
        earlier = best.copy()
        best[1:] = np.maximum(earlier[1:], earlier[:-1])
        best[2:] = np.maximum(best[2:], earlier[:-2] + skip)
        best += row
    return float(best[-2:].max())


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


def _gist(spelling: Spelling) -> Spelling:
    return tuple(piece for piece in spelling if piece not in _SMALL and piece != OTHER)


def _log(chance: float) -> float:
    return math.log(chance + 1e-40)
