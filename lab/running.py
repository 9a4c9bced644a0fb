"""The real `tableref` command in a process of its own, to be watched, stopped and killed."""

import os
import queue
import re
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from typing import Self

PATIENCE_S = 90


class Running:
    """Use in `with`. `prelude` is Python to run first. `lines` has all it printed, errors too."""

    def __init__(self, *words: object, env: Mapping[str, str] = {}, prelude: str = "") -> None:
        program = f"{prelude}\nfrom tableref.cli.main import main\nraise SystemExit(main())"
        self.process = subprocess.Popen(
            [sys.executable, "-c", program, *map(str, words)],
            env={**os.environ, **env},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self.lines: list[str] = []
        self._unread: queue.Queue[str | None] = queue.Queue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self.process:
            self.process.kill()
            self._reader.join(PATIENCE_S)

    def until(self, pattern: str) -> str:
        """The next line that holds this pattern."""
        deadline = time.monotonic() + PATIENCE_S
        try:
            while (
                line := self._unread.get(timeout=max(0, deadline - time.monotonic()))
            ) is not None:
                if re.search(pattern, line):
                    return line
        except queue.Empty:
            pass
        raise OSError(f"tableref never said {pattern!r}, but:\n" + "\n".join(self.lines))

    def wait(self) -> int:
        status = self.process.wait(PATIENCE_S)
        self._reader.join(PATIENCE_S)
        return status

    def stop(self) -> int:
        """As systemd does."""
        self.process.terminate()
        return self.wait()

    def _read(self) -> None:
        assert self.process.stdout
        for line in self.process.stdout:
            self.lines.append(line.rstrip())
            self._unread.put(line.rstrip())
        self._unread.put(None)
