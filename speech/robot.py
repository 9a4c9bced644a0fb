"""The voice that is always there. pyttsx3 prints and can hang, so it lives in a child process."""

import contextlib
import json
import queue
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import soundfile

from speech.audio import Audio
from speech.sounds import espeak_environment

PATIENCE_S = 10
MOST_FAILURES = 3
WORDS_A_MINUTE = 165


class Robot:
    """For one thread at a time. The child starts with the first line, and again if it fails."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._failures = 0

    def speak(self, text: str) -> tuple[Audio, int] | None:
        """Mono samples and their rate. None if there is no engine to say it."""
        if self._failures >= MOST_FAILURES:
            return None
        try:
            with tempfile.TemporaryDirectory(prefix="tableref-voice-") as folder:
                self._ask(text, path := Path(folder, "line.wav"))
                samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
        except (OSError, queue.Empty, soundfile.SoundFileError):
            self._failures += 1
            self._stop()
            return None
        self._failures = 0
        return (samples[:, 0], rate) if len(samples) else None

    def close(self) -> None:
        self._failures = MOST_FAILURES
        self._stop()

    def _ask(self, text: str, path: Path) -> None:
        pipe = subprocess.PIPE
        child = self._child = self._child or subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
            env=espeak_environment(),
        )
        assert child.stdin
        child.stdin.write(json.dumps([text, str(path)]).encode() + b"\n")
        child.stdin.flush()
        replies: queue.Queue[bytes] = queue.Queue()
        threading.Thread(target=_await_reply, args=(child, replies), daemon=True).start()
        if not replies.get(timeout=PATIENCE_S):
            raise OSError("the speech engine has stopped")

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()
            with contextlib.suppress(OSError), child:  # Closes its pipes and waits for it.
                pass


def _await_reply(child: "subprocess.Popen[bytes]", replies: queue.Queue[bytes]) -> None:
    with contextlib.suppress(OSError, ValueError):
        replies.put(child.stdout.readline() if child.stdout else b"")


def _serve() -> None:
    replies, sys.stdout = sys.stdout, sys.stderr
    import pyttsx3

    finished = threading.Event()
    for line in sys.stdin:
        # Windows and macOS make only the first line of each engine; espeak's is slow to start.
        if not finished.is_set() or sys.platform != "linux":
            engine = pyttsx3.Engine()
            engine.setProperty("rate", WORDS_A_MINUTE)
            engine.connect("finished-utterance", lambda **_: finished.set())
        finished.clear()
        engine.save_to_file(*json.loads(line))
        engine.runAndWait()
        if not finished.wait(PATIENCE_S):  # runAndWait can return before the file exists.
            return
        print("done", file=replies, flush=True)


if __name__ == "__main__":
    _serve()
