"""A loudspeaker that never makes its caller wait."""

import threading
import time
from collections.abc import Callable, Collection
from typing import Any, Self

import numpy as np
import soxr
from numpy.typing import NDArray

from device.captures import BLOCKS_A_SECOND, Samples
from device.soundcard import CLOSE_S, close_stream, has_news, is_running, open_stream, start_stream

RETRY_S = 2.0
ASTRAY_S = 1.5
TRAIL_S = 1.5  # Words that follow within this are timed from the same start, to the sample.
STALL_S = 0.2  # Unless playback has fallen this far behind.


class Loudspeaker:
    """Use in `with`. Until its sound card is plugged in it plays nothing, and `fault` says why.

    `name` is any part of a device's name, or None for the best, with `arrays` late. Sounds are
    scaled by `volume`, and no mix of them is ever louder than that.

    While words play, `on_words` gets each block just as the card does, on the card's thread,
    and after them silent blocks for TRAIL_S. With these a microphone can cancel the words.
    """

    def __init__(self, name: str | None, volume: float = 0.8, arrays: Collection[str] = ()) -> None:
        if not 0 <= volume <= 1:
            raise ValueError(f"volume {volume}: give a number from 0 to 1")
        self.name, self.volume = name, volume
        self.fault: str | None = None
        self.on_words: Callable[[Samples], None] = lambda block: None
        self._stream: Any = None
        self._waiting: NDArray[np.float32] = np.zeros(0, np.float32)
        self._words = self._trail = 0  # Samples of each that are still to come.
        self._at = 0.0
        self._arrays, self._played_s = arrays, 0.0
        self._lock = threading.Lock()
        self._wanted, self._closing = name, threading.Event()

    def __enter__(self) -> Self:
        self._connect()
        self._keeper = threading.Thread(target=self._keep, name="loudspeaker", daemon=True)
        self._keeper.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._keeper.join(2 * CLOSE_S)

    def play(self, samples: NDArray[np.float32], rate: int, words: bool = False) -> float:
        """Mixes one channel over whatever is playing. Gives its end, by `time.monotonic()`."""
        stream = self._stream
        if stream is None or not len(samples):
            return time.monotonic()
        sound = soxr.resample(samples.astype(np.float32), rate, stream.samplerate)
        with self._lock:
            short, mix = sorted((sound, self._waiting), key=len)
            mix[: len(short)] += short
            self._waiting, self._words = mix, max(self._words, words * len(sound))
        return time.monotonic() + self._delay + len(samples) / rate

    def stop(self) -> None:
        """Cut short all that is playing."""
        with self._lock:
            self._waiting, self._words = self._waiting[:0], 0

    def _keep(self) -> None:
        while True:
            began, self._played_s = time.monotonic(), 0
            if self._closing.wait(RETRY_S):
                break
            # An unplugged stream may say that it runs, and yet ask for nothing, or without end.
            astray = abs(time.monotonic() - began - self._played_s) > ASTRAY_S
            if self._stream is None:
                self._connect()
            elif astray or not is_running(self._stream):
                self.fault = f"loudspeaker {self.name!r}: has stopped; is it still plugged in?"
                self._disconnect()
            elif not self._wanted and has_news("loudspeaker", self._arrays):
                self._disconnect()
                self._connect()
        self._disconnect()

    def _connect(self) -> None:
        try:
            name, stream = open_stream("loudspeaker", self._wanted, self._give, self._arrays)
            self._delay = float(stream.latency) + 1 / BLOCKS_A_SECOND
            self._rate, self._trail = round(stream.samplerate), 0
            start_stream("loudspeaker", name, stream)
        except OSError as error:
            self.fault = str(error)
        else:
            self.name, self._stream, self.fault = name, stream, None

    def _disconnect(self) -> None:
        self.stop()
        stream, self._stream = self._stream, None
        if stream is not None:
            close_stream(stream)

    def _give(self, block: NDArray[np.float32], count: int, *_: object) -> None:
        with self._lock:
            sound, self._waiting = self._waiting[:count], self._waiting[count:]
            words, self._words = self._words > 0, max(0, self._words - count)
        self._played_s += count / self._rate
        block.fill(0)
        block[: len(sound), 0] = self.volume * sound.clip(-1, 1)
        due = time.monotonic() + self._delay
        if words and (self._trail <= 0 or due - self._at > STALL_S):
            self._at = due
        self._trail = round(TRAIL_S * self._rate) if words else self._trail - count
        if self._trail > 0:
            told = Samples(self._at, self._rate, block * np.float32(words))
            self._at = told.end
            self.on_words(told)
