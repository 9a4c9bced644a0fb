"""Times the senses on the demo, and picks a picture size and rate that keep up."""

import time
from collections.abc import Iterator

import cv2
import numpy as np

from device.captures import Frame
from device.recorded import RecordedCamera, RecordedMicrophone
from speech import arrays
from speech.ears import Engine
from tableref.referee.messages import Focus
from tableref.station import demo
from tableref.station.doctor.check import Check
from tableref.station.settings import Settings
from tableref.station.stages import Sight, Sound

VIDEO, ARRAY = demo.FOLDER / "chase.mp4", demo.FOLDER / "chase.ogg"
TRIAL_S = 10.0  # Two throws, two calls and a challenge.
MOST_LOAD = 0.7  # Of one core for each sense; the rest is for bursts, and a warm Pi.
# Frames go before pixels, since small dice are misread and a low rate only delays a ruling.
LIGHTER = [((1920, 1080), 15), ((1920, 1080), 10), ((1920, 1080), 7), ((1280, 720), 7)]


Fit = tuple[tuple[int, int], int, float]  # A size, a rate, and their share of a core.


def fitting(stored: Settings) -> Fit | None:
    """What is stored or, failing that, the best that keeps up."""
    chosen = stored.size, stored.rate
    lighter = [other for other in LIGHTER if _pixels_a_second(*other) < _pixels_a_second(*chosen)]
    trials = ((size, rate, _load(_frame_times(size, rate))) for size, rate in (chosen, *lighter))
    return next((trial for trial in trials if trial[2] <= MOST_LOAD), None)


def judged(stored: Settings, fit: Fit | None) -> Check:
    if fit:
        size, rate, load = fit
        found = f"{size[0]}×{size[1]} at {rate} frames a second takes {load:.0%} of a core"
        if (size, rate) == (stored.size, stored.rate):
            return Check("seeing", "ok", f"keeps up: {found}")
        mend = f"Choose that with: tableref settings size={size[0]}x{size[1]} rate={rate}"
        return Check("seeing", "warning", f"is too slow as it is set, but {found}", mend)
    mend = "Use a faster machine, or play by voice with: tableref settings camera=none"
    return Check("seeing", "warning", "is too slow even with a small picture", mend)


def seeing(stored: Settings) -> Check:
    return judged(stored, fitting(stored))


def hearing(engine: Engine, array: bool) -> Check:
    ears = "an array" if array else "one microphone"
    if (load := _load(_block_times(engine, array))) > MOST_LOAD:
        mend = f"Use a faster machine{', or a single microphone' if array else ''}."
        return Check("hearing", "warning", f"is too slow with {ears}, so rulings come late", mend)
    return Check("hearing", "ok", f"keeps up: {ears} takes {load:.0%} of a core")


def _pixels_a_second(size: tuple[int, int], rate: int) -> int:
    return size[0] * size[1] * rate


def _load(times: Iterator[tuple[float, float]]) -> float:
    """Seconds spent for each second recorded. A hopeless trial ends early."""
    spent = at = 0.0
    for at, seconds in times:
        spent += seconds
        if at >= TRIAL_S or spent > MOST_LOAD * TRIAL_S:
            break
    return spent / max(at, 0.1)


def _clocks() -> tuple[float, float]:
    return time.perf_counter(), time.process_time()


def _since(began: tuple[float, float]) -> float:
    """The lesser clock: other programs swell the first, and spare cores the second."""
    return min(now - then for now, then in zip(_clocks(), began, strict=True))


def _frame_times(size: tuple[int, int], rate: int) -> Iterator[tuple[float, float]]:
    """Decoding a frame of the recording stands for decoding one of the camera's."""
    sight, camera, due = Sight(), RecordedCamera(VIDEO), 0.0
    began = _clocks()
    for frame in camera.frames():
        if frame.at > due - 0.01:
            image = cv2.resize(frame.image_bgr, size).astype(np.uint8, copy=False)
            sight.feed(Frame(frame.at, image), Focus())
            if due:  # The first frame also loads the networks.
                yield frame.at, _since(began) * max(1, rate / camera.rate)
            due += 1 / rate
        began = _clocks()


def _block_times(engine: Engine, array: bool) -> Iterator[tuple[float, float]]:
    positions = arrays.positions(str(demo.MICS)) if array else None
    sound = Sound(engine, positions)
    for number, block in enumerate(RecordedMicrophone(ARRAY if array else VIDEO).blocks()):
        began = _clocks()
        sound.feed(block, Focus())
        if number:  # As does the first block.
            yield block.end, _since(began)
