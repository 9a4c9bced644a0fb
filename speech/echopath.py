"""Learns what the room makes of the loudspeaker's sound, and predicts its echo.

There is a Kalman filter for each pitch, over the last TAPS frames that were played, and all the
microphones share its covariance. Another follows the lag, since two sound cards' clocks drift.
"""

import numpy as np

from speech.audio import STEP, Audio, Complex, power

FRAMES = 4  # In a step.
HOP = STEP // FRAMES
TAPS = 26  # 0.39 s. With 18, the ringing that is left hides soft words.
AHEAD = 2  # Taps before the direct sound, since a frame overlaps those that follow it.
TAPER = np.hanning(STEP + 1)[:-1].astype(np.float32)
TURN = (2 * np.pi * np.fft.rfftfreq(STEP)).astype(np.float32)  # Radians a sample.
# How the echo's power is expected to lie along the taps.
SPREAD = (10 ** (-0.1 * abs(np.arange(TAPS) - AHEAD))).astype(np.float32)
WANDER = 2e-6  # Of the path's power, each frame.
UNSETTLED = 0.01  # The same, each step in which cancelling has gone on failing.
ERROR_COUNTS = 2.0  # Frames overlap, so each tells less than it seems to.
LEAST = 1e-3  # Of the echo's power: no error is expected to be smaller.
DRIFT = 200e-6  # How far two crystals may differ.
FOUND_LAG = 0.1  # The variance, in samples, of a lag that was found by matching.
ONWARD = np.array([[1.0, 1.0], [0.0, 1.0]])  # Takes lag and drift from one frame to the next.
JITTER = np.diag([1e-5, 1e-10])


def spectra(sound: Audio) -> Complex:
    """[samples, ...] to [frames, ..., pitch]."""
    frames = np.lib.stride_tricks.sliding_window_view(sound, STEP, axis=0)[::HOP]
    return np.asarray(np.fft.rfft(frames * TAPER), np.complex64)


def sounded(frames: Complex) -> Audio:
    """The reverse of `spectra`, except that the ends fade."""
    parts = np.moveaxis(np.fft.irfft(frames) * (TAPER / 1.5), -1, 1)
    sound = np.zeros((len(frames) + FRAMES - 1, HOP, *parts.shape[2:]), np.float32)
    for n in range(FRAMES):
        sound[n : n + len(frames)] += parts[:, n * HOP : (n + 1) * HOP]
    return sound.reshape(-1, *parts.shape[2:])


class EchoPath:
    def __init__(self, channels: int, gain: float) -> None:
        """`gain` is roughly the echo's power over that of what was played."""
        self._weights = np.zeros((len(TURN), TAPS, channels), np.complex64)
        self._doubt = np.zeros((len(TURN), TAPS, TAPS), np.complex64)  # Their covariance.
        self._diagonal = np.einsum("ptt->pt", self._doubt)
        self._diagonal += gain * SPREAD
        self._gain = gain
        self._others = np.zeros(len(TURN), np.float32)  # The power of all but the echo.
        self._drift = 0.0  # Samples a frame.
        self._timing = np.diag([FOUND_LAG, (DRIFT * HOP) ** 2])  # The covariance of lag and drift.

    def predict(self, played: Complex) -> Complex:
        """The first microphone's echo, for each frame that has TAPS - 1 before it."""
        return np.asarray(np.einsum("fpt,pt->fp", _taps(played), self._weights[..., 0]))

    def realigned(self) -> None:
        self._timing = np.diag([FOUND_LAG, self._timing[1, 1]])

    def unsettle(self) -> None:
        self._diagonal += UNSETTLED * self._gain * SPREAD

    def learn(self, played: Complex, heard: Complex) -> tuple[Complex, Audio, float]:
        """Takes what was heard in a step, [frame, microphone, pitch].

        Gives its echo, the power by which that may be out, and how many samples later it now comes.
        """
        echo, unsure, later = np.empty_like(heard), np.empty_like(heard[:, 0].real), 0.0
        taps = _taps(played).transpose(1, 0, 2).copy()  # [pitch, frame, tap]
        # The large arrays are passed over once a step, and each frame mends these small ones.
        toward = taps.conj() @ self._doubt
        overlaps = (taps @ toward.transpose(0, 2, 1)).transpose(1, 2, 0).copy()
        foreseen = (taps @ self._weights).transpose(1, 2, 0).copy()
        toward, news = toward.transpose(1, 2, 0).copy(), np.empty_like(heard)
        # In a very quiet room the filter would grow surer than 32 bits can hold.
        least = LEAST * (self._gain * power(taps).mean(axis=(1, 2)) + overlaps[0, 0].real) + 1e-10
        for n, frame in enumerate(heard):
            delay = np.exp(np.complex64(-1j * later) * TURN)
            echo[n], unsure[n] = foreseen[n] * delay, np.maximum(overlaps[n, n].real, 0)
            error = frame - echo[n]
            self._others += 0.5 * (power(error).mean(axis=0) - self._others)
            scale = 1 / (unsure[n] + ERROR_COUNTS * self._others + least)
            later += self._follow(echo[n], error, scale)
            root = np.sqrt(scale)
            toward[n] *= root
            news[n], shared = error * (root * delay.conj()), overlaps[n + 1 :, n, None] * root
            foreseen[n + 1 :] += shared * news[n]
            toward[n + 1 :] -= shared.conj() * toward[n]
            overlaps[n + 1 :, n + 1 :] -= shared * shared[:, 0].conj()
        toward = toward.transpose(2, 0, 1).copy()
        self._weights += toward.transpose(0, 2, 1) @ news.transpose(2, 0, 1).copy()
        self._doubt -= toward.conj().transpose(0, 2, 1) @ toward
        learnt = power(self._weights).mean(axis=2)
        self._gain += 0.02 * (float(learnt.sum(axis=1).mean()) - self._gain)
        self._diagonal += FRAMES * WANDER * (learnt + self._gain * SPREAD)
        return echo, unsure, later

    def _follow(self, echo: Complex, error: Complex, scale: Audio) -> float:
        """An echo that is late leaves an error a quarter turn from itself, more at high pitch."""
        evidence = float(power(echo).mean(axis=0) @ (TURN**2 * scale)) / FRAMES
        pull = -float((error * echo.conj()).imag.mean(axis=0) @ (TURN * scale)) / FRAMES
        gains = self._timing[0] / (1 + evidence * self._timing[0, 0])
        self._timing -= evidence * np.outer(gains, self._timing[0])
        self._timing = ONWARD @ self._timing @ ONWARD.T + JITTER
        self._drift += gains[1] * pull
        return float(gains[0] * pull + self._drift)


def _taps(played: Complex) -> Complex:
    """[frame, pitch, tap], the newest first."""
    return np.lib.stride_tricks.sliding_window_view(played, TAPS, axis=0)[..., ::-1]
