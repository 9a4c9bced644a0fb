"""Video and sound files, standing in for a camera and a microphone."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path

import av
import numpy as np
import soundfile
from av.container import InputContainer
from av.stream import Disposition, Stream
from numpy.typing import NDArray

from device.captures import BLOCKS_A_SECOND, Frame, Image, Samples

# Left to itself FFmpeg plays a text file or a photograph as video, and follows playlists.
FORMATS = "aac,aiff,amr,asf,au,avi,caf,flac,flv,matroska,mov,mp3,mpeg,mpegts,ogg,w64,wav"
# Containers round their time stamps, so only a step bigger than this is a real one.
JITTER_S = 0.06
# These say how long they are; FFmpeg guesses at the rest. An MP3 says so if it gives its start.
STATE_THEIR_LENGTH = ("aiff", "avi", "flac", "matroska,webm", "mov,mp4,m4a,3gp,3g2,mj2")
LAST_FRAME_S = 0.25  # A whole video may seem this much short, if its frames have no durations.
UNKNOWN_SIZE = 0x7FFF0000  # A program that writes a WAV to a pipe leaves at least this.


class RecordedCamera:
    """A video's frames, upright, timed from the first."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with _opened(path, "video") as file:
            if (stream := _pictures(file)) is None:
                raise OSError(f"{path}: has no pictures in it; give a video, such as an MP4")
            self.duration = _duration(path, file, stream)
        self._origin = _origin(path)
        self.rate = _frame_rate(path)

    def frames(self) -> Iterator[Frame]:
        at = -1 / self.rate
        with _opened(self.path, "video") as file:
            for picture in _decoded(file, _pictures(file)):
                assert isinstance(picture, av.VideoFrame)
                stamp = _stamp(file, picture) - self._origin
                at = stamp if stamp > at else at + 1 / self.rate
                yield Frame(at, partial(to_bgr, picture))


class RecordedMicrophone:
    """A sound file, or a video's sound track on the clock of its frames."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with _opened(path, "sound") as file:
            if not file.streams.audio:
                raise OSError(f"{path}: has no sound in it")
            stream = file.streams.audio[0]
            self.rate: int = stream.rate
            self.channel_count: int = stream.channels
            self.duration = _duration(path, file, stream)
        self._origin = _origin(path)

    def blocks(self) -> Iterator[Samples]:
        size = self.rate // BLOCKS_A_SECOND
        start, taken = 0.0, 0
        left = np.zeros((0, self.channel_count), np.float32)
        for number, (stamp, sound) in enumerate(self._sounds()):
            ahead = stamp - start - (taken + len(left)) / self.rate
            if ahead > (JITTER_S if number else 0):
                if len(left):
                    yield Samples(start + taken / self.rate, self.rate, left)
                start, taken, left = stamp, 0, left[:0]
            elif ahead < 0 and (ahead < -JITTER_S or not taken + len(left)):
                sound = sound[round(-ahead * self.rate) :]
            left = np.concatenate([left, sound])
            while len(left) >= size:
                yield Samples(start + taken / self.rate, self.rate, left[:size])
                taken, left = taken + size, left[size:]
        if len(left):
            yield Samples(start + taken / self.rate, self.rate, left)

    def _sounds(self) -> Iterator[tuple[float, NDArray[np.float32]]]:
        to_floats = av.AudioResampler("flt")
        with _opened(self.path, "sound") as file:
            for sound in _decoded(file, file.streams.audio[0]):
                assert isinstance(sound, av.AudioFrame)
                if (sound.rate, sound.layout.nb_channels) != (self.rate, self.channel_count):
                    raise OSError(f"{self.path}: its rate or channels change; save it again")
                for part in to_floats.resample(sound):
                    floats = np.nan_to_num(part.to_ndarray().astype(np.float32)).clip(-1, 1)
                    yield _stamp(file, sound) - self._origin, floats.reshape(-1, self.channel_count)


def has_sound(path: Path) -> bool:
    with _opened(path, "video") as file:
        return bool(file.streams.audio)


def to_bgr(picture: av.VideoFrame) -> Image:
    """Turned and mirrored as the film says that it should be shown."""
    image = picture.to_ndarray(format="bgr24")
    if matrix := picture.side_data.get("DISPLAYMATRIX"):
        across, x_to_y, _, y_to_x, down = np.frombuffer(matrix, np.int32)[:5].tolist()
        if abs(x_to_y) > abs(across):
            image, across, down = image.swapaxes(0, 1), y_to_x, x_to_y
        image = image[:: -1 if down < 0 else 1, :: -1 if across < 0 else 1]
    return np.ascontiguousarray(image, np.uint8)


@contextmanager
def _opened(path: Path, kind: str) -> Iterator[InputContainer]:
    if not path.exists():
        raise FileNotFoundError(f"{path}: no such file")
    if not path.is_file():
        raise OSError(f"{path}: is {'a folder, ' if path.is_dir() else ''}not a {kind} file")
    if not path.stat().st_size:
        raise OSError(f"{path}: the file is empty")
    try:
        # An absolute path, or FFmpeg takes "10:30.wav" for an address.
        options = {"format_whitelist": FORMATS}
        with av.open(str(path.absolute()), container_options=options) as file:
            yield file
    except PermissionError:
        raise PermissionError(f"{path}: no permission to read it") from None
    except av.FFmpegError:
        example = "MP4" if kind == "video" else "WAV"
        raise OSError(
            f"{path}: is cut off, damaged, or not a {kind} file such as {example}"
        ) from None


def _pictures(file: InputContainer) -> av.VideoStream | None:
    """The moving pictures; a song's cover is listed as video too."""
    moving = (s for s in file.streams.video if not s.disposition & Disposition.attached_pic)
    return next(moving, None)


def _decoded(file: InputContainer, stream: Stream | None) -> Iterator[object]:
    assert stream is not None
    for packet in file.demux(stream):
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            continue  # a damaged stretch is a gap, as it would be live


def _stamp(file: InputContainer, frame: av.VideoFrame | av.AudioFrame) -> float:
    ticks = frame.pts
    if isinstance(frame, av.VideoFrame):
        # AVI stores no times for showing frames, and FFmpeg's guess at them is a frame late.
        ticks = frame.dts if file.format.name == "avi" else frame.best_effort_timestamp
    return float((ticks or 0) * (frame.time_base or 0))


def _origin(path: Path) -> float:
    """The file's own time for its first picture or, with no pictures, its first sound."""
    with _opened(path, "video or sound") as file:
        first = next(_decoded(file, _pictures(file) or file.streams.audio[0]), None)
        if not isinstance(first, av.VideoFrame | av.AudioFrame):
            raise OSError(f"{path}: nothing is recorded in it, or it is cut off or damaged")
        return _stamp(file, first)


def _frame_rate(path: Path) -> float:
    """Measured on the first frames, since the headers of uneven video say anything."""
    with _opened(path, "video") as file:
        packets = islice(file.demux(_pictures(file)), 60)
        times = [p.dts * p.time_base for p in packets if p.dts is not None and p.time_base]
    span = max(times, default=0) - min(times, default=0)
    return float((len(times) - 1) / span) if span else 30.0


def _duration(path: Path, file: InputContainer, stream: Stream) -> float:
    """Refuses a file that is cut off, in which FFmpeg would just end early and say nothing."""
    if stream.codec_context is None:
        raise OSError(f"{path}: is cut off, or its {stream.type} is of an unknown kind")
    kind, ends = file.format.name, dict.fromkeys(range(len(file.streams)), 0.0)
    for packet in file.demux():
        if (ticks := packet.dts if packet.pts is None else packet.pts) is not None:
            end = ticks + (packet.duration or 0) - (packet.stream.start_time or 0)
            index = packet.stream.index
            ends[index] = max(ends[index], float(end * (packet.time_base or 0)))
    tick = float(stream.time_base or 0)
    stated = (stream.duration or 0) * tick or (file.duration or 0) / av.time_base
    found = ends[stream.index] if stream.duration else max(ends.values())
    if kind == "avi" and stream.type == "video":  # FFmpeg has scaled its length to what is there.
        stated, found = stream.frames * tick, stated
    promised = kind in STATE_THEIR_LENGTH or (kind == "mp3" and stream.start_time)
    short = promised and found < stated - (LAST_FRAME_S if file.streams.video else JITTER_S)
    # An MP4's index comes last, so a late cut loses a whole track.
    trackless = kind.startswith("mov") and not all(ends[each.index] for each in file.streams.audio)
    if short or trackless or (kind in ("ogg", "wav") and _libsndfile_finds_it_cut(path)):
        raise OSError(f"{path}: the file is cut off; copy or record it again")
    return stated if stated and kind not in ("flac", "mp3") else found


def _libsndfile_finds_it_cut(path: Path) -> bool:
    """FFmpeg takes the length of these formats from what is there."""
    with suppress(soundfile.SoundFileError):
        notes = soundfile.info(path).extra_info
        size = re.search(r"^data : (\d+) \(should be", notes, re.MULTILINE)
        return "Junk after the last page" in notes or bool(size and int(size[1]) < UNKNOWN_SIZE)
    return False
