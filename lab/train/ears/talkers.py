"""The talkers that the networks learn from, and others on whom sureness is fitted."""

import multiprocessing
import os
import pickle
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Literal

import numpy as np

from lab.real import CACHE
from lab.sound.voices import LEVEL, TUNING, say, trimmed
from lab.train.ears.accents import lexicon
from lab.train.ears.drills import figures, line
from speech.audio import RATE, Audio, pitch

Purpose = Literal["training", "tuning"]

# The two share no voice with each other, or with those that are scored.
_KOKORO = {
    "training": "af_alloy af_bella af_nicole af_sky am_echo am_fenrir am_michael bf_alice "
    "bm_george ef_dora em_alex ff_siwis hf_alpha hm_omega hm_psi if_sara im_nicola jf_alpha "
    "jf_gongitsune jf_nezumi jm_kumo pf_dora pm_alex zf_xiaobei zf_xiaoxiao zf_xiaoyi zm_yunjian "
    "zm_yunxi zm_yunxia zm_yunyang",
    "tuning": " ".join(voice.split("/")[1] for voice in TUNING[::2]),
}
_BLENDS = {"training": 900, "tuning": 400}
_DIALECTS = ("en-us", "en-us-nyc", "en-gb", "en-gb-scotland", "en-gb-x-rp", "en-029")
_THROATS = ("m1", "m2", "m3", "m4", "m7", "f1", "f2", "f3", "f4", "f5", "klatt", "whisper", "Annie")
_LINES = {
    "training": {
        "piper/en_US-ljspeech-medium": 500,
        **{f"flite/{name}": 450 for name in ("kal16", "rms", "slt")},
        **{f"espeak/{dialect}+{throat}": 10 for dialect in _DIALECTS for throat in _THROATS},
    },
    "tuning": {"piper/en_US-john-medium": 250, "flite/awb": 250},
}
_CLEAR = {
    **dict.fromkeys(TUNING[::2], 32),
    "piper/en_US-john-medium": 96,
    "piper/en_GB-cori-high": 64,
}
_SLOW = {**dict.fromkeys(TUNING[::2], 8), "piper/en_GB-cori-high": 16}
_QUICK = {"piper/en_US-john-medium": 260, "flite/awb": 260}


@dataclass(frozen=True)
class Line:
    text: str  # With its punctuation.
    samples: Audio

    @property
    def words(self) -> list[str]:
        return self.text[:-1].replace(",", "").split()


@dataclass(frozen=True)
class Talker:
    engine: str
    pitch: float
    lines: list[Line]


def talkers(purpose: Purpose) -> list[Talker]:
    lexicon()  # Once, and not by every worker.
    plain = _kept(f"{purpose} voices", _plain, _LINES[purpose].items())
    return plain + _kept(f"{purpose} blends", partial(_blended, purpose), range(_BLENDS[purpose]))


def clear_talkers() -> list[Talker]:
    """For tuning. They have no accent, and say calls and numbers."""
    return _kept("clear voices", _clear, _CLEAR.items())


def halting_talkers() -> list[Talker]:
    """For tuning. They say each word by itself, as the networks never heard it done."""
    return _kept("halting voices", _halting, [*_CLEAR, "flite/awb"])


def few_talkers() -> list[list[Talker]]:
    """For tuning: mixed, clear and halting casts that one core makes in minutes."""
    return [
        _kept("few mixed voices", _plain, (_QUICK | _SLOW).items()),
        _kept("few clear voices", _clear, _SLOW.items()),
        _kept("few halting voices", _halting, _QUICK),
    ]


def _kept(name: str, make: Callable[..., Talker | None], jobs: Iterable[object]) -> list[Talker]:
    saved = CACHE / "ears" / f"{name}.pickle"
    if not saved.exists():
        with multiprocessing.get_context("spawn").Pool(min(os.cpu_count() or 1, 8)) as pool:
            made = list(filter(None, pool.imap(make, jobs)))
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.write_bytes(pickle.dumps(made))
    return list(pickle.loads(saved.read_bytes()))


def _plain(job: tuple[str, int]) -> Talker | None:
    (voice, count), rng = job, Random(job[0])
    texts = [line(rng) + rng.choice(".!") for _ in range(count)]
    return _talker(voice.split("/")[0], [(text, say(voice, text)) for text in texts])


def _clear(job: tuple[str, int]) -> Talker | None:
    (voice, count), rng = job, Random(job[0])
    texts = [figures(rng) + "." for _ in range(count)]
    return _talker(voice.split("/")[0], [(text, say(voice, text)) for text in texts])


def _halting(voice: str) -> Talker | None:
    rng = Random(f"{voice} halting")

    def said(text: str) -> Audio:
        words = (say(voice, word) for word in text.replace(",", "").split())
        return np.concatenate([np.pad(one, (0, rng.randrange(RATE // 6))) for one in words])

    texts = [figures(rng) for _ in range(120)]
    return _talker(voice.split("/")[0], [(text + ".", said(text)) for text in texts])


def _blended(purpose: Purpose, number: int) -> Talker | None:
    from lab.train.ears.blends import blend  # The other talkers need no PyTorch.

    return _talker("kokoro", blend(_KOKORO[purpose].split(), f"{purpose} {number}"))


def _talker(engine: str, said: list[tuple[str, Audio]]) -> Talker | None:
    cut = [(text, trimmed(sound)) for text, sound in said if sound.std() > LEVEL / 10]
    lines = [Line(text, sound * np.float32(LEVEL / sound.std())) for text, sound in cut]
    if not lines:
        return None
    return Talker(engine, pitch(np.concatenate([one.samples for one in lines[:20]])), lines)
