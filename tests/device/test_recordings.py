from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
import soundfile

from device.captures import Frame, Samples
from device.recorded import RecordedCamera, RecordedMicrophone, has_sound
from device.recorder import KINDS, Recorder
from tableref.cli.playback import recording_to
from tableref.games.errors import BadInput


def hum(rate, seconds=2, channels=1):
    time = np.arange(rate * seconds)[:, None] / rate
    return (0.5 * np.sin(2 * np.pi * time * 200 * np.arange(1, channels + 1))).astype(np.float32)


def clapper(path, sound=True, size=(96, 160)):
    """Three seconds of blue, with a white flash and a beep together at two seconds."""
    beep = np.concatenate([np.zeros((32000, 1), np.float32), hum(16000, 1)])
    with Recorder(path) as out:
        for n in range(30):
            colour = (255, 255, 255) if n == 20 else (200, 60, 20)
            out.write(Frame(n / 10, np.full((*size, 3), colour, np.uint8)))
            if sound:
                out.write(Samples(n / 10, 16000, beep[n * 1600 :][:1600]))
    return path


def first_loud(path):
    for block in RecordedMicrophone(path).blocks():
        if (loud := np.flatnonzero(block.channels[:, 0] > 0.2)).size:
            return block.at + loud[0] / block.rate


@pytest.mark.parametrize("suffix", KINDS)
def test_a_recording_comes_back_with_sound_and_pictures_in_step(tmp_path, suffix):
    path = clapper(tmp_path / f"game{suffix}")
    camera = RecordedCamera(path)
    frames = list(camera.frames())
    assert [frame.at for frame in frames] == pytest.approx(np.arange(30) / 10, abs=0.002)
    assert frames[0].image_bgr[40, 40] == pytest.approx((200, 60, 20), abs=5)
    assert [n for n, frame in enumerate(frames) if frame.image_bgr.min() > 200] == [20]
    assert first_loud(path) == pytest.approx(2, abs=0.005)
    assert (camera.duration, camera.rate) == pytest.approx((3, 10), abs=0.2)
    assert has_sound(path)
    assert list(tmp_path.iterdir()) == [path]


def test_uneven_frames_and_late_or_broken_sound_keep_their_times(tmp_path):
    times = [0, 0.05, 0.5, 0.55, 2.0]
    with Recorder(path := tmp_path / "a.mp4") as out:
        for at in times:
            out.write(Frame(at, np.zeros((33, 47, 3), np.uint8)))
        out.write(Samples(0.2, 11000, np.zeros((100, 6), np.float32)))
        out.write(Samples(1.5, 11000, hum(11000, 1).repeat(6, axis=1)))
    assert [frame.at for frame in RecordedCamera(path).frames()] == pytest.approx(times)
    assert first_loud(path) == pytest.approx(1.5, abs=0.005)


@pytest.mark.parametrize(("degrees", "corner"), [(-90, (0, -1)), (90, (-1, 0)), (180, (-1, -1))])
def test_a_phone_video_is_turned_upright_and_timed_from_zero(tmp_path, degrees, corner):
    image = np.zeros((48, 64, 3), np.uint8)
    image[:16, :16] = 255
    with av.open(path := tmp_path / "phone.mov", "w") as file:
        stream = file.add_stream("libx264", 10, width=64, height=48)
        stream.set_display_rotation(degrees)
        for n in range(3):
            picture = av.VideoFrame.from_ndarray(image, format="bgr24")
            picture.pts, picture.time_base = 50 + n, Fraction(1, 10)
            file.mux(stream.encode(picture))
        file.mux(stream.encode(None))
    frames = list(RecordedCamera(path).frames())
    assert [frame.at for frame in frames] == pytest.approx([0, 0.1, 0.2])
    assert frames[0].image_bgr.shape[:2] == ((48, 64) if degrees == 180 else (64, 48))
    assert frames[0].image_bgr[corner].min() > 200


@pytest.mark.parametrize(
    ("name", "subtype", "rate", "channels"),
    [
        ("10:30 Zoë.wav", "PCM_16", 16000, 1),
        ("a.wav", "PCM_U8", 8000, 2),
        ("a.WAV", "PCM_24", 96000, 6),
        ("a.wav", "FLOAT", 48000, 8),
        ("a.wav", "ULAW", 11025, 1),
        ("a.aiff", "PCM_16", 22050, 1),
        ("a.flac", "PCM_24", 44100, 8),
        ("a.ogg", "VORBIS", 44100, 2),
        ("a.ogg", "OPUS", 48000, 1),
        ("a.mp3", "MPEG_LAYER_III", 44100, 2),
    ],
)
def test_sound_files_come_back_whole(tmp_path, monkeypatch, name, subtype, rate, channels):
    monkeypatch.chdir(tmp_path)
    soundfile.write(name, sound := hum(rate, 2, channels), rate, subtype)
    microphone = RecordedMicrophone((tmp_path / name).relative_to(tmp_path))
    blocks = list(microphone.blocks())
    heard = np.concatenate([block.channels for block in blocks])
    assert (microphone.rate, microphone.channel_count, heard.dtype) == (rate, channels, np.float32)
    assert [block.at for block in blocks] == pytest.approx([0, *(b.end for b in blocks[:-1])])
    assert (microphone.duration, blocks[-1].end) == pytest.approx((2, 2), abs=0.05)
    assert np.abs(heard[:rate] - sound[:rate]).mean() < 0.02


def test_a_wav_written_to_a_pipe_is_not_taken_for_a_cut_one(tmp_path):
    soundfile.write(path := tmp_path / "piped.wav", hum(16000), 16000)
    data = bytearray(path.read_bytes())
    data[4:8] = data[40:44] = b"\xff" * 4
    path.write_bytes(data)
    assert list(RecordedMicrophone(path).blocks())[-1].end == pytest.approx(2)


@pytest.mark.parametrize("suffix", [".wav", ".aiff", ".flac", ".ogg", ".mp3", *KINDS])
@pytest.mark.parametrize("kept", [0.3, 0.6, 0.9])
def test_a_file_cut_off_midway_is_refused_at_once(tmp_path, suffix, kept):
    path = tmp_path / f"cut{suffix}"
    if suffix in KINDS:  # Noise, so that the cut takes pictures and not just the index.
        noise = np.random.default_rng(0).integers(0, 255, (50, 48, 64, 3), np.uint8)
        with Recorder(path) as out:
            for n, picture in enumerate(noise):
                out.write(Frame(n / 10, picture))
                out.write(Samples(n / 10, 16000, hum(16000)[:1600]))
    else:
        soundfile.write(path, hum(16000, 5), 16000)
    data = path.read_bytes()
    path.write_bytes(data[: int(len(data) * kept)])
    with pytest.raises(OSError, match=f"cut{suffix}: .*is cut off"):
        (RecordedCamera if suffix in KINDS else RecordedMicrophone)(path)


@pytest.mark.parametrize("suffix", [".mp4", ".mov"])
def test_a_film_cut_off_inside_its_index_is_refused(tmp_path, suffix):
    data = clapper(path := tmp_path / f"cut{suffix}").read_bytes()
    path.write_bytes(data[: int(len(data) * 0.9)])
    with pytest.raises(OSError, match="is cut off"):
        RecordedCamera(path)


@pytest.mark.parametrize("source", [RecordedCamera, RecordedMicrophone])
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.mp4", None, "no such file"),
        (".", None, "is a folder"),
        ("empty.wav", b"", "is empty"),
        ("head.wav", b"RIFF\x01", "cut off"),
        ("notes.txt", b"eight fours are thirty-two\n" * 200, "not a"),
        ("notes.mp3", b"eight fours are thirty-two\n" * 200, "not a"),
        ("notes.flac", b"eight fours are thirty-two\n" * 200, "damaged|no pictures"),
        ("photo.jpg", cv2.imencode(".jpg", np.zeros((8, 8), np.uint8))[1].tobytes(), "not a"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line(tmp_path, capfd, source, name, content, cause):
    path = tmp_path / name
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(OSError, match=cause) as refusal:
        source(path)
    assert str(refusal.value).startswith(f"{path}: ")
    assert capfd.readouterr() == ("", "")


def test_a_file_without_the_track_asked_for_is_refused(tmp_path):
    silent = clapper(tmp_path / "silent.mp4", sound=False)
    soundfile.write(sound := tmp_path / "a.wav", hum(8000), 8000)
    soundfile.write(blank := tmp_path / "blank.wav", hum(8000, 0), 8000)
    assert not has_sound(silent)
    with pytest.raises(OSError, match="has no sound"):
        RecordedMicrophone(silent)
    with pytest.raises(OSError, match="has no pictures"):
        RecordedCamera(sound)
    with pytest.raises(OSError, match="nothing is recorded"):
        RecordedMicrophone(blank)


def test_a_failed_recording_leaves_the_old_file_and_nothing_else(tmp_path):
    path = clapper(tmp_path / "a.mp4")
    before = path.read_bytes()
    with pytest.raises(KeyboardInterrupt), recording_to(path) as out:
        out.write(Frame(0, np.zeros((32, 32, 3), np.uint8)))
        out.write(Samples(0, 16000, hum(16000)))
        raise KeyboardInterrupt
    with pytest.raises(OSError, match=f"nothing to record.*{path}"), recording_to(path):
        pass
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


@pytest.mark.parametrize(
    ("name", "cause"), [("a.txt", "must end in"), ("gone/a.mp4", "cannot be written: No such")]
)
def test_a_recording_that_cannot_be_made_is_refused_at_once(tmp_path, name, cause):
    with pytest.raises((BadInput, OSError), match=cause), recording_to(tmp_path / name):
        pytest.fail("it was not refused")


@pytest.mark.parametrize("degrees", [0, 90, 180, -90])
def test_a_films_mirror_flag_is_obeyed(tmp_path, degrees):
    image = np.zeros((48, 64, 3), np.uint8)
    image[:16, :16] = 255
    with av.open(path := tmp_path / "selfie.mov", "w") as file:
        stream = file.add_stream("libx264", 10, width=64, height=48)
        stream.set_display_rotation(degrees, hflip=True)
        file.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="bgr24")))
        file.mux(stream.encode(None))
    shown = next(RecordedCamera(path).frames()).image_bgr
    assert ((shown > 128) == (np.rot90(image, degrees // 90)[:, ::-1] > 128)).all()
