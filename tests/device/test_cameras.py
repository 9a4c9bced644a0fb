import os
import socket
import sys
import threading
import time
from itertools import islice
from unittest.mock import Mock

import av
import cv2
import numpy as np
import pytest

import device.camera
import lab.rpicam
from device.camera import Jpegs, find_camera, list_cameras, open_camera
from device.captures import Frame
from device.recorder import Recorder
from lab.standins import served_video


@pytest.fixture
def rpicam(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(**how):
        for name, value in lab.rpicam.install(tmp_path, **how).items():
            monkeypatch.setenv(name, value)

    return install


@pytest.fixture
def video(tmp_path):
    with Recorder(path := tmp_path / "greys.mp4", quality=10) as out:
        for n in range(10):
            out.write(Frame(n / 20, np.full((48, 64, 3), 20 * n, np.uint8)))
    return path


def until_it_stops(spec, cause, **options):
    frames = []
    with open_camera(spec, **options) as camera, pytest.raises(OSError, match=cause):
        for frame in camera.frames():
            frames.append(frame)
    return frames


def test_a_stream_gives_every_frame_on_our_clock_and_raises_when_it_ends(video, capfd):
    before = time.monotonic()
    with served_video(video) as url:
        frames = until_it_stops(url, "has stopped")
    assert [frame.image_bgr.mean() for frame in frames] == pytest.approx(range(0, 200, 20), abs=4)
    times = [before, *(frame.at for frame in frames), time.monotonic()]
    assert times == sorted(times)
    assert capfd.readouterr() == ("", "")


def test_a_served_video_waits_on_its_first_frame(video):
    go = threading.Event()
    with served_video(video, go) as url, open_camera(url) as camera:
        frames = camera.frames()
        assert max(frame.image_bgr.max() for frame in islice(frames, 4)) < 4
        go.set()
        assert any(frame.image_bgr.min() > 100 for frame in frames)


@pytest.mark.parametrize(("listening", "cause"), [(True, "no answer in"), (False, "refused")])
def test_a_dead_stream_gets_one_line_without_its_password(monkeypatch, capfd, listening, cause):
    monkeypatch.setattr(device.camera, "STALL_S", 0.3)
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listening:
            server.listen()
        place = f"127.0.0.1:{server.getsockname()[1]}"
        with pytest.raises(OSError, match=f"^camera http://{place}: .*{cause}"):
            until_it_stops(f"http://ana:secret@{place}", "")
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("spec", "cause"),
    [("987", "not found"), ("/dev/null", "busy or gives no picture"), ("game.mp4", "give a")],
)
def test_a_camera_that_cannot_be_used_gets_one_line(capfd, spec, cause):
    with pytest.raises(OSError, match=f"{spec}.*{cause}"), open_camera(spec):
        pytest.fail("it opened")
    assert capfd.readouterr() == ("", "")


class JpegWebcam:
    """What OpenCV makes of a V4L2 camera: decoded pictures, unless it is told not to convert."""

    def __init__(self, jpegs):
        self._jpegs, self._settings = iter(jpegs), {cv2.CAP_PROP_CONVERT_RGB: 1}
        self.set, self.release = self._settings.__setitem__, lambda: None

    def get(self, setting):
        return self._settings.get(setting, 0)

    def grab(self):
        self._jpeg = next(self._jpegs, None)
        return self._jpeg is not None

    def retrieve(self):
        row = np.frombuffer(self._jpeg, np.uint8)[None]
        return True, cv2.imdecode(row, 1) if self.get(cv2.CAP_PROP_CONVERT_RGB) else row


@pytest.mark.skipif(sys.platform != "linux", reason="only V4L2 hands over the JPEG")
def test_a_webcam_s_frames_are_decoded_when_looked_at_and_damaged_ones_do_no_harm(monkeypatch):
    a, b, c = (cv2.imencode(".jpg", np.full((48, 64, 3), n, np.uint8))[1] for n in (50, 100, 150))
    webcam = JpegWebcam([a, b"torn", a, b"", b"torn", b, c])
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: webcam)
    monkeypatch.setattr(av, "Packet", decode := Mock(wraps=av.Packet))
    frames = until_it_stops("/dev/null", "has stopped")
    assert decode.call_count == 2  # Until one is whole.
    assert [frame.image_bgr.mean() for frame in frames] == [50, 50, 50, 100, 150]


@pytest.mark.parametrize("alignment", [64, 128])
def test_a_pi_camera_shows_no_padding_and_no_cut_off_frame(rpicam, alignment):
    rpicam(alignment=alignment)
    frames = until_it_stops("pi", "has stopped", size=(1300, 800))
    assert [frame.image_bgr.shape for frame in frames] == [(800, 1300, 3)] * 4
    assert max(np.abs(frame.image_bgr - np.array([40, 44, 200])).max() for frame in frames) <= 3


@pytest.mark.parametrize(
    ("module", "options", "width"),
    [
        ("imx708", "--mode 2304:1296 --autofocus-mode manual", 1920),
        ("imx219", "--mode 1640:1232 --width", 1408),
    ],
)
def test_a_pi_camera_keeps_its_whole_height_and_does_not_hunt(
    rpicam, tmp_path, module, options, width
):
    rpicam(module=module, count=2)
    (frame,) = until_it_stops("pi", "has stopped")
    asked = (tmp_path / "asked").read_text()
    assert options in asked and "--exposure sport" in asked
    assert frame.image_bgr.shape == (1080, width, 3)


@pytest.mark.parametrize("sampling", [0x221111, 0x211111, 0x111111, None])
def test_any_part_of_a_jpeg_is_as_a_whole_decoder_gives_it(sampling):
    random = np.random.default_rng(0)
    image = cv2.resize(random.integers(40, 200, (6, 9, 3), np.uint8), (323, 215))
    options = (cv2.IMWRITE_JPEG_SAMPLING_FACTOR, sampling) if sampling else ()
    jpeg = cv2.imencode(".jpg", image if sampling else image[..., 0], options)[1]
    (frame,) = Jpegs().frames(0, jpeg.tobytes())
    whole, planes = cv2.imdecode(jpeg, cv2.IMREAD_COLOR).astype(int), frame.unpack()
    for top, left, size in [(0, 0, 400), (300, 0, 9), *random.integers(1, 200, (30, 3))]:
        window = slice(top, top + size), slice(left, left + size)
        assert np.abs(planes[window] - whole[window]).max(initial=0) <= 8


def test_a_missing_busy_or_hung_pi_camera_gets_one_line(rpicam, monkeypatch, capfd):
    with pytest.raises(OSError, match="no rpicam-vid"), open_camera("pi"):
        pass
    rpicam(count=0)
    with pytest.raises(OSError, match=r"busy.*failed to acquire"), open_camera("pi"):
        pass
    rpicam(count=0, hang=600)
    monkeypatch.setattr(device.camera, "STALL_S", 0.3)
    with pytest.raises(OSError, match="no picture in"), open_camera("pi"):
        pass
    assert capfd.readouterr() == ("", "")


def test_only_real_cameras_are_found_and_by_names_that_survive_replugging(
    tmp_path, monkeypatch, rpicam
):
    monkeypatch.setattr(device.camera, "VIDEO_NODES", tmp_path)
    monkeypatch.setattr(device.camera, "STEADY_NAMES", by_id := tmp_path / "by-id")
    assert find_camera() is None
    nodes = {0: ("rp1-cfe-csi2", 0), 2: ("C920", 0), 3: ("C920", 1), 10: ("Dummy", 0)}
    for number, (name, index) in nodes.items():
        (node := tmp_path / f"video{number}").mkdir()
        (node / "name").write_text(f"{name}\n")
        (node / "index").write_text(f"{index}\n")
    by_id.mkdir()
    os.symlink(tmp_path / "video2", by_id / "usb-C920-index0")
    rpicam()
    assert list_cameras() == ["pi", str(by_id / "usb-C920-index0"), "/dev/video10"]
