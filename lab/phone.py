"""Chromium as a phone whose camera and microphone show a recording, once, at its own pace."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import soundfile
from playwright.sync_api import Page

from lab import browser

FPS = 30  # Chromium plays a file of JPEGs at this rate, whatever was filmed.


@contextmanager
def phone(pictures: Iterable[np.ndarray], sound: np.ndarray, rate: int) -> Iterator[Page]:
    with tempfile.TemporaryDirectory() as folder:
        film, track = Path(folder, "film.mjpeg"), Path(folder, "sound.wav")
        soundfile.write(track, sound, rate, "PCM_16")
        with film.open("wb") as file:
            last, jpeg = None, b""
            for picture in pictures:
                jpeg = jpeg if picture is last else cv2.imencode(".jpg", picture)[1].tobytes()
                last = picture
                file.write(jpeg)
        with browser.chromium(
            "--use-fake-ui-for-media-stream",
            "--use-fake-device-for-media-stream",
            f"--use-file-for-fake-video-capture={film}",
            f"--use-file-for-fake-audio-capture={track}%noloop",
        ) as chromium:
            context = chromium.new_context(
                viewport={"width": 390, "height": 780},
                ignore_https_errors=True,
                permissions=["camera", "microphone", "screen-wake-lock"],
                reduced_motion="reduce",
            )
            yield context.new_page()
