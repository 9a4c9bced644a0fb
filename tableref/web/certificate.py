"""The certificate for HTTPS: the school's own, or else one that the station makes."""

import ipaddress
import logging
import socket
import ssl
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from tableref.classroom.files import write_whole

log = logging.getLogger(__name__)

SCHOOLS, OWN = "certificate.pem", "self-signed.pem"  # Each holds its key too.
DAYS = 820  # Apple takes none that lasts over 825.
RENEW_DAYS = 60  # It is looked at only as the station starts.


@dataclass(frozen=True, slots=True)
class Certificate:
    context: ssl.SSLContext
    ends: date
    school_names: list[str]  # The host names for which browsers will trust it.

    @property
    def school_name(self) -> str | None:
        """One that leads here. A wildcard's star is taken to be this machine's name."""
        return next((name.replace("*", _host_name()) for name in self.school_names), None)


def load(folder: Path, today: date, addresses: list[str]) -> Certificate:
    if (path := folder / SCHOOLS).exists():
        try:
            return _read(path)
        except (OSError, ValueError, x509.ExtensionNotFound):
            log.warning(
                f"{path}: must hold a certificate for this station's name, and its key with no "
                "password; going on with the station's own"
            )
    path, kept = folder / OWN, None
    with suppress(OSError, ValueError, x509.ExtensionNotFound):
        kept = _read(path)
    if kept and today < kept.ends - timedelta(RENEW_DAYS):
        return kept
    try:
        write_whole(path, _made(today, addresses))
    except OSError:
        if not kept:
            raise
    return _read(path)


def _read(path: Path) -> Certificate:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(path, password="")  # Or it would ask for one at the terminal.
    first = x509.load_pem_x509_certificates(path.read_bytes())[0]
    names = first.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    trusted = names.get_values_for_type(x509.DNSName) if path.name == SCHOOLS else []
    return Certificate(context, first.not_valid_after_utc.date(), [n.lower() for n in trusted])


def _made(today: date, addresses: list[str]) -> str:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "tableref")])
    names = [
        *map(x509.DNSName, ("localhost", f"{_host_name()}.local")),
        *(x509.IPAddress(ipaddress.ip_address(each)) for each in ("127.0.0.1", *addresses)),
    ]
    start = datetime(today.year, today.month, today.day, tzinfo=UTC) - timedelta(2)
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + timedelta(DAYS))
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return (certificate.public_bytes(pem) + secret).decode()


def _host_name() -> str:
    return socket.gethostname().encode("ascii", "ignore").decode().partition(".")[0].lower()
