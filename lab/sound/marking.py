"""Hears a recording with our ears or with stock Vosk, and marks what was heard."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

import vosk

from lab.sound.conditions import Recording, Said
from speech.audio import RATE, Audio
from speech.ears import Ears
from speech.engines import Engine, Vosk, pcm
from speech.grammar import phrases
from speech.hearings import Challenge, Hearing, Phrase, Unclear, apart, settled
from speech.phrases import phrase_list
from speech.words import UNKNOWN

BLOCK = RATE // 50
SEAT_DEGREES = 15  # Half the way to a neighbour at a table of twelve.


def ours(engine: Engine, recording: Recording) -> list[Hearing]:
    ears, heard = Ears(engine, recording.positions), []
    ears.listen(recording.listening)
    for at, block in _blocks(recording.samples):
        heard += ears.feed(at, block, RATE)
    return [one for one in settled(heard + ears.finish()) if not isinstance(one.phrase, Unclear)]


def stock(engine: Vosk, recording: Recording) -> list[Hearing]:
    """The same model, phrase list and parser on one microphone. It ends its own utterances."""
    listening = recording.listening
    listed = json.dumps([*phrase_list(listening), *[UNKNOWN, f"{UNKNOWN} {UNKNOWN}"] * 10])
    recogniser = vosk.KaldiRecognizer(engine.model, RATE, listed)
    recogniser.SetWords(True)
    samples = recording.samples[:, recording.samples.shape[1] // 2]
    results = [
        (recogniser.Result(), at + len(block) / RATE)
        for at, block in _blocks(samples)
        if recogniser.AcceptWaveform(pcm(block))
    ]
    return [
        Hearing(phrase, True, timed[0]["start"], timed[-1]["end"], decided)
        for result, decided in [*results, (recogniser.FinalResult(), len(samples) / RATE)]
        if (timed := json.loads(result).get("result"))
        for phrase in phrases(tuple(word["word"] for word in timed), listening)
    ]


def match(said: Said, heard: Sequence[Hearing]) -> Hearing | None:
    return max((one for one in heard if is_of(one, said)), key=lambda one: one.sure, default=None)


def is_of(hearing: Hearing, said: Said) -> bool:
    return hearing.phrase == said.phrase and hearing.start < said.end and hearing.end > said.start


def mark(recording: Recording, heard: Sequence[Hearing]) -> Counter[str]:
    """An array's challenges, if any, are all that counts as said. Any sure stray is misheard."""
    everything = [said for turn in recording.turns for said in turn]
    marks: Counter[str] = Counter()
    shouts = [one for one in everything if one.phrase == Challenge() and recording.positions]
    for said in shouts or everything:
        marks["said"] += 1
        if found := match(said, heard):
            marks["right"] += 1
            marks["sure"] += found.sure
            if found.bearing is not None:
                bearings = [one.bearing or 0 for one in heard if is_of(one, said)]
                marks["seat"] += all(apart(one, said.bearing) <= SEAT_DEGREES for one in bearings)
    strays = (one for one in heard if not any(is_of(one, said) for said in everything))
    marks["misheard"] = sum(one.sure for one in strays)
    return marks


def waits(recording: Recording, heard: Sequence[Hearing], growing: bool) -> list[float]:
    """Seconds from the end of each call to its hearing."""
    calls = (said for turn in recording.turns for said in turn if said.can_grow == growing)
    return [found.decided - said.end for said in calls if (found := match(said, heard))]


def mark_run(said: Sequence[Phrase], heard: Sequence[Hearing]) -> Counter[str]:
    """A clip is right only if all of it is, and misheard if any sure hearing has no place in it."""
    everything, sure = [one.phrase for one in heard], [one.phrase for one in heard if one.sure]
    placed, placed_sure = (
        sum(run.size for run in SequenceMatcher(None, said, some).get_matching_blocks())
        for some in (everything, sure)
    )
    right = everything == list(said)
    clip = Counter(said=1, right=int(right), sure=int(right and len(sure) == len(said)))
    clip.update(misheard=int(placed_sure < len(sure)), numbers=placed, sure_numbers=placed_sure)
    return clip


def _blocks(samples: Audio) -> Iterator[tuple[float, Audio]]:
    return (
        (first / RATE, samples[first : first + BLOCK]) for first in range(0, len(samples), BLOCK)
    )
