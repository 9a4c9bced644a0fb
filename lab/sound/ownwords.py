"""Phrases in people's own words, written by a model that had no sight of the grammar."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast, get_args

import numpy as np

from lab.sound.voices import say
from speech.audio import RATE, Audio
from speech.hearings import (
    Challenge,
    Command,
    CommandName,
    Equation,
    Me,
    Number,
    Phrase,
    Player,
    Remark,
    RemarkName,
    YesNo,
)

NAMES = ("Ben", "Freya", "Isabel", "Jen", "Mary", "Toby", "Xochitl", "Siobhan", "Zoë")
_LABELS: dict[str, Phrase | None] = {
    **{"yes": YesNo(True), "no": YesNo(False), "me": Me(), "challenge": Challenge()},
    **{name: Player(seat) for seat, name in enumerate(NAMES)},
    **{name: Command(name) for name in get_args(CommandName)},
    **{name: Remark(name) for name in get_args(RemarkName)},
    "nothing": None,
}


@dataclass(frozen=True)
class Written:
    kind: str
    words: str  # A pause is its seconds, in square brackets.
    meant: Phrase | None

    def said(self, voice: str) -> Audio:
        parts = [part.strip() for part in re.split(r"\[([\d.]+)\]", self.words)]
        sounds = (
            np.zeros(int(float(part) * RATE), np.float32) if n % 2 else say(voice, part)
            for n, part in enumerate(parts)
            if part
        )
        return np.concatenate(list(sounds))


def written(purpose: str) -> Sequence[Written]:
    """For "tuning" or for "scoring"."""
    lines = Path(__file__).with_name(f"{purpose}.tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    return [Written(kind, words, _meant(label)) for kind, words, label in rows]


def _meant(label: str) -> Phrase | None:
    if label in _LABELS:
        return _LABELS[label]
    if "=" not in label:
        return Number(int(label))
    a, op, b, _, answer = label.split()
    return Equation(int(a), cast(Any, op), int(b), int(answer))
