"""A live microphone, with its samples timed by `time.monotonic()`."""

import queue
import time
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import count
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from device.captures import BLOCKS_A_SECOND, Samples
from device.soundcard import close_stream, has_news, open_stream, start_stream

STALL_S = 5.0
BACKLOG_S = 10
LOOK_S = 5
SETTLING_BLOCKS = BLOCKS_A_SECOND // 5
LOST_S = 0.2
MOST_DRIFT = 0.0005  # crystals differ by far less, and a block's share is under one sample


class SampleClock:
    """Times blocks by counting samples, and keeps the count true to when they arrive.

    A block may arrive late but never early, so the promptest of the last second's blocks
    shows how far the count has strayed.
    """

    def __init__(self) -> None:
        self._counted = 0.0
        self._starts: deque[float] = deque(maxlen=BLOCKS_A_SECOND)
        self._start: float | None = None

    def place(self, seconds: float, arrived: float, after_loss: bool) -> float | None:
        """When a block began; None for the first few, which come in a rush."""
        if after_loss:
            self._starts.clear()
        before, self._counted = self._counted, self._counted + seconds
        self._starts.append(arrived - self._counted)
        start = min(self._starts)
        if self._start is None:
            if len(self._starts) < SETTLING_BLOCKS:
                return None
            self._start = start
        elif after_loss or start - self._start > LOST_S:
            self._start = max(start, self._start + seconds)
        else:
            most = seconds * MOST_DRIFT
            self._start += max(-most, min(most, start - self._start))
        return self._start + before


class LiveMicrophone:
    """Use in `with`. `name` is any part of a device's name, or None for the best.

    `blocks()` raises OSError when the microphone goes, and ends when one of `arrays` has come.
    """

    def __init__(self, name: str | None, arrays: Collection[str] = ()) -> None:
        self._wanted, self._arrays = name, arrays
        self._clock = SampleClock()
        self._blocks: queue.Queue[Samples] = queue.Queue(BACKLOG_S * BLOCKS_A_SECOND)

    def __enter__(self) -> Self:
        self.name, self._stream = open_stream("microphone", self._wanted, self._take, self._arrays)
        self.rate: int = round(self._stream.samplerate)
        self.channel_count: int = self._stream.channels
        start_stream("microphone", self.name, self._stream)
        return self

    def __exit__(self, *_: object) -> None:
        close_stream(self._stream)

    def blocks(self) -> Iterator[Samples]:
        for number in count(1):
            looks = not self._wanted and number % (LOOK_S * BLOCKS_A_SECOND) == 0
            if looks and has_news("microphone", self._arrays):
                return
            try:
                yield self._blocks.get(timeout=STALL_S)
            except queue.Empty:
                raise OSError(
                    f"microphone {self.name!r}: has stopped; is it still plugged in?"
                ) from None

    def _take(self, block: NDArray[np.float32], size: int, _: object, status: Any) -> None:
        at = self._clock.place(size / self.rate, time.monotonic(), status.input_overflow)
        if at is not None:
            with suppress(queue.Full):  # the next block's time shows the gap
                self._blocks.put_nowait(Samples(at, self.rate, block.copy()))
