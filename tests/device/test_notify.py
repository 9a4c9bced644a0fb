import socket
import tempfile

import pytest

import device.notify
from device.notify import Service


def test_systemd_hears_that_the_service_is_ready_and_is_not_flooded(monkeypatch):
    monkeypatch.setattr(device.notify, "FEED_EVERY_S", 600)
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd,
    ):
        systemd.bind(f"{folder}/notify")
        systemd.setblocking(False)
        monkeypatch.setenv("NOTIFY_SOCKET", f"{folder}/notify")
        service = Service()
        service.ready()
        service.alive()
        service.alive()
        service.status("no\ncamera")
        heard = [systemd.recv(99) for _ in range(3)]
        assert heard == [b"READY=1", b"WATCHDOG=1", b"STATUS=no camera"]
        with pytest.raises(BlockingIOError):
            systemd.recv(99)
    service.ready()  # With nobody listening it must not raise.
