"""The Pi's ribbon camera, read through a pipe from rpicam-vid, since OpenCV cannot read it."""

import re
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from io import FileIO
from typing import NamedTuple, Self

import numpy as np

from device.captures import Frame
from device.planes import Planes

PROGRAM = "rpicam-vid"
ROW_ALIGNMENT = 128
PIPE_BYTES = 1 << 20
# A Module 3 would refocus on every hand. In dioptres, for the stand's height with each lens.
FOCUS = {"imx708_wide": 1 / 0.34, "imx708": 1 / 0.6}
MODE = re.compile(r"(\d+)x(\d+) \[([\d.]+) fps - \(\d+, \d+\)/(\d+)x(\d+) crop\]")


class Mode(NamedTuple):
    width: int
    height: int
    rate: float
    area: int  # Of the sensor, that it shows.


def has_pi_camera() -> bool:
    return bool(_listing())


class PiCamera:
    def __init__(self, size: tuple[int, int], rate: int, stall_s: float) -> None:
        self._width, self._height = (side + side % 2 for side in size)
        self._rate, self._stall_s = rate, stall_s

    def __enter__(self) -> Self:
        options = self._options(_listing())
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
        if sys.platform == "linux" and self._process.stdout:
            import fcntl

            with suppress(OSError):  # A frame then takes three reads, and not 48.
                fcntl.fcntl(self._process.stdout, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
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
            yield self._read()

    def _options(self, listing: str) -> str:
        # Rows come padded by an amount that differs between models and is not told. So ask
        # for a width that needs no padding on any, and crop it.
        self._row = self._width + -self._width % ROW_ALIGNMENT
        options = "-t 0 -n -v 0 --codec yuv420 --exposure sport --flush -o -"
        if mode := _whole_view(listing, self._height, self._rate):
            options += f" --mode {mode.width}:{mode.height}"
            # A picture that is wider than the sensor would lose its top and bottom.
            widest = int(1.01 * self._height * mode.width / mode.height)
            self._row = min(self._row, max(ROW_ALIGNMENT, widest - widest % ROW_ALIGNMENT))
            self._width = min(self._width, self._row)
        if focus := next((FOCUS[name] for name in FOCUS if name in listing), None):
            options += f" --autofocus-mode manual --lens-position {focus:.2f}"
        return f"{options} --width {self._row} --height {self._height} --framerate {self._rate}"

    def _read(self) -> Frame:
        """One whole frame, timed by when it began to arrive."""
        pipe, area = self._process.stdout, self._row * self._height
        assert isinstance(pipe, FileIO)
        data, filled, at = np.empty(area * 3 // 2, np.uint8), 0, 0.0
        while filled < len(data):
            if not select.select([pipe], [], [], self._stall_s)[0]:
                raise OSError(f"camera pi: no picture in {self._stall_s:g} seconds")
            at = at or time.monotonic()
            if not (count := pipe.readinto(data[filled:].data)):
                self._log.seek(0)
                lines = self._log.read().decode(errors="replace").strip().splitlines()
                cause = lines[-1] if lines else "check its ribbon cable"
                raise OSError(f"camera pi: is busy or has stopped: {cause}")
            filled += count
        left, half = (self._row - self._width) // 4, self._width // 2
        u, v = data[area:].reshape(2, -1, self._row // 2)[:, :, left : left + half]
        y = data[:area].reshape(-1, self._row)[:, 2 * left : 2 * (left + half)]
        return Frame(at, Planes(y, u, v))


def _listing() -> str:
    """What is said of the first camera, if there is one."""
    try:
        listing = subprocess.run([PROGRAM, "--list-cameras"], capture_output=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    text = (listing.stdout + listing.stderr).decode(errors="replace")
    return "".join(re.split(r"(?m)^\d+ : ", text)[1:2])


def _whole_view(listing: str, height: int, rate: int) -> Mode | None:
    """The smallest mode that is not cropped, and is tall and quick enough if any is."""
    modes = [
        Mode(int(width), int(tall), float(most), int(across) * int(down))
        for width, tall, most, across, down in MODE.findall(listing)
    ]
    whole = [mode for mode in modes if mode.area > 0.95 * max(one.area for one in modes)]
    return min(
        whole,
        key=lambda m: (m.rate < rate, m.height < height, abs(m.height - height)),
        default=None,
    )
