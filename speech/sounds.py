"""The sounds of English. The spotter knows no names, but it can tell what one should sound like."""

# ruff: noqa: RUF001

import os
import re
import subprocess
from collections.abc import Iterable

_SOUNDS = """
AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH UH UW V W Y Z ZH
"""
SOUNDS = ("", *_SOUNDS.split())
PATIENCE_S = 3

# espeak-ng's American phonemes. Marks of stress and length are skipped.
_SPELLINGS = """
ɑ=AA ɒ=AA æ=AE a=AE ʌ=AH ə=AH ɐ=AH ɔ=AO o=AO aʊ=AW aɪ=AY b=B tʃ=CH d=D ð=DH ɛ=EH e=EH ɚ=ER ɚ_ɹ=ER
ɜ=ER ɜː_ɹ=ER eɪ=EY f=F ɡ=G h=HH ɪ=IH ᵻ=IH i=IY dʒ=JH k=K x=K l=L ɬ=L m=M n=N ŋ=NG oʊ=OW ɔɪ=OY p=P
ɹ=R r=R ɹ_ɹ=R s=S ʃ=SH t=T ɾ=T ʔ=T θ=TH ʊ=UH u=UW v=V w=W j=Y z=Z ʒ=ZH
"""
_NUMBERS = {pair.split("=")[0]: SOUNDS.index(pair.split("=")[1]) for pair in _SPELLINGS.split()}
_PHONEME = re.compile("|".join(sorted(_NUMBERS, key=len, reverse=True)))
_known: dict[str, list[int]] = {}


def sounds(words: Iterable[str]) -> list[int]:
    """Nothing, unless every word has sounds. None has, where espeak-ng is missing."""
    learn(words := list(words))
    each = [_known[word] for word in words]
    return [sound for word in each for sound in word] if all(each) else []


def learn(words: Iterable[str]) -> None:
    """Looks up all new words in one process, since starting one holds up live hearing."""
    if not (new := sorted(set(words) - _known.keys())):
        return
    lines = _espeak(new)
    if len(lines) != len(new):  # A very long word runs over several lines.
        lines = [" ".join(_espeak([word])) for word in new]
    for word, line in zip(new, lines, strict=True):
        plain = re.sub(r"\(.*?\)", "", line).replace("n̩", "ə_n")  # "(ko)" names a language.
        _known[word] = [_NUMBERS[phoneme] for phoneme in _PHONEME.findall(plain)]


def _espeak(words: list[str]) -> list[str]:
    try:
        return subprocess.run(
            ["espeak-ng", "-q", "--ipa", "--sep=_", "-b", "1", "-v", "en-us"],
            input="".join(f"{word}\n" for word in words),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE_S,
            check=True,
            env=espeak_environment(),
        ).stdout.splitlines()
    except (OSError, subprocess.SubprocessError):
        return [""] * len(words)


def espeak_environment() -> dict[str, str]:
    """Even when it plays nothing, espeak-ng's search for a sound server leaves files in HOME."""
    return {**os.environ, "PULSE_SERVER": f"unix:{os.devnull}"}
