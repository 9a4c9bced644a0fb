"""Finds the talkers round an array, and gives each a stream with the others turned down.

Each time-frequency bin is shared out by how well it fits each talker's direction, or the room's
diffuse sound. The shares build a covariance for each, from which comes an MVDR beam.
Pitch is the last axis of every array: NumPy is several times slower along the short ones.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from speech.audio import HERTZ, RATE, STEP, Audio, Complex, power
from speech.hearings import apart

HOP = STEP // 2
DELAY_S = HOP / RATE
TAPER = np.sin(np.pi * (np.arange(STEP) + 0.5) / STEP).astype(np.float32)
VOTING = slice(*np.searchsorted(HERTZ, (300, 5000)))
BEARINGS = np.arange(0, 360, 5)
SOUND_M_PER_S = 343
MOUTH_ABOVE = np.radians(25)
MISMATCH = 0.03  # Power by which cheap microphones differ from each other.
FOCUS = 0.96  # How much of a talker's sound comes straight from their direction.
CLEAR = 0.9  # A bin that fits one direction this well votes for it.
NEW_TALKER_VOTES = 10.0
SAME_TALKER = 22  # Degrees.
MOST_TALKERS = 6
REWIND_STEPS = 6
FORGET = 0.97  # Of a covariance, each step.
QUIETEST = 0.2  # The gain of a bin that belongs to somebody else.
_AROUND = (np.arange(len(BEARINGS)) + np.arange(-3, 4)[:, None]) % len(BEARINGS)


@dataclass(eq=False)
class Talker:
    bearing: float
    covariance: Complex
    seat: float | None = None  # The bearing that it was told to expect.
    votes: float = 0.0  # In the newest step.
    idle_steps: int = 0
    steps: list[Audio] = field(default_factory=list)  # The newest; for a newcomer, more before it.
    tail: Audio = field(default_factory=lambda: np.zeros(HOP, np.float32))


class Separator:
    def __init__(self, places: Sequence[tuple[float, float]]) -> None:
        xy = np.array(places) - np.mean(places, axis=0)
        turn = np.radians(BEARINGS)
        toward = -np.cos(MOUTH_ABOVE) * np.stack([np.sin(turn), np.cos(turn)])
        cycles = HERTZ[:, None, None] / SOUND_M_PER_S
        steering = np.exp(2j * np.pi * cycles * (xy @ toward))
        self._eye = np.eye(len(xy), dtype=np.float32)[:, :, None]
        diffuse = np.sinc(2 * cycles * np.linalg.norm(xy[:, None] - xy, axis=2))
        # Seen through this, the room's sound comes equally from everywhere, even at low pitches.
        whitening = np.linalg.inv(np.linalg.cholesky(diffuse + MISMATCH * np.eye(len(xy))))
        self._whitening = np.moveaxis(whitening, 0, 2).astype(np.complex64, "C")
        self._steering = steering.T.astype(np.complex64, "C")  # [bearing, microphone, pitch]
        self._directions = _unit(_times(self._whitening, self._steering)).conj()
        self._by_pitch = self._directions.T.copy()
        self._room = np.zeros_like(self._whitening)
        self._before = np.zeros((len(xy), HOP), np.float32)
        self._recent: deque[tuple[Complex, Complex]] = deque(maxlen=REWIND_STEPS)
        self._floor = np.zeros(len(HERTZ), np.float32)
        self._tally = np.zeros(len(BEARINGS))
        self.talkers: list[Talker] = []

    def expect(self, callers: Sequence[float]) -> None:
        """Neighbours are told apart only if both are looked for from the start."""
        for talker in self.talkers:
            talker.seat = talker.seat if talker.seat in callers else None
        for seat in callers if len(callers) < MOST_TALKERS else ():
            if all(talker.seat != seat for talker in self.talkers):
                free = [one for one in self.talkers if one.seat is None]
                near = [one for one in free if apart(one.bearing, seat) < SAME_TALKER]
                (near[0] if near else self._add(seat)).seat = seat

    def step(self, block: Audio, anyone: bool) -> None:
        """Takes [STEP, microphones], and leaves each talker's sound in its `steps`.

        Nobody new is looked for unless `anyone` at the table may be speaking.
        """
        sound = np.hstack([self._before, block.T])
        self._before = sound[:, -HOP:]
        frames = np.stack([sound[:, :STEP], sound[:, HOP:]]) * TAPER
        bins = np.fft.rfft(frames).astype(np.complex64)  # [frame, microphone, pitch]
        pointing = _unit(_times(self._whitening, bins))
        self._recent.append((bins, pointing))
        newcomer = self._follow(self._votes(bins, pointing), anyone)
        moments = list(self._recent) if newcomer else [self._recent[-1]]
        if newcomer:  # The start of its speech has so far been put down to the others.
            self._forget(0.5)
        shares = [self._learn(*moment) for moment in moments]
        for n, (talker, beam) in enumerate(zip(self.talkers, self._beams(), strict=True)):
            talker.steps = [
                _played(talker, (beam * bins).sum(axis=1) * np.maximum(share[n] ** 0.5, QUIETEST))
                for (bins, _), share in [*zip(moments, shares, strict=True)][
                    0 if talker is newcomer else -1 :
                ]
            ]

    def _votes(self, bins: Complex, pointing: Complex) -> Audio:
        """For each bearing, how many bins above the background plainly came from there."""
        level = power(bins).mean(axis=1)
        mean = level.mean(axis=0)
        self._floor = np.minimum(self._floor * 1.03 + 1e-3 * mean, 0.8 * self._floor + 0.2 * mean)
        loud = (level > 3 * self._floor) & (level > level.max() * 1e-4)
        along = pointing[..., VOTING].transpose(2, 0, 1).copy() @ self._by_pitch[VOTING]
        fit = power(along[loud[:, VOTING].T])
        clear = fit.max(axis=1) > CLEAR ** ((len(self._eye) - 1) / 3)
        return np.bincount(fit[clear].argmax(axis=1), minlength=len(BEARINGS)).astype(np.float32)

    def _follow(self, votes: Audio, anyone: bool) -> Talker | None:
        """Moves the talkers toward their votes, and adds one where votes gather for nobody."""
        known = np.array([talker.bearing for talker in self.talkers])[:, None]
        offsets = (BEARINGS - known + 180) % 360 - 180
        nearest = abs(offsets).min(axis=0, initial=180)
        for talker, offset in zip(self.talkers, offsets, strict=True):
            own = votes * (abs(offset) <= np.minimum(nearest, 15))
            talker.votes = float(own.sum())
            talker.idle_steps = 0 if talker.votes > NEW_TALKER_VOTES else talker.idle_steps + 1
            talker.bearing = (talker.bearing + float(own @ offset) / (talker.votes + 150)) % 360
        self._tally = 0.6 * self._tally + 0.4 * votes[_AROUND[2:5]].sum(axis=0)
        peaks = self._tally >= self._tally[_AROUND].max(axis=0)
        unclaimed = self._tally * (peaks & (nearest > SAME_TALKER))
        if unclaimed.max() < max(NEW_TALKER_VOTES, self._tally.max() / 4):
            return None
        if not anyone or len(self.talkers) >= MOST_TALKERS:
            return None
        newcomer = self._add(float(BEARINGS[unclaimed.argmax()]))
        newcomer.votes = float(unclaimed.max())
        return newcomer

    def _add(self, bearing: float) -> Talker:
        self.talkers.append(Talker(bearing, np.zeros_like(self._room)))
        return self.talkers[-1]

    def _forget(self, keep: float) -> None:
        for covariance in (self._room, *(talker.covariance for talker in self.talkers)):
            covariance *= keep
            covariance += 1e-12 * self._eye  # Never singular, even after an hour of zeros.

    def _learn(self, bins: Complex, pointing: Complex) -> Audio:
        """Adds a step to the covariances. Returns the shares, [talker or room, frame, pitch]."""
        places = [_place(talker.bearing) for talker in self.talkers]
        fit = power((self._directions[places, None] * pointing).sum(axis=2))
        odds = np.ones((len(places) + 1, *fit.shape[1:]), np.float32)
        odds[:-1] = (1 - FOCUS) / (1 - FOCUS * fit) ** len(self._eye)
        shares = odds / odds.sum(axis=0)
        for _ in range(3):  # Whoever has most of a frame is likelier to have each bin of it.
            shares = odds * (shares[..., VOTING].mean(axis=2, keepdims=True) + 1e-3)
            shares /= shares.sum(axis=0)
        self._forget(FORGET)
        products = bins[:, :, None] * bins[:, None].conj()
        covariances = (*(talker.covariance for talker in self.talkers), self._room)
        for covariance, share in zip(covariances, shares, strict=True):
            covariance += (share[:, None, None] * products).sum(axis=0)
        return np.asarray(shares)

    def _beams(self) -> Complex:
        """[talker, microphone, pitch]"""
        own = np.reshape([talker.covariance for talker in self.talkers], (-1, *self._room.shape))
        everything = own.sum(axis=0) + self._room
        scale = 1 / np.trace(everything).real
        # Where its sound has been coming from, which allows for a lean and for the table.
        steering = self._steering[[_place(talker.bearing) for talker in self.talkers]]
        heard = _times(own, steering) * scale + 0.02 * steering
        heard /= (steering.conj() * heard).mean(axis=1, keepdims=True)
        beams = _solved((everything - own) * scale + 1e-4 * self._eye, heard).conj()
        return np.asarray(beams / (beams * heard).sum(axis=1, keepdims=True))


def _times(matrices: Complex, vectors: Complex) -> Complex:
    return np.asarray((matrices * vectors[:, None]).sum(axis=2))


def _solved(matrices: Complex, vectors: Complex) -> Complex:
    """Gauss-Jordan for every pitch at once. LAPACK takes each alone, at five times the cost."""
    rest = np.concatenate([matrices, vectors[:, :, None]], axis=2)
    for n in range(vectors.shape[1]):  # They are positive definite, so no pivot is needed.
        row = rest[:, n, 1:] * (1 / rest[:, n, :1].real)
        rest = rest[:, :, 1:] - rest[:, :, :1] * row[:, None]
        rest[:, n] = row
    return rest[:, :, 0]


def _played(talker: Talker, spectra: Complex) -> Audio:
    first, second = np.fft.irfft(spectra).astype(np.float32) * TAPER
    samples = np.concatenate([talker.tail + first[:HOP], first[HOP:] + second[:HOP]])
    talker.tail = second[HOP:]
    return samples


def _place(bearing: float) -> int:
    return round(bearing / 360 * len(BEARINGS)) % len(BEARINGS)


def _unit(vectors: Complex) -> Complex:
    return np.asarray(vectors * (power(vectors).sum(axis=1, keepdims=True) + 1e-24) ** -0.5)
