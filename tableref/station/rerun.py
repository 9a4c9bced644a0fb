"""Steps a new loop through a tape. Pictures and sound are read afresh, and taps are made again."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import numpy as np

from device.camera import Jpegs
from device.captures import Frame, Samples
from speech.ears import open_engine
from speech.hearings import Hearing, Phrase
from tableref.classroom import coding
from tableref.games.errors import BadInput
from tableref.hosting.dealing import Learner
from tableref.referee.umpire import LOST
from tableref.station.announcer import Announcer
from tableref.station.home import home
from tableref.station.loop import Loop
from tableref.station.plan import Plan
from tableref.station.stages import Report, Sight, Sound
from tableref.station.tape import MARK

PHRASES = {kind.__name__: kind for kind in get_args(Phrase)}
MOST_BYTES = 50_000_000


class Rerun:
    def __init__(self, path: Path, announcer: Announcer, model: Path | None) -> None:
        self._path, self._jpegs = path, Jpegs()
        self._entries = _entries(path)
        self._heard_to, camera, microphone = next(self._entries)[1]
        sound = Sound(open_engine(model, home()), None) if microphone else None
        self.loop = Loop(announcer, Sight() if camera else None, sound, self._heard_to)
        self.loop.recorded = True

    def captures(self) -> Iterator[Frame | Samples]:
        """Gives each once the loop has it."""
        for kind, value, data in self._entries:
            try:
                yield from self._sense(kind, value, data)
                self._act(kind, value)
            except (BadInput, ValueError, TypeError, KeyError):
                raise OSError(f"{self._path}: is damaged") from None

    def _sense(self, kind: str, value: Any, data: bytes) -> Iterator[Frame | Samples]:
        loop, sight, sound = self.loop, self.loop.sight, self.loop.sound
        if kind == "frame" and sight:
            for frame in self._jpegs.frames(value, data):
                loop.take(sight.feed(frame, loop.focus))
                yield frame
        elif kind == "sound" and sound:
            loop.take(report := sound.feed(block := _samples(value, data), loop.focus))
            self._heard_to = report.reached
            yield block
        elif kind == "gap" and value[0] == "microphone":
            gap = Hearing(LOST, False, self._heard_to, value[1], value[1])
            self._heard_to = value[1]
            loop.take(Report("microphone", [gap], value[1]))
        elif kind == "gap":
            loop.take(Report("camera", [], value[1]))
        elif kind == "played" and sound:
            sound.played(_samples(value, data))
        elif kind == "deafen" and sound:
            sound.deafen(*value)
        elif kind == "place" and sound:
            sound.place(value and tuple(place and tuple(place) for place in value))

    def _act(self, kind: str, value: Any) -> None:
        loop, referee, umpire = self.loop, self.loop.referee, self.loop.referee.umpire
        if kind == "step":
            loop.step(value)
        elif kind == "plan":
            loop.remember(Plan.read(value[0]), value[1])
        elif kind == "start":
            loop.begin(value)
        elif kind == "told":
            seat, name, fields, began = value
            frozen = {key: tuple(v) if isinstance(v, list) else v for key, v in fields.items()}
            loop.tell(seat, PHRASES[name](**frozen), began)
        elif kind == "spoke":
            loop.spoke(*value)
        elif kind == "known" and umpire:
            umpire.meet({seat: Learner(*known) for seat, *known in value[0]}, value[1])
        elif kind == "move" and umpire:
            loop.move(coding.decode(umpire.setup.game, value))
        elif kind == "terms":
            playing, referee.locked, referee.undos_left, screens = value
            if not playing:
                referee.stop()
            if umpire:
                umpire.own_screens = frozenset(screens)


def _samples(value: Any, data: bytes) -> Samples:
    at, rate, channels = value
    return Samples(at, rate, np.frombuffer(data, "<f4").reshape(-1, channels))


def _entries(path: Path) -> Iterator[tuple[str, Any, bytes]]:
    with path.open("rb") as file:
        if file.read(len(MARK)) != MARK:
            raise OSError(f"{path}: was not made by run --record; for a film, give --video")
        while True:
            try:
                kind, value, size = json.loads(file.readline(MOST_BYTES))
                if not 0 <= size <= MOST_BYTES or len(data := file.read(size)) < size:
                    raise ValueError
            except (ValueError, TypeError):
                raise OSError(f"{path}: is cut off or damaged from here on") from None
            if kind == "end":
                return
            yield kind, value, data
