"""Serves the page from a thread of its own, so that no browser can hold up the game."""

import asyncio
import errno
import socket
import threading
from collections.abc import Callable
from datetime import date
from typing import Self

import uvicorn

from tableref.games.errors import BadInput
from tableref.referee.messages import Signal
from tableref.station.home import home
from tableref.station.loop import Loop
from tableref.station.plan import Plan
from tableref.web import address, app, certificate
from tableref.web.doorway import doorway
from tableref.web.feed import Feed
from tableref.web.media import Media

HOST = "127.0.0.1"
USUAL_PORTS = range(8412, 8432)
Choice = Plan | str  # A game to play, or the name of one whose recording is to be watched.


class Page:
    """Use in `with`. With no port given, it takes the first of its usual ones that is free."""

    def __init__(
        self,
        loop: Loop,
        host: str = HOST,
        port: int | None = None,
        code: str | None = None,
        today: date | None = None,
    ) -> None:
        """`today` is the best date known, for a Pi that has no clock."""
        self.host, self.certificate = host, None
        if not address.is_loopback(host):
            self.certificate = certificate.load(
                home(), today or date.today(), address.own_addresses()
            )
        self.code = code or (address.table_code() if self.certificate else None)
        self._sockets = [_listen(host, port)]
        self.port: int = self._sockets[0].getsockname()[1]
        if self.certificate and self.port == address.PORTS["https"]:
            self._sockets.append(_listen(host, address.PORTS["http"]))
        self.app = app.make(host, self.code, self.certificate, self.port)
        config = uvicorn.Config(
            self.app,
            http=doorway(self.certificate.context) if self.certificate else "h11",
            loop="asyncio:SelectorEventLoop",  # On Windows too, for the doorway's `add_reader`.
            log_config=None,
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=200,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(
            target=self._server.run, args=(self._sockets,), name="page", daemon=True
        )
        self._feed, self._media = Feed(), Media()
        state = self.app.state
        state.page, state.feed, state.media = self, self._feed, self._media
        state.trying, state.checking = asyncio.Lock(), asyncio.Lock()
        state.loop, state.choose = loop, None
        loop.watchers.append(self._watch)

    def offer(self, loop: Loop, choose: Callable[[Choice], None]) -> None:
        """For the demo: shows this loop's game, and passes on what a visitor wants next."""
        if loop is not self.app.state.loop:
            loop.watchers.append(self._watch)
        self.app.state.loop, self.app.state.choose = loop, choose

    def _watch(self, signals: list[Signal]) -> None:
        self._feed.note(self.app.state.loop, signals, demo=self.app.state.choose is not None)

    @property
    def url(self) -> str:
        if not self.certificate:
            return address.url("http", self.host, self.port, self.code)
        return address.url("https", self.certificate.school_name or self.host, self.port, self.code)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._feed.close()
        self._server.should_exit = True
        self._thread.join(3)
        for listener in self._sockets:
            listener.close()


def _listen(host: str, port: int | None) -> socket.socket:
    if port is not None and not 0 <= port <= 65535:
        raise BadInput(f"a port is from 0 to 65535, not {port}")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for tried in (*USUAL_PORTS, 0) if port is None else (port,):
        try:
            listener = socket.create_server((host, tried), family=family)
        except OSError as error:
            cause = (error.strerror or str(error)).split(" (while")[0]
            if error.errno != errno.EADDRINUSE:
                break
        else:
            # Inherited by each connection. Without it a small update may wait 40 ms.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise OSError(f"cannot serve the page at {host}, port {tried}: {cause}")
