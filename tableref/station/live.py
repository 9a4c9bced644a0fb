"""Runs the loop against the clock, with a thread for each sensor."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial

from device.camera import open_camera
from device.captures import Frame
from device.microphone import LiveMicrophone
from device.notify import Service
from speech import arrays
from tableref.games.match import Paused, Resumed
from tableref.station.loop import Loop
from tableref.station.settings import Settings
from tableref.station.stages import Report, Sense

RETRY_S = 2.0
TICK_S = 0.05


class Live:
    """`stop` ends `run` from any thread."""

    def __init__(self, loop: Loop, settings: Settings) -> None:
        self._loop, self._settings = loop, settings
        self.stop = threading.Event()
        self.faults: dict[Sense, str] = {}
        self._paused_for_fault = False
        self._died: BaseException | None = None
        self._devices: dict[Sense, tuple[ExitStack, Iterator[Report]]] = {}

    def connect(self) -> None:
        """Opens the sensors now, so that one that is busy or absent is an error at once."""
        for sense in self._senses():
            self._devices[sense] = self._open(sense)

    def run(self) -> None:
        loop, service = self._loop, Service()
        threads = [
            threading.Thread(target=self._guarded, args=(partial(self._watch, sense),), daemon=True)
            for sense in self._senses()
        ]
        for thread in threads:
            thread.start()
        service.ready()
        try:
            while not self.stop.is_set():
                loop.wait(TICK_S)
                loop.step(time.monotonic())
                service.alive()
        finally:
            self.stop.set()
            for thread in threads:
                thread.join(RETRY_S)
        if self._died:
            raise OSError(f"a worker has died, and the referee stops: {self._died!r}")

    def _senses(self) -> list[Sense]:
        stages: dict[Sense, object] = {"camera": self._loop.sight, "microphone": self._loop.sound}
        return [sense for sense, stage in stages.items() if stage]

    def _open(self, sense: Sense) -> tuple[ExitStack, Iterator[Report]]:
        loop, settings, stack = self._loop, self._settings, ExitStack()
        if sense == "camera":
            sight = loop.sight
            assert sight
            camera = stack.enter_context(
                open_camera(settings.camera or "0", settings.size, settings.rate)
            )
            return stack, (sight.feed(frame, loop.focus) for frame in _newest(camera.frames()))
        sound = loop.sound
        assert sound
        microphone = stack.enter_context(LiveMicrophone(settings.microphone))
        array = settings.mics or arrays.recognise(microphone.name, microphone.channel_count)
        positions = arrays.positions(array) if array else None
        if positions and len(positions) != microphone.channel_count:
            stack.close()
            raise OSError(
                f"microphone {microphone.name!r}: has {microphone.channel_count} channels, "
                f"but {array} has {len(positions)}"
            )
        sound.place(positions)
        return stack, (sound.feed(block, loop.focus) for block in microphone.blocks())

    def _watch(self, sense: Sense) -> None:
        fault: str | None = None
        while not self.stop.is_set():
            try:
                opened = sense in self._devices
                stack, reports = self._devices.pop(sense) if opened else self._open(sense)
                with stack:
                    for report in reports:
                        if self.stop.is_set():
                            return
                        self._loop.report(report)
                        if fault:
                            fault = None
                            self._loop.do(partial(self._mended, sense))
                raise OSError(f"the {sense} has stopped")
            except OSError as error:
                if not fault:
                    fault = str(error)
                    self._loop.do(partial(self._broke, sense, fault))
            self.stop.wait(RETRY_S)

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except BaseException as error:
            self._died = error
            self.stop.set()

    def _broke(self, sense: Sense, fault: str) -> None:
        loop, umpire = self._loop, self._loop.referee.umpire
        self.faults[sense] = fault
        print(f"tableref: {fault}", file=sys.stderr)
        if umpire and umpire.game.paused is None and not umpire.game.over:
            self._paused_for_fault = True
            loop.move(Paused(0))
        loop.referee.say(None, f"I have lost the {sense}. Please plug it in.")
        loop.announcer.panel.show("fault")

    def _mended(self, sense: Sense) -> None:
        loop = self._loop
        del self.faults[sense]
        loop.referee.say(None, f"The {sense} is back.")
        if not self.faults:
            loop.announcer.panel.clear("fault")
            if self._paused_for_fault:
                self._paused_for_fault = False
                loop.move(Resumed(0))


def _newest(frames: Iterator[Frame]) -> Iterator[Frame]:
    """Drains a camera on a thread of its own, so that slow seeing skips frames and never lags."""
    slot: list[Frame | Exception] = []
    filled, wanted = threading.Condition(), True

    def drain() -> None:
        try:
            for frame in frames:
                if not wanted:
                    return
                put(frame)
            put(OSError("the camera has stopped"))
        except Exception as error:
            put(error)

    def put(item: Frame | Exception) -> None:
        with filled:
            slot[:] = [item]
            filled.notify()

    threading.Thread(target=drain, name="camera", daemon=True).start()
    try:
        while True:
            with filled:
                filled.wait_for(lambda: slot)
                item = slot.pop()
            if isinstance(item, Exception):
                raise item
            yield item
    finally:
        wanted = False
