"""Gives a running station a recording for its microphone, or JPEGs for its webcam, on time."""

import time
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from device.camera import Jpegs
from device.captures import BLOCKS_A_SECOND, Frame, Samples
from speech.audio import RATE
from tableref.station import sensors

QUIET_S = 0.5  # So much of the recording's start is heard, round and round, until `start`.


def microphone(path: str, name: str, start: float) -> None:
    track, size = np.load(path, mmap_mode="r"), RATE // BLOCKS_A_SECOND

    def blocks() -> Iterator[Samples]:
        for tick in _ticks(start, BLOCKS_A_SECOND):
            playing = 0 <= tick < len(track) // size
            first = size * (tick if playing else tick % round(QUIET_S * BLOCKS_A_SECOND))
            yield Samples(
                start + tick / BLOCKS_A_SECOND, RATE, np.array(track[first : first + size])
            )

    card = SimpleNamespace(name=name, channel_count=track.shape[1], blocks=blocks)
    vars(sensors)["LiveMicrophone"] = lambda *_: nullcontext(card)


def webcam(folder: str, rate: int, start: float) -> None:
    def frames() -> Iterator[Frame]:
        files, jpegs = sorted(Path(folder).glob("*.jpg")), Jpegs()
        for tick in _ticks(start, rate):
            jpeg = files[min(max(0, tick), len(files) - 1)].read_bytes()
            yield from jpegs.frames(start + tick / rate, jpeg)

    vars(sensors)["open_camera"] = lambda *_: nullcontext(SimpleNamespace(frames=frames))


def _ticks(start: float, rate: int) -> Iterator[int]:
    for tick in count(int((time.monotonic() - start) * rate)):
        time.sleep(max(0, start + (tick + 1) / rate - time.monotonic()))
        yield tick
