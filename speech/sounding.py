"""Tries words against the sounds that the spotter heard, so that any word or name can be scored."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from speech.audio import Audio
from speech.hearings import Listening, Phrase
from speech.phrases import phrase_list, word_class
from speech.pieces import BLANK, VOCABULARY
from speech.sounds import SOUNDS, learn, sounds
from speech.words import UNKNOWN, VALUES, Words

ANY = len(SOUNDS)  # Stands for whatever sounds there are.
FAINTEST = 1e-4  # The spotter may doubt a sound this much, and no more.
ACCENT = 0.03  # That one vowel is said for another.
UNEXPLAINED = -2.0  # The log score of each row that is left to ANY.
LISTED, UNLISTED = -1.0, -8.0  # The same for a word, by whether a phrase has it after the last.
CLOSEST = 3
NEVER = -1e4
_VOWELS = np.array([sound.startswith(tuple("AEIOU")) for sound in SOUNDS], np.float32)


def scored(rows: Audio) -> Audio:
    """Log scores of each sound and of ANY, against the best in the row."""
    least = np.maximum(FAINTEST, ACCENT * np.outer(rows @ _VOWELS, _VOWELS))
    scores = np.log(np.maximum(rows, least) / rows.max(axis=1, keepdims=True))
    return np.column_stack([scores, np.maximum(scores[:, BLANK], UNEXPLAINED)])


def spelling(words: Words) -> list[int]:
    """A word with no known sounds may have had any."""
    return [sound for word in words for sound in (word != UNKNOWN and sounds([word])) or [ANY]]


def best_paths(scores: Audio, spellings: Sequence[Sequence[int]]) -> Audio:
    """For each spelling, the log score of its best alignment with the rows."""
    return _aligned(scores, _Chain(spellings, padded=True))


def closest_sayings(scores: Audio, listening: Listening) -> list[Words]:
    """Of the listed phrases that hold no number, those that the sounds fit best."""
    sayings, chain = _sayings(listening.kinds, listening.names)
    return [sayings[at] for at in np.argsort(-_aligned(scores, chain))[:CLOSEST]]


def _aligned(scores: Audio, chain: "_Chain") -> Audio:
    best = np.full(len(chain.states), NEVER, np.float32)
    best[chain.firsts] = 0
    for row in scores[:, chain.states]:
        best = chain.onward(best).max(axis=0) + row
    return np.asarray(
        np.maximum(best[chain.lasts], best[np.maximum(chain.lasts - 1, chain.firsts)])
    )


def sounded_out(scores: Audio, listening: Listening) -> Words:
    """The likeliest words by the sounds alone. Any word may follow any other, at a cost."""
    words, follows, chain = _lexicon(listening.kinds, listening.names)
    best = np.full(len(chain.states), NEVER, np.float32)
    came_by, places = np.zeros(len(best), int), np.arange(len(best))
    # Each step of the history is a word that has ended, and the step before it.
    history, ended, steps = [(len(words), 0)], np.array([len(words)]), np.array([0])
    totals, silence = np.zeros(1, np.float32), 0.0
    for row in scores:
        onward = chain.onward(best)
        came_by, best = came_by[places - onward.argmax(axis=0)], onward.max(axis=0)
        entering = totals[:, None] + follows[ended, :-1]
        entry = entering.max(axis=0)
        enters = entry > best[chain.firsts]
        best[chain.firsts[enters]] = entry[enters]
        came_by[chain.firsts[enters]] = steps[entering.argmax(axis=0)[enters]]
        best += row[chain.states]
        silence += row[BLANK]
        ends = chain.lasts - (best[chain.lasts - 1] > best[chain.lasts])
        ended = np.argpartition(-best[ends], 8)[:8]
        steps = np.append(len(history) + np.arange(len(ended)), 0)
        history += zip(ended.tolist(), came_by[ends[ended]].tolist(), strict=True)
        totals, ended = np.append(best[ends[ended]], silence), np.append(ended, len(words))
    step, found = int(steps[(totals + follows[ended, -1]).argmax()]), []
    while step:
        word, step = history[step]
        found.append(words[word])
    return tuple(reversed(found))


class _Chain:
    """The states of several spellings, end to end: each sound, and the blank that may follow."""

    def __init__(self, spellings: Sequence[Sequence[int]], padded: bool) -> None:
        runs = [
            [BLANK] * padded + [one for sound in run for one in (sound, BLANK)] for run in spellings
        ]
        self.states = np.concatenate(runs)
        self.lasts = np.cumsum([len(run) for run in runs]) - 1
        self.firsts = np.append(0, self.lasts[:-1] + 1)
        self._barred = np.zeros((3, len(self.states)), np.float32)
        self._barred[2, self.states == np.roll(self.states, 2)] = NEVER
        self._barred[1:, self.firsts] = NEVER
        self._barred[2, np.minimum(self.firsts + 1, self.lasts)] = NEVER

    def onward(self, best: Audio) -> Audio:
        """The scores of reaching each state from itself, and from each of the two before."""
        ways = self._barred.copy()
        ways[0] = best
        ways[1, 1:] += best[:-1]
        ways[2, 2:] += best[:-2]
        return ways


@lru_cache(maxsize=8)
def _sayings(kinds: frozenset[type[Phrase]], names: tuple[str, ...]) -> tuple[list[Words], _Chain]:
    listed = dict.fromkeys(tuple(one.split()) for one in phrase_list(Listening(kinds, names)))
    sayings = [words for words in listed if VALUES.keys().isdisjoint(words)]
    return sayings, _Chain([*map(spelling, sayings)], padded=True)


@lru_cache(maxsize=8)
def _lexicon(
    kinds: frozenset[type[Phrase]], names: tuple[str, ...]
) -> tuple[list[str], NDArray[np.float32], _Chain]:
    """The words, and the score of each after each. The last row and column are for silence."""
    phrases = [phrase.split() for phrase in phrase_list(Listening(kinds, names))]
    learn(listed := VOCABULARY.union(*phrases) - {UNKNOWN})
    words = [UNKNOWN, *sorted(word for word in listed if sounds([word]))]
    classes = np.array([*map(word_class, words), ""])
    members = {name: np.flatnonzero(classes == name) for name in {*classes}}
    follows = np.full((len(classes), len(classes)), UNLISTED, np.float32)
    follows[0] = follows[:, 0] = UNLISTED / 2  # The unknown word is at home anywhere.
    pairs = {pair for phrase in phrases for pair in pairwise(["", *map(word_class, phrase), ""])}
    for earlier, later in (pair for pair in pairs if members.keys() >= {*pair}):
        follows[np.ix_(members[earlier], members[later])] = LISTED
    return words, follows, _Chain([spelling((word,)) for word in words], padded=False)
