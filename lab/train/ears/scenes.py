"""Endless labelled sound to learn from: the drills, recut, made younger, in rooms and in noise."""

import json
import pickle
from dataclasses import dataclass

import numpy as np
import soxr
import vosk
from scipy import fft

from lab import vosk_model
from lab.real import CACHE
from lab.sound import drills
from lab.sound.effects import whispered
from lab.sound.soundtrack import clatter
from lab.sound.voices import is_male, say
from speech.audio import FRAME, RATE, WINDOW, Audio, log_mel
from speech.engines import Vosk, pcm
from speech.pieces import OTHER, pieces

ROWS = 180  # Of 30 ms each, in a scene.
SHARES = {"kokoro": 0.62, "piper": 0.24, "espeak": 0.14}


@dataclass(frozen=True)
class Clip:
    samples: Audio
    pieces: list[int]


@dataclass
class Talker:
    voice: str
    lines: list[Clip]
    words: list[Clip]


@dataclass(frozen=True)
class Scene:
    mel: Audio
    pieces: list[int] | None  # None where two talk as loudly as each other.
    talkers: Audio  # How many are speaking in each row.


def talkers() -> list[Talker]:
    """Each voice's lines, and the single words cut from them where Vosk finds their edges."""
    saved = CACHE / "ears" / "talkers.pickle"
    if saved.exists():
        return list(pickle.loads(saved.read_bytes()))
    model = Vosk(vosk_model.folder()).model
    found: dict[str, Talker] = {}
    for voice, text in drills.lines():
        talker = found.setdefault(voice, Talker(voice, [], []))
        samples, words = say(voice, text), text.lower().replace(",", "").strip("!").split()
        talker.lines.append(Clip(samples, pieces(words)))
        if not voice.startswith("espeak"):
            talker.words += _cut(model, samples, words)
    saved.parent.mkdir(parents=True, exist_ok=True)
    saved.write_bytes(pickle.dumps(list(found.values())))
    return list(found.values())


def _cut(model: object, samples: Audio, words: list[str]) -> list[Clip]:
    recogniser = vosk.KaldiRecognizer(model, RATE, json.dumps([" ".join(words)]))
    recogniser.SetWords(True)
    padded = np.pad(samples, RATE // 10)
    recogniser.AcceptWaveform(pcm(padded))
    timed = json.loads(recogniser.FinalResult()).get("result", [])
    if [word["word"] for word in timed] != words:
        return []
    cuts = [padded[int(word["start"] * RATE) : int(word["end"] * RATE)] for word in timed]
    return [
        Clip(cut * np.interp(np.arange(n), (0, 80, n - 80, n), (0, 1, 1, 0)).astype("f"), spelling)
        for cut, spelling in zip(cuts, (pieces([word]) for word in words), strict=True)
        if (n := len(cut)) > RATE // 7
    ]


class Scenes:
    def __init__(self, seed: int) -> None:
        self._rng = rng = np.random.default_rng(seed)
        self._talkers = talkers()
        engines = [talker.voice.split("/")[0] for talker in self._talkers]
        self._shares = [SHARES[engine] / engines.count(engine) for engine in engines]
        self._babbles = [self._babble(int(3 * 8 ** rng.random())) for _ in range(60)]

    def draw(self) -> Scene:
        rng = self._rng
        talker = self._talker()
        younger = self._younger(talker)
        # Resampling raises a voice and hurries it; a shorter hop slows it down again.
        hop = int(FRAME / younger / np.exp(rng.uniform(-0.25, 0.4)))
        length = (3 * ROWS + 3) * hop + WINDOW
        dry, label = self._speech(talker, younger, length)
        talking = _talking(dry, hop)
        sound = self._room(whispered(dry, rng) if label and rng.random() < 0.04 else dry)
        clear = True
        if label and rng.random() < 0.3:
            other = self._talker()
            second, _ = self._speech(other, self._younger(other), length)
            below = rng.uniform(-2, 4) if (equal := rng.random() < 0.3) else rng.uniform(8, 25)
            if equal:
                talking, clear = talking + _talking(second, hop), False
            else:
                near = np.convolve(talking, np.ones(15) / 8, "same").clip(0, 1)
                second *= np.interp(np.arange(length), np.arange(ROWS) * 3 * hop, near)
            sound += self._room(second) * 10 ** (-below / 20)
        sound += self._noise(length)
        sound = self._coloured(sound) * 10 ** (rng.uniform(-28, 14) / 20)
        if rng.random() < 0.1:
            sound = np.clip(sound / abs(sound).max() * rng.uniform(1.5, 10), -1, 1)
        mel = log_mel(sound.astype(np.float32), hop)
        for _ in range(rng.integers(3)):
            band = mel[:, rng.integers(38) :][:, : rng.integers(1, 5)]
            band[:] = band.mean()
        return Scene(mel, label if clear else None, talking)

    def _talker(self) -> Talker:
        return self._talkers[self._rng.choice(len(self._talkers), p=self._shares)]

    def _younger(self, talker: Talker) -> float:
        return self._rng.uniform(*((0.9, 1.55) if is_male(talker.voice) else (0.85, 1.38)))

    def _speech(self, talker: Talker, younger: float, length: int) -> tuple[Audio, list[int]]:
        rng = self._rng
        track = np.zeros(int(length * younger), np.float32)
        at, label = int(rng.choice((0.1, 1, 2)) * rng.random() * RATE), list[int]()
        for _ in range(0 if rng.random() < 0.04 else 6):
            spliced = talker.words and rng.random() < 0.55
            pool, count = (talker.words, rng.integers(1, 7)) if spliced else (talker.lines, 1)
            gain, gap = 10 ** (rng.uniform(-3, 3) / 20), rng.choice((0.01, 0.1, 0.4))
            for clip in (pool[n] for n in rng.integers(len(pool), size=count)):
                if at + len(clip.samples) < len(track) - RATE // 3:
                    track[at : at + len(clip.samples)] = clip.samples * gain * rng.uniform(0.8, 1.2)
                    at += len(clip.samples) + int(gap * rng.random() * RATE)
                    label += clip.pieces
            at += int(rng.uniform(0.1, 1.3) * RATE)
        return np.resize(soxr.resample(track, RATE * younger, RATE, "LQ"), length), label

    def _room(self, dry: Audio, direct_db: tuple[float, float] = (0, 16)) -> Audio:
        rng = self._rng
        if rng.random() < 0.25:
            return dry.copy()
        tail = rng.standard_normal(int(rng.uniform(0.2, 0.7) * RATE), np.float32)
        tail *= np.geomspace(1, 0.001, len(tail))
        tail[:60] = 0
        tail *= 10 ** (-rng.uniform(*direct_db) / 20) / np.linalg.norm(tail)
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
        gains[8:] -= 45 * (rng.random() < 0.12)
        curve = np.interp(np.fft.rfftfreq(size, 1 / RATE), hertz, 10 ** (gains / 20)).astype("f")
        return np.asarray(fft.irfft(fft.rfft(sound, size) * curve, size)[: len(sound)])

    def _noise(self, length: int) -> Audio:
        rng = self._rng
        hiss = self._coloured(rng.standard_normal(length, np.float32), 5, rng.uniform(-40, 0))
        noise = hiss / hiss.std() * 0.05 * 10 ** (-rng.uniform(10, 65) / 20)
        if rng.random() < 0.55:
            babble = self._babbles[rng.integers(len(self._babbles))]
            part = babble[rng.integers(len(babble) - length) :][:length]
            noise += part * 0.05 * 10 ** (-rng.triangular(2, 5, 26) / 20)
        for _ in range(rng.choice((0, 0, 1, 3))):
            clicks = clatter(rng) * rng.uniform(0.2, 3)
            noise[rng.integers(length - len(clicks)) :][: len(clicks)] += clicks
        return np.asarray(noise, np.float32)

    def _babble(self, voices: int) -> Audio:
        """Mostly talk, but also calls from other tables. Its root mean square is one."""
        rng, length = self._rng, 16 * RATE
        babble = np.zeros(length, np.float32)
        for _ in range(voices):
            talker = self._talker()
            odds = np.array([5.0 if OTHER in line.pieces else 1.0 for line in talker.lines])
            order = rng.choice(len(odds), 14, p=odds / odds.sum())
            run = [np.pad(talker.lines[n].samples, (rng.integers(RATE // 2), 0)) for n in order]
            high = soxr.resample(np.concatenate(run), RATE * self._younger(talker), RATE, "LQ")
            babble += np.resize(high[:: rng.choice((1, -1))], length)
        babble = self._room(babble, (-10, 6))
        return np.asarray(babble / babble.std())


def _talking(dry: Audio, hop: int) -> Audio:
    """For each row, whether its newest frames hold speech. Short gaps count as speech."""
    start = 4 * hop + (WINDOW - hop) // 2
    rows = np.pad(dry, (0, start))[start:][: ROWS * 3 * hop].reshape(ROWS, -1)
    loud = rows.std(axis=1) > 0.003
    near = np.convolve(loud, np.ones(3), "same") > 0
    return np.asarray(loud | (np.convolve(near, np.ones(3), "same") == 3), np.float32)
