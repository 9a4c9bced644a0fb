"""Rebuilds a damaged journal from all that can be read of it, and from the automatic backup."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import islice
from pathlib import Path

from tableref.classroom import backups, merging
from tableref.classroom.journal import FILE, Journal, change, connect_file, explained, migrate

SPOILT = (sqlite3.DatabaseError, ValueError, KeyError, TypeError)


def mend(folder: Path) -> str | None:
    """Returns what to tell the teacher, or None if the journal was sound."""
    path = folder / FILE
    with backups.copying, explained(path):
        automatic = backups.copies(folder, "automatic")
        if not path.exists() or backups.sound(path):
            return None
        # Opening it has rolled back a journal that was cut off while it was first being made.
        if not (path.stat().st_size or automatic):
            return None
        aside = backups.next_name(folder, "damaged")
        for suffix in ("", "-wal"):
            with suppress(FileNotFoundError):
                shutil.copy(f"{path}{suffix}", f"{aside}{suffix}")
        # The damaged file stays in place until the new one is whole, should the power fail again.
        fresh = aside.with_name("mending.part")
        fresh.unlink(missing_ok=True)
        fresh.touch(0o600)
        with closing(connect_file(fresh)) as ours, change(ours):
            migrate(ours, fresh)
            _salvage(ours, [aside, *islice(filter(backups.sound, automatic), 1)])
            (games,) = ours.execute("SELECT count(*) FROM games").fetchone()
        for suffix in ("-wal", "-shm"):
            Path(f"{path}{suffix}").unlink(missing_ok=True)
        fresh.replace(path)
    return (
        f"{path}: was damaged, and is kept as {backups.FOLDER}/{aside.name}. It has been rebuilt "
        f"from what could be read and from the automatic backup. Games in it now: {games}"
    )


def _salvage(ours: Journal, newest_first: list[Path]) -> None:
    with ExitStack() as stack:
        sources = []
        for path in newest_first:
            theirs = stack.enter_context(closing(sqlite3.connect(path)))
            theirs.execute("PRAGMA writable_schema = ON")  # Lets it read a file that is cut short.
            sources.append(theirs)
            with _piece(ours):
                merging.merge_pupils(ours, theirs)
            with _piece(ours):
                merging.merge_groups(ours, theirs, merging.numbers(ours))
        matched = merging.numbers(ours)
        for theirs in reversed(sources):  # Of two equal copies of a game, the sound one stands.
            for id in _games(theirs):
                with _piece(ours):
                    merging.merge_game(ours, theirs, id, matched)
        for table in ("notes", "moves"):
            for theirs in sources:
                with _piece(ours):
                    merging.insert(ours, table, theirs.execute(f"SELECT * FROM {table}").fetchall())
                    break


def _games(theirs: Journal) -> set[int]:
    """Read from both ends, since a scan stops at the first bad page."""
    games = set()
    for order in ("ASC", "DESC"):
        with suppress(*SPOILT):
            for (id,) in theirs.execute(f"SELECT id FROM games ORDER BY id {order}"):
                games.add(id)
    return games


@contextmanager
def _piece(ours: Journal) -> Iterator[None]:
    """A bad page costs only the piece that was on it."""
    ours.execute("SAVEPOINT piece")
    try:
        yield
    except SPOILT as error:
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR_WRITE")):
            raise
        ours.execute("ROLLBACK TO piece")
    finally:
        if ours.in_transaction:
            ours.execute("RELEASE piece")
