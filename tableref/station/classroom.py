"""Joins the journal, the rotation and the teacher's PIN to a live station."""

import json
import logging
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import Self

from tableref.classroom import dates, deleting, groups, pupils, retention
from tableref.classroom.dates import Clock
from tableref.classroom.files import DRAFTS
from tableref.classroom.journal import Damaged, Journal, opened
from tableref.classroom.mending import mend
from tableref.classroom.names import folded
from tableref.classroom.pin import Pin
from tableref.games.settings import Setup
from tableref.referee.messages import Signal
from tableref.sayings import joined, line
from tableref.station import settings
from tableref.station.home import home
from tableref.station.keeper import Keeper
from tableref.station.loop import Loop
from tableref.station.rotation import Rotation

log = logging.getLogger(__name__)


class Classroom:
    """Use in `with`, before the loop's first step. `address` is the page's, as it is spoken."""

    def __init__(self, loop: Loop, folder: Path | None = None, clock: Clock | None = None) -> None:
        self.folder, self.clock = folder or home(), clock or Clock()
        self.address: Callable[[], str] = lambda: ""
        self.pin = Pin(self.folder)
        self.keeper = Keeper(loop, self.folder, self.clock, self.pin)
        self.rotation = Rotation(loop, self.keeper, self.clock)
        self._loop = loop

    def __enter__(self) -> Self:
        self._loop.keepers += [self.rotation.step, self.keeper.keep]
        self._loop.announcer.on_hold = self.speak_code
        return self

    def __exit__(self, *_: object) -> None:
        self.keeper.close()

    def resume(self, only: Setup | None = None) -> None:
        """Takes up the game and the rotation that were under way, or `only` this game."""
        self.keeper.resume(only)
        if only and not self._loop.referee.umpire:
            self.keeper.set_note("rotation", None)
            return
        self.keeper.use(self.rotation.resume)

    @contextmanager
    def journal(self) -> Iterator[Journal]:
        """For any thread but the loop's."""
        try:
            with opened(self.folder) as journal:
                yield journal
        except Damaged:
            if mend(self.folder):
                raise OSError("the journal was damaged, and is mended now; see Today") from None
            raise

    def today(self) -> date:
        with suppress(OSError), opened(self.folder) as journal:
            return dates.today(journal, self.clock)
        return date.today()

    def speak_code(self) -> None:
        """Straight to the loudspeaker: the referee's own words are shown to every page."""
        code = self.pin.first_code()
        told = code and line("station.teachers_code", code=", ".join(code))
        self._loop.announcer.give([Signal(0, None, joined(self.address(), told))])

    def print_code(self) -> None:
        if code := self.pin.first_code():
            log.warning(f"the code that sets the teacher's PIN is {code}")

    def clear_table(self, gone: Collection[int] | None = None) -> None:
        """On the loop's thread, before pupils are deleted or, with None, the journal replaced."""
        self.keeper.drop(gone)
        if gone is None:
            self.rotation.stop()
        else:
            self.rotation.drop(gone)
        if not (self._loop.referee.umpire or self.rotation.turns):
            self.rotation.stop()  # For the set-up that the button would start again.

    def follow_changes(self) -> None:
        """On the loop's thread, once the teacher has changed a class, a group or a pupil."""

        def follow(journal: Journal) -> None:
            current = set(pupils.current(journal))
            self.rotation.follow([g for g in groups.saved(journal) if current >= {*g.members}])

        self.keeper.look_again()
        self.keeper.use(follow)

    def expire(self, agreed: bool) -> None:
        """Deletes what is past the retention period. Unasked, only by a clock that is believed."""
        today = self.today()
        with self.journal() as journal:
            if not retention.months(journal):
                return
            old = retention.expired(journal, today)
            if not (agreed or (self.clock.trusted() and (not old or old.plausible))):
                return
            members = (
                {one.id: pupils.everyone(journal, one.id) for one in old.classes} if old else {}
            )
        for class_id, gone in members.items():
            self.forget([pupil.id for pupil in gone], class_id)
        if old:
            deleting.forget_games(self.folder, old.before)
        with self.journal() as journal:
            retention.carried_out(journal, today)

    def forget(self, ids: Collection[int], class_id: int | None = None) -> None:
        """Slow, so not on the loop's thread."""
        names = set()
        with self.journal() as journal:
            for gone in (pupils.get(journal, id) for id in ids):
                names |= {folded(gone.name), *pupils.short_names(gone)}
                names |= pupils.table_names_used(journal, gone.id)

        def names_them(text: str) -> bool:
            return any(name in folded(text) for name in names)

        if names_them(json.dumps(settings.current().game.get("players"), ensure_ascii=False)):
            settings.update(game={})
        for path in (*self.folder.glob("settings.damaged-*.json"), *self.folder.glob(DRAFTS)):
            if names_them(path.read_text("utf-8", "replace")):
                path.unlink()
        deleting.forget(self.folder, ids, class_id)
        if class_id and self.pin.has_own(class_id):
            self.pin.set_for(class_id, None)
