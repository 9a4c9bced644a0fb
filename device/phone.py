"""A phone's browser as the camera and the microphone. The page's server passes on what it sends."""

import io
import queue
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import TypeVar

import numpy as np
from PIL import Image

from device.camera import Jpegs
from device.captures import BLOCKS_A_SECOND, Frame, Samples
from device.microphone import SampleClock

T = TypeVar("T")
STALL_S = 2.0
CLOCK_S = 5.0  # The quickest message in so long tells the phone's clock from ours.
MOST_PIXELS = 4096 * 2304


class Phone:
    """One phone at a time. Its times are seconds on its own clock."""

    def __init__(self) -> None:
        self._pictures: queue.Queue[tuple[float, bytes]] = queue.Queue(2)
        self._blocks: queue.Queue[Samples] = queue.Queue(10 * BLOCKS_A_SECOND)
        self._name: str | None = None
        self._lags: deque[tuple[float, float]] = deque()  # Each after the time of its arrival.
        self._clock, self._next_sample = SampleClock(), 0

    @property
    def here(self) -> bool:
        return bool(self._lags) and time.monotonic() - self._lags[-1][0] < STALL_S

    def admits(self, name: str, sent: float) -> bool:
        """Call as each message arrives. False while another phone is at work."""
        if name != self._name and self.here:
            return False
        if not self.here:  # Its clock may have stood still while it slept.
            self._name, self._clock, self._lags = name, SampleClock(), deque()
        now = time.monotonic()
        self._lags.append((now, now - sent))
        while self._lags[0][0] < now - CLOCK_S:
            self._lags.popleft()
        return True

    def see(self, at: float, jpeg: bytes) -> None:
        try:
            width, height = Image.open(io.BytesIO(jpeg), formats=["JPEG"]).size
        except (OSError, Image.DecompressionBombError):
            raise ValueError("that is not a JPEG picture") from None
        if width * height > MOST_PIXELS or max(width, height) > 4 * min(width, height):
            raise ValueError(f"a picture of {width} by {height} is too large or too narrow")
        with suppress(queue.Full):
            self._pictures.put_nowait((self._ours(at), jpeg))

    def hear(self, end: float, first: int, rate: int, pcm: bytes) -> None:
        """16-bit samples, numbered from `first`, so that a jump is sound that was lost."""
        if not (8000 <= rate <= 192_000 and pcm and len(pcm) % 2 == 0):
            raise ValueError("that is not sound")
        sound = np.frombuffer(pcm, "<i2")[:, None] / np.float32(2**15)
        lost, self._next_sample = first != self._next_sample, first + len(sound)
        if (at := self._clock.place(len(sound) / rate, self._ours(end), lost)) is None:
            return
        size = rate // BLOCKS_A_SECOND
        with suppress(queue.Full):  # The next block's time shows the gap.
            for done in range(0, len(sound), size):
                self._blocks.put_nowait(Samples(at + done / rate, rate, sound[done : done + size]))

    def frames(self) -> Iterator[Frame]:
        """Never ends: it raises OSError when the phone sleeps or is out of reach."""
        jpegs = Jpegs()
        for at, jpeg in _arriving(self._pictures, "pictures"):
            yield from jpegs.frames(at, jpeg)

    def blocks(self) -> Iterator[Samples]:
        return _arriving(self._blocks, "sound")

    def _ours(self, at: float) -> float:
        return min(time.monotonic(), at + min(lag for _, lag in self._lags))


def _arriving(items: queue.Queue[T], what: str) -> Iterator[T]:
    for _ in range(items.qsize()):  # These came while nobody was listening.
        items.get_nowait()
    while True:
        try:
            yield items.get(timeout=STALL_S)
        except queue.Empty:
            raise OSError(f"the phone sends no {what}") from None
