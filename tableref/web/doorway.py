"""One port for both HTTPS and plain HTTP, so that an old address still leads to the page."""

import asyncio
import socket
import ssl
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

TLS_HANDSHAKE = b"\x16"
PATIENCE_S = 20
GOODBYE_S = 0.5  # Browsers do not answer a goodbye, and the station should stop promptly.


def doorway(context: ssl.SSLContext) -> type[asyncio.Protocol]:
    """A protocol for uvicorn that looks at a connection's first byte, and hands it on."""
    tasks: set[asyncio.Task[None]] = set()  # The event loop holds its tasks only weakly.

    class Doorway(asyncio.Protocol):
        def __init__(self, **for_uvicorn: Any) -> None:
            self._for_uvicorn = for_uvicorn

        def connection_made(self, transport: asyncio.BaseTransport) -> None:
            connection = transport.get_extra_info("socket").dup()
            transport.close()  # Before it reads anything.
            task = asyncio.create_task(self._hand_on(connection))
            tasks.add(task)
            task.add_done_callback(tasks.discard)

        async def _hand_on(self, connection: socket.socket) -> None:
            loop, spoken = asyncio.get_running_loop(), asyncio.Event()
            loop.add_reader(connection, spoken.set)
            try:
                try:
                    await asyncio.wait_for(spoken.wait(), PATIENCE_S)
                finally:
                    loop.remove_reader(connection)
                secure = connection.recv(1, socket.MSG_PEEK) == TLS_HANDSHAKE
                await loop.connect_accepted_socket(
                    lambda: H11Protocol(**self._for_uvicorn),
                    connection,
                    ssl=context if secure else None,
                    ssl_shutdown_timeout=GOODBYE_S if secure else None,
                )
            except (OSError, asyncio.CancelledError):  # As when a browser first refuses us.
                connection.close()

    return Doorway
