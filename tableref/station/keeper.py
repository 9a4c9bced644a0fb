"""Commits each event before it is announced, and takes the game up again after a power cut."""

import errno
import logging
import math
import random
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from tableref.classroom import backups, dates, games, reports
from tableref.classroom.games import Scribe, Seated, Stored
from tableref.classroom.journal import (
    FILE,
    Damaged,
    Journal,
    change,
    connect,
    explained,
    note,
    set_note,
)
from tableref.classroom.mending import mend
from tableref.games.match import Paused, Resumed
from tableref.games.settings import Setup
from tableref.referee.messages import Dealing
from tableref.referee.seating import Seating
from tableref.referee.umpire import Umpire
from tableref.station.loop import Loop
from tableref.station.plan import Plan
from tableref.station.saving import scribe_for

log = logging.getLogger(__name__)

BUSY_S = 2  # The table waits this long for another writer, and no longer.
RETRY_S = 10
BACKUP_S = 15 * 60


class Keeper:
    """On the loop's thread. With a failing journal the game goes on, and is stored once it can be.

    `fault` says what is wrong now, and `mended` what was done about a damaged journal.
    """

    def __init__(self, loop: Loop, folder: Path, clock: dates.Clock) -> None:
        self.fault: str | None = None
        self.mended: str | None = None
        self.seated: Seated = {}  # Who the names at the table are, where that is known.
        self._loop, self._folder, self._clock = loop, folder, clock
        self._journal: Journal | None = None
        self._suspect, self._mending = True, False
        self._umpire: Umpire[Any] | None = None
        self._scribe: Scribe | None = None
        self._scribes: list[Scribe] = []  # That one, after any earlier ones that are behind.
        self._swept: Scribe | None = None
        self._primed = self._compared = False
        self._notes: dict[str, object] = {}
        self._retry_at = self._backup_at = -math.inf
        self._backed_up: object = None
        self._backup = threading.Thread()

    def close(self) -> None:
        self._retry_at = -math.inf
        self._write()
        if self._backup.is_alive():
            self._backup.join()
        self._disconnect()

    @contextmanager
    def journal(self) -> Iterator[Journal]:
        with explained(self._folder / FILE):
            if self._suspect:
                self._disconnect()
                if told := mend(self._folder):
                    self.mended = told
                    for scribe in self._scribes:
                        scribe.start_over()
                    self._tell(told, "My record of games was damaged, and I have mended it.")
                self._suspect = False
            self._journal = self._journal or connect(self._folder, BUSY_S)
            yield self._journal

    def resume(self, only: Setup | None) -> None:
        """Takes up the game that was under way, if there was one."""
        try:
            with self.journal() as journal:
                playing = note(journal, "playing")
                stored = playing and games.read(journal, playing)
                if stored and only in (None, stored.setup):
                    self._resume(stored)
        except OSError as error:
            self._fail(error)
        except Exception as error:  # One senseless game must not keep the station from starting.
            self._loop.referee.stop()
            self._tell(f"the last game is damaged ({error})", "I cannot go on with the last game.")
        self._back_up()

    def set_note(self, name: str, value: object) -> None:
        """It is committed with the next step's events."""
        self._notes[name] = value

    def drop(self, pupil: int | None) -> None:
        """Ends any game that this pupil sits in, or every game, and stores no more of it."""
        self._write()
        self._scribes = [s for s in self._scribes if pupil and pupil not in s.pupils.values()]
        if self._scribe and self._scribe not in self._scribes:
            self._loop.referee.stop()

    def keep(self) -> None:
        referee = self._loop.referee
        if referee.umpire is not self._umpire:
            self._follow(referee.umpire, self.seated)
        if self._write():
            self._use_history()
        if referee.now >= self._backup_at and not (referee.umpire and not referee.umpire.game.over):
            self._back_up()

    def _follow(self, umpire: Umpire[Any] | None, seated: Seated, id: int | None = None) -> None:
        self._umpire, self._scribe, self._notes["playing"] = umpire, None, None
        self._primed = self._compared = False
        if umpire:
            self._scribe = scribe_for(umpire, seated, self._loop.announcer.soft, id)
            self._scribes.append(self._scribe)

    def _resume(self, stored: Stored) -> None:
        referee, details, names = self._loop.referee, stored.details, stored.setup.players
        dealing, plan = None, Plan(stored.setup)
        if dealt := details["dealing"]:
            computers = {int(seat): pace for seat, pace in dealt["computers"].items()}
            dealing = Dealing(random.randrange(10**9), dealt["own_dice"], computers)
            plan = Plan(stored.setup, {names[s]: p for s, p in computers.items()}, dealing.own_dice)
        elif not referee.senses.camera:
            log.warning("the last game needs a camera, so it is not taken up")
            return
        # The break is stored as a pause, so that no call is timed across it.
        breaks = [event for event in stored.events if isinstance(event, Paused | Resumed)]
        at = stored.events[-1].at if stored.events else 0
        gap = [] if breaks and isinstance(breaks[-1], Paused) else [Paused(at), Resumed(at)]
        referee.resume(stored.setup, dealing, stored.events + gap, stored.moves + gap)
        assert referee.umpire
        if len(details["hands"]) == len(referee.umpire.game.players):
            referee.umpire.seating = Seating(tuple(details["hands"]), tuple(details["voices"]))
        self._loop.plan = replace(plan, gentle=details["gentle"])
        self._loop.announcer.soften(details["gentle"])
        self._follow(referee.umpire, {}, stored.id)

    def _write(self) -> bool:
        """Whether anything was written."""
        referee, behind = self._loop.referee, [s for s in self._scribes if s.behind]
        if not (behind or self._notes) or referee.now < self._retry_at:
            return False
        if self._scribe in behind and self._umpire:
            self._notes["playing"] = None if self._umpire.game.over else self._scribe.id
        try:
            with self.journal() as journal, change(journal):
                for scribe in behind:
                    scribe.write(journal, dates.stamp(journal, self._clock))
                for name, value in self._notes.items():
                    set_note(journal, name, value)
                if self._swept is not self._scribe:  # Moves serve only to resume a game.
                    kept = self._scribe and self._scribe.id
                    journal.execute("DELETE FROM moves WHERE game IS NOT ?", (kept,))
        except OSError as error:
            self._fail(error)
            # A damaged journal can be mended at once, still ahead of the announcement.
            return isinstance(error, Damaged) and self._write()
        self._scribes, self._notes = [self._scribe] if self._scribe else [], {}
        self._swept, self._mending = self._scribe, False
        if self.fault:
            self.fault = None
            referee.say(None, "The game is saved again.")
        return True

    def _fail(self, error: OSError) -> None:
        for scribe in self._scribes:
            scribe.start_over()
        self._disconnect()
        self._suspect |= isinstance(error, Damaged)
        if isinstance(error, Damaged) and not self._mending:
            self._mending = True
            return
        if not self.fault:
            self._tell(str(error), _spoken(error))
        self.fault, self._retry_at = str(error), self._loop.referee.now + RETRY_S

    def _use_history(self) -> None:
        """The dealer leans to facts missed before, and practice is set against one's own best."""
        umpire, scribe = self._umpire, self._scribe
        if not (umpire and scribe):
            return
        try:
            with self.journal() as journal:
                if umpire.dealing and not self._primed:
                    missed = {s: reports.missed(journal, p) for s, p in scribe.pupils.items()}
                    umpire.dealing, self._primed = replace(umpire.dealing, missed=missed), True
                if not self._compared and (paces := games.pace_and_best(journal, scribe.id)):
                    pace, best = paces
                    cheer = "A new best! Your old one was" if pace > best else "Your best is"
                    umpire.say(None, f"{cheer} one every {60 / best:.1f} seconds.")
                    self._compared = True
        except OSError as error:
            self._fail(error)

    def _back_up(self) -> None:
        """Between games, since copying to a slow card would hold up each commit."""

        def copy() -> None:
            try:
                backups.keep(self._folder)
            except OSError as error:
                self._backed_up = None
                self._suspect |= isinstance(error, Damaged)
                log.warning(f"no automatic backup was made: {error}")

        if self._journal and not self._backup.is_alive():
            self._backup_at = self._loop.referee.now + BACKUP_S
            # Our own changes, and a number that moves with everyone else's.
            others = None
            with suppress(sqlite3.Error):  # The copy will meet the same trouble, and say so.
                others = self._journal.execute("PRAGMA data_version").fetchone()
            if self._backed_up != (self._journal.total_changes, others):
                self._backed_up = (self._journal.total_changes, others)
                self._backup = threading.Thread(target=copy, name="backup")
                self._backup.start()

    def _disconnect(self) -> None:
        if self._journal:
            self._journal.close()
        self._journal = None

    def _tell(self, written: str, spoken: str) -> None:
        log.warning(written)
        self._loop.referee.say(None, spoken)


def _spoken(error: OSError) -> str:
    if isinstance(error, TimeoutError):
        return "I am busy with my records, and will save the game in a moment."
    full = "is full" in str(error) or error.errno == errno.ENOSPC
    cause = "The disk is full" if full else "Something is wrong with my disk"
    return f"{cause}, so I cannot save the game. Please tell a grown-up."
