"""Endless labelled sound to learn from: the drills, recut, made younger, in rooms and in noise."""

from dataclasses import dataclass

import numpy as np
import soxr
from numpy.typing import NDArray
from scipy import fft

from lab.sound.effects import whispered
from lab.sound.soundtrack import clatter
from lab.sound.voices import LEVEL, is_male
from lab.train.ears.talkers import Talker, Word, talkers
from speech.audio import FRAME, RATE, WINDOW, Audio, log_mel
from speech.pieces import BLANK, OTHER, pieces

SHARES = {"kokoro": 0.47, "piper": 0.22, "flite": 0.15, "espeak": 0.16}


@dataclass(frozen=True)
class Scene:
    mel: Audio
    pieces: list[int]
    timed: NDArray[np.int64]  # The piece being said in each frame.
    talking: NDArray[np.bool_]  # In each frame.
    overlapped: bool  # A second talker is about as loud, so the pieces are not to be learnt.


@dataclass(frozen=True)
class _Speech:
    samples: Audio
    pieces: list[int]
    timed: NDArray[np.int64]  # By sample.


class Scenes:
    def __init__(self, seed: int) -> None:
        self._rng = rng = np.random.default_rng(seed)
        self._talkers = talkers()
        engines = [talker.voice.split("/")[0] for talker in self._talkers]
        self._shares = [SHARES[engine] / engines.count(engine) for engine in engines]
        self._babbles = [self._babble(int(3 * 8 ** rng.random())) for _ in range(60)]

    def seed(self, seed: int) -> None:
        """So that a run which resumes goes on to new scenes."""
        self._rng = np.random.default_rng(seed)

    def draw(self, frames: int, longest_pause_s: float = 0.0) -> Scene:
        """One stretch of speech; or with `longest_pause_s`, several."""
        rng = self._rng
        talker = self._talker()
        younger = self._younger(talker)
        # Resampling raises a voice and hurries it; a shorter hop slows it down again.
        hop = int(FRAME / younger / np.exp(rng.triangular(-0.3, 0, 0.65)))
        length = (frames - 1) * hop + WINDOW
        speech = self._speech(talker, younger, length, longest_pause_s, silent=rng.random() < 0.05)
        dry, talking, overlapped = speech.samples, _talking(speech.samples, hop), False
        sound = self._room(whispered(dry, rng) if talking.any() and rng.random() < 0.04 else dry)
        if talking.any() and rng.random() < 0.3:
            other = self._talker()
            second = self._speech(other, self._younger(other), length, longest_pause_s).samples
            if rng.random() < 0.3 and (talking & _talking(second, hop)).sum() > 15:
                talking, overlapped = talking | _talking(second, hop), True
                sound += self._room(second) * _gain(rng.uniform(-4, 2))
            else:  # What an array leaves of a neighbour.
                near = np.convolve(talking, np.ones(45) / 22, "same").clip(0, 1)
                second *= np.interp(np.arange(length), np.arange(frames) * hop, near)
                sound += self._room(second) * _gain(rng.uniform(-25, -8))
        sound = self._coloured(sound + self._noise(length)) * _gain(rng.uniform(-20, 14))
        if rng.random() < 0.1:
            sound = np.clip(sound / abs(sound).max() * rng.uniform(1.5, 10), -1, 1)
        mel = log_mel(sound.astype(np.float32), hop)
        for _ in range(rng.integers(3)):
            band = mel[:, rng.integers(76) :][:, : rng.integers(1, 9)]
            band[:] = band.mean()
        return Scene(
            mel, speech.pieces, speech.timed[WINDOW // 2 :: hop][:frames], talking, overlapped
        )

    def _talker(self) -> Talker:
        return self._talkers[self._rng.choice(len(self._talkers), p=self._shares)]

    def _younger(self, talker: Talker) -> float:
        return self._rng.uniform(*((0.9, 1.55) if is_male(talker.voice) else (0.85, 1.38)))

    def _speech(
        self, talker: Talker, younger: float, length: int, pause_s: float, silent: bool = False
    ) -> _Speech:
        rng = self._rng
        track = np.zeros(int(length * younger), np.float32)
        timed, label = np.full(len(track), BLANK), list[int]()
        at = int(rng.choice((0.03, 0.3, 0.3 + pause_s)) * rng.random() * RATE)
        last = 0 if silent else len(track) - int(rng.uniform(0, 0.2) * RATE)
        gap_s, most = rng.choice((0.01, 0.1, 0.4)), rng.choice((1, 3, 9, 9))
        for _ in range(12):
            gain, first = _gain(rng.uniform(-3, 3)), at
            for word in self._run(talker, most):
                if (end := at + len(word.samples)) > last:
                    break
                track[at:end] = word.samples * gain
                for n, piece in enumerate(word.pieces):
                    timed[at + int(0.6 * n * (end - at)) : end] = piece
                at, label = end, label + word.pieces
            if at > first:
                track[first : first + 80] *= np.linspace(0, 1, 80)
                track[at - 80 : at] *= np.linspace(1, 0, 80)
                at += int((gap_s + pause_s * (rng.random() < 0.6)) * rng.random() * RATE)
        samples = np.resize(soxr.resample(track, RATE * younger, RATE, "LQ"), length)
        merged = [
            new for new, old in zip(label, [BLANK, *label], strict=False) if not new == old == OTHER
        ]
        return _Speech(samples, merged, timed[np.linspace(0, len(track) - 1, length).astype(int)])

    def _run(self, talker: Talker, most: int) -> list[Word]:
        """Words that were said one after another. Clipped short, a word is seldom itself."""
        if self._rng.random() < 0.04:  # The drills have too few.
            words = (word for line in talker.lines for word in line)
            if shouts := [word for word in words if word.pieces == pieces(["challenge"])]:
                return [shouts[self._rng.integers(len(shouts))]]
        line = talker.lines[self._rng.integers(len(talker.lines))]
        spoken = [n for n, word in enumerate(line) if word.pieces]
        count = min(len(spoken), int(self._rng.integers(most // 3, most)) + 1)
        first = self._rng.integers(len(spoken) - count + 1)
        run = line[spoken[first] : spoken[first + count - 1] + 1]
        return run if sum(len(word.samples) for word in run) > RATE // 6 else []

    def _room(self, dry: Audio, direct_db: tuple[float, float] = (0, 16)) -> Audio:
        rng = self._rng
        if rng.random() < 0.3:
            return dry.copy()
        tail = rng.standard_normal(int(rng.uniform(0.2, 0.7) * RATE), np.float32)
        tail *= np.geomspace(1, 0.001, len(tail))
        tail[:60] = 0
        tail *= _gain(-rng.uniform(*direct_db)) / np.linalg.norm(tail)
        tail[0] = 1
        size = fft.next_fast_len(len(dry) + len(tail), True)
        wet = fft.irfft(fft.rfft(dry, size) * fft.rfft(tail / np.linalg.norm(tail), size), size)
        return np.asarray(wet[: len(dry)])

    def _coloured(self, sound: Audio, spread_db: float = 4, tilt_db: float = 0) -> Audio:
        """Through some microphone or other, now and then with a telephone's band."""
        rng = self._rng
        size = fft.next_fast_len(len(sound), True)
        hertz = np.array([0, 150, 300, 600, 1000, 1600, 2400, 3400, 4200, 6000, 8000])
        gains = rng.normal(0, spread_db, len(hertz)) + np.linspace(0, tilt_db, len(hertz))
        gains[8:] -= 55 * (rng.random() < 0.12)
        curve = np.interp(np.fft.rfftfreq(size, 1 / RATE), hertz, 10 ** (gains / 20)).astype("f")
        return np.asarray(fft.irfft(fft.rfft(sound, size) * curve, size)[: len(sound)])

    def _noise(self, length: int) -> Audio:
        rng = self._rng
        hiss = self._coloured(rng.standard_normal(length, np.float32), 5, rng.uniform(-40, 0))
        noise = hiss / hiss.std() * LEVEL * _gain(-rng.uniform(10, 65))
        if rng.random() < 0.55:
            babble = self._babbles[rng.integers(len(self._babbles))]
            part = babble[rng.integers(len(babble) - length) :][:length]
            noise += part * LEVEL * _gain(-rng.triangular(2, 5, 26))
        for _ in range(rng.choice((0, 0, 0, 1, 2))):
            clicks = clatter(rng)[: length // 2] * rng.uniform(0.2, 3)
            noise[rng.integers(length - len(clicks)) :][: len(clicks)] += clicks
        return np.asarray(noise, np.float32)

    def _babble(self, voices: int) -> Audio:
        """Mostly talk, but also calls from other tables. Its root mean square is one."""
        rng, length = self._rng, 16 * RATE
        babble = np.zeros(length, np.float32)
        for _ in range(voices):
            talker = self._talker()
            lines = talker.lines
            odds = np.array([1.0 + sum(OTHER in word.pieces for word in line) for line in lines])
            order = rng.choice(len(odds), 10, p=odds / odds.sum())
            run = np.concatenate([word.samples for n in order for word in lines[n]])
            high = soxr.resample(run, RATE * self._younger(talker), RATE, "LQ")
            babble += np.resize(np.roll(high[:: rng.choice((1, -1))], rng.integers(RATE)), length)
        babble = self._room(babble, (-10, 6))
        return np.asarray(babble / babble.std())


def _talking(dry: Audio, hop: int) -> NDArray[np.bool_]:
    """Which frames hold speech. Gaps as short as the closure of a "t" count as speech."""
    frames = np.lib.stride_tricks.sliding_window_view(dry, WINDOW)[::hop]
    loud = frames[:, 120:-120].std(axis=1) > LEVEL / 18
    near = np.convolve(loud, np.ones(11), "same") > 0
    return np.asarray(loud | (np.convolve(near, np.ones(11), "same") == 11))


def _gain(decibels: float) -> float:
    return float(10 ** (decibels / 20))
