"""Fits how sure a hearing is when the spotter hears without Vosk."""

from lab.train.ears import sureness
from lab.train.ears.talkers import few_talkers
from speech.engines import SpotterAlone

ROUNDS = 2


def train() -> None:
    sureness.fit(SpotterAlone(), few_talkers(), ROUNDS)
