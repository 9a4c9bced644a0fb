"""The teacher's PIN and her recovery code, in a file of their own so that no backup has them."""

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

FILE, SPARE = "pin.json", "pin.spare.json"
FREE_TRIES = 5
FIRST_WAIT_S, LONGEST_WAIT_S = 30, 15 * 60
CODE_S, CODE_TRIES = 10 * 60, 5
VISIT_S = 30 * 60  # A page left open on a classroom tablet locks itself.
LETTERS = "ACEFHJKLMNPRTUVWXY"  # None is easily taken for another, or for a figure.
FROM_THE_TERMINAL = "run “tableref pin” in the station's terminal for a new recovery code"


class Pin:
    """For use from any thread. A refusal is a PermissionError that says why.

    The file is read afresh each time, since `tableref pin` changes it under a running station.
    """

    def __init__(self, folder: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self.recovery_code: str | None = None  # A new one, until she has written it down.
        self._folder, self._clock = folder, clock
        self._lock = threading.RLock()
        self._code: tuple[str, float] | None = None
        self._code_tries = 0
        self._visits: dict[str, float] = {}
        self._only: dict[str, frozenset[int]] = {}  # For visits by a class's own PIN.
        self._failures: int = self._read().get("failures", 0)
        self._failed_at = clock()  # Pulling the plug does not shorten a wait.

    @property
    def is_set(self) -> bool:
        """Even if it has been lost: damage opens no door."""
        return bool(self._read().keys() & {"hash", "lost"})

    @property
    def resets(self) -> list[str]:
        """The dates of the resets that the teacher has not yet ticked off."""
        return list(self._read().get("resets", ()))

    @property
    def damage(self) -> str | None:
        """Why no PIN fits."""
        stored = self._read()
        way = "use the recovery code" if "recovery" in stored else FROM_THE_TERMINAL
        return f"{FILE}: is damaged, so no PIN fits; {way}" if "lost" in stored else None

    def first_code(self) -> str | None:
        """Whoever is at the station gets this, so it sets the first PIN and no other."""
        with self._lock:
            if self.is_set:
                return None
            if not self._code or self._clock() > self._code[1]:
                self._code = f"{secrets.randbelow(10**6):06}", self._clock() + CODE_S
                self._code_tries = 0
            return self._code[0]

    def set_first(self, code: str, pin: str) -> str:
        """Returns a pass for a visit, as `enter` does."""
        with self._lock:
            _check(pin)
            if self.is_set:
                raise PermissionError("a PIN is set already")
            if not self._code or self._clock() > self._code[1]:
                raise PermissionError("that code is no longer good; get a new one")
            self._code_tries += 1
            if self._code_tries > CODE_TRIES:
                raise PermissionError("too many wrong codes; get a new one in ten minutes")
            if not hmac.compare_digest(_bare(code).encode(), self._code[0].encode()):
                raise PermissionError("that is not the code")
            self._code = None
            return self.change(pin)

    def recover(self, code: str, pin: str, today: str) -> str:
        """The code is too long to guess, so a child's wrong tries cannot keep her out."""
        with self._lock:
            _check(pin)
            if not _fits(_bare(code), self._read().get("recovery", {})):
                raise PermissionError(self.damage or "that is not the recovery code")
            self._save(resets=[*self.resets, today])
            return self.change(pin)

    def enter(self, pin: str) -> str:
        with self._lock:
            stored, failures = self._read(), self._failures
            if self.damage or not self.is_set:
                raise PermissionError(self.damage or "no PIN has been set yet")
            if failures >= FREE_TRIES:
                wait = min(FIRST_WAIT_S * 2 ** (failures - FREE_TRIES), LONGEST_WAIT_S)
                if (left := self._failed_at + wait - self._clock()) > 0:
                    raise PermissionError(f"too many wrong tries; wait {left + 0.5:.0f} seconds")
            right, opens = _fits(pin, stored), self._classes_of(pin)
            # One who has a class's PIN must not be able to wipe out her guesses at the station's.
            if right or (opens and self._clock() > self._failed_at + VISIT_S):
                self._failures = 0
            elif not opens:
                self._failures, self._failed_at = failures + 1, self._clock()
            with suppress(OSError):  # A full disk must not lock her out.
                self._save()
                if right and not (stored.get("recovery_seen") or self.recovery_code):
                    self.new_recovery_code()
            if not (right or opens):
                raise PermissionError("that is not the PIN")
            visit = self._admit()
            if not right:
                self._only[visit] = opens
            return visit

    def only_for(self, visit: str) -> frozenset[int] | None:
        """The classes that a visit is limited to. The station's PIN opens everything."""
        return self._only.get(visit)

    def has_own(self, class_id: int) -> bool:
        return str(class_id) in self._read().get("classes", {})

    def set_for(self, class_id: int, pin: str | None) -> None:
        """None takes the class's own PIN away. Either ends the visits that the old one began."""
        with self._lock:
            stored = self._read()
            own = {id: one for id, one in stored.get("classes", {}).items() if id != str(class_id)}
            if pin is not None:
                _check(pin)
                if _fits(pin, stored):
                    raise BadInput("that is the station's PIN; choose another for the class")
                own[str(class_id)] = _hashed(pin)
            self._save(classes=own)
            for visit in [visit for visit, opens in self._only.items() if class_id in opens]:
                self.leave(visit)

    def _classes_of(self, pin: str) -> frozenset[int]:
        own = self._read().get("classes", {})
        return frozenset(int(id) for id, hashed in own.items() if _fits(pin, hashed))

    def change(self, pin: str, visit: str | None = None) -> str:
        """Ends every visit but this one, and makes a new recovery code."""
        with self._lock:
            _check(pin)
            if self._classes_of(pin):
                raise BadInput("a class has that PIN; choose another for the station")
            self._failures = 0
            self._save(**_hashed(pin))
            self.new_recovery_code()
            self._visits.clear()
            return self._admit(visit)

    def new_recovery_code(self) -> str:
        """It takes the place of the old one."""
        with self._lock:
            code = "-".join("".join(secrets.choice(LETTERS) for _ in range(4)) for _ in range(3))
            self._save(recovery=_hashed(_bare(code)), recovery_seen=False)
            self.recovery_code = code
            return code

    def written_down(self) -> None:
        with self._lock:
            self._save(recovery_seen=True)
            self.recovery_code = None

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

    def tick_off_resets(self) -> None:
        with self._lock:
            self._save(resets=[])

    def _admit(self, visit: str | None = None) -> str:
        visit = visit or secrets.token_urlsafe(32)
        self._visits[visit] = self._clock() + VISIT_S
        return visit

    def _read(self) -> dict[str, Any]:
        if not (self._folder / FILE).exists():
            return {}
        for name in (FILE, SPARE):
            with suppress(OSError, ValueError, KeyError, TypeError, RecursionError):
                return _parsed((self._folder / name).read_bytes())
        return {"lost": True}

    def _save(self, **changes: object) -> None:
        stored = {**self._read(), **changes, "failures": self._failures, "version": 1}
        if "hash" in stored:
            stored.pop("lost", None)
        for name in (SPARE, FILE):
            write_whole(self._folder / name, json.dumps(stored))


def _parsed(data: bytes) -> dict[str, Any]:
    stored = dict(json.loads(data))
    own = {int(id): hashed for id, hashed in dict(stored.get("classes", {})).items()}
    for hashed in (stored, stored.get("recovery", {}), *own.values()):
        sizes = [len(bytes.fromhex(hashed[part])) for part in ("salt", "hash") if part in hashed]
        if sizes not in ([], [16, 64]):
            raise ValueError("not a hash")
    if not stored.keys() & {"hash", "lost", "failures"}:
        raise ValueError("not a PIN")
    return stored | {"failures": int(stored.get("failures", 0))}


def _check(pin: str) -> None:
    if not (pin.isascii() and pin.isdigit() and 4 <= len(pin) <= 12):
        raise BadInput("a PIN has 4 to 12 digits")


def _bare(code: str) -> str:
    return "".join(filter(str.isalnum, code)).upper()


def _hashed(secret: str, salt: str | None = None) -> dict[str, str]:
    salt = salt or secrets.token_hex(16)
    hashed = hashlib.scrypt(secret.encode(), salt=bytes.fromhex(salt), n=2**14, r=8, p=1)
    return {"salt": salt, "hash": hashed.hex()}


def _fits(secret: str, stored: dict[str, str]) -> bool:
    return "hash" in stored and hmac.compare_digest(
        _hashed(secret, stored["salt"])["hash"], stored["hash"]
    )
