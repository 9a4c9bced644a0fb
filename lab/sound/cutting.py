"""Cuts a line into its words, where PocketSphinx finds their edges."""

from functools import cache
from itertools import pairwise

import numpy as np
import pocketsphinx

from speech.audio import FRAME, RATE, Audio
from speech.engines import pcm
from speech.words import PLURALS, UNITS


def cut(samples: Audio, text: str) -> list[tuple[str, Audio]]:
    """Each word with its sound, and "" for a pause. Nothing, if the words cannot be found."""
    aligner, words = _aligner(), text.lower().replace(",", "").strip("!").split()
    if not all(map(aligner.lookup_word, words)):
        return []
    padded = np.pad(samples, RATE // 10)
    hiss = np.random.default_rng(0).standard_normal(len(padded), np.float32) * 3e-4
    aligner.set_align_text(" ".join(words))
    aligner.start_utt()
    aligner.process_raw(pcm(padded + hiss), full_utt=True)
    aligner.end_utt()
    spans = [
        (one.word.split("(")[0] if one.word[0].isalpha() else "", one.start_frame)
        for one in aligner.seg() or ()
    ]
    if [word for word, _ in spans if word] != words:
        return []
    return [
        (word, padded[start * FRAME : end * FRAME])
        for (word, start), (_, end) in pairwise([*spans, ("", len(padded) // FRAME)])
        if end > start
    ]


@cache
def _aligner() -> pocketsphinx.Decoder:
    aligner = pocketsphinx.Decoder(lm=None, bestpath=False, loglevel="FATAL")
    for plural, value in PLURALS.items():
        if not aligner.lookup_word(plural):
            aligner.add_word(plural, f"{aligner.lookup_word(UNITS[value])} Z")
    return aligner
