"""Makes what the guest's virtual camera and sound card will show and say."""

import sys
from pathlib import Path

import cv2
import numpy as np
import soundfile

from lab.sound import voices
from speech.audio import RATE
from tableref.station import demo
from vision.pieces import PieceReader
from vision.sightings import Die

WIDTH, HEIGHT = 720, 576  # Of the virtual camera's S-Video input.
VOICE = "espeak/en-us+m3"

if __name__ == "__main__":
    (folder := Path(sys.argv[1])).mkdir(exist_ok=True)
    camera = demo.load("chase")[0].camera
    assert camera
    image = next(frame for frame in camera.frames() if frame.at > 24).image_bgr
    dice = [die for die in PieceReader().find(image, ["d12"]) if isinstance(die, Die)]
    x, y = (round(sum(die.xy[n] for die in dice) / len(dice)) for n in (0, 1))
    shown = cv2.getRectSubPix(image, (3 * WIDTH // 2, 3 * HEIGHT // 2), (x, y))
    shown = cv2.resize(shown, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    (folder / "dice.bgr").write_bytes(shown.tobytes())
    sounds = {"quiet": np.zeros(RATE, np.float32)}
    for name, answer in (("right", "twenty-seven"), ("wrong", "twenty-four")):
        sounds[name] = voices.say(VOICE, f"nine times three is {answer}")
    for name, sound in sounds.items():
        hiss = np.random.default_rng(0).normal(0, voices.LEVEL / 100, len(sound))
        soundfile.write(folder / f"{name}.raw", sound + hiss, RATE, "PCM_16")
