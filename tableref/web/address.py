"""Where the page is found, and the table code that opens it on a network."""

import ipaddress
import secrets
import socket
from contextlib import suppress

import ifaddr

from tableref.classroom.files import write_whole
from tableref.classroom.pin import LETTERS
from tableref.station.home import home

CODE_LENGTH = 6
PORTS = {"http": 80, "https": 443}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def table_code() -> str:
    """Kept from run to run, so that a printed card goes on working."""
    path = home() / "table-code"
    with suppress(OSError, ValueError):
        kept = path.read_text(encoding="ascii").strip().upper()
        if kept.isalnum() and len(kept) == CODE_LENGTH:
            return kept
    code = "".join(secrets.choice(LETTERS) for _ in range(CODE_LENGTH))
    with suppress(OSError):  # On a full disk the code lasts for this run.
        write_whole(path, code + "\n")
    return code


def url(scheme: str, host: str, port: int, code: str | None = None) -> str:
    if host in ("0.0.0.0", "::", ""):
        host = next(iter(own_addresses()), f"{socket.gethostname()}.local")
    name = f"[{host}]" if ":" in host else host
    place = name if port == PORTS[scheme] else f"{name}:{port}"
    return f"{scheme}://{place}/{f'?code={code}' if code else ''}"


def own_addresses() -> list[str]:
    found = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    return [ip for ip in found if isinstance(ip, str) and not ip.startswith(("127.", "169.254."))]
