"""The date of a game, on a station that forgets the time when it is unplugged."""

import secrets
import time
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from tableref.classroom.journal import Journal, change, note, set_note
from tableref.games.errors import BadInput

BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
BOARD_MODEL = Path("/proc/device-tree/model")
SYNCHRONISED = Path("/run/systemd/timesync/synchronized")
EPOCH, DAY_S = date(1970, 1, 1).toordinal(), 86_400
PLAUSIBLE = (1_700_000_000, 4_000_000_000)  # From 2023 to 2096.


@dataclass(frozen=True, slots=True)
class Stamp:
    day: int  # As `date.toordinal` gives it.
    dated: bool  # False while the day is a guess.
    boot: str | None = None  # With `uptime`, for a day that a page may yet correct.
    uptime: float | None = None


class Clock:
    """This machine's. A laptop keeps the time; a Pi does only once it has reached a time server."""

    def __init__(self) -> None:
        self.boot = BOOT_ID.read_text().strip() if BOOT_ID.exists() else secrets.token_hex(16)

    def trusted(self) -> bool:
        on_a_pi = BOARD_MODEL.exists() and b"Raspberry Pi" in BOARD_MODEL.read_bytes()
        return not on_a_pi or SYNCHRONISED.exists()

    def now(self) -> float:
        return time.time()

    def uptime(self) -> float:
        return time.monotonic()


def stamp(journal: Journal, clock: Clock) -> Stamp:
    """For a new game. Once the date is known, this boot's earlier games get theirs too."""
    found = _reading(journal, clock)
    if not found.dated:
        set_note(journal, "undated", clock.boot)
    elif _is_right(clock) and note(journal, "undated") == clock.boot:
        _redate(journal, clock.boot, clock.now() - clock.uptime() + _zone(journal))
    return found


def today(journal: Journal, clock: Clock) -> date:
    return date.fromordinal(_reading(journal, clock).day)


def tell(journal: Journal, clock: Clock, now: float, zone_minutes: float) -> None:
    """Takes the time from a page, and dates this boot's games by it."""
    if not (PLAUSIBLE[0] < now < PLAUSIBLE[1] and abs(zone_minutes) <= 14 * 60):
        raise BadInput("that is not today's date; set this device's clock")
    zone, booted, old = round(zone_minutes * 60), now - clock.uptime(), note(journal, "clock")
    if (
        old
        and (old["boot"], old["zone"]) == (clock.boot, zone)
        and abs(old["booted"] - booted) < 60
    ):
        return
    with change(journal):
        set_note(journal, "clock", {"boot": clock.boot, "booted": booted, "zone": zone})
        if not _is_right(clock) or note(journal, "undated") == clock.boot:
            _redate(journal, clock.boot, booted + zone)


def _reading(journal: Journal, clock: Clock) -> Stamp:
    told, zone = note(journal, "clock") or {}, _zone(journal)
    if _is_right(clock):
        return Stamp(_day(clock.now() + zone), True)
    if told.get("boot") == clock.boot:
        return Stamp(_day(told["booted"] + clock.uptime() + zone), True, clock.boot, clock.uptime())
    # A Pi wakes at the time it was shut down, or in 1970: no earlier than its last game, then.
    (last,) = journal.execute("SELECT coalesce(max(day), 0) FROM games WHERE dated").fetchone()
    return Stamp(max(last, _day(clock.now() + zone)), False, clock.boot, clock.uptime())


def _is_right(clock: Clock) -> bool:
    """A laptop whose battery has died does not know that it has lost the time."""
    return clock.trusted() and PLAUSIBLE[0] < clock.now() < PLAUSIBLE[1]


def _zone(journal: Journal) -> int:
    return int((note(journal, "clock") or {}).get("zone", time.localtime().tm_gmtoff))


def _redate(journal: Journal, boot: str, booted_locally: float) -> None:
    with change(journal):
        journal.execute(
            "UPDATE games SET dated = 1, day = ? + CAST((? + uptime) / ? AS INT) WHERE boot = ?",
            (EPOCH, booted_locally, DAY_S, boot),
        )
        set_note(journal, "undated", None)


def _day(local_seconds: float) -> int:
    return EPOCH + int(min(max(local_seconds, 0), PLAUSIBLE[1]) // DAY_S)
