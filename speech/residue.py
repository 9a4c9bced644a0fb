"""Judges what is left after cancelling: a trace of the referee, a player, or a failure.

What is left of the referee is loud just where its echo is, whereas a player's sound falls mostly
at other pitches and moments.
"""

from typing import Literal

import numpy as np

from speech.audio import HERTZ, Audio, Complex, power

Verdict = Literal["trace", "player", "learning", "failure"]

BAND = 20  # Pitches that share one leak.
BANDS = np.arange(0, len(HERTZ), BAND)
LEARNS = 0.15, 0.02  # The most that a leak's logarithm moves in a step: alone, and with a player.
LEAST_LEAK = 3e-4  # However well cancelling goes, so little is never taken for a player.
RINGING_FADES = 0.75  # Each frame, as in a classroom.
SMEAR = 0.01  # A small loudspeaker spills sound onto pitches that it was never given.
PEAKS_FADE = np.array([0.95, 0.9])  # Each step: the echo's, and its usual trace's.
STRONGEST = 60  # The pitches that show how much of the echo is left just now.
MARGIN = 4.0  # This many times the usual trace is turned down.
APART = 10.0  # Times the trace, at which sound is somebody else's.
MIRRORS, PLAINLY = 0.5, 0.7  # Likeness to the echo. A player's is seldom over 0.3.
BEGINS, GOES_ON = 4.0, 0.5  # A player's power, over the trace's recent peak.
PAUSE_STEPS = 8  # Between a player's words.
POOR = 0.05  # Of the echo's recent peak. More than this left could hide a player.


class Residue:
    def __init__(self) -> None:
        self.room = np.zeros(len(HERTZ), np.float32)  # The background's power.
        self._ringing = np.zeros(len(HERTZ))
        self._leaks = np.full(len(BANDS), 0.01)  # The share of the echo that is usually left.
        self._peaks = np.zeros(2)
        self._pause = self._loud_steps = 0  # In what a player is saying.
        self._suspect = False

    def judge(self, echo: Complex, error: Complex, unsure: Audio) -> tuple[Audio, Verdict]:
        """Takes a step's [frame, microphone, pitch]. Gives gains for the error, [frame, pitch].

        All the microphones get the same, which leaves an array its bearings.
        """
        echoes, errors = power(echo).mean(axis=1), power(error).mean(axis=1) + 1e-12
        ringing, left, room = self._rung(echoes), errors.mean(axis=0), self.room
        trace = self._trace(ringing, left, unsure.mean(axis=0))
        self._peaks = np.maximum([ringing.sum(), trace.sum()], PEAKS_FADE * self._peaks)
        too_much = POOR * self._peaks[0] + MARGIN * room.sum()

        # A long slip leaves a share of the whole echo. A short one, or an arm over the table,
        # leaves only some pitches, but those in the echo's own pattern.
        leaked = np.median((left / ringing)[np.argsort(ringing)[-STRONGEST:]]) * ringing
        within = left[left > APART * (leaked + room)].sum() < left.sum() / 2
        likeness = _likeness(echoes, errors)
        mirrors = likeness > MIRRORS
        apart = left[left > APART * (np.maximum(leaked, trace) + room)].sum()
        lead = float(apart / (self._peaks[1] + room.sum()))
        loud, plainly = left.sum() > too_much, likeness > PLAINLY
        suspect = (within or plainly) if loud else (plainly and lead > BEGINS)
        failed, self._suspect = suspect and (self._suspect or (within and mirrors)), suspect

        self._follow_player(0 if within or mirrors else lead)
        player = np.maximum(1 - MARGIN * trace / left, room / left) * np.ones_like(errors)
        kept = player if self._loud_steps else 3 * room / errors
        gains = np.sqrt(np.minimum(kept, 1), dtype=np.float32)
        if failed or trace.sum() > too_much:
            self._loud_steps = 0
            return gains, "failure" if failed else "learning"
        return gains, "player" if self._loud_steps > 1 else "trace"

    def _follow_player(self, lead: float) -> None:
        self._pause = 0 if lead > (GOES_ON if self._loud_steps else BEGINS) else self._pause + 1
        self._loud_steps = self._loud_steps + (lead > BEGINS) if self._pause < PAUSE_STEPS else 0

    def _trace(self, ringing: Audio, left: Audio, unsure: Audio) -> Audio:
        """What is usually left of such an echo: a running median, which players barely move."""
        usual = np.interp(np.arange(len(HERTZ)), BANDS + BAND / 2, self._leaks) * ringing
        over = left / (usual + unsure + self.room)
        votes = np.sign(over - 1) * ((usual > self.room) | (over > MARGIN))
        self._leaks *= np.exp(LEARNS[self._loud_steps > 0] * np.add.reduceat(votes, BANDS) / BAND)
        self._leaks = self._leaks.clip(LEAST_LEAK, 1)
        return np.asarray(usual + unsure)

    def _rung(self, echoes: Audio) -> Audio:
        """The echo, blurred as widely as its trace may be."""
        total = np.zeros(len(HERTZ), np.float32)
        for frame in echoes:
            near = np.convolve(frame, (0.25, 0.5, 0.25), "same") + SMEAR * frame.mean() + 1e-12
            self._ringing = np.maximum(near, RINGING_FADES * self._ringing)
            total += self._ringing
        return np.asarray(total / len(echoes))


def _likeness(echoes: Audio, errors: Audio) -> float:
    """The correlation of their patterns, band by band, and most where the error is loud."""
    echo, error = (np.sqrt(one.T[1:].reshape(12, -1)) for one in (echoes, errors))
    weights = (error**2).sum(axis=1)
    echo, error = (one - one.mean(axis=1, keepdims=True) for one in (echo, error))
    sizes = np.linalg.norm(echo, axis=1) * np.linalg.norm(error, axis=1) + 1e-12
    return float(np.average((echo * error).sum(axis=1) / sizes, weights=weights))
