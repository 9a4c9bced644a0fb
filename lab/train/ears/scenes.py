"""Endless labelled sound to learn from: the talkers made younger, in rooms and in noise."""

from dataclasses import dataclass

import numpy as np
import soxr
from numpy.typing import NDArray

from lab.sound.effects import whispered
from lab.sound.soundtrack import clatter
from lab.sound.voices import LEVEL
from lab.train.ears import spoiling
from lab.train.ears.spoiling import coloured, gain, in_room
from lab.train.ears.talkers import Line, Talker, talkers
from speech.audio import FRAME, RATE, WINDOW, Audio, log_mel

SHARES = {"kokoro": 0.74, "piper": 0.08, "flite": 0.11, "espeak": 0.07}
HIGHEST_HZ = 440
BABBLES = 200


@dataclass(frozen=True)
class Scene:
    mel: Audio
    words: list[str]
    talking: NDArray[np.bool_]  # In each frame.
    overlapped: bool  # A second talker is about as loud, so the words are not to be learnt.


class Scenes:
    def __init__(self) -> None:
        self._rng = rng = np.random.default_rng(0)
        everyone = talkers("training")
        self._talkers = [[one for one in everyone if one.engine == engine] for engine in SHARES]
        self._babbles = [self._babble(int(3 * 8 ** rng.random())) for _ in range(BABBLES)]

    def seed(self, seed: int) -> None:
        self._rng = np.random.default_rng(seed)

    def draw(self, frames: int, longest_pause_s: float = 0.0) -> Scene:
        """One stretch of speech; or with `longest_pause_s`, several."""
        rng = self._rng
        talker = self._talker()
        younger = self._younger(talker)
        # Resampling raises a voice and hurries it; a shorter hop slows it down again.
        hop = int(FRAME / younger / np.exp(rng.triangular(-0.4, 0, 0.45)))
        length = (frames - 1) * hop + WINDOW
        dry, words = self._speech(talker, younger, length, longest_pause_s)
        if rng.random() < 0.04:
            dry, words = np.zeros_like(dry), []
        talking, overlapped = _talking(dry, hop), False
        sound = in_room(whispered(dry, rng) if words and rng.random() < 0.04 else dry, rng)
        if words and rng.random() < 0.3:
            other = self._talker()
            second, _ = self._speech(other, self._younger(other), length, longest_pause_s)
            if rng.random() < 0.3 and (talking & _talking(second, hop)).sum() > 15:
                talking, overlapped = talking | _talking(second, hop), True
                sound += in_room(second, rng) * gain(rng.uniform(-4, 2))
            else:  # What an array leaves of a neighbour.
                near = np.convolve(talking, np.ones(45) / 22, "same").clip(0, 1)
                second *= np.interp(np.arange(length), np.arange(frames) * hop, near)
                sound += in_room(second, rng) * gain(rng.uniform(-25, -8))
        sound = coloured(sound + self._noise(length), rng) * gain(rng.uniform(-20, 14))
        if rng.random() < 0.1:
            sound = np.clip(sound / abs(sound).max() * rng.uniform(1.5, 10), -1, 1)
        mel = spoiling.other_throat(log_mel(sound.astype(np.float32), hop), younger, rng)
        order = spoiling.uneven(frames, rng)
        return Scene(spoiling.blotted(mel[order], rng), words, talking[order], overlapped)

    def _talker(self) -> Talker:
        alike = self._talkers[self._rng.choice(len(SHARES), p=list(SHARES.values()))]
        return alike[self._rng.integers(len(alike))]

    def _younger(self, talker: Talker) -> float:
        most = 1.6 if talker.pitch < 165 else 1.4
        return min(self._rng.uniform(0.85, most), max(1.1, HIGHEST_HZ / talker.pitch))

    def _speech(
        self, talker: Talker, younger: float, length: int, pause_s: float
    ) -> tuple[Audio, list[str]]:
        rng, words = self._rng, []
        track = np.zeros(int(length * younger), np.float32)
        at = int(rng.choice((0.02, 0.35, 0.35 + pause_s)) * rng.random() * RATE)
        last, gap_s = len(track) - int(rng.uniform(0, 0.2) * RATE), rng.choice((0.03, 0.2, 0.6))
        for _ in range(rng.choice((2, 8, 8))):
            line = self._line(talker, last - at)
            if line is None:
                continue
            said = line.samples * gain(rng.uniform(-4, 3))
            if rng.random() < 0.3:  # Voices trail off, and swell.
                said *= np.geomspace(gain(rng.uniform(-8, 4)), gain(rng.uniform(-8, 4)), len(said))
            track[at : at + len(said)] = said
            at += len(said) + int((gap_s + pause_s * (rng.random() < 0.6)) * rng.random() * RATE)
            words += line.words
        return np.resize(soxr.resample(track, RATE * younger, RATE, "LQ"), length), words

    def _line(self, talker: Talker, room: int) -> Line | None:
        picks = (talker.lines[n] for n in self._rng.integers(len(talker.lines), size=3))
        return next((line for line in picks if len(line.samples) <= room), None)

    def _noise(self, length: int) -> Audio:
        rng = self._rng
        hiss = coloured(rng.standard_normal(length, np.float32), rng, 5, rng.uniform(-40, 0))
        noise = hiss / hiss.std() * LEVEL * gain(-rng.uniform(8, 75))
        if rng.random() < 0.55:
            babble = self._babbles[rng.integers(len(self._babbles))]
            part = babble[rng.integers(len(babble) - length) :][:length]
            noise += part * LEVEL * gain(-rng.triangular(1, 4, 28))
        for _ in range(rng.choice((0, 0, 0, 1, 2))):
            burst = (clatter if rng.random() < 0.4 else spoiling.puff)(rng)[: length // 2]
            noise[rng.integers(length - len(burst)) :][: len(burst)] += burst * rng.uniform(0.2, 3)
        return np.asarray(noise, np.float32)

    def _babble(self, voices: int) -> Audio:
        """Talk, and calls from other tables. Its root mean square is one."""
        rng, length = self._rng, 16 * RATE
        babble = np.zeros(length, np.float32)
        for _ in range(voices):
            talker = self._talker()
            order = rng.permutation(len(talker.lines))[:10]
            run = np.concatenate([np.pad(talker.lines[n].samples, (0, 2000)) for n in order])
            high = soxr.resample(run, RATE * self._younger(talker), RATE, "LQ")
            babble += np.resize(np.roll(high[:: rng.choice((1, -1))], rng.integers(RATE)), length)
        babble = in_room(babble, rng, (-10, 6))
        return np.asarray(babble / babble.std())


def _talking(dry: Audio, hop: int) -> NDArray[np.bool_]:
    """Which frames hold speech. Gaps as short as the closure of a "t" count as speech."""
    frames = np.lib.stride_tricks.sliding_window_view(dry, WINDOW)[::hop]
    loud = frames[:, 120:-120].std(axis=1) > LEVEL / 18
    near = np.convolve(loud, np.ones(11), "same") > 0
    return np.asarray(loud | (np.convolve(near, np.ones(11), "same") == 11))
