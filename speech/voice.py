"""The referee's voice: the natural one once it is here, made by sentence and kept for reuse."""

import logging
import os
import re
import sys
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from speech import natural
from speech.audio import Audio
from speech.robot import Robot

log = logging.getLogger(__name__)

MOST_LETTERS = 1000
KEPT = 100  # Sentences, beside those that are made ahead.
QUIET = 0.01
PAUSE_S = 0.12  # Between sentences.
Sound = tuple[Audio, int]  # Mono samples and their rate.


class Voice:
    """For any thread. Nothing that it says is written down, since it has children's names."""

    def __init__(self, home: Path) -> None:
        self.say_as: Mapping[str, str] = {}  # Names, spelt as they sound.
        self._folder = natural.folder(home)
        self._natural: natural.Natural | None = None
        self._robot, self._usable, self._closed = Robot(), True, False
        self._made: dict[str, Sound] = {}  # The one that was used longest ago comes first.
        self._ahead: frozenset[str] = frozenset()
        self._wanted: deque[str] = deque()
        self._loading, self._robot_turn = threading.Lock(), threading.Lock()
        self._changed = threading.Condition()
        self._maker = threading.Thread(target=self._make_ahead, name="voice ahead", daemon=True)

    @property
    def is_natural(self) -> bool:
        return self._natural is not None

    @property
    def is_ready(self) -> bool:
        with self._changed:
            return self._ahead <= self._made.keys()

    def wake(self) -> None:
        """Somebody is listening, so it is worth fetching the natural voice and working ahead."""
        with self._changed:
            if not self._maker.ident:
                self._maker.start()

    def prepare(self, ahead: Sequence[str]) -> None:
        with self._changed:
            self._wanted = deque(dict.fromkeys(map(self._as_said, ahead)))
            self._ahead = frozenset(self._wanted)
            self._changed.notify()

    def speak(self, text: str) -> Sound | None:
        """None if there is nothing to say or no engine to say it."""
        sounds = [sound for one in sentences(text) if (sound := self._sound(self._as_said(one)))]
        if not sounds:
            return None
        rate = sounds[0][1]
        pause = np.zeros(round(PAUSE_S * rate), np.float32)
        return np.concatenate([part for one, _ in sounds for part in (pause, one)][1:]), rate

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        if self._maker.ident:
            self._maker.join(2)  # Python must not exit in the middle of onnxruntime's work.
        with self._robot_turn:
            self._robot.close()

    def _as_said(self, sentence: str) -> str:
        if say_as := self.say_as:
            names = "|".join(map(re.escape, sorted(say_as, key=len, reverse=True)))
            sentence = re.sub(rf"(?<!\w)({names})(?!\w)", lambda name: say_as[name[0]], sentence)
        return plain(sentence)

    def _sound(self, sentence: str) -> Sound | None:
        with self._changed:
            if sound := self._made.pop(sentence, None):
                self._made[sentence] = sound
                return sound
        if not (any(map(str.isalnum, sentence)) and (sound := self._make(sentence))):
            return None
        loud = np.flatnonzero(np.abs(sound[0]) > QUIET)
        sound = (sound[0][loud[0] : loud[-1] + 1] if len(loud) else sound[0]), sound[1]
        with self._changed:
            self._made[sentence] = sound
            for old in [one for one in self._made if one not in self._ahead][:-KEPT]:
                del self._made[old]
        return sound

    def _make(self, sentence: str) -> Sound | None:
        try:
            with self._loading:
                if self._usable and not self._natural and natural.is_in(self._folder):
                    self._natural = natural.Natural(self._folder)
                    with self._changed:
                        self._made.clear()
            if voice := self._natural:
                return voice.speak(sentence), voice.rate
        except OSError as error:
            log.warning(f"the system's voice speaks instead: {error}")
            self._natural, self._usable = None, False
        with self._robot_turn:
            return self._robot.speak(sentence)

    def _make_ahead(self) -> None:
        if sys.platform == "linux":  # Where this is for the thread alone.
            os.nice(10)
        if not (natural.is_in(self._folder) or os.environ.get(natural.VARIABLE)):
            try:
                natural.download(self._folder, quietly=True)
                self._make("Ready.")
            except OSError as error:
                log.warning(
                    f"the natural voice could not be downloaded, so the system's speaks: {error}"
                )
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._wanted or self._closed)
                if self._closed:
                    return
                sentence = self._wanted.popleft()
            self._sound(sentence)


def sentences(text: str) -> list[str]:
    """A colon ends one too, so that "The call was wrong:" need not wait for its sum."""
    return re.split(r"(?<=[.!?:])\s+", text[:MOST_LETTERS].strip())


def plain(text: str) -> str:
    """Without what an engine would take for markup, phonemes or a control code."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return " ".join(re.sub(r"[][<>\\]", " ", printable).split())
