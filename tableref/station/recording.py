"""Steps the loop through a recording, dropping nothing."""

import heapq
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from device.captures import Frame, Samples
from device.recorded import RecordedCamera, RecordedMicrophone, has_sound
from speech import arrays
from speech.ears import open_engine
from tableref.station.announcer import Announcer
from tableref.station.home import home
from tableref.station.loop import Loop
from tableref.station.stages import Sight, Sound


@dataclass(frozen=True, slots=True)
class Recording:
    camera: RecordedCamera | None
    microphone: RecordedMicrophone | None
    positions: arrays.Positions | None

    @classmethod
    def open(cls, video: Path | None, audio: Path | None, mics: str | None) -> "Recording":
        """Without `audio`, the video's own sound is used if it has any."""
        camera = RecordedCamera(video) if video else None
        sound = audio or (video if video and has_sound(video) else None)
        microphone = RecordedMicrophone(sound) if sound else None
        if mics and microphone:
            return cls(camera, microphone, arrays.fitted(mics, sound, microphone.channel_count))
        return cls(camera, microphone, arrays.positions(mics) if mics else None)

    @property
    def duration(self) -> float:
        return max(source.duration or 0 for source in (self.camera, self.microphone) if source)

    def loop(self, announcer: Announcer, model: Path | None) -> Loop:
        sound = Sound(open_engine(model, home()), self.positions) if self.microphone else None
        return Loop(announcer, Sight() if self.camera else None, sound)

    def captures(self) -> Iterator[Frame | Samples]:
        frames = self.camera.frames() if self.camera else iter(())
        blocks = self.microphone.blocks() if self.microphone else iter(())
        return heapq.merge(frames, blocks, key=taken)

    def played(self, loop: Loop, paced: bool = False) -> Iterator[Frame | Samples]:
        return replay(loop, self.captures(), paced)


def taken(capture: Frame | Samples) -> float:
    return capture.at if isinstance(capture, Frame) else capture.end


def replay(
    loop: Loop,
    captures: Iterator[Frame | Samples],
    paced: bool = False,
) -> Iterator[Frame | Samples]:
    """Gives each capture once the loop has had it. When paced, it waits during a pause."""
    began, now = time.monotonic(), 0.0
    for capture in captures:
        now = max(now, taken(capture))
        while paced and (early := began + now - time.monotonic()) > 0:
            time.sleep(early)
        while paced and loop.referee.umpire and loop.referee.umpire.game.paused is not None:
            loop.wait(0.1)
            loop.step(now)
            began = time.monotonic() - now
        if isinstance(capture, Frame) and loop.sight:
            loop.report(loop.sight.feed(capture, loop.focus))
        elif isinstance(capture, Samples) and loop.sound:
            loop.report(loop.sound.feed(capture, loop.focus))
        loop.step(now)
        yield capture
    loop.finish(now)
