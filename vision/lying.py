"""One piece that lies on the table: what it has been read as, and whether it is still there."""

from dataclasses import replace

import cv2
import numpy as np

from vision import colours
from vision.changes import SHORT_SIDE, Box, Changes, Frame
from vision.pieces import Reading, decide
from vision.sightings import Die, Domino

MOST_READINGS = 5
_PATCH = 20  # Pixels across the copy that is kept of a piece's middle.
_SLACK = 8  # How many of those pixels a bump may shift it.
_FAINTEST = 0.25  # The share of its contrast that it keeps when the light dims or the focus hunts.


class Lying:
    def __init__(self, reading: Reading, frame: Frame, since: float, bump: complex = 0j) -> None:
        piece = reading.piece
        self.scale = min(frame.shape[:2]) / SHORT_SIDE
        self.place = complex(*piece.xy) / self.scale
        self.size = piece.size / self.scale
        self.since = since
        self.piece, self.readings, self._looks = piece, [reading], 1
        self.astray_at: float | None = None  # Since when its place has not looked like it.
        self.hidden = False
        self.bare_at: float | None = None  # Since when it has been astray with nothing over it.
        self.gone = False
        self.handled = False  # A tile that a hand has turned over may look much as it did.
        self._patch = self._cut(frame, bump, 0)

    def box(self, sizes: float = 0.5) -> Box:
        return Box.around(self.place, sizes * self.size)

    @property
    def in_sight(self) -> bool:
        return self.astray_at is None

    @property
    def doubtful(self) -> bool:
        """Whether another frame is worth reading."""
        return self._looks < 2 or (self._looks < MOST_READINGS and not self.piece.sure)

    def add(self, reading: Reading | None) -> None:
        """Count one more look, which may have found nothing."""
        if self.handled and not reading and shown(self.piece):
            self.piece = replace(self.piece, sure=False)  # Another tile may look much the same.
        self.handled = False
        if self._looks < 3 * MOST_READINGS:
            self._looks += 1
            if reading and reading.chances.shape == self.readings[0].chances.shape:
                self.readings.append(reading)
                self.piece = _combined(self.readings)

    def inherit(self, old: "Lying") -> None:
        self.readings, self.piece = old.readings, replace(old.piece, xy=self.piece.xy)
        self._looks, self.since = old._looks, old.since

    def is_seen_in(self, reading: Reading) -> bool:
        piece, near = reading.piece, abs(complex(*reading.piece.xy) / self.scale - self.place)
        alike = reading.piece.kind == self.piece.kind and shown(piece) == shown(self.piece)
        return near < 0.5 * self.size and (alike or not piece.sure)

    def found_again(self, now: "Lying") -> None:
        """The camera may have drifted or refocused, so that it no longer looks as it did."""
        if shown(now.piece) == shown(self.piece) and (self.doubtful or not self.in_sight):
            self.add(now.readings[0])
            self.place, self._patch = now.place, now._patch
            self.astray_at, self.bare_at, self.hidden = None, None, False

    def check(self, changes: Changes, under_arm: bool) -> None:
        self.handled |= isinstance(self.piece, Domino) and (under_arm or not self.in_sight)
        likeness, drift = self._likeness(self._cut(changes.frame, changes.bump, _SLACK))
        if likeness > 0.8:
            self.place += drift
            self.astray_at, self.bare_at, self.hidden = None, None, False
            return
        if self.astray_at is None:
            self.astray_at = changes.at
        # Whatever hides a piece is larger than it, so it changes the ring round it too.
        ring = changes.area(self.box(1)) - changes.area(self.box(0.7))
        middle = changes.area(self.box(0.3))
        self.hidden = under_arm or (ring > 0.5 * self.size**2 and middle > 0.1 * self.size**2)
        if self.hidden:
            self.bare_at = None
        elif self.bare_at is None:
            self.bare_at = changes.at

    def unlike(self, other: "Lying") -> float:
        return colours.unlike(self.readings[0].tint, other.readings[0].tint)

    def looks_like(self, other: "Lying", frame: Frame, bump: complex = 0j) -> bool:
        """Whether the other is this one, not even turned."""
        return self._likeness(other._cut(frame, bump, _SLACK))[0] > 0.8

    def _likeness(self, window: np.ndarray) -> tuple[float, complex]:
        """The best, and how far off the window's middle that is."""
        _, best, _, (x, y) = cv2.minMaxLoc(
            cv2.matchTemplate(window, self._patch, cv2.TM_CCOEFF_NORMED)
        )
        # Correlation ignores contrast, so a table's faint mottling could pass for a plain back.
        if window[y : y + _PATCH, x : x + _PATCH].std() < _FAINTEST * self._patch.std():
            best = 0
        return best, complex(x - _SLACK, y - _SLACK) * 0.7 * self.size / _PATCH

    def _cut(self, frame: Frame, bump: complex, slack: int) -> np.ndarray:
        side = _PATCH + 2 * slack
        step = 0.7 * self.size * self.scale / _PATCH / 2
        corner = (self.place + bump) * self.scale - (side - 0.5) * step * (1 + 1j)
        left, top = (max(0, int(edge) - 1) for edge in (corner.real, corner.imag))
        span = int(2 * side * step) + 4
        part = frame[top : top + span, left : left + span]
        if not part.size:
            return np.zeros((side, side), np.uint8)
        matrix = np.array([[step, 0, corner.real - left], [0, step, corner.imag - top]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        double = cv2.warpAffine(part, matrix, (2 * side, 2 * side), flags=flags)
        return cv2.pyrDown(cv2.cvtColor(double, cv2.COLOR_BGR2GRAY))


def shown(piece: Die | Domino) -> object:
    return piece.value if isinstance(piece, Die) else piece.halves


def _combined(readings: list[Reading]) -> Die | Domino:
    """What the frames say together."""
    pieces = [reading.piece for reading in readings]
    if isinstance(pieces[-1], Die):
        value, sure, runner_up = decide(np.mean([one.chances for one in readings], axis=0))
        return replace(pieces[-1], value=value, sure=sure, runner_up=runner_up)
    best = max(pieces, key=lambda a: sum(1 + 2 * b.sure for b in pieces if shown(a) == shown(b)))
    agreed = [piece.sure and shown(piece) == shown(best) for piece in pieces]
    opposed = any(piece.sure and shown(piece) != shown(best) for piece in pieces)
    return replace(best, sure=2 * sum(agreed) > len(pieces) and not opposed)
