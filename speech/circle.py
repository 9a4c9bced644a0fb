"""The circle of talkers round an array, with a listener for each."""

from collections.abc import Sequence
from dataclasses import replace

from speech.audio import STEP_S, Audio
from speech.engines import Recognisers
from speech.gate import Gate
from speech.hearings import Hearing, Listening, apart
from speech.listener import Listener
from speech.separator import DELAY_S, Separator, Talker

SEAT_DEGREES = 30  # Sound from further than this from every seat is not the table's.
PRESENT_STEPS = 5  # After its last clear sound, a talker is taken to be there for this long.
GONE_STEPS = 25


class Circle:
    def __init__(self, recognisers: Recognisers, places: Sequence[tuple[float, float]]) -> None:
        self._recognisers = recognisers
        self._separator, self._gate = Separator(places), Gate()
        self._listeners: dict[Talker, Listener] = {}

    @property
    def start(self) -> float | None:
        """Of the oldest speech that has not been reported."""
        starts = (listener.start for listener in self._listeners.values())
        return min((start for start in starts if start is not None), default=None)

    def step(self, now: float, samples: Audio, listening: Listening, anyone: bool) -> list[Hearing]:
        """Unless `anyone` may be speaking, the sound is only a trace of the referee."""
        separator, heard = self._separator, []
        separator.expect(listening.callers)
        separator.step(samples, self._gate.step(samples[:, 0]).max() > -1 and anyone)
        speaking = {
            talker
            for talker, listener in self._listeners.items()
            if talker.idle_steps < PRESENT_STEPS and listener.start is not None
        }
        for talker in list(separator.talkers):
            if talker not in self._listeners:
                gate = self._gate.twin()
                self._listeners[talker] = Listener(self._recognisers, gate, one_talker=True)
            listener = self._listeners[talker]
            off = min((apart(talker.bearing, seat) for seat in listening.seats), default=0)
            # Babble hides a talker's direction at times. Only a neighbour's echo needs guarding.
            patience = (
                PRESENT_STEPS if speaking - {talker} or listener.start is None else GONE_STEPS
            )
            present = anyone and talker.idle_steps < patience and off <= SEAT_DEGREES
            for back, step in enumerate(talker.steps, 1 - len(talker.steps)):
                at = now + back * STEP_S - DELAY_S
                heard += _from(talker, listener.step(at, step, listening, present))
            done = listener.start is None and not listener.may_amend(now)
            if talker.seat is None and talker.idle_steps > GONE_STEPS and done:
                separator.talkers.remove(talker)
                del self._listeners[talker]
        return heard

    def close(self, now: float, listening: Listening, whole: bool) -> list[Hearing]:
        return [
            hearing
            for talker, listener in self._listeners.items()
            for hearing in _from(talker, listener.close(now - DELAY_S, listening, whole))
        ]


def _from(talker: Talker, hearings: list[Hearing]) -> list[Hearing]:
    return [replace(hearing, bearing=talker.bearing) for hearing in hearings]
