"""The SQLite file that holds the games, the pupils and the groups."""

import json
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

Journal = sqlite3.Connection

FILE, BACKUPS = "journal.sqlite3", "backups"
APPLICATION = int.from_bytes(b"TREF")
BUSY_S = 30

# A journal's version is the number of these that it has been through. Never edit one that has
# been released, not even its spacing: a backup is checked against the text. Add another.
MIGRATIONS = [
    """
    CREATE TABLE pupils (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL, folded TEXT NOT NULL,
        nth INTEGER NOT NULL, listed INTEGER NOT NULL, UNIQUE (folded, nth)
    ) STRICT;
    CREATE TABLE aliases (
        id INTEGER PRIMARY KEY, pupil INTEGER REFERENCES pupils ON DELETE SET NULL
    ) STRICT;
    CREATE TABLE groups (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, mode TEXT NOT NULL,
        op TEXT NOT NULL CHECK (op IN ('*', '+', '-')), tables INTEGER NOT NULL,
        short_answers INTEGER NOT NULL
    ) STRICT;
    CREATE TABLE members (
        grouping INTEGER REFERENCES groups ON DELETE CASCADE,
        pupil INTEGER REFERENCES pupils ON DELETE CASCADE, PRIMARY KEY (grouping, pupil)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE games (
        id INTEGER PRIMARY KEY, start TEXT, length INTEGER NOT NULL,
        day INTEGER NOT NULL CHECK (day BETWEEN 700000 AND 800000), dated INTEGER NOT NULL,
        boot TEXT, uptime REAL, drill TEXT, pace REAL
    ) STRICT;
    CREATE TABLE seats (
        game INTEGER REFERENCES games ON DELETE CASCADE, seat INTEGER,
        pupil INTEGER NOT NULL REFERENCES pupils ON DELETE CASCADE, PRIMARY KEY (game, seat)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE events (
        game INTEGER REFERENCES games ON DELETE CASCADE, place INTEGER, event TEXT NOT NULL,
        PRIMARY KEY (game, place)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE moves (
        game INTEGER REFERENCES games ON DELETE CASCADE, place INTEGER, event TEXT NOT NULL,
        PRIMARY KEY (game, place)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE marks (
        game INTEGER REFERENCES games ON DELETE CASCADE, place INTEGER,
        pupil INTEGER NOT NULL REFERENCES pupils ON DELETE CASCADE,
        op TEXT NOT NULL CHECK (op IN ('*', '+', '-')),
        a INTEGER NOT NULL CHECK (a BETWEEN 1 AND 12),
        b INTEGER NOT NULL CHECK (b BETWEEN 1 AND 12),
        wrong INTEGER, seconds REAL CHECK (seconds BETWEEN 0 AND 60), PRIMARY KEY (game, place)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX marks_by_fact ON marks (pupil, op, a, b, wrong, seconds);
    CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID
    """,
    """
    ALTER TABLE games ADD standing TEXT NOT NULL DEFAULT 'counts'
        CHECK (standing IN ('counts', 'waits', 'struck'));
    ALTER TABLE games ADD revision INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE games ADD erased INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE games ADD nth INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE seats ADD name TEXT;
    CREATE INDEX games_in_order ON games (nth);
    UPDATE games SET erased = -1 WHERE start IS NULL;
    UPDATE games SET dated = 0 WHERE day NOT BETWEEN 738838 AND 765458;
    UPDATE seats SET name = (
        SELECT json_extract(start, '$.players[' || seat || ']') FROM games
        WHERE id = game AND json_valid(start)
    )
    """,
    """
    CREATE TABLE classes (id INTEGER PRIMARY KEY, name TEXT NOT NULL, archived INTEGER
        CHECK (archived BETWEEN 700000 AND 800000)) STRICT;
    INSERT INTO classes VALUES (abs(random() >> 12), 'My class', NULL);
    ALTER TABLE pupils ADD class INTEGER REFERENCES classes;
    ALTER TABLE pupils ADD say_as TEXT;
    ALTER TABLE pupils ADD limit_s REAL CHECK (limit_s BETWEEN 0 AND 12);
    ALTER TABLE pupils ADD goal INTEGER CHECK (goal BETWEEN 1 AND 99);
    UPDATE pupils SET class = (SELECT id FROM classes),
        folded = (SELECT id FROM classes) || ' ' || folded;
    CREATE TABLE old_groups AS SELECT * FROM groups;
    CREATE TABLE old_members AS SELECT * FROM members;
    DROP TABLE groups;
    CREATE TABLE groups (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL, mode TEXT NOT NULL,
        op TEXT NOT NULL CHECK (op IN ('*', '+', '-', '/')), tables INTEGER NOT NULL,
        short_answers INTEGER NOT NULL, up_to INTEGER NOT NULL CHECK (up_to BETWEEN 1 AND 12),
        class INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE, UNIQUE (class, name)
    ) STRICT;
    INSERT INTO groups SELECT *, 12, (SELECT id FROM classes) FROM old_groups;
    REPLACE INTO members SELECT * FROM old_members;
    DROP TABLE old_groups;
    DROP TABLE old_members;
    ALTER TABLE marks RENAME TO old_marks;
    CREATE TABLE marks (
        game INTEGER REFERENCES games ON DELETE CASCADE, place INTEGER,
        pupil INTEGER NOT NULL REFERENCES pupils ON DELETE CASCADE,
        op TEXT NOT NULL CHECK (op IN ('*', '+', '-', '/')),
        a INTEGER NOT NULL CHECK (a BETWEEN 1 AND 12),
        b INTEGER NOT NULL CHECK (b BETWEEN 1 AND 12),
        wrong INTEGER, seconds REAL CHECK (seconds BETWEEN 0 AND 60),
        thought REAL CHECK (thought BETWEEN 0 AND 60), doubted INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (game, place)
    ) STRICT, WITHOUT ROWID;
    INSERT INTO marks SELECT *, NULL, 0 FROM old_marks;
    DROP TABLE old_marks;
    CREATE INDEX marks_by_fact ON marks (pupil, op, a, b, wrong, seconds, thought, doubted);
    ALTER TABLE games ADD seconds REAL;
    ALTER TABLE games ADD streak INTEGER;
    UPDATE games SET seconds = (
        SELECT iif(json_valid(event), CAST(json_extract(event, '$.at') AS REAL), NULL)
        FROM events WHERE game = id ORDER BY place DESC LIMIT 1
    );
    CREATE INDEX games_that_wait ON games (id) WHERE standing = 'waits';
    ALTER TABLE seats ADD unheard INTEGER;
    CREATE INDEX seats_by_pupil ON seats (pupil, name);
    CREATE TABLE absences (
        pupil INTEGER REFERENCES pupils ON DELETE CASCADE,
        day INTEGER CHECK (day BETWEEN 700000 AND 800000), PRIMARY KEY (pupil, day)
    ) STRICT, WITHOUT ROWID
    """,
]
NEXT_GAME = "(SELECT coalesce(max(nth), 0) + 1 FROM games)"


class Damaged(OSError):
    pass


class Full(OSError):
    pass


@contextmanager
def opened(folder: Path) -> Iterator[Journal]:
    """The station's journal, made if there is none. Any trouble with it is an OSError."""
    with explained(folder / FILE), closing(connect(folder)) as journal:
        yield journal


def connect(folder: Path, busy_s: float = BUSY_S, to_keep_open: bool = False) -> Journal:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / FILE
    if not (path.exists() and path.stat().st_size):
        if any((folder / BACKUPS).glob("automatic-*.sqlite3")):
            raise Damaged(f"{path}: is missing or empty")
        path.touch(0o600)
    journal = connect_file(path, busy_s, to_keep_open)
    try:
        migrate(journal, path)  # First, so that a new journal is either whole or empty.
        journal.execute("PRAGMA journal_mode = WAL")
    except BaseException:
        journal.close()
        raise
    return journal


def connect_file(path: Path, busy_s: float = BUSY_S, to_keep_open: bool = False) -> Journal:
    try:
        return _connect(path, busy_s, "NORMAL")
    except sqlite3.OperationalError as error:
        if to_keep_open or not error.sqlite_errorname.startswith("SQLITE_IOERR_SHM"):
            raise
    # A full disk has no room for the -shm file. One reader at a time can do without it.
    return _connect(path, busy_s, "EXCLUSIVE")


def _connect(path: Path, busy_s: float, locking: str) -> Journal:
    journal = sqlite3.connect(path, busy_s, isolation_level=None, check_same_thread=False)
    try:
        for pragma in (
            f"locking_mode = {locking}",
            "synchronous = FULL",  # NORMAL may lose the last commits in a power cut.
            "wal_autocheckpoint = 1",  # So that a lost -wal file takes nothing with it.
            "foreign_keys = ON",
            "secure_delete = ON",
            "cache_size = -32000",  # In kB: room for a year's index.
        ):
            journal.execute(f"PRAGMA {pragma}")
    except BaseException:
        journal.close()
        raise
    return journal


def migrate(journal: Journal, path: Path) -> None:
    if version(journal) > len(MIGRATIONS):
        raise OSError(f"{path}: was written by a newer tableref; upgrade this one")
    if version(journal) < len(MIGRATIONS):
        with change(journal):
            for statement in ";".join(MIGRATIONS[version(journal) :]).split(";"):
                journal.execute(statement)
            journal.execute(f"PRAGMA application_id = {APPLICATION}")
            journal.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def version(journal: Journal) -> int:
    return int(journal.execute("PRAGMA user_version").fetchone()[0])


@contextmanager
def change(journal: Journal) -> Iterator[None]:
    """All of it is on the disk afterwards, or none. One change may hold others."""
    if journal.in_transaction:
        yield
        return
    journal.execute("BEGIN IMMEDIATE")
    with journal:
        yield


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns SQLite's errors into ones that say what to do."""
    try:
        yield
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        # Only damage makes text that cannot be decoded, and such an error has no code.
        code = getattr(
            error, "sqlite_errorname", "SQLITE_CORRUPT" if "decode" in str(error) else ""
        )
        if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise Damaged(f"{path}: is damaged") from None
        if code == "SQLITE_FULL":
            raise Full(f"{path}: the disk is full; make room on it") from None
        if code.startswith("SQLITE_IOERR"):
            raise Full(f"{path}: the disk is full or failing; make room on it") from None
        if code.startswith("SQLITE_BUSY"):
            raise TimeoutError(f"{path}: is busy with another job; try again") from None
        raise OSError(f"{path}: {error}") from None


def new_id() -> int:
    """Random, so that stations that have never met can be merged."""
    return secrets.randbits(52)


def note(journal: Journal, name: str) -> Any:
    """One of the station's own few facts, which no backup brings along."""
    row = journal.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
    return json.loads(row[0]) if row else None


def set_note(journal: Journal, name: str, value: object) -> None:
    journal.execute("REPLACE INTO notes VALUES (?, ?)", (name, json.dumps(value)))
