"""Simulated players' voices, named "engine/voice" or "engine/voice/child"."""

import hashlib
from functools import lru_cache

import numpy as np
import soundfile
import soxr

from lab.real import CACHE
from lab.sound import engines
from speech.audio import FRAME, RATE, Audio
from tableref.classroom.files import replacing

LEVEL = 0.05  # Root mean square of every utterance.
_ENGINES = {
    "espeak": engines.espeak,
    "flite": engines.flite,
    "kokoro": engines.kokoro,
    "piper": engines.piper,
}


def _with_children(engine: str, names: str) -> tuple[str, ...]:
    return tuple(f"{engine}/{name}{age}" for name in names.split() for age in ("", "/child"))


# The networks learn from neither. Sureness is fitted on the first, and only the second is scored.
TUNING = _with_children(
    "kokoro", "af_jessica af_river am_puck bf_isabella bm_daniel hf_beta jf_tebukuro zf_xiaoni"
)
SCORING = _with_children(
    "kokoro",
    "af_aoede af_heart af_kore af_nova af_sarah am_adam am_eric am_liam am_onyx am_santa "
    "bf_emma bf_lily bm_fable bm_lewis",
)
ESPEAK = tuple(f"espeak/en-us+{variant}" for variant in ("m3", "f2", "m1", "f4", "m7", "f5"))


@lru_cache(maxsize=256)
def say(voice: str, words: str) -> Audio:
    """The words at 16 kHz, with no silence at either end."""
    engine, name, *child = voice.split("/")
    if child:
        return younger(say(f"{engine}/{name}", words), 1.35 if is_male(voice) else 1.22)
    path = CACHE / "voices" / f"{hashlib.sha256(f'{voice} {words}'.encode()).hexdigest()[:20]}.flac"
    if not path.exists():
        samples, rate = _ENGINES[engine](name, words)
        samples = trimmed(soxr.resample(samples, rate, RATE))
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            soundfile.write(draft, samples * LEVEL / samples.std(), RATE)
    return np.asarray(soundfile.read(path, dtype="float32")[0])


def is_male(voice: str) -> bool:
    return any(sign in voice for sign in ("m_", "+m", "john", "klatt", "awb", "kal", "rms"))


def duration(voice: str, words: str) -> float:
    return len(say(voice, words)) / RATE


def trimmed(samples: Audio) -> Audio:
    """Without the frames at either end that are 35 dB or more below the loudest."""
    loudness = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME).std(axis=1)
    loud = np.flatnonzero(loudness > loudness.max() / 56)
    return samples[loud[0] * FRAME : (loud[-1] + 1) * FRAME]


def younger(samples: Audio, factor: float) -> Audio:
    """Pitch and formants raised as by a shorter throat, then stretched back to the same pace."""
    size, slack = 384, 64
    hop = size // 2
    high = np.pad(soxr.resample(samples, RATE * factor, RATE), (slack, 2 * size + slack))
    result = np.zeros(len(samples) + size, np.float32)
    taken = slack - hop
    for at in range(0, len(samples), hop):
        # Of the grains nearby, take the one that best continues the last.
        near = int(at / factor)
        fit = np.correlate(high[near : near + size + 2 * slack], high[max(taken + hop, 0) :][:size])
        taken = near + int(fit.argmax())
        result[at : at + size] += high[taken : taken + size] * np.hanning(size)
    return result[: len(samples)]
