"""Joins the journal, the rotation and the teacher's PIN to a live station."""

import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Self

from tableref.classroom import backups, pupils
from tableref.classroom.dates import Clock
from tableref.classroom.journal import opened
from tableref.classroom.pin import Pin
from tableref.games.settings import Setup
from tableref.referee.messages import Signal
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
        self.keeper = Keeper(loop, self.folder, self.clock)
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
        with suppress(OSError), self.keeper.journal() as journal:  # The keeper has said why.
            self.rotation.resume(journal)

    def speak_code(self) -> None:
        """Straight to the loudspeaker: the referee's own words are shown to every page."""
        text = self.address()
        if code := self.pin.new_code():
            text += f" The teacher's code is {', '.join(code)}. Again: {', '.join(code)}."
        self._loop.announcer.give([Signal(0, None, text.strip())])

    def print_code(self) -> None:
        if code := self.pin.new_code():
            log.warning(f"the code that sets the teacher's PIN is {code}")

    def clear_table(self, pupil: int | None = None) -> None:
        """On the loop's thread, before a pupil is deleted or, with None, the journal replaced."""
        self.keeper.drop(pupil)
        if pupil is None:
            self.rotation.stop()
        else:
            self.rotation.drop(pupil)
        if not (self._loop.referee.umpire or self.rotation.turns):
            self.rotation.stop()  # For the set-up that the button would start again.

    def forget(self, pupil: int) -> None:
        """Slow, so not on the loop's thread."""
        with opened(self.folder) as journal:
            gone = pupils.get(journal, pupil)
        first = pupils.folded(gone.first_name)
        remembered = settings.current().game.get("players", ())
        if any(pupils.folded(str(name)).split()[:1] == [first] for name in remembered):
            settings.update(game={})
        for damaged in self.folder.glob("settings.damaged-*.json"):
            if gone.first_name.encode() in damaged.read_bytes():
                damaged.unlink()
        backups.forget(self.folder, pupil)
