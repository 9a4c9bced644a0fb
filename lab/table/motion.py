"""Where every hand and piece is at each moment.

A place is a complex number: centimetres from the tray's centre, x to the right and y down.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from lab.table.actions import REACH_S, THROW_S, Cover, Gesture, Lay, Lift, Nudge, Take, Throw, Turn

TRAY_CM = 22.5  # Radius.
LANDING_CM = 19.8  # Dice stop short of the rim.
TUMBLE_S = (0.45, 0.75)
LEAVE_S = 0.35


def toward(bearing: float) -> complex:
    return 1j * cmath.exp(1j * math.radians(bearing))


def along(times: Sequence[float], places: Sequence[complex], at: float) -> complex:
    return complex(np.interp(at, times, places))


@dataclass(frozen=True, slots=True)
class Reach:
    """One visit of an arm: the palm's place and the fingers' spread (0 to 1) at some times."""

    bearing: float
    shoulder: complex
    times: tuple[float, ...]
    palms: tuple[complex, ...]
    spreads: tuple[float, ...]

    def pose(self, at: float) -> tuple[complex, float]:
        step = float(np.interp(at, self.times, range(len(self.times))))
        eased = int(step) + (1 - math.cos(math.pi * (step % 1))) / 2
        steps = range(len(self.times))
        return along(steps, self.palms, eased), float(np.interp(eased, steps, self.spreads))


@dataclass(frozen=True, slots=True)
class Stay:
    """A piece's time on the table. It follows `path` from `start` until it is still at `rests`."""

    piece: int
    shows: int | tuple[int, int]  # A die's face or a tile's halves.
    spin: float
    path: tuple[complex, ...]
    start: float
    rests: float
    end: float = math.inf
    face_up: bool = True

    def place(self, at: float) -> complex:
        if at >= self.rests:
            return self.path[-1]
        lengths = np.cumsum([0, *(abs(b - a) for a, b in pairwise(self.path))])
        left = (self.rests - at) / (self.rests - self.start)
        return along(list(lengths), self.path, lengths[-1] * (1 - left**1.8))


class Motion:
    """Turns gestures into reaches of arms and stays of pieces."""

    def __init__(self, gestures: Sequence[Gesture], rng: np.random.Generator) -> None:
        self.rng = rng
        self.reaches: list[Reach] = []
        self.stays: list[Stay] = []
        self._dice: dict[int, int] = {}  # Each piece on the table, and the index of its stay.
        self._tiles: dict[int, int] = {}
        for gesture in sorted(gestures, key=lambda gesture: gesture.at):
            self.add(gesture)

    def add(self, gesture: Gesture) -> None:
        match gesture:
            case Throw():
                self._throw(gesture)
            case Lay():
                self._lay(gesture)
            case Lift() | Nudge() | Cover():
                self._handle(gesture, self._dice, gesture.dice)
            case Turn() | Take():
                self._handle(gesture, self._tiles, gesture.tiles)

    def fidget(self, bearing: float, at: float) -> None:
        """A hand comes to the rim, drums or rests there, and goes; but not on top of a piece."""
        rim = toward(bearing + self.rng.uniform(-12, 12)) * self.rng.uniform(20, 27)
        times = at + np.cumsum(self.rng.uniform(0.2, 1.2, 4))
        lying = [stay for stay in self.stays if stay.start < times[-1] and stay.end > at]
        if all(abs(stay.path[-1] - rim) > 11 for stay in lying):
            self._reach(bearing, [(float(t), rim + self._scatter(1.2), 1.0) for t in times])

    def _throw(self, throw: Throw) -> None:
        rng = self.rng
        fist = toward(throw.bearing + rng.uniform(-10, 10)) * rng.uniform(15, 21)
        release = throw.at - rng.uniform(*TUMBLE_S)
        if throw.before is not None:
            fist, release = toward(throw.before) * 17, throw.at - 0.2
        moves = [(release - 0.04, fist, 0.0), (release + 0.1, fist * 0.92, 1.0)]
        self._reach(throw.bearing, moves, THROW_S - sum(TUMBLE_S) / 2 - 0.04)
        aim = cmath.rect(LANDING_CM * math.sqrt(rng.random()), rng.uniform(0, math.tau))
        aim = aim if throw.before is None else fist
        for order, (die, face) in enumerate(zip(throw.dice, throw.faces, strict=True)):
            if die in self._dice:
                self._end(self._dice, die, throw.at - THROW_S)
            end = self._free_place(aim, 3.5 if throw.before is None else 1.5, throw.at)
            bend = (fist + end) / 2 + self._scatter(0.08 * abs(end - fist))
            if abs(end) > 13 and abs(end - fist) > 20 and rng.random() < 0.5:
                bend = cmath.rect(LANDING_CM + 0.8, cmath.phase(end) + rng.uniform(-0.3, 0.3))
            rests = throw.at - (rng.uniform(0, 0.15) if order else 0)
            path = (fist + self._scatter(0.7), bend, end)
            self._begin(self._dice, Stay(die, face, rng.uniform(0, 360), path, release, rests))

    def _lay(self, lay: Lay) -> None:
        outward = toward(lay.bearing)
        slots = [complex(row * 5.5, column * 3.0) for row in (0, 1) for column in range(-5, 6)]
        slots.sort(key=lambda slot: abs(slot - 1.5j))
        places = [outward * (lay.out_cm + slot - 1.5j) for slot in slots]
        limit = LANDING_CM if lay.out_cm < TRAY_CM else math.inf
        places = [place for place in places if abs(place) < limit and self._fits(place, lay)]
        if len(places) < len(lay.tiles):
            raise ValueError(f"no room for {len(lay.tiles)} tiles at {lay.at:.1f} s")
        places = [place + self._scatter(0.06) for place in places[: len(lay.tiles)]]
        times = self._sweep(lay.at, lay.bearing, places)
        for tile, halves, place, at in zip(lay.tiles, lay.halves, places, times, strict=True):
            spin = math.degrees(cmath.phase(outward)) + self.rng.uniform(-4, 4)
            stay = Stay(tile, halves, spin, (place,), at, at, face_up=lay.face_up)
            self._begin(self._tiles, stay)

    def _handle(
        self,
        gesture: Lift | Nudge | Cover | Turn | Take,
        lying: dict[int, int],
        pieces: Sequence[int],
    ) -> None:
        stays = [self.stays[lying[piece]] for piece in pieces if piece in lying]
        stays.sort(key=lambda stay: -abs(stay.path[-1] - toward(gesture.bearing) * TRAY_CM))
        if not stays:
            return
        hold = gesture.seconds if isinstance(gesture, Cover) else 0.08
        times = self._sweep(gesture.at, gesture.bearing, [stay.path[-1] for stay in stays], hold)
        if isinstance(gesture, Cover):
            return
        for stay, at in zip(stays, times, strict=True):
            self._end(lying, stay.piece, at)
            if isinstance(gesture, Turn):
                self._begin(lying, replace(stay, start=at, face_up=not stay.face_up))
            elif isinstance(gesture, Nudge):
                path = (self._free_place(stay.path[-1], 1.5, at),)
                spin = stay.spin + self.rng.uniform(-25, 25)
                self._begin(lying, replace(stay, spin=spin, path=path, start=at, rests=at))

    def _sweep(
        self, at: float, bearing: float, places: Sequence[complex], hold: float = 0.08
    ) -> list[float]:
        """Pass a hand over each place, the last at `at`, and tell when it is over each."""
        step = 0.12 if len(places) <= 2 else 0.07
        times = [at - step * later for later in reversed(range(len(places)))]
        moves = [(time, place, 0.5) for time, place in zip(times, places, strict=True)]
        moves.append((at + hold, places[-1], 0.0))
        self._reach(bearing, moves, max(REACH_S - (at - times[0]), 0.28))
        return times

    def _reach(
        self, bearing: float, moves: list[tuple[float, complex, float]], enter: float = REACH_S
    ) -> None:
        # Either hand may be used, so the arm does not come from the middle of the seat.
        seat = toward(bearing)
        edge = TRAY_CM / max(abs(seat.real) * 9 / 16, abs(seat.imag))
        shoulder = seat * complex(edge + 24, self.rng.uniform(-11, 11))
        outside = shoulder - seat * 11
        first = (moves[0][0] - enter, outside, moves[0][2] * 2)
        last = (moves[-1][0] + LEAVE_S, outside, moves[-1][2])
        times, palms, spreads = zip(first, *moves, last, strict=True)
        self.reaches.append(Reach(bearing, shoulder, times, palms, spreads))

    def _free_place(self, near: complex, spread: float, at: float) -> complex:
        taken = [stay for stay in self.stays if stay.end > at - 0.3]
        while True:
            place = near + self._scatter(spread)
            if abs(place) < LANDING_CM and all(
                abs(place - stay.path[-1]) > (2.5 if isinstance(stay.shows, int) else 4.2)
                for stay in taken
            ):
                return place
            spread *= 1.02

    def _fits(self, place: complex, lay: Lay) -> bool:
        for stay in self.stays:
            if stay.end > lay.at:
                apart = (stay.path[-1] - place) / toward(lay.bearing)
                askew = cmath.rect(1, math.radians(stay.spin)) / toward(lay.bearing)
                beside = 2.7 + 2.4 * abs(askew.imag) if isinstance(stay.shows, tuple) else 2.7
                if abs(apart.real) < 5.2 and abs(apart.imag) < beside:
                    return False
        return True

    def _scatter(self, spread: float) -> complex:
        return complex(*self.rng.normal(0, spread, 2))

    def _begin(self, lying: dict[int, int], stay: Stay) -> None:
        lying[stay.piece] = len(self.stays)
        self.stays.append(stay)

    def _end(self, lying: dict[int, int], piece: int, at: float) -> None:
        index = lying.pop(piece)
        self.stays[index] = replace(self.stays[index], end=at)
