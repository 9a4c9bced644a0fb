"""What comes between a table and its photograph: hands, uneven light, the lens and the sensor."""

import cv2
import numpy as np
from numpy.random import Generator

from lab.render.solids import Array
from lab.render.surfaces import clouds


def fingers(rng: Generator, picture: Array, scale: float) -> Array:
    """Draws a hand over a picture of floats, and returns where it lies."""
    side = len(picture)
    mask = np.zeros((side, side), np.uint8)
    skin = np.array([rng.uniform(0.5, 0.72), rng.uniform(0.68, 0.8), 1]) * rng.uniform(0.3, 1)
    aim, toward = rng.uniform(0.15, 0.85, 2) * side, rng.uniform(0, 2 * np.pi)
    ahead = np.array([np.cos(toward), np.sin(toward)])
    width = scale * rng.uniform(0.55, 0.95)
    for finger in range(rng.integers(1, 5)):
        aside = ahead[::-1] * (1, -1) * width * finger
        root = (aim - ahead * side + aside * 0.6).astype(int).tolist()
        tip = (aim + aside * rng.uniform(1, 1.3) + ahead * rng.normal(0, width)).astype(int)
        for share in np.linspace(1, 0.25, 7):
            colour = (skin * (1 - 0.4 * share**3)).tolist()
            cv2.line(picture, root, tip.tolist(), colour, int(width * share))
        nail = (int(width * 0.33), int(width * 0.27))
        pink = (skin * 0.8 + 0.18).tolist()
        cv2.ellipse(picture, tip.tolist(), nail, np.degrees(toward), 0, 360, pink, -1)
        cv2.line(mask, root, tip.tolist(), 1, int(width))
    return mask > 0


def glints(rng: Generator, picture: Array, places: list[Array], scale: float) -> None:
    """Scratches, specks and mirrored lamps on the pieces, which are no pips and no strokes."""
    shine = np.zeros(picture.shape[:2], np.float32)
    for place in places * 2:
        at = (place + rng.normal(0, 0.2 * scale, 2)).astype(int).tolist()
        axes = np.rint(rng.uniform((0.02, 0.005), (0.14, 0.04)) * scale).astype(int).tolist()
        cv2.ellipse(shine, at, axes, rng.uniform(0, 180), 0, 360, rng.uniform(0, 0.6), -1)
    picture += cv2.merge([cv2.GaussianBlur(shine, (0, 0), rng.uniform(0.5, 2))] * 3)


def unsteady(rng: Generator, picture: Array) -> Array:
    """Smeared by a long exposure, or out of focus while the lens hunts."""
    kernel, reach = np.zeros((15, 15), np.float32), rng.integers(-5, 6, 2)
    if rng.random() < 0.5:
        cv2.line(kernel, (7 - reach).tolist(), (7 + reach).tolist(), 1)
    else:
        cv2.circle(kernel, (7, 7), int(rng.integers(1, 5)), 1, -1)
    return cv2.filter2D(picture, -1, kernel / kernel.sum())


def photograph(rng: Generator, picture: Array, side: int) -> Array:
    """The JPEG that a middling camera makes of a picture of floats, `side` pixels square."""
    picture = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)
    uneven = clouds(rng, side, side, side / 2)
    if rng.random() < 0.2:  # The edge of somebody's shadow.
        uneven = np.clip(uneven * 12, -2, 1)
    exposure = rng.uniform(1.3, 2.2) if rng.random() < 0.12 else rng.uniform(0.65, 1.3)
    light = exposure * (1 + rng.uniform(0, 0.25) * uneven)
    warmth = rng.normal(0.03, 0.1)
    gains = (1 - warmth, rng.normal(1, 0.03), 1 + warmth)
    picture = picture * cv2.merge([light * gain for gain in gains])
    picture = cv2.GaussianBlur(picture, (0, 0), 0.3 + rng.random() ** 3 * side / 280)
    if rng.random() < 0.07:  # A shaking hand.
        streak, (x, y) = np.zeros((5, 5), np.float32), rng.integers(5, size=2).tolist()
        cv2.line(streak, (x, y), (4 - x, 4 - y), 1)
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    if rng.random() < 0.12:  # Bright things bloom.
        picture += cv2.blur(np.maximum(picture - 0.7, 0), (7, 7)) * np.float32(rng.random())
    if rng.random() < 0.35:
        soft = cv2.GaussianBlur(picture, (0, 0), rng.uniform(1, 2.5))
        sharpening = rng.uniform(0, 1.6)
        picture = cv2.addWeighted(picture, 1 + sharpening, soft, -sharpening, 0)
    grain = rng.standard_normal((side, side), np.float32) * (0.2 * rng.random()) ** 2
    picture = picture + cv2.merge([grain] * 3)
    if rng.random() < 0.15:  # Blotches of colour, as in dim light.
        blotches = rng.standard_normal((side // 3, side // 3, 3), np.float32)
        picture += cv2.resize(blotches * np.float32(rng.uniform(0, 0.06)), (side, side))
    curve = 255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(-0.03, 0.2))
    photo = cv2.LUT(cv2.convertScaleAbs(np.maximum(picture, 0), alpha=255), curve.astype(np.uint8))
    if rng.random() < 0.08 and side > 250:  # A phone smears its noise away.
        photo = cv2.medianBlur(photo, 3)
    return cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 98))])[1]


def enlarged(rng: Generator, jpeg: Array, shrink: float) -> Array:
    """The photograph with no more detail than a smaller, sharpened and compressed one has."""
    photo = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    small = cv2.resize(
        photo, None, fx=min(1, shrink), fy=min(1, shrink), interpolation=cv2.INTER_AREA
    )
    halo = rng.uniform(0, 1)
    small = cv2.addWeighted(small, 1 + halo, cv2.GaussianBlur(small, (0, 0), 2), -halo, 0)
    packed = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(50, 95))])[1]
    small = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
    large = cv2.resize(small, photo.shape[:2], interpolation=cv2.INTER_CUBIC)
    return cv2.imencode(".jpg", large)[1]
