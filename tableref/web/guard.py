"""Who may reach the page: its own host and origin and, on a network, HTTPS with the table code."""

import html
import ipaddress
import secrets
import socket
import time
from collections import deque
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

from starlette.datastructures import URL, MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tableref.web import address
from tableref.web.certificate import Certificate

STATIC = Path(__file__).with_name("static")
COOKIE = "table"
YEAR_S = 365 * 24 * 3600
GUESSES_A_MINUTE = 20
PRIVATE_DOMAINS = (".localhost", ".local", ".lan", ".home.arpa", ".internal")
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; "
    "media-src 'self' blob:; frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Guard:
    def __init__(
        self, app: ASGIApp, host: str, code: str | None, certificate: Certificate | None, port: int
    ) -> None:
        self._app, self._code, self._certificate, self._port = app, code, certificate, port
        self._names = {"localhost", host.lower(), socket.gethostname().lower()}
        self._school_names = certificate.school_names if certificate else []
        self._guesses: deque[tuple[float, str, str]] = deque(maxlen=1000)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        await (self._instead(Request(scope)) or self._app)(scope, receive, with_headers)

    def _instead(self, request: Request) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._is_ours(host):
            return refusal(403, "Open the page at the address that the station gives.")
        # A link from elsewhere may lead here, but another site's page may fetch nothing.
        elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if (
            (elsewhere and request.headers.get("sec-fetch-mode") != "navigate")
            or (origin is None and request.method not in ("GET", "HEAD"))
            or origin not in (None, f"{request.url.scheme}://{host}")
        ):
            return refusal(403, "Only the station's own page may ask for that.")
        if self._code is None or request.scope["path"].startswith("/static/"):
            return None
        if self._certificate and not request.url.is_secure:
            return self._lead_to_https(request, self._certificate.school_name)
        return self._check_code(request, self._code)

    def _is_ours(self, host: str) -> bool:
        """No name that a stranger could point at this machine."""
        try:
            name = (urlsplit(f"//{host}").hostname or "").rstrip(".")
            return (
                name in self._names
                or name.endswith(PRIVATE_DOMAINS)
                or any(fnmatchcase(name, each) for each in self._school_names)
                or bool(ipaddress.ip_address(name))
            )
        except ValueError:
            return False

    def _lead_to_https(self, request: Request, school_name: str | None) -> Response:
        """Plain HTTP gets nothing of the table, not even whether its code is right."""
        if request.method not in ("GET", "HEAD"):
            return refusal(403, "The page is encrypted now. Load it again.")
        root = address.url("https", school_name or request.url.hostname or "", self._port)
        there = str(URL(root).replace(path=quote(request.url.path), query=request.url.query))
        if school_name:  # There will be no warning to explain.
            return RedirectResponse(there, 303)
        screen = (STATIC / "secure.html").read_text(encoding="utf-8")
        return HTMLResponse(screen.replace("{address}", html.escape(there)))

    def _check_code(self, request: Request, code: str) -> Response | None:
        typed = request.query_params.get("code")
        given = "".join((typed or request.cookies.get(COOKIE, "")).split()).upper()[:20]
        client, now = request.client.host if request.client else "", time.monotonic()
        # A tablet that keeps showing one stale code has made one guess.
        guesses = {guess for at, who, guess in self._guesses if who == client and now - at < 60}
        if len(guesses) >= GUESSES_A_MINUTE:
            return _ask_for_code(request, 429, "Too many wrong table codes. Try again in a minute.")
        if not secrets.compare_digest(given.encode(), code.encode()):
            if given and given not in guesses:
                self._guesses.append((now, client, given))
            why = "That is not this table’s code." if typed else "The table code has changed."
            return _ask_for_code(request, 403, why if given else "")
        if not typed:
            return None
        # Takes the code out of the address bar, which a projector shows to the room.
        rest = urlencode([item for item in request.query_params.items() if item[0] != "code"])
        response = RedirectResponse(request.url.replace(query=rest), 303)
        response.set_cookie(
            COOKIE, code, YEAR_S, httponly=True, samesite="lax", secure=request.url.is_secure
        )
        return response


def _ask_for_code(request: Request, status: int, why: str) -> Response:
    if "text/html" not in request.headers.get("accept", ""):
        return refusal(status, why or "This needs the table code. Scan the station's QR code.")
    form = (STATIC / "code.html").read_text(encoding="utf-8")
    return HTMLResponse(form.replace("{why}", why), status)


def refusal(status: int, why: str) -> Response:
    return JSONResponse({"error": why}, status)
