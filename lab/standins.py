"""A network camera and a sound card made from files, to try live play with no hardware."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from device.recorded import RecordedCamera, RecordedMicrophone


@contextmanager
def served_video(path: Path, go: threading.Event | None = None) -> Iterator[str]:
    """Serve a video on loopback as MJPEG at its own pace, and give its address.

    Each viewer gets it once, from the start. Until `go` is set the first frame is repeated,
    so that the video can be started together with its sound.
    """
    camera, closing = RecordedCamera(path), threading.Event()

    class Viewer(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            start = None
            with suppress(ConnectionError):
                for frame in camera.frames():
                    jpeg = cv2.imencode(".jpg", frame.image_bgr)[1].tobytes()
                    while go and not closing.is_set() and not go.wait(1 / camera.rate):
                        self.send(jpeg)
                    start = start or time.monotonic()
                    if closing.wait(start + frame.at - time.monotonic()):
                        return
                    self.send(jpeg)

        def send(self, jpeg: bytes) -> None:
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            self.wfile.write(head.encode() + jpeg + b"\r\n")

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Viewer) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            closing.set()
            server.shutdown()


class VirtualMicrophone:
    """A private PulseAudio server, which is the whole sound system of a process given `env`.

    That process finds a microphone called `name`, which hears what `play` plays, and a
    loudspeaker called "nowhere". Playing to `name` is heard by the microphone too.
    """

    name = "virtual"

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            self._folder, socket = folder, folder / "socket"
            # PortAudio 19.6 aborts if every device works and none is called "default".
            (folder / "alsa.conf").write_text(
                f"pcm.{self.name} {{ type pulse }}\npcm.default {{ type pulse }}\n"
                "pcm.nowhere { type pulse; device nowhere }\n"
            )
            self.env = {
                "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
                "PULSE_SERVER": f"unix:{socket}",
                "PULSE_COOKIE": str(folder / "cookie"),
            }
            self._stack = stack
            self.plug_in()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def play(self, path: Path) -> None:
        """Start a sound file, or a video's sound, and return at once."""
        recording = RecordedMicrophone(path)
        with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as raw:
            for block in recording.blocks():
                raw.seek(4 * round(block.at * block.rate))
                raw.write(block.channels.mean(axis=1, dtype=np.float32).tobytes())
        options = f"--device=table --format=float32le --channels=1 --rate={recording.rate}"
        self._start(["pacat", "--raw", "--latency-msec=200", *options.split(), raw.name])

    def unplug(self) -> None:
        self._server.kill()
        self._server.wait()
        (self._folder / "socket").unlink()

    def plug_in(self) -> None:
        socket = self._folder / "socket"
        modules = [
            "module-null-sink sink_name=table rate=48000 norewinds=1",
            "module-null-sink sink_name=nowhere norewinds=1",
            f"module-native-protocol-unix auth-anonymous=1 socket={socket}",
        ]
        self._server = self._start(
            ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]
            + [f"--load={module}" for module in modules]
        )
        while not socket.exists():
            if self._server.poll() is not None:
                raise OSError("pulseaudio did not start")
            time.sleep(0.02)

    def _start(self, command: list[str]) -> subprocess.Popen[bytes]:
        homes = ("HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR")
        env = os.environ | self.env | dict.fromkeys(homes, str(self._folder))
        process = subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process
