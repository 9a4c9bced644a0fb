import threading
from itertools import pairwise

import cv2
import numpy as np
import pytest

from device import phone as module
from device.camera import Jpegs
from device.phone import Phone

BLOCK = np.full(640, 1000, "<i2").tobytes()  # 40 ms.


@pytest.fixture
def clock(monkeypatch):
    now = [500.0]
    monkeypatch.setattr(module.time, "monotonic", lambda: now[0])
    return now


def jpeg(level=90, size=(48, 64)):
    return cv2.imencode(".jpg", np.full((*size, 3), level, np.uint8))[1].tobytes()


def after(source, send):
    """All that a source gives of what is sent once it listens, until the phone has gone."""
    got, sender = [], threading.Timer(0.05, send)
    sender.start()
    with pytest.raises(OSError, match="the phone sends no"):
        for item in source:
            got.append(item)
    return got


def test_sound_keeps_its_capture_times_over_slow_wifi_and_lost_sound_is_a_gap(clock, monkeypatch):
    monkeypatch.setattr(module, "STALL_S", 0.6)
    phone = Phone()

    def send():
        for n in (*range(20), *range(25, 30)):
            end = 7 + 0.04 * (n + 1)  # By the phone's own clock.
            clock[0] = max(clock[0], end + 493 + (0.3 if n == 15 else 0))
            assert phone.admits("a", end)
            phone.hear(end, 640 * n, 16000, BLOCK)

    blocks = after(phone.blocks(), send)
    assert blocks[-1].end == pytest.approx(501.2, abs=0.001)
    gaps = [b.at - a.end for a, b in pairwise(blocks) if b.at - a.end > 0.001]
    assert gaps == pytest.approx([0.2], abs=0.001)


def test_a_second_phone_waits_until_the_first_has_gone(clock):
    phone = Phone()
    assert (phone.admits("a", 0), phone.admits("b", 0), phone.here) == (True, False, True)
    clock[0] += 3
    assert (phone.here, phone.admits("b", 9), phone.admits("a", 3)) == (False, True, False)


@pytest.mark.parametrize(
    "data", [b"", b"words", jpeg(size=(8, 64)), jpeg(size=(4000, 4000))], ids=range(4)
)
def test_what_is_no_fit_picture_is_refused(data):
    phone = Phone()
    phone.admits("a", 0)
    with pytest.raises(ValueError, match=r"JPEG|too large or too narrow"):
        phone.see(0, data)


def test_a_picture_that_is_sent_twice_counts_once_but_a_still_one_goes_on():
    jpegs, sent = Jpegs(), [jpeg(10), jpeg(50), *[jpeg(90)] * 5]
    kept = [n for n, one in enumerate(sent) if list(jpegs.frames(n / 15, one))]
    assert kept == [0, 1, 2, 5, 6]
