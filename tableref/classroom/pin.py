"""The teacher's PIN, in a file of its own so that no backup carries it."""

import hashlib
import hmac
import json
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from tableref.classroom.files import write_whole
from tableref.games.errors import BadInput

FILE = "pin.json"
FREE_TRIES = 5
FIRST_WAIT_S, LONGEST_WAIT_S = 30, 15 * 60
CODE_S, CODE_TRIES = 10 * 60, 5
VISIT_S = 30 * 60  # A page left open on a classroom tablet locks itself.


class Pin:
    """For use from any thread. A refusal is a PermissionError that says why."""

    def __init__(self, folder: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self._path, self._clock = folder / FILE, clock
        self._lock = threading.RLock()
        self._code: tuple[str, float] | None = None
        self._code_tries = 0
        self._visits: dict[str, float] = {}
        self._stored = self._read()
        self._failed_at = clock()  # Pulling the plug does not shorten a wait.

    @property
    def is_set(self) -> bool:
        return "hash" in self._stored

    @property
    def may_reset(self) -> bool:
        return bool(self._stored.get("may_reset", True))

    @property
    def resets(self) -> list[str]:
        """The dates of the resets that the teacher has not yet ticked off."""
        return list(self._stored.get("resets", ()))

    def new_code(self) -> str | None:
        """Whoever is at the station gets this. None if resets are turned off."""
        with self._lock:
            if self.is_set and not self.may_reset:
                return None
            if not self._code or self._clock() > self._code[1]:
                self._code = f"{secrets.randbelow(10**6):06}", self._clock() + CODE_S
                self._code_tries = 0
            return self._code[0]

    def set_by_code(self, code: str, pin: str, today: str) -> str:
        """Returns a pass for a visit, as `enter` does."""
        with self._lock:
            hashed = _hashed(pin)
            if not self._code or self._clock() > self._code[1]:
                raise PermissionError("that code is no longer good; get a new one")
            self._code_tries += 1
            if self._code_tries > CODE_TRIES:
                raise PermissionError("too many wrong codes; get a new one in ten minutes")
            if not hmac.compare_digest("".join(code.split()).encode(), self._code[0].encode()):
                raise PermissionError("that is not the code")
            self._save(**hashed, failures=0, resets=self.resets + [today] * self.is_set)
            self._code = None
            self._visits.clear()
            return self._admit()

    def enter(self, pin: str) -> str:
        with self._lock:
            failures = self._stored.get("failures", 0)
            if failures >= FREE_TRIES:
                wait = min(FIRST_WAIT_S * 2 ** (failures - FREE_TRIES), LONGEST_WAIT_S)
                if (left := self._failed_at + wait - self._clock()) > 0:
                    raise PermissionError(f"too many wrong tries; wait {left + 0.5:.0f} seconds")
            right = self.is_set and hmac.compare_digest(
                _hash(pin, self._stored["salt"]), self._stored["hash"]
            )
            self._stored["failures"], self._failed_at = 0 if right else failures + 1, self._clock()
            if failures or not right:
                with suppress(OSError):  # A full disk must not lock her out.
                    self._save()
            if not right:
                raise PermissionError("that is not the PIN")
            return self._admit()

    def admits(self, visit: str, renew: bool = True) -> bool:
        with self._lock:
            now = self._clock()
            self._visits = {each: until for each, until in self._visits.items() if until > now}
            if renew and visit in self._visits:
                self._visits[visit] = now + VISIT_S
            return visit in self._visits

    def leave(self, visit: str) -> None:
        with self._lock:
            self._visits.pop(visit, None)

    def change(self, pin: str) -> str:
        with self._lock:
            self._save(**_hashed(pin))
            self._visits.clear()
            return self._admit()

    def allow_resets(self, allowed: bool) -> None:
        with self._lock:
            self._save(may_reset=allowed)
            self._code = None

    def tick_off_resets(self) -> None:
        with self._lock:
            self._save(resets=[])

    def _admit(self) -> str:
        visit = secrets.token_urlsafe(32)
        self._visits[visit] = self._clock() + VISIT_S
        return visit

    def _read(self) -> dict[str, Any]:
        try:
            stored = json.loads(self._path.read_bytes())
            bytes.fromhex(stored["salt"] + stored["hash"])
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, ValueError, KeyError, TypeError):
            # No PIN fits a damaged file, and the way back in is a reset that she will see.
            return _hashed(f"{secrets.randbelow(10**12):012}")
        return dict(stored)

    def _save(self, **changes: object) -> None:
        stored = {**self._stored, **changes, "version": 1}
        write_whole(self._path, json.dumps(stored))
        self._stored = stored


def _hashed(pin: str) -> dict[str, str]:
    if not (pin.isascii() and pin.isdigit() and 4 <= len(pin) <= 12):
        raise BadInput("a PIN has 4 to 12 digits")
    salt = secrets.token_hex(16)
    return {"salt": salt, "hash": _hash(pin, salt)}


def _hash(pin: str, salt: str) -> str:
    return hashlib.scrypt(pin.encode(), salt=bytes.fromhex(salt), n=2**14, r=8, p=1).hex()
