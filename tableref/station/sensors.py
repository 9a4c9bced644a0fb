"""Opens a live camera or microphone and feeds it to its stage."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from device.camera import find_camera, open_camera
from device.captures import BLOCKS_A_SECOND, Frame
from device.microphone import LiveMicrophone
from device.planes import Planes
from speech import arrays
from tableref.referee.messages import Focus
from tableref.station.settings import Settings
from tableref.station.stages import Report, Sight, Sound
from vision.changes import shrink
from vision.tracker import FRAME_S


@contextmanager
def seeing(
    sight: Sight, settings: Settings, focus: Callable[[], Focus]
) -> Iterator[Iterator[Report]]:
    with (
        _newest(sight.phone.frames()) if sight.phone else watching(settings) as frames,
        _newest(_unpacked(frames, sight), "decoder") as ready,
    ):
        yield (sight.feed(frame, focus()) for frame in ready)


def _unpacked(frames: Iterator[Frame], sight: Sight) -> Iterator[Frame]:
    """While every frame is looked at, decoding is as much work as seeing, and gets its own core."""
    last = -math.inf
    for frame in frames:
        if frame.at - last >= FRAME_S:
            last = frame.at
            if sight.busy and isinstance(picture := frame.unpack(), Planes):
                shrink(picture)
            yield frame


@contextmanager
def watching(settings: Settings) -> Iterator[Iterator[Frame]]:
    if not (spec := settings.camera or find_camera()):
        raise OSError("no camera was found; is one plugged in?")
    with open_camera(spec, settings.size, settings.rate) as camera:  # noqa: SIM117
        with _newest(camera.frames()) as frames:
            yield frames


@contextmanager
def hearing(
    sound: Sound, settings: Settings, focus: Callable[[], Focus]
) -> Iterator[Iterator[Report]]:
    if sound.phone:
        sound.place(None)
        sound.card = "a phone"
        yield (sound.feed(block, focus()) for block in sound.phone.blocks())
        return
    with LiveMicrophone(settings.microphone, arrays.CARDS) as microphone:
        card, count, blocks = microphone.name, microphone.channel_count, microphone.blocks()
        array = settings.mics or arrays.recognise(card, count)
        places = arrays.fitted(array, f"microphone {card!r}", count) if array else None
        first = list(islice(blocks, BLOCKS_A_SECOND // 2 if places else 0))
        sound.trouble = None
        if places and arrays.is_muted(places, np.concatenate([one.channels for one in first])):
            sound.trouble = f"the array's raw channels are muted; {arrays.UNMUTE}"
        elif not array and any(known.casefold() in card.casefold() for known in arrays.CARDS):
            sound.trouble = f"the array gives only {count} channels; load its six-channel firmware"
        sound.place(None if sound.trouble else places)
        sound.card, used = card, 1 if sound.trouble else count
        yield (
            sound.feed(replace(block, channels=block.channels[:, :used]), focus())
            for block in chain(first, blocks)
        )


@contextmanager
def _newest(frames: Iterator[Frame], name: str = "frames") -> Iterator[Iterator[Frame]]:
    """Drains a camera on a thread of its own, so that slow seeing skips frames and never lags."""
    slot: list[Frame | Exception] = []
    filled, closing = threading.Condition(), threading.Event()

    def drain() -> None:
        try:
            for frame in frames:
                if closing.is_set():
                    return
                put(frame)
        except Exception as error:
            put(error)

    def put(item: Frame | Exception) -> None:
        with filled:
            slot[:] = [item]
            filled.notify()

    def take() -> Iterator[Frame]:
        drainer.start()
        while True:
            with filled:
                filled.wait_for(lambda: slot)
                item = slot.pop()
            if isinstance(item, Exception):
                raise item
            yield item

    drainer = threading.Thread(target=drain, name=name, daemon=True)
    try:
        yield take()
    finally:
        closing.set()
        if drainer.is_alive():
            drainer.join()  # Closing a camera in the middle of a read crashes the process.
