"""The simulator's camera: a felt tray 45 cm across, filmed from above at 1080p."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from lab.render import looks, sprites, surfaces
from lab.render.caster import Piece
from lab.table import arms
from lab.table.actions import Gesture
from lab.table.disturbances import Disturbances, Grain
from lab.table.motion import TRAY_CM, Motion, Reach, Stay, toward
from lab.table.propped import Propped

FPS = 15
WIDTH, HEIGHT = 1920, 1080
CENTRE = complex(WIDTH, HEIGHT) / 2
PX_PER_CM = HEIGHT / 2 / TRAY_CM
OUTLINE_CM = {12: 2.23, 6: 2.1}
TILE_CM = 4.8
COLOURS = ("blue", "purple")
TUMBLES = 8


@dataclass(frozen=True, slots=True)
class Setup:
    sides: int = 12
    wide: bool = False  # A wide lens hangs lower, and sees the rim 34 degrees from overhead.
    # "varied" has any felt and table; "held out" also has fonts and tables unseen in training.
    look: Literal["classroom", "varied", "held out"] = "classroom"
    noise: bool = False
    disturbed: bool = False  # Changing light, flicker, bumps, lamps and fidgeting hands.
    propped: Propped | None = None  # A phone at the edge of a bare table, and no tray.


CLEAN = Setup()


def film(
    gestures: Sequence[Gesture], seconds: float, seed: int, setup: Setup = CLEAN
) -> Iterator[np.ndarray]:
    """BGR frames, of which number i shows the time i / FPS."""
    motion = Motion(gestures, np.random.default_rng(seed))
    rng = np.random.default_rng([seed, 1])
    painter = Painter(seed, setup)
    size = painter.table.shape[1::-1]
    disturbances = Disturbances(rng, seconds, *size) if setup.disturbed else None
    grain = Grain(rng, *size) if setup.noise else None
    if setup.disturbed:
        # Idle hands belong to players who are not using them.
        for at in np.arange(1, seconds, 3.0):
            busy = {reach.bearing for reach in motion.reaches if -3 < reach.times[0] - at < 5}
            if idle := sorted({gesture.bearing for gesture in gestures} - busy):
                motion.fidget(idle[rng.integers(len(idle))], float(at))
    for number in range(round(seconds * FPS)):
        at = number / FPS
        frame = painter.frame(motion, at)
        if disturbances:
            frame = disturbances.apply(frame, at)
        if grain:
            grain.apply(frame)
        yield frame


def pixel(place: complex) -> complex:
    return CENTRE + place * PX_PER_CM


class Painter:
    """Draws each thing once, and pastes it from then on."""

    def __init__(self, seed: int, setup: Setup) -> None:
        self._seed, self._setup = seed, setup
        self._dice: dict[int, Piece] = {}
        self._resting: dict[Stay, np.ndarray] = {}
        self._tumbling: dict[tuple[int, int], np.ndarray] = {}
        self._arms: dict[tuple[float, int], np.ndarray] = {}
        rng, phone = np.random.default_rng([seed, 2]), setup.propped
        self.table = phone.bare_table(rng, setup.look == "held out") if phone else self._tray(rng)
        self._pixel = phone.pixel if phone else pixel
        self._still: tuple[list[Stay], np.ndarray] = [], self.table  # What lies still, painted.

    def frame(self, motion: Motion, at: float) -> np.ndarray:
        present = [stay for stay in motion.stays if stay.start <= at < stay.end]
        present.sort(key=lambda stay: stay.rests)
        still = [stay for stay in present if stay.rests <= at]
        if still != self._still[0]:
            self._still = still, self.table.copy()
            for stay in still:
                self.piece(self._still[1], stay, at)
        frame = self._still[1].copy()
        for stay in present[len(still) :]:
            self.piece(frame, stay, at)
        for reach in motion.reaches:
            if reach.times[0] < at < reach.times[-1]:
                self.arm(frame, reach, at)
        if self._setup.propped:
            self._setup.propped.seat(frame, {reach.bearing for reach in motion.reaches}, at)
        return frame

    def piece(self, frame: np.ndarray, stay: Stay, at: float) -> None:
        place = self._pixel(stay.place(at))
        if at < stay.rests:
            picture = self._tumble(stay, at)
            if phone := self._setup.propped:
                zoom = phone.px_per_cm(stay.place(at)) / PX_PER_CM
                picture = cv2.resize(picture, None, fx=zoom, fy=zoom)
            picture = _smeared(picture, self._pixel(stay.place(at + 0.008)) - place)
        else:
            if stay not in self._resting:
                self._resting[stay] = self._rest(stay)
            picture = self._resting[stay]
        sprites.paste(frame, picture, (place.real, place.imag))

    def arm(self, frame: np.ndarray, reach: Reach, at: float) -> None:
        palm, spread = reach.pose(at)
        key = (reach.bearing, round(min(spread, 1) * 2))
        if key not in self._arms:
            arm = arms.Arm.random(np.random.default_rng([self._seed, 3, round(key[0]) % 360]))
            self._arms[key] = arm.sprite(key[1] / 2, -toward(reach.bearing))
        heading = cmath.rect(1, cmath.phase(palm - reach.shoulder))
        turn, origin = heading / arms.PX_PER_CM, palm - arms.PALM * heading
        if phone := self._setup.propped:
            phone.paste_arm(frame, self._arms[key], turn, origin)
        else:
            _paste_turned(frame, self._arms[key], turn * PX_PER_CM, pixel(origin))

    def _die(self, number: int) -> Piece:
        colour = number // 2 % len(COLOURS)
        if colour not in self._dice:
            rng = np.random.default_rng([self._seed, 4])
            if self._setup.sides == 6:
                self._dice[colour] = looks.d6(rng, ("white", "red")[colour])
            else:
                self._dice[colour] = looks.d12(rng, self._setup.look == "held out", COLOURS[colour])
        return self._dice[colour]

    def _rest(self, stay: Stay) -> np.ndarray:
        view = stay.path[-1] / math.hypot(34 if self._setup.wide else 60, abs(stay.path[-1]))
        scale = PX_PER_CM
        if phone := self._setup.propped:
            view, scale = phone.view(stay.path[-1]), phone.px_per_cm(stay.path[-1])
        if isinstance(stay.shows, int):
            piece, size = self._die(stay.piece), OUTLINE_CM[self._setup.sides]
            pose = sprites.resting(piece, stay.shows, stay.spin)
        else:
            rng = np.random.default_rng([self._seed, 5])
            piece, size = looks.domino(rng, stay.shows if stay.face_up else None), TILE_CM
            pose = sprites.resting(piece, spin=stay.spin)
        picture = sprites.sprite(piece, pose, size * scale, (view.real, view.imag))
        return cv2.GaussianBlur(picture, (3, 3), 0.55)  # No lens is as sharp as a render.

    def _tumble(self, stay: Stay, at: float) -> np.ndarray:
        key = (stay.piece // 2 % len(COLOURS), (round(at * FPS) + 3 * stay.piece) % TUMBLES)
        if key not in self._tumbling:
            die = self._die(stay.piece)
            pose = sprites.tumbled(sprites.resting(die), (1, 0.6, 0.4), 20 + 83 * key[1])
            size = OUTLINE_CM[self._setup.sides] * PX_PER_CM
            self._tumbling[key] = sprites.sprite(die, pose, size)
        return self._tumbling[key]

    def _tray(self, rng: np.random.Generator) -> np.ndarray:
        y, x = np.ogrid[:HEIGHT, :WIDTH]
        radius = (np.hypot(x - CENTRE.real, y - CENTRE.imag) / PX_PER_CM).astype(np.float32)
        grain = 1 + 0.05 * surfaces.clouds(rng, WIDTH, HEIGHT, 5, stretch=50)[..., None]
        table: np.ndarray
        if self._setup.look == "classroom":
            table = grain * np.array([140, 178, 208], np.float32)
            nap = 1 + 0.015 * surfaces.clouds(rng, WIDTH, HEIGHT, 3)[..., None]
            felt = nap * np.array([72, 116, 40], np.float32)
        else:
            table = surfaces.surface(rng, WIDTH, HEIGHT, self._setup.look == "held out")
            felt = surfaces.felt(rng, WIDTH, HEIGHT)
        inner, outer = TRAY_CM - 0.7, TRAY_CM + 0.9
        rim = np.clip(np.minimum(radius - inner, outer - radius) * PX_PER_CM, 0, 1)[..., None]
        floor = np.where(radius[..., None] < TRAY_CM, felt, table)
        tray = floor * (1 - rim) + rim * grain * np.array([52, 82, 122], np.float32)
        # The rim is rounded and shades what is beside it; the lens darkens the corners.
        radii = [0, inner - 1.3, inner, inner + 0.6, outer, outer + 1.2, 46]
        shade = np.interp(radius, radii, [1.04, 0.95, 0.66, 1.12, 0.68, 0.97, 0.84])
        return np.asarray((tray * shade[..., None]).clip(0, 255), np.uint8)


def _smeared(picture: np.ndarray, travel: complex) -> np.ndarray:
    """Blurred by moving so far while the shutter is open."""
    half = round(abs(travel) / 2)
    if half == 0:
        return picture
    kernel = np.zeros((2 * half + 1, 2 * half + 1), np.float32)
    x, y = round(travel.real / 2), round(travel.imag / 2)
    cv2.line(kernel, (half - x, half - y), (half + x, half + y), 1)
    return cv2.filter2D(picture, -1, kernel / kernel.sum())


def _paste_turned(frame: np.ndarray, sprite: np.ndarray, turn: complex, origin: complex) -> None:
    """Paste a long premultiplied sprite band by band, as its bounding box is mostly empty."""
    height, width = sprite.shape[:2]
    outline = origin + turn * np.linspace([0, 1j * height], [width, width + 1j * height], 300)
    band = 90
    for top in range(0, HEIGHT, band):
        near = np.abs(outline.imag - top - band / 2) < band / 2 + 10
        across = (outline.imag.min(axis=1) < top + band) & (outline.imag.max(axis=1) > top)
        xs = outline.real[near | across[:, None]]
        left, right = max(0, int(xs.min(initial=WIDTH))), min(WIDTH, int(xs.max(initial=0)))
        if right <= left:
            continue
        shift = origin - complex(left, top)
        matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
        over = cv2.warpAffine(sprite, matrix, (right - left, band))
        under = frame[top : top + band, left:right]
        clear = cv2.cvtColor(255 - cv2.extractChannel(over, 3), cv2.COLOR_GRAY2BGR)
        shaded = cv2.multiply(under, clear, scale=1 / 255)
        under[:] = cv2.add(shaded, cv2.cvtColor(over, cv2.COLOR_BGRA2BGR))
