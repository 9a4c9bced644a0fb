"""Seeing and hearing as the loop uses them. Live, each is fed by a thread of its own."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from device.captures import Frame, Samples
from device.phone import Phone
from speech.arrays import Positions
from speech.ears import Ears, Engine
from speech.hearings import Hearing
from tableref.referee.messages import Focus
from tableref.station.home import home
from vision.sightings import Die, Domino, Hampered, Sighting
from vision.tracker import CALM_S, Tracker

Sense = Literal["camera", "microphone"]
DEAD_S = 3.0


@dataclass(frozen=True, slots=True)
class Report:
    sense: Sense
    evidence: Sequence[Sighting | Hampered | Hearing]
    reached: float  # All that happened before this has now been reported.
    capture: Frame | Samples | None = None  # What the evidence came of.


class Sight:
    def __init__(self, phone: Phone | None = None) -> None:
        self.phone = phone
        self.latest: tuple[Frame, Sequence[Die | Domino]] | None = None
        self._tracker: Tracker | None = None
        self._fed = 0.0
        self.busy = False  # The table is astir.

    @property
    def mirrored(self) -> bool:
        return bool(self._tracker and self._tracker.mirrored)

    @property
    def alive(self) -> bool:
        return self.latest is not None and time.monotonic() - self._fed < DEAD_S

    def feed(self, frame: Frame, focus: Focus) -> Report:
        tracker = self._tracker = self._tracker or Tracker((), home())
        tracker.look_for(sorted(focus.pieces))
        seen = [*tracker.feed(frame.at, frame.unpack), *tracker.advice()]
        self.busy = tracker.still_s < CALM_S
        self.latest, self._fed = (frame, tracker.pieces), time.monotonic()
        return Report("camera", seen, tracker.reached, frame)

    def finish(self) -> Report:
        return Report("camera", self._tracker.finish() if self._tracker else (), float("inf"))


class Sound:
    def __init__(
        self, engine: Engine, positions: Positions | None, phone: Phone | None = None
    ) -> None:
        self.engine, self.phone = engine, phone
        self.on_change: Callable[[str, object], None] = lambda what, value: None  # For a tape.
        self.level = 0.0  # The newest block's peak, from 0 to 1.
        self.card = ""
        self.trouble: str | None = None  # Why an array serves only as one microphone, and the cure.
        self.recent: deque[Samples] = deque(maxlen=100)  # For the doctor.
        self._own_voice: deque[tuple[float, float]] = deque(maxlen=20)
        self._played: deque[Samples] = deque(maxlen=1000)
        self.place(positions)

    def place(self, positions: Positions | None) -> None:
        """Starts afresh, with microphones in these places."""
        self.positions, self._ears = positions, Ears(self.engine, positions)
        self.on_change("place", positions)

    def played(self, block: Samples) -> None:
        """From any thread: the referee's words, as the loudspeaker has just been given them."""
        self._played.append(block)
        self.on_change("played", block)

    def deafen(self, start: float, end: float) -> None:
        """From any thread: the referee speaks between these times, and not through `played`."""
        self._own_voice.append((start, end))
        self.on_change("deafen", (start, end))

    def feed(self, block: Samples, focus: Focus) -> Report:
        while self._own_voice:
            self._ears.deafen(*self._own_voice.popleft())
        while self._played:
            words = self._played.popleft()
            self._ears.played(words.at, words.channels[:, 0], words.rate)
        self._ears.listen(focus.listening)
        self.level = float(np.abs(block.channels).max(initial=0))
        self.recent.append(block)
        heard = self._ears.feed(block.at, block.channels, block.rate)
        return Report("microphone", heard, self._ears.reached, block)

    def finish(self) -> Report:
        return Report("microphone", self._ears.finish(), float("inf"))
