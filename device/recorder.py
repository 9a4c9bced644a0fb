"""Write frames and samples to a video with sound."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

import av
import cv2
import numpy as np
from av.video.reformatter import Colorspace
from numpy.typing import NDArray

from device.captures import Frame, Samples

KINDS = {  # suffix: container, video codec, sound codec
    ".mp4": ("mp4", "libx264", "aac"),
    ".mov": ("mov", "libx264", "aac"),
    ".mkv": ("matroska", "libx264", "aac"),
    ".avi": ("avi", "libx264", "pcm_s16le"),
    ".webm": ("webm", "libvpx-vp9", "libopus"),
}
TICKS_A_SECOND = 600  # a whole number of ticks at 10, 12, 15, 24, 25, 30 and 60 frames a second
# A file's header lists its tracks, so packets are held until both have begun, or this many bytes.
HELD_BYTES = 32_000_000


class Recorder:
    """Use in `with`.

    `quality` is the encoder's constant rate factor: 18 looks perfect, and each 6 more
    about halves the size. Sound of more than two channels is mixed down to one.
    """

    def __init__(self, path: Path, quality: int = 28) -> None:
        self.path = path
        self._quality = quality
        self._container, self._video_codec, self._sound_codec = KINDS[path.suffix.lower()]
        self._video: av.VideoStream | None = None
        self._sound: av.AudioStream | None = None
        self._held: list[av.Packet[Any]] | None = []
        self._held_bytes = 0
        self._tick = -1
        self._frame_ticks = TICKS_A_SECOND // 15
        self._samples_written = 0

    def __enter__(self) -> Self:
        with self._naming_the_file():
            self.path.touch()
            self._file = av.open(str(self.path.absolute()), "w", format=self._container)
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        try:
            if error is None:
                with self._naming_the_file():
                    self._finish()
        finally:
            with suppress(av.FFmpegError):
                self._file.close()

    def write(self, capture: Frame | Samples) -> None:
        """Place a frame or a block at its `at`, in seconds from the start of the video."""
        with self._naming_the_file():
            if isinstance(capture, Frame):
                self._write_frame(capture)
            else:
                self._write_samples(capture)

    def _write_frame(self, frame: Frame) -> None:
        tick = round(frame.at * TICKS_A_SECOND)
        if tick <= self._tick:
            return
        if self._tick >= 0:
            self._frame_ticks = tick - self._tick
        self._tick = tick
        height, width = frame.image_bgr.shape[:2]
        # The codecs take only even sizes.
        even = cv2.copyMakeBorder(
            frame.image_bgr, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE
        )
        planes = cv2.cvtColor(even, cv2.COLOR_BGR2YUV_I420).astype(np.uint8, copy=False)
        picture = av.VideoFrame.from_ndarray(planes, format="yuv420p")
        picture.pts, picture.time_base = tick, Fraction(1, TICKS_A_SECOND)
        self._video = self._video or self._add_video(picture)
        self._mux(self._video.encode(picture))

    def _write_samples(self, samples: Samples) -> None:
        sound = samples.channels
        if sound.shape[1] > 2:
            sound = sound.mean(axis=1, keepdims=True, dtype=np.float32)
        missing = round(samples.at * samples.rate) - self._samples_written
        if abs(missing) > samples.rate // 500:  # less is only rounding, and would click
            for done in range(0, missing, samples.rate):
                silence = np.zeros((min(samples.rate, missing - done), sound.shape[1]), np.float32)
                self._encode_sound(silence, samples.rate)
            sound = sound[max(0, -missing) :]
        if len(sound):
            self._encode_sound(sound, samples.rate)

    def _encode_sound(self, sound: NDArray[np.float32], rate: int) -> None:
        layout = "mono" if sound.shape[1] == 1 else "stereo"
        packed = np.ascontiguousarray(sound, np.float32).reshape(1, -1)
        block = av.AudioFrame.from_ndarray(packed, format="flt", layout=layout)
        block.rate, block.pts, block.time_base = rate, self._samples_written, Fraction(1, rate)
        self._samples_written += len(sound)
        self._sound = self._sound or self._add_sound(block)
        self._mux(self._sound.encode(block))

    def _add_video(self, first: av.VideoFrame) -> av.VideoStream:
        options = {"crf": str(self._quality)}
        if self._video_codec == "libx264":
            # AVI has no way to time frames that are stored out of order.
            options |= {"preset": "veryfast", "bf": "0" if self._container == "avi" else "3"}
        else:
            options |= {"b": "0", "deadline": "realtime", "cpu-used": "8"}
        stream = self._add_stream(self._video_codec, 15, options)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height, stream.pix_fmt = first.width, first.height, "yuv420p"
        stream.time_base = stream.codec_context.time_base = Fraction(1, TICKS_A_SECOND)
        stream.codec_context.colorspace = Colorspace.ITU601  # OpenCV's; players would guess 709
        return stream

    def _add_sound(self, first: av.AudioFrame) -> av.AudioStream:
        rates = av.Codec(self._sound_codec, "w").audio_rates or [first.rate]
        rate = first.rate if first.rate in rates else 48000
        stream = self._add_stream(self._sound_codec, rate, {})
        assert isinstance(stream, av.AudioStream)
        stream.layout = first.layout
        stream.bit_rate = min(64000, 3 * rate) * first.layout.nb_channels
        return stream

    def _add_stream(self, codec: str, rate: int, options: dict[str, str]) -> object:
        if self._held is None:
            raise OSError(errno.EINVAL, "the sound and the pictures begin too far apart")
        return self._file.add_stream(codec, rate, options)

    def _mux(self, packets: "list[av.Packet[Any]]", *, last: bool = False) -> None:
        for packet in packets:
            if packet.stream.type == "video":  # or the last frame would last no time
                packet.duration = self._frame_ticks
        if self._held is not None:
            self._held += packets
            self._held_bytes += sum(packet.size for packet in packets)
            if not (last or (self._video and self._sound) or self._held_bytes > HELD_BYTES):
                return
            packets, self._held = self._held, None
        self._file.mux(packets)

    def _finish(self) -> None:
        streams = [stream for stream in (self._video, self._sound) if stream]
        if not streams:
            raise OSError(errno.EINVAL, "there was nothing to record")
        for stream in streams:
            self._mux(stream.encode(None), last=True)
        self._file.close()

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except (OSError, av.FFmpegError) as error:
            raise OSError(errno.EIO, error.strerror, str(self.path)) from None
