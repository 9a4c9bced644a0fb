"""Runs the loop against the clock, with a thread for each sensor. A lost sensor pauses the game."""

import logging
import math
import queue
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import partial
from typing import Any

from device.notify import Service
from speech.hearings import Hearing
from tableref.games.match import Paused, Resumed
from tableref.referee.messages import Focus
from tableref.referee.umpire import LOST, Umpire
from tableref.sayings import line
from tableref.station import sensors
from tableref.station.loop import MOST_LAG_S, Loop
from tableref.station.settings import Settings
from tableref.station.stages import Report, Sense, Sight, Sound

log = logging.getLogger(__name__)

TICK_S = 0.05
RETRY_S = 2.0
SETTLE_S = 2.0  # Play goes on this long after a part is back, once its picture is steady.
STUCK_S = MOST_LAG_S - 1  # So the pause comes before the loop goes on without the sensor.
HUNG_S = 60.0
CLOSE_S = 3.0
GOODBYE_S = 6.0


class Live:
    """`stop` ends `run` from any thread. `faults` says what is wrong with each lost sensor."""

    def __init__(self, loop: Loop, settings: Settings) -> None:
        self._loop, self._service = loop, Service()
        self.stop = threading.Event()
        self.faults: dict[Sense, str] = {}
        self._openers: dict[Sense, Callable[[], AbstractContextManager[Iterator[Report]]]] = {}
        if loop.sight:
            self._openers["camera"] = partial(sensors.seeing, loop.sight, settings, self._focus)
        if loop.sound:
            self._openers["microphone"] = partial(
                sensors.hearing, loop.sound, settings, self._focus
            )
            # Only a live microphone gets the referee's voice: a recording does not hold it.
            loop.announcer.on_speech = loop.sound.deafen
            if loop.announcer.loudspeaker:
                loop.announcer.loudspeaker.on_words = loop.sound.played
        loop.announcer.on_spoken = self._spoken
        stages: dict[Sense, Sight | Sound | None] = {"camera": loop.sight, "microphone": loop.sound}
        self._parts = {
            sense: "phone" if one and one.phone else sense for sense, one in stages.items()
        }
        self._opened: dict[Sense, tuple[ExitStack, Iterator[Report]]] = {}
        # Written by each sensor's thread: when it last did anything, and what went wrong.
        self._news: dict[Sense, tuple[float, str | None]] = {}
        self._death: str | None = None
        self._greeted = False
        self._trouble: str | None = None
        self._held: Umpire[Any] | None = None
        self._held_until = -math.inf

    def connect(self, senses: Collection[Sense]) -> None:
        """Opens these sensors now, so that one that is busy or absent is an error at once."""
        with ExitStack() as on_failure:
            for sense in filter(senses.__contains__, self._openers):
                self._opened[sense] = self._open(sense)
                on_failure.push(self._opened[sense][0])
            on_failure.pop_all()

    def run(self) -> None:
        """Raises OSError if any thread dies or a sensor's hangs. A service then starts afresh."""
        threads = [
            threading.Thread(target=self._watch, args=(sense,), name=sense, daemon=True)
            for sense in self._openers
        ]
        usual, threading.excepthook = threading.excepthook, self._died
        try:
            for thread in threads:
                thread.start()
            self._service.ready()
            self._turn()
        finally:
            self.stop.set()
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join(CLOSE_S)
            threading.excepthook = usual
        if self._death:
            raise OSError(f"{self._death}; the referee has stopped, so start it again")

    def switch_off(self) -> None:
        """Says goodbye, and stops once that has been heard."""
        self._loop.switched_off = True
        self._loop.referee.say("out", line("station.off"))
        threading.Timer(GOODBYE_S, self.stop.set).start()

    def _focus(self) -> Focus:
        return self._loop.focus

    def _spoken(self, text: str, end: float) -> None:
        with suppress(queue.Full):
            self._loop.do(partial(self._loop.spoke, text, end))

    def _died(self, crash: threading.ExceptHookArgs) -> None:
        name = crash.thread.name if crash.thread else "unknown"
        self._death = self._death or f"the {name} thread has died ({crash.exc_value!r})"
        self.stop.set()

    # On the loop's thread.

    def _turn(self) -> None:
        began = before = time.monotonic()
        while not self.stop.is_set():
            self._loop.wait(TICK_S)
            now = time.monotonic()
            if now - before > STUCK_S:  # The machine slept, or was too busy to run us.
                log.warning(
                    f"the clock jumped by {now - before:.0f} seconds, which no player is charged"
                )
                began, self._held_until = now, now + SETTLE_S
            before = now
            self._look_over(now, began)
            self._hold(now)
            self._loop.step(now)
            self._service.alive()

    def _look_over(self, now: float, began: float) -> None:
        referee, panel = self._loop.referee, self._loop.announcer.panel
        faults: dict[Sense, str] = {}
        for sense in self._openers:
            at, fault = self._news.get(sense, (began, None))
            quiet = now - max(at, began)
            if quiet > HUNG_S:
                self._death = f"the {sense} thread has hung"
                self.stop.set()
            if fault or quiet > STUCK_S:
                faults[sense] = fault or f"the {sense} does not answer"
        for sense in faults.keys() - self.faults.keys():
            log.warning(faults[sense])
        lost, before = ({self._parts[sense] for sense in one} for one in (faults, self.faults))
        for part in lost - before:
            phone = "station.lost_phone" if self._greeted else "station.find_phone"
            referee.say(None, line(phone if part == "phone" else "station.plug_in", part=part))
            panel.show("fault")
        for part in before - lost:
            referee.say(None, line("station.working", part=part))
            if not faults:
                panel.clear("fault")
        if (sound := self._loop.sound) and sound.trouble != self._trouble:
            self._trouble = sound.trouble
            if sound.trouble:
                log.warning(sound.trouble)
                referee.say(None, line("station.one_microphone"))
        if faults != self.faults:
            self._service.status("; ".join(faults.values()) or "Every part is working.")
            self.faults = faults
        if not (self._greeted or faults) and len(self._news) == len(self._openers):
            self._greeted = True
            self._greet()

    def _greet(self) -> None:
        referee, panel, sound = self._loop.referee, self._loop.announcer.panel, self._loop.sound
        if panel.fault:
            referee.say(None, line("station.no_pins"))
        if sound and sound.engine.name != "vosk":
            referee.say(None, line("station.no_model"))
        if not (referee.umpire or referee.roll_call):
            panel.show("ready")
            referee.say(None, line("station.ready"))
            if self._parts["camera"] == "phone":
                referee.say(None, line("station.place_phone"))

    def _hold(self, now: float) -> None:
        """Pauses a game once for each trouble, so that the table may still say "go on"."""
        loop, umpire = self._loop, self._loop.referee.umpire
        if not umpire:
            return
        if self.faults.keys() - ({"camera"} if umpire.dealing else set()):
            self._held_until = now + SETTLE_S
        paused = umpire.game.paused is not None
        # The game runs behind the clock, and must not go on at a time when it was still blind.
        if loop.referee.now >= self._held_until:
            if self._held is umpire and paused:
                loop.move(Resumed(0))
            self._held = None
        elif self._held is not umpire and not paused and not umpire.game.over:
            self._held = umpire
            loop.move(Paused(0))

    # On a sensor's thread.

    def _open(self, sense: Sense) -> tuple[ExitStack, Iterator[Report]]:
        stack = ExitStack()
        return stack, stack.enter_context(self._openers[sense]())

    def _watch(self, sense: Sense) -> None:
        reached = time.monotonic()
        while not self.stop.is_set():
            try:
                opened = sense in self._opened
                stack, reports = self._opened.pop(sense) if opened else self._open(sense)
                with stack:
                    for report in reports:
                        if self.stop.is_set():
                            return
                        self._news[sense], reached = (time.monotonic(), None), report.reached
                        self._loop.report(report)
            except OSError as error:
                self._news[sense] = time.monotonic(), str(error)
            retry = time.monotonic() + (2 * TICK_S if self._parts[sense] == "phone" else RETRY_S)
            while not self.stop.wait(TICK_S) and (now := time.monotonic()) < retry:
                if sense in self.faults:  # The game is paused now, so others need not wait for us.
                    gap = [Hearing(LOST, False, reached, now, now)] if sense == "microphone" else []
                    self._loop.report(Report(sense, gap, reached := now))
