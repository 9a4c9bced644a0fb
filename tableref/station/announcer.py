"""Gives the referee's signals to the lamps, the buzzer and the voice, without ever waiting."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Self

from device.cues import TONE_RATE, sound_length, tone
from device.loudspeaker import Loudspeaker
from device.panel import Panel
from speech import arrays
from speech.voice import Voice, sentences
from tableref import sayings
from tableref.referee.messages import Signal
from tableref.station.home import home
from tableref.station.settings import Settings

SILENT = Settings(loudspeaker="none")
GENTLE_VOLUME = 0.5
STALE_S = 3.0  # Words that have waited this long are about a moment that has passed.
URGENT = ("challenge", "caught", "out", "win", "go")  # These cut short what is being said.


class Announcer:
    """Use in `with`. The callbacks run on other threads than the loop's.

    With no settings it is silent, and leaves a Pi's pins alone: it does not know their wiring.
    """

    def __init__(self, settings: Settings | None = None) -> None:
        mock, settings = settings is None, settings or SILENT
        self.settings = settings
        self.on_press: Callable[[], object] = lambda: None
        self.on_hold: Callable[[], object] = lambda: None
        self.panel = Panel(settings.pins, self.press, self.hold, mock)
        silent = settings.loudspeaker == "none"
        self.loudspeaker = (
            None if silent else Loudspeaker(settings.loudspeaker, settings.volume, arrays.CARDS)
        )
        self._parts = ExitStack()
        self.soft = False  # Chimes from the loudspeaker in place of the buzzer's tones.
        # For words that a page speaks. The loudspeaker tells of its own.
        self.on_speech: Callable[[float, float], None] = lambda start, end: None
        self.on_spoken: Callable[[str, float], None] = lambda text, end: None
        self.voice = Voice(home())
        self._expected: object = None
        self._waiting: deque[tuple[float, str]] = deque(maxlen=2)
        self._changed = threading.Condition()
        self._interrupted = self._closed = False
        self._speaker = threading.Thread(target=self._speak, name="voice", daemon=True)

    def __enter__(self) -> Self:
        self._parts.enter_context(self.panel)
        self._parts.callback(self.voice.close)
        if self.loudspeaker:
            self._parts.enter_context(self.loudspeaker)
            self._speaker.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        if self._speaker.is_alive():
            self._speaker.join(2)
        self._parts.close()

    def press(self) -> None:
        self.on_press()

    def hold(self) -> None:
        self.on_hold()

    def soften(self, soft: bool) -> None:
        """For a classroom: chimes, no buzzer, and a cap on the volume."""
        self.soft = self.panel.muted = soft
        if self.loudspeaker:
            self.loudspeaker.volume = min(self.settings.volume, GENTLE_VOLUME if soft else 1)

    def expect(self, names: Sequence[str]) -> None:
        """Has the voice make these players' rulings ahead of time."""
        if (names, self.voice.say_as) != self._expected:
            self._expected = names, self.voice.say_as
            self.voice.prepare(
                [
                    part
                    for one in sayings.urgent(names)
                    for part in sentences(one)
                    if "…" not in part
                ]
            )

    def give(self, signals: Sequence[Signal]) -> None:
        """Signals that arise together are one announcement, led by the weightiest cue."""
        cues = [signal.cue for signal in signals if signal.cue]
        cue = next((cue for cue in cues if cue != "heard"), cues[0] if cues else None)
        text = " ".join(signal.text for signal in signals if signal.text)
        if cue:
            self.panel.show(cue)
        if not self.loudspeaker:
            return
        with self._changed:
            if cue in URGENT:
                self.cut_short()
            if cue and (self.soft or not self.panel.has_buzzer):
                self.loudspeaker.play(tone(cue, self.soft), TONE_RATE)
            if text:
                self._waiting.append((time.monotonic() + (sound_length(cue) if cue else 0), text))
            self._changed.notify()

    def cut_short(self) -> None:
        """Stops what is being said, and drops what was to follow."""
        with self._changed:
            self._waiting.clear()
            self._interrupted = True
            if self.loudspeaker:
                self.loudspeaker.stop()
            self._changed.notify()

    def _speak(self) -> None:
        assert self.loudspeaker
        while (line := self._next()) is not None:
            due, text = line
            if not self.loudspeaker.fault:
                self.voice.wake()
            # Each sentence is made while the one before it is heard.
            for sentence in sentences(text):
                sound = None if self.loudspeaker.fault else self.voice.speak(sentence)
                with self._changed:
                    if self._interrupted_before(due):
                        break
                    if sound is not None:
                        due = self.loudspeaker.play(*sound, words=True)
                        self.on_spoken(sentence, due)
            with self._changed:
                self._interrupted_before(due)

    def _next(self) -> tuple[float, str] | None:
        with self._changed:
            while not self._closed:
                if not self._waiting:
                    self._changed.wait()
                    continue
                due, text = self._waiting.popleft()
                # The newest words always stand: they say where the game is now.
                if not self._waiting or time.monotonic() - due < STALE_S:
                    self._interrupted = False
                    return due, text
        return None

    def _interrupted_before(self, until: float) -> bool:
        """Waits, with the lock let go, and says whether something more urgent came first."""
        wait = max(0, until - time.monotonic())
        return self._changed.wait_for(lambda: self._interrupted or self._closed, wait)
