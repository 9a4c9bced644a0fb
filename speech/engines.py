"""What hears beside the spotter: Vosk, or nothing when Vosk has no model."""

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
            f"no Vosk model ({error}), so hearing with the spotter alone, "
            f"which is less often sure. Unpack {vosk_model.URL} and name it with --model."
        )
        return SpotterAlone()


class Recognisers:
    """Lends recognisers out, since they are slow to make and only those who speak need one."""

    MOST_KEPT = 8

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._made_for: dict[Recogniser, Listening] = {}
        self._idle: list[Recogniser] = []

    def take(self, listening: Listening) -> Recogniser:
        listening = Listening(listening.kinds, listening.names)  # Bearings change no phrase.
        for recogniser in reversed(self._idle):
            if self._made_for[recogniser] == listening:
                self._idle.remove(recogniser)
                return recogniser
        recogniser = self.engine.recogniser(phrase_list(listening))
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


class SpotterAlone:
    """No recogniser at all: it offers no reading, and leaves them all to the spotter."""

    name = "spotter"

    def recogniser(self, phrases: Sequence[str]) -> Recogniser:
        return _NoRecogniser()


class _NoRecogniser:
    def feed(self, samples: Audio) -> None:
        pass

    def readings(self) -> Readings:
        return {}


def pcm(samples: Audio) -> bytes:
    return (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()
