"""Makes a running station's automatic backups, on a thread of their own."""

import logging
import math
import threading
from pathlib import Path

from tableref.classroom import backups, reserve
from tableref.classroom.journal import Damaged, Journal

log = logging.getLogger(__name__)

BYTES_A_SECOND = 150_000  # On average, to spare the card: a year's journal every 15 minutes.
RETRY_S = 15 * 60
DRAFT_S = 30 * 60  # An uploaded backup waits this long for the teacher's word.


class Copier:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._thread = threading.Thread()
        self._copied: object = None
        self._due = -math.inf
        self._damage = False

    def start(self, journal: Journal, now: float | None) -> None:
        """If anything has changed, and a backup is due or, with no time given, is the last."""
        if self._thread.is_alive():
            return
        # Our own changes, and a number that moves with everyone else's.
        state = (journal, journal.total_changes, journal.execute("PRAGMA data_version").fetchone())
        wanted = state != self._copied and (now is None or now >= self._due)
        if wanted:
            self._copied = state
            self._due = (now or 0) + backups.size(self._folder) / BYTES_A_SECOND
        self._thread = threading.Thread(target=self._tend, args=(wanted,), name="backup")
        self._thread.start()

    def wait(self) -> None:
        if self._thread.is_alive():
            self._thread.join()

    def found_damage(self) -> bool:
        found, self._damage = self._damage, False
        return found

    def _tend(self, copy: bool) -> None:
        try:
            backups.sweep(self._folder, DRAFT_S)
            reserve.top_up(self._folder)
            if copy:
                backups.keep(self._folder)
        except OSError as error:
            self._copied, self._due = None, self._due + RETRY_S
            self._damage = isinstance(error, Damaged)
            log.warning(f"no automatic backup was made: {error}")
