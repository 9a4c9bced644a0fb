"""The Pi's ribbon camera, read through a pipe from rpicam-vid, since OpenCV cannot read it."""

import re
import select
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from typing import Self

import av
import numpy as np
from av.video.reformatter import Colorspace
from numpy.typing import NDArray

from device.captures import Frame, Image
from device.recorded import to_bgr

PROGRAM = "rpicam-vid"
ROW_ALIGNMENT = 128
WHOLE_VIEW = (2304, 1296)  # a Camera Module 3 crops its view in smaller modes
PIPE_BYTES = 1 << 20


def has_pi_camera() -> bool:
    try:
        listing = subprocess.run([PROGRAM, "--list-cameras"], capture_output=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return bool(re.search(rb"^\d+ : ", listing.stdout + listing.stderr, re.MULTILINE))


class PiCamera:
    def __init__(self, size: tuple[int, int], rate: int, stall_s: float) -> None:
        self._width, self._height = size[0], size[1] + size[1] % 2
        # Rows come padded by an amount that differs between models and is not told. So ask
        # for a width that needs no padding on any, and crop it.
        self._row = self._width + -self._width % ROW_ALIGNMENT
        self._rate, self._stall_s = rate, stall_s

    def __enter__(self) -> Self:
        mode = max(WHOLE_VIEW, (self._row, self._height))
        options = (
            f"-t 0 -n -v 0 --codec yuv420 --mode {mode[0]}:{mode[1]} --width {self._row} "
            f"--height {self._height} --framerate {self._rate} --flush -o -"
        )
        self._log = tempfile.TemporaryFile()
        try:
            self._process = subprocess.Popen(
                [PROGRAM, *options.split()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=self._log,
                bufsize=0,
            )
        except OSError:
            self._log.close()
            raise FileNotFoundError(f"camera pi: no {PROGRAM}; install rpicam-apps-lite") from None
        try:
            self._read()  # a busy or absent camera shows only now
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with self._log, self._process:
            self._process.kill()

    def frames(self) -> Iterator[Frame]:
        while True:
            at, planes = self._read()
            yield Frame(at, partial(self._unpack, planes))

    def _unpack(self, planes: NDArray[np.uint8]) -> Image:
        picture = av.VideoFrame.from_ndarray(planes, format="yuv420p")
        high_definition = self._row >= 1280 or self._height >= 720
        picture.colorspace = Colorspace.ITU709 if high_definition else Colorspace.ITU601
        margin = (self._row - self._width) // 2
        return np.ascontiguousarray(to_bgr(picture)[:, margin : margin + self._width])

    def _read(self) -> tuple[float, NDArray[np.uint8]]:
        """One whole frame, and when it began to arrive."""
        pipe = self._process.stdout
        assert pipe is not None
        planes, at = bytearray(), 0.0
        while missing := self._row * self._height * 3 // 2 - len(planes):
            if not select.select([pipe], [], [], self._stall_s)[0]:
                raise OSError(f"camera pi: no picture in {self._stall_s:g} seconds")
            at = at or time.monotonic()
            if not (chunk := pipe.read(min(missing, PIPE_BYTES))):
                self._log.seek(0)
                lines = self._log.read().decode(errors="replace").strip().splitlines()
                cause = lines[-1] if lines else "check its ribbon cable"
                raise OSError(f"camera pi: is busy or has stopped: {cause}")
            planes += chunk
        return at, np.frombuffer(planes, np.uint8).reshape(-1, self._row)
