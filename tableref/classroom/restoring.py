"""Takes a backup in: checks it, says what it would change, and merges or restores it."""

import os
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from tableref.classroom import backups, classes, deleting, merging
from tableref.classroom import journal as j
from tableref.classroom.backups import copying, opened_copy
from tableref.classroom.files import DRAFTS
from tableref.classroom.journal import BACKUPS, Damaged, change, explained, opened
from tableref.classroom.merging import Difference
from tableref.classroom.names import tidy
from tableref.games.errors import BadInput

HEADER = b"SQLite format 3\0"
TABLES = (
    "classes",
    "pupils",
    "aliases",
    "absences",
    "groups",
    "members",
    "games",
    "seats",
    "marks",
    "events",
)


@dataclass(frozen=True, slots=True)
class Preview:
    theirs: Difference  # What only the backup has.
    ours: Difference  # What only the station has, which a restore would set aside.


def receive(folder: Path, file: BinaryIO) -> Path:
    """A checked copy of a backup, which waits among the drafts for the teacher's word."""
    start = file.read(100)
    if not start.startswith(HEADER) or int.from_bytes(start[68:72]) != j.APPLICATION:
        raise BadInput("this is not a tableref backup")
    with copying(folder):
        backups.need_room(folder, file.seek(0, os.SEEK_END))
        file.seek(0)
        path = backups.new_draft(folder)
        try:
            with path.open("wb") as draft:
                shutil.copyfileobj(file, draft)
            _check(path)
        except BaseException:
            path.unlink()
            raise
        return path


def find(folder: Path, name: str) -> Path:
    """One of the station's own copies, or one that it has received."""
    for path in (*backups.restorable(folder), *(folder / BACKUPS).glob(DRAFTS)):
        if path.name == name:
            return path
    raise BadInput("that backup is no longer here; choose it again")


def preview(folder: Path, path: Path) -> Preview:
    with copying(folder), opened(folder) as ours, opened_copy(path) as theirs:
        return Preview(
            merging.compare(ours, theirs, deleting.was_deleted(folder)),
            merging.compare(theirs, ours),
        )


def merge(folder: Path, path: Path) -> Difference:
    with copying(folder), opened(folder) as ours, opened_copy(_sound(path)) as theirs:
        return merging.merge(ours, theirs, deleting.was_deleted(folder))


def restore(folder: Path, path: Path, once_checked: Callable[[], None] = lambda: None) -> Path:
    """Puts a backup in the journal's place, and returns where the old data is kept."""
    with copying(folder), opened(folder) as ours:
        with opened_copy(_sound(path)):  # For its migration.
            # The old data, and the new in the journal, in its log and in a backup.
            backups.need_room(folder, backups.size(folder) + 3 * path.stat().st_size)
        once_checked()
        ours.execute("ATTACH ? AS backup", (str(path),))
        old = backups.keep(folder, "replaced")
        with change(ours):
            deleted = ours.execute("SELECT id FROM aliases WHERE pupil IS NULL").fetchall()
            for table in reversed(TABLES):
                ours.execute(f"DELETE FROM main.{table}")
            for table in TABLES:
                ours.execute(f"INSERT INTO main.{table} SELECT * FROM backup.{table}")
            ours.executemany(
                "INSERT OR IGNORE INTO main.aliases SELECT ?1, NULL"
                " WHERE ?1 NOT IN (SELECT id FROM main.pupils)",
                deleted,
            )
            ours.execute("DELETE FROM main.notes WHERE name IN ('playing', 'rotation', 'import')")
        ours.execute("DETACH backup")
        backups.keep(folder)  # Or mending would bring the old data back.
        return old


def _sound(path: Path) -> Path:
    if not backups.sound(path):
        raise BadInput("this backup is damaged or cut short")
    return path


def _check(path: Path) -> None:
    schema = "SELECT name, sql FROM sqlite_schema ORDER BY name"
    whole = False
    with (
        suppress(Damaged),
        explained(_sound(path)),
        closing(j.connect_file(path)) as theirs,
        closing(sqlite3.connect(":memory:")) as model,
    ):
        if j.version(theirs) > len(j.MIGRATIONS):
            raise BadInput("this backup is from a newer tableref; upgrade this station first")
        theirs.execute("PRAGMA journal_mode = DELETE")  # One made on a full disk is in WAL mode.
        model.executescript(";".join(j.MIGRATIONS[: max(0, j.version(theirs))]))
        whole = (
            theirs.execute(schema).fetchall() == model.execute(schema).fetchall()
            and theirs.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok"
            and not theirs.execute("PRAGMA foreign_key_check").fetchone()
            and all(tidy(name) for (name,) in theirs.execute("SELECT name FROM pupils"))
            and (j.version(theirs) < 3 or _has_classes(theirs))
        )
    if not whole:
        raise BadInput("this backup is damaged or has been edited")


def _has_classes(journal: j.Journal) -> bool:
    classless = journal.execute("SELECT 1 FROM pupils WHERE class IS NULL").fetchone()
    named = all(tidy(one.name) for one in classes.every(journal))
    return named and bool(classes.current(journal)) and not classless
