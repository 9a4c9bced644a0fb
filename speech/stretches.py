"""Cuts one talker's stream at its pauses, and has both witnesses read each stretch."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from speech.audio import RATE, STEP_S, Audio, pitch
from speech.choice import Heard, ranked
from speech.engines import Readings, Recogniser, Recognisers, SpotterAlone
from speech.gate import LATE_ROWS, ROW_S, Gate
from speech.grammar import is_finished, may_lengthen
from speech.hearings import Amendment, Command, Listening
from speech.parser import REFEREE
from speech.readings import likeliest, weigh
from speech.spotter import Spotted, spot

SHORT_PAUSE_S = 0.13  # Ends a call that cannot grow. The closure of a "t" is shorter.
STEM_PAUSE_S = 0.25  # But "sixty" and "eighteen" have a long one.
PAUSE_S = 0.4
# In a room that never falls quiet, the spotter is asked now and then whether the words are over.
FIRST_LOOK_S, NEXT_LOOK_S, NO_WORDS_S = 2.7, 0.9, 0.7
LONGEST_S = 6.5
LEAD_IN_STEPS = 7
OPENS = 1.0  # The gate's log odds.


@dataclass
class _Stretch:
    recogniser: Recogniser
    listening: Listening
    start: float
    end: float
    steps: list[Audio]
    next_look: float
    looked: float = -np.inf
    pause_s: float = SHORT_PAUSE_S
    voiced: float = 0.0  # Seconds.


class Stretches:
    def __init__(self, recognisers: Recognisers, gate: Gate) -> None:
        self._recognisers, self._gate = recognisers, gate
        self._lead_in: deque[Audio] = deque(maxlen=LEAD_IN_STEPS)
        self._levels: deque[float] = deque(maxlen=round(8 / STEP_S))
        self._open: _Stretch | None = None
        self._closed_at = -np.inf

    @property
    def start(self) -> float | None:
        return self._open.start if self._open else None

    def step(self, now: float, samples: Audio, present: bool, listening: Listening) -> Heard | None:
        """`samples` end at `now`. Unless its talker is `present`, a stream holds others' echoes."""
        self._lead_in.append(samples)
        self._levels.append(_decibels(samples))
        for at, (early, late) in zip((now - ROW_S, now), self._gate.step(samples), strict=True):
            before = at - LATE_ROWS * ROW_S
            if present and not self._open and late > OPENS and before > self._closed_at:
                start, recogniser = before - 2 * ROW_S, self._recognisers.take(listening)
                self._open = _Stretch(recogniser, listening, start, at, [], at + FIRST_LOOK_S)
            if present and self._open and max(early, late) > 0:
                self._open.end = max(self._open.end, (at if early > 0 else before) - ROW_S / 2)
                self._open.voiced += ROW_S * (late > OPENS)
        if (stretch := self._open) is None:
            return None
        while self._lead_in:
            stretch.steps.append(self._lead_in.popleft())
            stretch.recogniser.feed(stretch.steps[-1])
        if now - stretch.end > PAUSE_S or now - stretch.start > LONGEST_S:
            return self.close(now)
        return self._look(stretch, now)

    def close(self, now: float, spotted: Spotted | None = None) -> Heard | None:
        stretch, self._open, self._closed_at = self._open, None, now
        self._lead_in.clear()
        if stretch is None:
            return None
        sound = np.concatenate(stretch.steps)
        spotted = spotted or spot(sound)
        offered, listening = stretch.recogniser.readings(), stretch.listening
        self._recognisers.give_back(stretch.recogniser)
        if REFEREE in likeliest(spotted.rows) + max(offered, key=offered.__getitem__, default=()):
            offered, listening = self._as_a_request(sound, listening)
        readings = weigh(spotted, offered, listening)
        loudness = np.percentile([_decibels(step) for step in stretch.steps], 80)
        return Heard(
            ranked(readings, stretch.listening),
            stretch.start,
            stretch.end,
            spotted.overlap,
            clarity=float(loudness - np.percentile(self._levels, 15)),
            voiced=stretch.voiced,
            pitch=pitch(sound),
            alone=isinstance(self._recognisers.engine, SpotterAlone),
        )

    def _as_a_request(self, sound: Audio, listening: Listening) -> tuple[Readings, Listening]:
        """The many ways to ask for something are listened for only after "Referee"."""
        listening = Listening(listening.kinds & {Amendment} | {Command}, listening.names)
        recogniser = self._recognisers.take(listening)
        recogniser.feed(sound)
        offered = recogniser.readings()
        self._recognisers.give_back(recogniser)
        return offered, listening

    def _look(self, stretch: _Stretch, now: float) -> Heard | None:
        """Ends the stretch early, by the shape of its words and never by their arithmetic."""
        paused = now - stretch.end > stretch.pause_s and stretch.end > stretch.looked
        if not paused and now < stretch.next_look:
            return None
        stretch.next_look = max(stretch.next_look, now + NEXT_LOOK_S)
        stretch.looked = stretch.end if paused else stretch.looked
        sound = np.concatenate(stretch.steps)
        spotted = spot(sound)
        wordless = len(sound) / RATE - spotted.last_sound_s
        words = likeliest(spotted.rows)
        finished = is_finished(words, stretch.listening)
        if finished and paused and may_lengthen(words) and now - stretch.end <= STEM_PAUSE_S:
            stretch.looked, stretch.pause_s = -np.inf, STEM_PAUSE_S
        elif (finished and paused) or wordless > NO_WORDS_S + (not finished) * PAUSE_S:
            stretch.end = max(stretch.start, min(stretch.end, now - wordless + PAUSE_S))
            return self.close(now, spotted)
        return None


def _decibels(samples: Audio) -> float:
    return 10 * float(np.log10(samples.var() + 1e-10))
