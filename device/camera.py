"""Live cameras: a webcam, a stream or the Pi's own. Frames are timed by `time.monotonic()`."""

import math
import os
import re
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

import av
import cv2
import numpy as np

from device.captures import Camera, Frame
from device.picamera import PiCamera, has_pi_camera
from device.planes import Planes
from device.recorded import to_bgr

T = TypeVar("T")
STALL_S = 5.0
FOCUS_S = 5.0
REPEAT_S = 0.15  # A picture that is sent twice would show a tumbling die as lying still.
SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "tcp", "udp")
HOW_TO_NAME = "give a number, a /dev/video path, an http or rtsp address, 'pi' or 'phone'"
PHONE = "phone"
VIDEO_NODES = Path("/sys/class/video4linux")
STEADY_NAMES = Path("/dev/v4l/by-id")
MJPG = cv2.VideoWriter.fourcc(*"MJPG")
# A Pi's codecs, image processors and raw sensor receivers have video nodes too.
NOT_CAMERAS = ("bcm2835", "unicam", "rp1-cfe", "pispbe", "rpivid", "rpi-hevc")


def open_camera(
    spec: str, size: tuple[int, int] = (1920, 1080), rate: int = 15
) -> AbstractContextManager[Camera]:
    """Use in `with`. A camera gives the nearest size and rate it has, and a stream its own.

    `frames()` never ends: it raises OSError when the camera goes or stalls.
    """
    if not names_a_camera(spec):
        raise OSError(f"camera {spec!r}: {HOW_TO_NAME}")
    if spec == PHONE:
        raise OSError("a phone is a camera only while the referee runs; film it, and use --video")
    if spec == "pi":
        return PiCamera(size, rate, STALL_S)
    return StreamCamera(spec) if "://" in spec else Webcam(spec, size, rate)


def names_a_camera(spec: str) -> bool:
    return bool(re.fullmatch(rf"pi|{PHONE}|[0-9]{{1,3}}|/dev/.*|({'|'.join(SCHEMES)})://.*", spec))


def list_cameras() -> list[str]:
    """What `open_camera` could be given on this machine, the likeliest first."""
    if sys.platform != "linux":
        return [str(number) for number in range(3) if _capture(number).isOpened()]
    # Numbers move on replugging, so prefer the names that do not.
    steady = {link.resolve().name: str(link) for link in STEADY_NAMES.glob("*")}
    webcams = [
        steady.get(node.name, f"/dev/{node.name}")
        for node in sorted(VIDEO_NODES.glob("video*"), key=lambda node: int(node.name[5:]))
        if (node / "index").read_text().strip() == "0"  # the others carry only metadata
        and not (node / "name").read_text(errors="replace").startswith(NOT_CAMERAS)
    ]
    return ["pi", *webcams] if has_pi_camera() else webcams


def find_camera() -> str | None:
    return next(iter(list_cameras()), None)


class Jpegs:
    """Makes frames that are decoded only if they are looked at. A damaged one repeats the last."""

    def __init__(self) -> None:
        self._last: Planes | None = None
        self._newest = 0.0, b""
        self._decoder, self._turn = av.CodecContext.create("mjpeg", "r"), threading.Lock()
        self._decoder.thread_count = 1

    def frames(self, at: float, jpeg: bytes) -> Iterator[Frame]:
        """One, or none while no picture has been whole yet."""
        if jpeg != self._newest[1]:
            self._newest = at, jpeg
        elif at - self._newest[0] < REPEAT_S:
            return
        if self._last is not None:
            yield Frame(at, partial(self._decode, jpeg, self._last), jpeg)
        elif planes := self._decode(jpeg, None):
            yield Frame(at, planes, jpeg)

    def _decode(self, jpeg: bytes, before: T) -> Planes | T:
        with self._turn, suppress(av.FFmpegError):
            for picture in self._decoder.decode(av.Packet(jpeg)) if jpeg else ():
                assert isinstance(picture, av.VideoFrame)
                self._last = _planes(picture)
                return self._last
        return before


class Webcam:
    def __init__(self, spec: str, size: tuple[int, int], rate: int) -> None:
        self._spec, self._size, self._rate = spec, size, rate

    def __enter__(self) -> Self:
        source: int | str = int(self._spec) if self._spec.isdigit() else self._spec
        if sys.platform == "linux":
            source = f"/dev/video{source}" if isinstance(source, int) else source
            if not os.path.exists(source):
                raise FileNotFoundError(f"camera {self._spec}: not found; is it plugged in?")
            if not os.access(source, os.R_OK | os.W_OK):
                raise PermissionError(f"camera {self._spec}: no permission; join the video group")
        self._capture = capture = _capture(source)
        # The format comes first: uncompressed, USB carries only a few large frames a second.
        capture.set(cv2.CAP_PROP_FOURCC, MJPG)
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._size[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, self._size[1])
        capture.set(cv2.CAP_PROP_FPS, self._rate)
        capture.set(cv2.CAP_PROP_BUFFERSIZE, 2)
        capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)
        if sys.platform == "linux" and capture.get(cv2.CAP_PROP_FOURCC) == MJPG:
            capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)  # Frames then come as a row of JPEG bytes.
        if not capture.grab():  # a busy camera opens, and fails only here
            capture.release()
            raise OSError(
                f"camera {self._spec}: is busy or gives no picture; close whatever else uses it"
            )
        return self

    def __exit__(self, *_: object) -> None:
        self._capture.release()

    def frames(self) -> Iterator[Frame]:
        jpegs, focused = Jpegs(), time.monotonic() + FOCUS_S
        while self._capture.grab():
            if (now := time.monotonic()) > focused:  # Or it would hunt after every hand.
                self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
                focused = math.inf
            # Linux drivers stamp frames on the same clock; other systems use their own.
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            whole, image = self._capture.retrieve()
            at = stamp if 0 <= now - stamp < STALL_S else now
            if whole and image.ndim == 3:
                yield Frame(at, image.astype(np.uint8, copy=False))
            elif whole:
                yield from jpegs.frames(at, image.tobytes())
        raise OSError(f"camera {self._spec}: has stopped; is it still plugged in?")


class StreamCamera:
    """A network stream, timed by arrival, since its own clock is not ours."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._name = "camera " + re.sub(r"(?<=://)[^/]*@", "", url)  # without the password

    def __enter__(self) -> Self:
        # By default FFmpeg studies a stream for five seconds, and those frames come late.
        options = {"analyzeduration": "100000", "fpsprobesize": "0", "rtsp_transport": "tcp"}
        try:
            self._stream = av.open(self._url, container_options=options, timeout=STALL_S)
        except av.FFmpegError as error:
            raise OSError(f"{self._name}: {_cause(error)}") from None
        if not self._stream.streams.video:
            self._stream.close()
            raise OSError(f"{self._name}: is not a video stream")
        return self

    def __exit__(self, *_: object) -> None:
        self._stream.close()

    def frames(self) -> Iterator[Frame]:
        video, jpegs = self._stream.streams.video[0], Jpegs()
        try:
            for packet in self._stream.demux(video):
                at = time.monotonic()
                if video.codec_context.name == "mjpeg" and packet.size:
                    yield from jpegs.frames(at, bytes(packet))
                    continue
                try:
                    pictures = packet.decode()
                except av.InvalidDataError:
                    continue
                for picture in pictures:
                    yield Frame(at, partial(to_bgr, picture))
        except av.FFmpegError as error:
            raise OSError(f"{self._name}: has stopped: {_cause(error)}") from None
        raise OSError(f"{self._name}: has stopped")


def _planes(picture: av.VideoFrame) -> Planes:
    if picture.format.name not in ("yuvj420p", "yuvj422p", "yuvj444p"):
        return Planes.from_bgr(to_bgr(picture))
    rows = ((np.frombuffer(memoryview(one), np.uint8), one) for one in picture.planes)
    y, u, v = (data.reshape(-1, one.line_size)[: one.height, : one.width] for data, one in rows)
    return Planes(y, u, v)


def _capture(source: int | str) -> cv2.VideoCapture:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    return cv2.VideoCapture(source, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)


def _cause(error: av.FFmpegError) -> str:
    if isinstance(error, av.ExitError):
        return f"no answer in {STALL_S:g} seconds"
    return (
        "is not a video stream" if isinstance(error, av.InvalidDataError) else str(error.strerror)
    )
