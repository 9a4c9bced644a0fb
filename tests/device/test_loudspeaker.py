from types import SimpleNamespace

import numpy as np
import pytest

from device import loudspeaker
from device.loudspeaker import TRAIL_S, Loudspeaker

RATE, BLOCK = 16000, 320


@pytest.fixture
def card(monkeypatch):
    """`take` plays some blocks, and `told` has what the loudspeaker has told of its words."""
    card = SimpleNamespace(speaker=Loudspeaker(None, 0.5), told=[], now=0.0)

    def open_stream(kind, name, give, arrays):
        def take(count):
            blocks = np.ones((count, BLOCK, 1), np.float32)
            for block in blocks:
                give(block, BLOCK)
            return blocks.ravel()

        card.take = take
        return "card", SimpleNamespace(samplerate=RATE, latency=0.1)

    monkeypatch.setattr(loudspeaker, "open_stream", open_stream)
    monkeypatch.setattr(loudspeaker, "start_stream", lambda *_: None)
    monkeypatch.setattr(loudspeaker, "is_running", lambda _: True)
    monkeypatch.setattr(loudspeaker, "close_stream", lambda _: None)
    monkeypatch.setattr(loudspeaker, "time", SimpleNamespace(monotonic=lambda: card.now))
    card.speaker.on_words = card.told.append
    with card.speaker:
        yield card


def steady(level, blocks):
    return np.full(blocks * BLOCK, level, np.float32)


def test_words_are_told_as_the_card_got_them_and_tones_alone_are_not(card):
    card.speaker.play(steady(0.2, 200), RATE)
    card.take(5)
    assert not card.told
    card.speaker.play(steady(0.4, 10), RATE, words=True)
    played = card.take(150)
    told = np.concatenate([block.channels[:, 0] for block in card.told])
    assert told[: 10 * BLOCK] == pytest.approx(played[: 10 * BLOCK])
    assert told[5 * BLOCK] == pytest.approx(0.5 * (0.2 + 0.4), abs=0.01)
    assert not told[10 * BLOCK :].any()
    assert len(told) / RATE == pytest.approx(0.2 + TRAIL_S, abs=0.03)


def test_words_that_follow_words_cut_short_are_timed_to_the_sample(card):
    card.speaker.play(steady(0.4, 50), RATE, words=True)
    card.take(3)
    card.speaker.stop()
    card.take(4)
    card.speaker.play(steady(0.4, 50), RATE, words=True)
    card.take(2)
    assert [int(block.channels.any()) for block in card.told] == [1, 1, 1, 0, 0, 0, 0, 1, 1]
    assert np.diff([block.at for block in card.told]) == pytest.approx(BLOCK / RATE)


def test_words_are_timed_afresh_after_a_stall(card):
    card.speaker.play(steady(0.4, 50), RATE, words=True)
    card.take(2)
    card.now = 5
    card.take(2)
    assert [block.at for block in card.told] == pytest.approx([0.12, 0.14, 5.12, 5.14])
