"""Writes down all that a live loop is given, in order, for `replay` to give it again.

Each entry is a line of JSON, `[kind, value, size]`, and then that many bytes. Pictures are JPEGs,
and sound is 32-bit floats, interleaved.
"""

import json
import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Self

import cv2

from device.captures import Frame, Samples
from tableref.classroom import coding
from tableref.games.match import Event
from tableref.referee.messages import Told
from tableref.referee.referee import Referee
from tableref.station.stages import Report, Sound

log = logging.getLogger(__name__)

MARK = b"tableref recording 1\n"
QUALITY = 95


class Tape:
    """Use in `with`. If the disk fails, `on_end` is called, and the game goes on unrecorded."""

    def __init__(
        self, path: Path, referee: Referee, sound: Sound | None, on_end: Callable[[], object]
    ) -> None:
        self._path, self._referee, self._sound, self._on_end = path, referee, sound, on_end
        self._turn = threading.Lock()
        self._terms: object = None
        self._known: object = None

    def __enter__(self) -> Self:
        try:
            self._file = open(self._path, "xb", opener=partial(os.open, mode=0o600))
        except FileExistsError:
            raise OSError(f"{self._path}: is there already; give --record a new name") from None
        self._file.write(MARK)
        self.write("begin", [self._referee.now, *asdict(self._referee.senses).values()])
        if self._sound:
            self._sound.on_change = self.write
            self.write("place", self._sound.positions)
        return self

    def __exit__(self, *_: object) -> None:
        self.write("end", None)
        with self._turn, suppress(OSError):
            self._file.close()

    def pack(self, report: Report) -> None:
        """On the camera's thread, since it is slow."""
        if isinstance(frame := report.capture, Frame) and not frame.jpeg:
            quality = (cv2.IMWRITE_JPEG_QUALITY, QUALITY)
            frame.jpeg = cv2.imencode(".jpg", frame.image_bgr, quality)[1].tobytes()

    def report(self, report: Report) -> None:
        if isinstance(report.capture, Frame):
            self.write("frame", report.capture.at, report.capture.jpeg)
        elif report.capture:
            self.write("sound", report.capture)
        else:
            self.write("gap", [report.sense, report.reached])

    def tap(self, tap: Told | Event) -> None:
        if isinstance(tap, Told):
            self.write("told", [tap.seat, type(tap.phrase).__name__, asdict(tap.phrase), tap.began])
        else:
            self.write("move", coding.encode(tap))

    def step(self, now: float) -> None:
        """With what the teacher, the journal and the screens have changed since the last."""
        referee, umpire = self._referee, self._referee.umpire
        playing, screens = bool(umpire or referee.roll_call), umpire.own_screens if umpire else ()
        terms = [playing, referee.locked, referee.undos_left, sorted(screens)]
        if terms != self._terms:
            self._terms = terms
            self.write("terms", terms)
        if umpire and umpire.known and umpire.known is not self._known:
            learners, best_streak = self._known = umpire.known
            self.write(
                "known",
                [[(s, one.limit_s, one.history) for s, one in learners.items()], best_streak],
            )
        self.write("step", now)

    def write(self, kind: str, value: object, data: bytes = b"") -> None:
        """From any thread."""
        if isinstance(value, Samples):
            data = value.channels.astype("<f4").tobytes()
            value = value.at, value.rate, value.channels.shape[1]
        with self._turn:
            if self._file.closed:
                return
            try:
                self._file.write(json.dumps([kind, value, len(data)]).encode() + b"\n" + data)
                self._file.flush()
            except OSError as error:
                log.warning(f"{self._path}: {error.strerror}, so the recording ends here")
                with suppress(OSError):
                    self._file.close()
                self._on_end()
