"""What a classroom does to a picture, none of which is a move in a game."""

import cv2
import numpy as np

GLOW = 240  # Pixels across the light that a lamp on the rim throws.


class Disturbances:
    def __init__(self, rng: np.random.Generator, seconds: float, width: int, height: int) -> None:
        self._width, self._height = width, height
        # Every few seconds the light is switched or fades to another level and colour.
        changes = np.cumsum(rng.uniform(3, 9, int(seconds / 3) + 1))
        ends = changes + rng.choice([0.01, 0.4, 2], len(changes))
        self._times = np.column_stack([changes, ends]).ravel()
        levels = rng.uniform(0.55, 1.1, (len(changes), 1)) * rng.uniform(0.9, 1, (len(changes), 3))
        self._levels = np.repeat(np.vstack([np.ones(3), levels]), 2, axis=0)[1:-1]
        self._bumps = np.cumsum(rng.uniform(3, 10, int(seconds / 3) + 1))
        self._jolts = rng.uniform(-7, 7, (len(self._bumps), 2))
        spot = cv2.getGaussianKernel(GLOW, GLOW / 6)
        glow = (spot @ spot.T / spot.max() ** 2)[..., None]
        self._glows = [(glow * hue).astype(np.uint8) for hue in ([30, 150, 30], [20, 20, 170])]
        self._lamp = (round(width / 2 + 0.25 * height), round(0.72 * height))

    def apply(self, frame: np.ndarray, at: float) -> np.ndarray:
        if at % 2.3 < 0.6:
            x, y = self._lamp
            lit = frame[y : y + GLOW, x : x + GLOW]
            lit[:] = cv2.add(lit, self._glows[int(at / 2.3) % 2])
        if bumped := int(np.searchsorted(self._bumps, at)):
            # The camera swings, and comes to rest a little off where it was.
            since = at - self._bumps[bumped - 1]
            swing = 0.4 + np.exp(-6 * since) * np.cos(30 * since)
            x, y = np.rint(self._jolts[bumped - 1] * swing).astype(int) + 10
            padded = cv2.copyMakeBorder(frame, 10, 10, 10, 10, cv2.BORDER_REPLICATE)
            frame = padded[y : y + self._height, x : x + self._width]
        level = np.array([np.interp(at, self._times, channel) for channel in self._levels.T])
        result = np.empty((self._height, self._width, 3), np.uint8)
        for top in range(0, self._height, 12):
            # A rolling shutter turns mains flicker into bands that crawl down the picture.
            gains = level * (1 + 0.05 * np.sin(top / 55 + at * 23))
            cv2.transform(frame[top : top + 12], np.diag(gains), result[top : top + 12])
        return result


class Grain:
    """Sensor noise, cut from one sheet at a new offset for each frame."""

    def __init__(self, rng: np.random.Generator, width: int, height: int) -> None:
        self._rng = rng
        noise = 4 * rng.standard_normal((height + 64, width + 64, 3), np.float32)
        self._up, self._down = (np.rint(n.clip(0, 255)).astype(np.uint8) for n in (noise, -noise))

    def apply(self, frame: np.ndarray) -> None:
        y, x = self._rng.integers(64, size=2)
        window = np.s_[y : y + frame.shape[0], x : x + frame.shape[1]]
        cv2.subtract(cv2.add(frame, self._up[window], frame), self._down[window], frame)
