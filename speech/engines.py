"""The recognisers: Vosk, and PocketSphinx as a stopgap for when Vosk has no model."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from speech import model as vosk_model
from speech.audio import RATE, Audio
from speech.hearings import Listening
from speech.phrases import phrase_list
from speech.words import UNKNOWN, Words

log = logging.getLogger(__name__)

Readings = dict[Words, float]  # Each with its log score: 0 for the best, less for the others.


class Recogniser(Protocol):
    def feed(self, samples: Audio) -> None: ...

    def readings(self) -> Readings:
        """Of all that was fed since the last time."""
        ...


class Engine(Protocol):
    name: str

    def recogniser(self, phrases: Sequence[str]) -> Recogniser: ...


def open_engine(model: Path | None, home: Path) -> Engine:
    try:
        return Vosk(vosk_model.find(model, home))
    except vosk_model.NotDownloaded as error:
        log.warning(
            f"no Vosk model ({error}), so hearing with PocketSphinx, "
            f"which is much poorer. Unpack {vosk_model.URL} and name it with --model."
        )
        return PocketSphinx()


class Recognisers:
    """Lends recognisers out, since they are slow to make and only those who speak need one."""

    MOST_KEPT = 8

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._made_for: dict[Recogniser, Listening] = {}
        self._idle: list[Recogniser] = []

    def take(self, listening: Listening) -> Recogniser:
        listening = Listening(listening.kinds, listening.names)  # Bearings change no phrase.
        for recogniser in reversed(self._idle):
            if self._made_for[recogniser] == listening:
                self._idle.remove(recogniser)
                return recogniser
        recogniser = self._engine.recogniser(phrase_list(listening))
        self._made_for[recogniser] = listening
        return recogniser

    def give_back(self, recogniser: Recogniser) -> None:
        self._idle.append(recogniser)
        if len(self._idle) > self.MOST_KEPT:
            del self._made_for[self._idle.pop(0)]


class Vosk:
    name = "vosk"

    def __init__(self, folder: Path) -> None:
        import vosk  # Slow to load, and not needed to say that a file is missing.

        vosk.SetLogLevel(-2)
        try:
            self.model = vosk.Model(str(folder))
        except Exception:  # Vosk raises nothing narrower.
            raise OSError(f"{folder}: the Vosk model is damaged; unpack it again") from None

    def recogniser(self, phrases: Sequence[str]) -> Recogniser:
        known = [
            phrase
            for phrase in phrases
            if all(self.model.vosk_model_find_word(word) >= 0 for word in phrase.split())
        ]
        return _VoskRecogniser(self.model, [*known, *[UNKNOWN, f"{UNKNOWN} {UNKNOWN}"] * 10])


class _VoskRecogniser:
    def __init__(self, model: object, phrases: list[str]) -> None:
        import vosk

        self._kaldi = vosk.KaldiRecognizer(model, RATE, json.dumps(phrases, ensure_ascii=False))
        self._kaldi.SetMaxAlternatives(8)

    def feed(self, samples: Audio) -> None:
        self._kaldi.AcceptWaveform(pcm(samples))

    def readings(self) -> Readings:
        found = json.loads(self._kaldi.FinalResult()).get("alternatives")
        if not found:
            return {(): 0.0}
        best = max(reading["confidence"] for reading in found)
        return {tuple(one["text"].split()): one["confidence"] - best for one in reversed(found)}


class PocketSphinx:
    name = "pocketsphinx"

    def recogniser(self, phrases: Sequence[str]) -> Recogniser:
        return _SphinxRecogniser(phrases)


class _SphinxRecogniser:
    """A loop over the phrases' words, beside a loop over bare sounds for all other talk."""

    SOUNDS = ("AA", "AE", "AH", "EH", "ER", "IH", "IY", "OW", "UW", "D", "K", "L", "M", "R", "S")

    def __init__(self, phrases: Sequence[str]) -> None:
        import pocketsphinx

        self._decoder = pocketsphinx.Decoder(lm=None, bestpath=False, loglevel="FATAL")
        for sound in self.SOUNDS:
            self._decoder.add_word(f"_{sound}", sound, False)
        words = sorted(filter(self._decoder.lookup_word, set(" ".join(phrases).split())))
        arcs = [(0, 0, 0.01, word) for word in words]
        arcs += [(0, 0, 0.001, f"_{sound}") for sound in self.SOUNDS]
        self._decoder.add_fsg("table", self._decoder.create_fsg("table", 0, 0, arcs))
        self._decoder.activate_search("table")
        self._sound = bytearray()

    def feed(self, samples: Audio) -> None:
        self._sound += pcm(samples)

    def readings(self) -> Readings:
        sound, self._sound = bytes(self._sound), bytearray()
        if not sound:
            return {(): 0.0}
        self._decoder.start_utt()
        self._decoder.process_raw(sound, full_utt=True)
        self._decoder.end_utt()
        found = self._decoder.hyp()
        words = found.hypstr.split() if found else []
        return {tuple(UNKNOWN if word[0] == "_" else word for word in words): 0.0}


def pcm(samples: Audio) -> bytes:
    return (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()
