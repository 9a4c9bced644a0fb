"""Tell systemd how the service is doing. Outside a service these do nothing."""

import os
import socket
import time
from contextlib import suppress

FEED_EVERY_S = 1.0


class Service:
    """The loop calls `ready` once and `alive` on every turn; when it stops, systemd restarts it."""

    def __init__(self) -> None:
        self._address = os.environ.get("NOTIFY_SOCKET", "")
        self._feed_at = 0.0

    def ready(self) -> None:
        self._send("READY=1")

    def alive(self) -> None:
        if (now := time.monotonic()) >= self._feed_at:
            self._feed_at = now + FEED_EVERY_S
            self._send("WATCHDOG=1")

    def status(self, text: str) -> None:
        """One line for `systemctl status`."""
        self._send("STATUS=" + " ".join(text.split()))

    def _send(self, message: str) -> None:
        if not self._address:
            return
        address = "\0" + self._address[1:] if self._address[0] == "@" else self._address
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
            line.setblocking(False)
            line.sendto(message.encode(), address)
