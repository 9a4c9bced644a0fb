"""Draws what was seen, heard and ruled on the camera's picture."""

import textwrap
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from speech.hearings import Challenge, Command, Equation, Number, Phrase
from tableref.referee.messages import Signal
from tableref.station.loop import Loop
from tableref.station.sketch import sketch
from vision.drawing import draw

CAPTION_S = 5


def seen(loop: Loop, width: int) -> NDArray[np.uint8] | None:
    """The newest frame with the pieces marked, at most this wide or high."""
    if not loop.sight or not loop.sight.latest:
        return None
    frame, pieces = loop.sight.latest
    umpire, (height, width_seen) = loop.referee.umpire, frame.image_bgr.shape[:2]
    public = umpire.public_pieces(width_seen, height) if umpire else None
    if public is None:
        image = frame.image_bgr.copy()
        if loop.sight.mirrored:
            image = image[:, ::-1].copy()
            pieces = [replace(one, xy=(width_seen - one.xy[0], one.xy[1])) for one in pieces]
        image = draw(image, pieces, least=width_seen / 1300)
    else:
        # A tile may flash in a hand, where nothing finds it, so not one pixel is passed on.
        image = sketch(width_seen, height, public)
    scale = min(1, width / max(image.shape[:2]))
    return np.asarray(cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))


class Overlay:
    """Watches a loop, and captions its frames for `--draw`."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._said, self._said_at = "", 0.0
        self._cue, self._cue_at = "", 0.0
        loop.watchers.append(self._watch)

    def picture(self, now: float) -> NDArray[np.uint8] | None:
        image, umpire = seen(self._loop, 1280), self._loop.referee.umpire
        if image is None or not umpire:
            return image
        canvas = Image.fromarray(image[..., ::-1])
        pen, (width, height) = ImageDraw.Draw(canvas), canvas.size
        font = ImageFont.load_default(max(12, width // 44))

        def write(xy: tuple[float, float], text: str, anchor: str, lit: bool = False) -> None:
            left, top, right, bottom = pen.textbbox(xy, text, font, anchor)
            box = (left - 8, top - 6, right + 8, bottom + 6)
            pen.rounded_rectangle(box, 8, (250, 200, 40) if lit else (20, 24, 32))
            pen.text(xy, text, (20, 24, 32) if lit else "white", font, anchor)

        for seat, name in enumerate(umpire.game.players):
            turn = np.radians(umpire.seating.hands[seat])
            xy = (width / 2 - 0.42 * width * np.sin(turn), height * (0.48 + 0.33 * np.cos(turn)))
            write(xy, name, "mm", lit=seat in self._loop.focus.holders)
        heard = [sound for sound in umpire.sounds if sound.sure and now - sound.end < CAPTION_S / 2]
        if heard and (words := _words(heard[-1].phrase)):
            write((16, 16), f"heard: {words}", "lt")
        if self._cue and now - self._cue_at < 1.5:
            write((width - 16, 16), self._cue.upper(), "rt", lit=True)
        if self._said and now - self._said_at < CAPTION_S:
            write((width / 2, height - 16), textwrap.fill(self._said, 80), "md")
        return np.ascontiguousarray(np.asarray(canvas)[..., ::-1])

    def _watch(self, signals: list[Signal]) -> None:
        now = self._loop.referee.now
        if text := " ".join(signal.text for signal in signals if signal.text):
            self._said, self._said_at = text, now
        if cues := [signal.cue for signal in signals if signal.cue and signal.cue != "heard"]:
            self._cue, self._cue_at = cues[0], now


def _words(phrase: Phrase) -> str | None:
    match phrase:
        case Equation(a, op, b, answer):
            return f"{a} {op.replace('*', 'x')} {b} = {answer}"
        case Number(value):
            return str(value)
        case Challenge():
            return "CHALLENGE!"
        case Command(name):
            return f"Referee, {name}"
    return None
