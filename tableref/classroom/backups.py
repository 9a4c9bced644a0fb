"""Backups: the teacher's own and the automatic ones, and deleting a pupil from them all."""

import os
import shutil
import sqlite3
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

from tableref.classroom import journal as j
from tableref.classroom import merging, pupils
from tableref.classroom.journal import Damaged, Journal, change, explained, opened
from tableref.games.errors import BadInput

FOLDER = "backups"
KEPT = 3  # Of each kind of copy that the station makes.
MOST_BYTES = 500_000_000
HEADER = b"SQLite format 3\0"

# A copy made while a pupil is being deleted could keep them.
copying = threading.RLock()


def save(folder: Path, target: Path) -> None:
    """The whole journal as one file, which is either all there or not at all."""
    with copying, opened(folder) as journal:
        part = target.with_name(f"{target.name}.part")
        try:
            part.unlink(missing_ok=True)
            part.touch(0o600)
            journal.execute("VACUUM INTO ?", (str(part),))
            with part.open("r+b") as file:
                os.fsync(file.fileno())
            part.replace(target)
        finally:
            part.unlink(missing_ok=True)


def keep(folder: Path, kind: str = "automatic") -> Path:
    """One more of the station's own copies. They are numbered, since its clock may be wrong."""
    with copying:
        older, target = copies(folder, kind), next_name(folder, kind)
        save(folder, target)
        for path in older[KEPT - 1 :]:
            path.unlink()
        return target


def copies(folder: Path, kind: str) -> list[Path]:
    """The newest first."""
    return sorted((folder / FOLDER).glob(f"{kind}-{'[0-9]' * 6}.sqlite3"), reverse=True)


def merge(folder: Path, file: BinaryIO) -> int:
    """Adds another station's backup, and returns how many games were new."""
    with copying, _checked(folder, file) as theirs, opened(folder) as ours:
        return merging.merge(ours, theirs)


def restore(folder: Path, file: BinaryIO, once_checked: Callable[[], None] = lambda: None) -> Path:
    """Puts a backup in the journal's place, and returns where the old data is kept."""
    with copying, _checked(folder, file) as theirs, opened(folder) as ours:
        once_checked()
        old = keep(folder, "replaced")
        with change(ours):
            for table in ("marks", "events", "games", "groups", "aliases", "pupils"):
                ours.execute(f"DELETE FROM {table}")
            ours.execute("DELETE FROM notes WHERE name IN ('playing', 'rotation')")
            merging.merge(ours, theirs)
        keep(folder)  # Or mending would bring the old data back.
        return old


def forget(folder: Path, id: int) -> None:
    """Deletes a pupil from the journal and from every copy that the station keeps."""
    with copying, opened(folder) as journal:
        pupil = pupils.get(journal, id)
        ids = {id, *(n for (n,) in journal.execute("SELECT id FROM aliases WHERE pupil = ?", [id]))}
        others = {other.id for other in pupils.everyone(journal)} - {id}
        whole = [*copies(folder, "automatic"), *copies(folder, "replaced")]
        # Damaged and half-written files cannot be searched, so they go altogether.
        for path in {*(folder / FOLDER).glob("damaged-*"), *(folder / FOLDER).glob("*.part*")}:
            path.unlink()
        for path in whole:
            try:
                with explained(path), closing(j.connect_file(path)) as copy:
                    j.migrate(copy, path)
                    for old in pupils.everyone(copy):
                        if old.id in ids or (old.label == pupil.label and old.id not in others):
                            pupils.erase(copy, old.id)
                    copy.execute("VACUUM")
            except Damaged:
                path.unlink()
        # The journal comes last: if the power fails first, the pupil is there to delete again.
        pupils.erase(journal, id)
        journal.execute("VACUUM")
        journal.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def sound(path: Path) -> bool:
    try:
        with explained(path), closing(j.connect_file(path)) as journal:
            intact = journal.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"
            return bool(intact and j.version(journal))
    except (Damaged, UnicodeDecodeError):
        return False


@contextmanager
def _checked(folder: Path, file: BinaryIO) -> Iterator[Journal]:
    """A scratch copy of a backup, brought up to date. Raises BadInput if it is not sound."""
    start = file.read(100)
    if not start.startswith(HEADER) or int.from_bytes(start[68:72]) != j.APPLICATION:
        raise BadInput("this is not a tableref backup")
    if file.seek(0, os.SEEK_END) > MOST_BYTES:
        raise BadInput(f"a backup is at most {MOST_BYTES // 1_000_000} MB")
    file.seek(0)
    (folder / FOLDER).mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(".part", dir=folder / FOLDER)
    path = Path(name)
    try:
        with open(handle, "wb") as scratch:
            shutil.copyfileobj(file, scratch)
        if not sound(path):
            raise BadInput("this backup is damaged or cut short; save it again")
        with closing(j.connect_file(path)) as theirs:
            _check(theirs, path)
            yield theirs
    finally:
        path.unlink()


def _check(theirs: Journal, path: Path) -> None:
    if j.version(theirs) > len(j.MIGRATIONS):
        raise BadInput("this backup is from a newer tableref; upgrade this station first")
    schema = "SELECT name, sql FROM sqlite_schema ORDER BY name"
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(";".join(j.MIGRATIONS[: max(0, j.version(theirs))]))
        try:
            whole = (
                theirs.execute(schema).fetchall() == model.execute(schema).fetchall()
                and theirs.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok"
                and not theirs.execute("PRAGMA foreign_key_check").fetchone()
            )
        except sqlite3.DatabaseError:
            whole = False
    if not whole:
        raise BadInput("this backup is damaged or has been edited; save it again")
    j.migrate(theirs, path)


def next_name(folder: Path, kind: str) -> Path:
    (folder / FOLDER).mkdir(parents=True, exist_ok=True)
    last = max((int(path.stem[-6:]) for path in copies(folder, kind)), default=0)
    return folder / FOLDER / f"{kind}-{last + 1:06}.sqlite3"
