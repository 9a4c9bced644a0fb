"""Commits each event before it is announced, and takes the game up again after a power cut."""

import errno
import logging
import math
import random
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from tableref.classroom import dates, evidence, games, pupils, reports, reserve
from tableref.classroom.games import Scribe, Seated, Stored
from tableref.classroom.journal import (
    FILE,
    Damaged,
    Full,
    Journal,
    change,
    connect,
    explained,
    note,
    set_note,
)
from tableref.classroom.mending import mend
from tableref.classroom.pin import Pin
from tableref.classroom.standings import Standing
from tableref.games.match import Paused, Resumed
from tableref.games.settings import Setup
from tableref.hosting.dealing import Dealing, Learner
from tableref.referee.seating import Seating
from tableref.referee.umpire import Umpire
from tableref.sayings import line
from tableref.station.copier import Copier
from tableref.station.loop import Loop
from tableref.station.plan import Plan
from tableref.station.saving import scribe_for

log = logging.getLogger(__name__)

BUSY_S = 2  # The table waits this long for another writer, and no longer.
RETRY_S = 10
LEFT_S = 60  # A game in which nothing has happened for so long is no longer being played.


class Keeper:
    """On the loop's thread. With a failing journal the game goes on, and is stored once it can be.

    `fault` says what is wrong now.
    """

    def __init__(self, loop: Loop, folder: Path, clock: dates.Clock, pin: Pin) -> None:
        self.fault: str | None = None
        self.seated: Seated = {}  # Who the names at the table are, where that is known.
        self._loop, self._folder, self._clock, self._pin = loop, folder, clock, pin
        self._journal: Journal | None = None
        self._file = 0  # Its inode, to notice if it is deleted or replaced while it is open.
        self._copier = Copier(folder)
        self._suspect = True
        self._named: tuple[str, ...] = ()
        self._umpire: Umpire[Any] | None = None
        self._scribe: Scribe | None = None
        self._scribes: list[Scribe] = []  # That one, after any earlier ones that are behind.
        self._swept: Scribe | None = None
        self._primed = self._compared = self._in_the_log = self._on_reserve = False
        self._notes: dict[str, object] = {}
        self._retry_at = self._look_at = -math.inf

    @property
    def unsaved(self) -> int:
        """How many games the journal does not have in full."""
        return sum(scribe.behind for scribe in self._scribes)

    def close(self) -> None:
        self._copier.wait()
        self._retry_at = -math.inf
        while not self._write() and self.unsaved and reserve.draw(self._folder):
            self._retry_at = -math.inf
        if self._journal and not self.fault:
            self._copier.start(self._journal, None)
            self._copier.wait()
        self._disconnect()

    def use(self, job: Callable[[Journal], object]) -> bool:
        """Whether it was done. Damage and a full disk are seen to at once, where they can be."""
        for last_try in (False, True):
            try:
                with explained(self._folder / FILE):
                    job(self._connected())
                return True
            except OSError as error:
                self._start_over()
                self._suspect |= isinstance(error, Damaged)
                if last_try or not (isinstance(error, Damaged) or self._made_room(error)):
                    self._fail(error)
                    break
        return False

    def resume(self, only: Setup | None) -> None:
        """Takes up the game that was under way, if there was one."""

        def take_up(journal: Journal) -> None:
            playing = note(journal, "playing")
            stored = playing and games.read(journal, playing)
            if stored and only in (None, stored.setup):
                self._resume(stored)

        try:
            self.use(take_up)
        except Exception as error:  # One senseless game must not keep the station from starting.
            self._loop.referee.stop()
            self._tell(f"the last game is damaged ({error})", "I cannot go on with the last game.")
        if self._journal:
            self._copier.start(self._journal, self._loop.referee.now)

    def look_again(self) -> None:
        """The teacher has changed a pupil's name or limit."""
        self._named, self._primed = (), False

    def set_note(self, name: str, value: object) -> None:
        """It is committed with the next step's events."""
        self._notes[name] = value

    def drop(self, gone: Collection[int] | None) -> None:
        """Ends any game that these pupils sit in, or every game, and stores no more of it."""
        self._retry_at = -math.inf
        self.keep()
        theirs: set[int] = set()
        if (
            not self.use(
                lambda journal: theirs.update(*(games.sat_in(journal, id) for id in gone or ()))
            )
            or self.unsaved
        ):
            raise OSError(self.fault)
        if self._scribe and (gone is None or self._scribe.id in theirs):
            self._scribes = []
            self._loop.referee.stop()

    def keep(self) -> None:
        referee = self._loop.referee
        if referee.umpire is not self._umpire:
            counts = referee.vouched or not self._pin.is_set
            self._follow(referee.umpire, self.seated, "counts" if counts else "waits")
        called = referee.roll_call or (referee.umpire and referee.umpire.game)
        if (names := called.players if called else tuple(self.seated)) != self._named:
            self._named = names
            self.use(self._introduce)
        if self._write():
            self.use(self._use_history)
        elif self._journal and self._in_the_log:  # A step later, so that no ruling waits for it.
            self._in_the_log = False
            with suppress(OSError), explained(self._folder / FILE):
                self._journal.execute("PRAGMA wal_checkpoint")
        if referee.now >= max(self._look_at, self._retry_at):
            self._look_at = referee.now + RETRY_S
            self._suspect |= self._copier.found_damage()
            if self.use(self._back_up):
                self._recovered()

    def _follow(
        self, umpire: Umpire[Any] | None, seated: Seated, standing: Standing, id: int | None = None
    ) -> None:
        self._umpire, self._scribe, self._notes["playing"] = umpire, None, None
        self._primed = self._compared = False
        if umpire:
            self._scribe = scribe_for(umpire, seated, self._loop.announcer.soft, id, standing)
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
        self._follow(referee.umpire, {}, stored.standing, stored.id)

    def _write(self) -> bool:
        """Whether anything was written."""
        referee, behind = self._loop.referee, [s for s in self._scribes if s.behind]
        if not (behind or self._notes) or referee.now < self._retry_at:
            return False
        if self._scribe in behind and self._umpire:
            self._notes["playing"] = None if self._umpire.game.over else self._scribe.id

        def write(journal: Journal) -> None:
            with change(journal):
                for scribe in self._scribes:
                    if scribe.behind:
                        scribe.write(journal, dates.stamp(journal, self._clock))
                for name, value in self._notes.items():
                    set_note(journal, name, value)
                if self._swept is not self._scribe:  # Moves serve only to resume a game.
                    kept = self._scribe and self._scribe.id
                    journal.execute("DELETE FROM moves WHERE game IS NOT ?", (kept,))

        if not self.use(write):
            return False
        self._scribes, self._notes = [self._scribe] if self._scribe else [], {}
        self._swept, self._in_the_log = self._scribe, True
        self._recovered()
        return True

    def _introduce(self, journal: Journal) -> None:
        """Tells the voice how the names at the table are said."""
        say_as = {}
        for name in self._named:
            known = [p for p in pupils.current(journal) if p.id == self.seated.get(name)]
            pupil = known[0] if known else pupils.at_the_table(journal, name, self._named)[0]
            if pupil and pupil.say_as and name.split()[0].casefold() == pupil.first_name.casefold():
                say_as[name] = " ".join([pupil.say_as, *name.split()[1:]])
        self._loop.announcer.voice.say_as = say_as

    def _use_history(self, journal: Journal) -> None:
        """The coach goes on from earlier games, and practice is set against one's own best."""
        umpire, scribe = self._umpire, self._scribe
        if not (umpire and scribe):
            return
        if not self._primed:
            today, usual = dates.today(journal, self._clock), reports.fluent_seconds(journal)
            learners = {
                seat: Learner(
                    reports.limit_for(pupils.get(journal, id), usual),
                    [
                        (op, a, b, max(0, today.toordinal() - day), right)
                        for op, a, b, day, right in evidence.history(journal, id)
                    ],
                )
                for seat, id in scribe.pupils.items()
                if seat < len(umpire.game.players)
            }
            fresh = not (umpire.known or umpire.match.events)
            umpire.meet(learners, games.best_streak(journal, {*scribe.pupils.values()}) * fresh)
            self._primed = True
        if umpire.game.over and not self._compared:
            self._compared = True
            if paces := games.pace_and_best(journal, scribe.id):
                key = "coach.new_best_pace" if paces[0] > paces[1] else "coach.best_pace"
                umpire.say(None, line(key, seconds=60 / paces[1]))

    def _back_up(self, journal: Journal) -> None:
        """Between games, since copying to a slow card would hold up each commit."""
        umpire = self._umpire
        events = umpire.match.events if umpire else []
        if not umpire or umpire.game.over or umpire.now > (events[-1].at if events else 0) + LEFT_S:
            self._copier.start(journal, self._loop.referee.now)

    def _connected(self) -> Journal:
        path = self._folder / FILE
        if self._journal and not (
            path.exists() and path.stat().st_size and path.stat().st_ino == self._file
        ):
            self._suspect = True
            self._start_over()
        if self._suspect:
            self._disconnect()
            if mend(self._folder):
                self._start_over()
                self._loop.referee.say(None, line("station.mended"))
            self._suspect = False
        if not self._journal:
            self._journal = connect(self._folder, BUSY_S, to_keep_open=True)
            self._journal.execute("PRAGMA wal_autocheckpoint = 0")
            self._file = path.stat().st_ino
        return self._journal

    def _start_over(self) -> None:
        for scribe in self._scribes:
            scribe.start_over()

    def _made_room(self, error: OSError) -> bool:
        if not (_is_full(error) and reserve.is_short(self._folder) and reserve.draw(self._folder)):
            return False
        if not self._on_reserve:
            self._on_reserve = True
            written = f"{self._folder}: the disk is full, and games go into a small reserve"
            self._tell(written, line("station.nearly_full"))
        return True

    def _fail(self, error: OSError) -> None:
        if not _is_full(error):  # An open journal keeps the -shm file that readers need.
            self._disconnect()
        if not self.fault:
            self._tell(str(error), _spoken(error))
        self.fault, self._retry_at = str(error), self._loop.referee.now + RETRY_S

    def _recovered(self) -> None:
        if self.fault and not (self.unsaved or self._notes):
            self.fault = None
            self._loop.referee.say(None, line("station.saved"))

    def _disconnect(self) -> None:
        if self._journal:
            self._journal.close()
        self._journal = None

    def _tell(self, written: str, spoken: str) -> None:
        log.warning(written)
        self._loop.referee.say(None, spoken)


def _is_full(error: OSError) -> bool:
    return isinstance(error, Full) or error.errno == errno.ENOSPC


def _spoken(error: OSError) -> str:
    if isinstance(error, TimeoutError):
        return line("station.busy")
    return line("station.full" if _is_full(error) else "station.failing")
