"""Makes the samples that the page's "Try it" offers: python -m lab.samples"""

from collections import deque
from collections.abc import Sequence

import cv2
import soundfile

from lab.sound.soundtrack import soundtrack
from lab.table.actions import Gesture, Lay, Speak, Throw
from lab.table.film import Setup, film
from speech.audio import RATE
from tableref.web.guard import STATIC

FOLDER = STATIC / "samples"
DICE = [
    Throw(1, 0, (0, 1), (8, 4)),
    Throw(2, 120, (2, 3), (12, 7)),
    Throw(3, 240, (4, 5), (9, 6)),
]
DOMINOES: list[Gesture] = [
    Lay(1, 0, (0, 1), ((2, 4), (4, 6)), face_up=True),
    Lay(2, 120, (2,), ((0, 5),), face_up=True),
    Lay(3, 240, (3,), ((1, 3),), face_up=False),
    Throw(4, 180, (0, 1), (2, 6)),
]
CALLS = [
    Speak(0.5, 0, "kokoro/af_heart/child", "eight times four is thirty two"),
    Speak(3.5, 0, "kokoro/am_liam/child", "seven times six equals forty eight"),
    Speak(6.5, 0, "kokoro/bf_emma/child", "challenge"),
]


def photograph(name: str, gestures: Sequence[Gesture], sides: int) -> None:
    frame = deque(film(gestures, gestures[-1].at + 1.5, 1, Setup(sides)), maxlen=1)[0]
    cv2.imwrite(str(FOLDER / name), frame[:, 330:-330], (cv2.IMWRITE_JPEG_QUALITY, 82))


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    photograph("dice.jpg", DICE, 12)
    photograph("dominoes.jpg", DOMINOES, 6)
    soundfile.write(FOLDER / "calls.mp3", 2 * soundtrack(CALLS, 8.5, 1), RATE)


if __name__ == "__main__":
    main()
