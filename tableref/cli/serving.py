"""Serves the page for `run` and `demo`, and says where it is."""

import sys
import threading
import webbrowser
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from datetime import date

import segno

from tableref.station.loop import Loop
from tableref.web.server import HOST, Page

EVERYWHERE = "0.0.0.0"


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the page")
    group.add_argument("--host", metavar="H", help="0.0.0.0 lets phones on the network join")
    group.add_argument("--port", type=int, metavar="P", help="the first free one from 8412")
    group.add_argument("--open", action="store_true", help="open it in this machine's browser")


def page(loop: Loop, args: Namespace, view: str = "", today: date | None = None) -> Page:
    """Use in `with`. It listens already, so a browser that comes early only waits."""
    served = Page(loop, args.host or (EVERYWHERE if loop.phone else HOST), args.port, today=today)
    out = sys.stderr if args.json else sys.stdout
    if out.isatty():
        with suppress(UnicodeEncodeError):
            segno.make_qr(served.url).terminal(out, compact=True, border=2)
    alone = "" if served.code else " (on this machine only; for phones, add --host 0.0.0.0)"
    print(f"The page is at {served.url}{alone}", file=out, flush=True)
    if loop.phone:
        print("Open it on a phone that is on the same Wi-Fi.", file=out, flush=True)
    if served.certificate and not served.certificate.school_name:
        warning = (
            "A browser warns once of the station's own certificate: choose Advanced, and go on."
        )
        print(warning, file=out, flush=True)
    if args.open:  # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(served.url + view,), daemon=True).start()
    return served
