"""The copies of the journal that the station keeps, and the one that the teacher downloads."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from filelock import BaseFileLock, FileLock

from tableref.classroom import dates, merging
from tableref.classroom import journal as j
from tableref.classroom.files import DRAFTS, replacing
from tableref.classroom.journal import BACKUPS, FILE, Damaged, Full, Journal, explained, opened

LATEST, DAYS, WEEKS = 3, 5, 4  # Automatic backups kept: the newest, then one a day, one a week.
CHUNK = 1 << 20
ROOM_TO_PLAY = 1 << 20  # No copy takes the last of the disk.


@dataclass(frozen=True, slots=True)
class Copy:
    path: Path
    day: date
    pupils: int
    games: int


def copying(folder: Path) -> BaseFileLock:
    """Held while copies are made or changed: one made during a deletion could keep the pupil."""
    return FileLock(folder / "backups.lock", is_singleton=True)


def copies(folder: Path, kind: str) -> list[Path]:
    """The newest first. They are numbered, since the clock may be wrong."""
    return sorted((folder / BACKUPS).glob(f"{kind}-{'[0-9]' * 6}.sqlite3"), reverse=True)


def restorable(folder: Path) -> list[Path]:
    return [*copies(folder, "replaced"), *copies(folder, "automatic")]


def next_name(folder: Path, kind: str) -> Path:
    (folder / BACKUPS).mkdir(parents=True, exist_ok=True)
    last = max((int(path.stem[-6:]) for path in copies(folder, kind)), default=0)
    return folder / BACKUPS / f"{kind}-{last + 1:06}.sqlite3"


def new_draft(folder: Path) -> Path:
    """A file for a backup on its way in or out, which `sweep` removes if it is left behind."""
    (folder / BACKUPS).mkdir(parents=True, exist_ok=True)
    path = folder / BACKUPS / DRAFTS.replace("*", secrets.token_hex(8))
    path.touch(0o600)
    return path


def sweep(folder: Path, older_than_s: float = 0) -> None:
    with copying(folder):
        for path in (*(folder / BACKUPS).glob(DRAFTS), *(folder / BACKUPS).glob("*.part*")):
            with suppress(FileNotFoundError):
                if abs(time.time() - path.stat().st_mtime) >= older_than_s:
                    path.unlink()


def need_room(folder: Path, size: int) -> None:
    if (short := size + ROOM_TO_PLAY - shutil.disk_usage(folder).free) > 0:
        raise Full(f"{folder}: the disk is full; make room for {short // 10**6 + 1} MB more")


def keep(folder: Path, kind: str = "automatic") -> Path:
    """One more of the station's own copies, either all there or not at all."""
    with copying(folder), opened(folder) as journal:
        try:
            need_room(folder, size(folder))
        except Full:
            _thin(folder, journal, copies(folder, "automatic")[1:])
            need_room(folder, size(folder))
        path = next_name(folder, kind)
        with replacing(path) as draft:
            journal.execute("VACUUM INTO ?", (str(draft),))
            today = dates.today(journal, dates.Clock())
            if today != date.today():  # A page has told a Pi the date.
                noon = datetime(today.year, today.month, today.day, 12).timestamp()
                os.utime(draft, (noon, noon))
        _thin(folder, journal, _past_their_time(copies(folder, "automatic")))
        return path


def size(folder: Path) -> int:
    return (folder / FILE).stat().st_size


def download(folder: Path) -> tuple[int, Iterator[bytes]]:
    """A backup's length and its bytes. With a full disk it is made in memory."""
    with copying(folder), opened(folder) as journal:
        try:
            need_room(folder, size(folder))
            with explained(path := new_draft(folder)):
                journal.execute("VACUUM INTO ?", (str(path),))
        except Full:
            sweep(folder)
            data = journal.serialize()
            return len(data), (data[at : at + CHUNK] for at in range(0, len(data), CHUNK))
        return path.stat().st_size, _drained(path)


@contextmanager
def opened_copy(path: Path) -> Iterator[Journal]:
    """Brought up to date. Whatever is changed in it, the file keeps its date."""
    times = path.stat()
    try:
        with explained(path), closing(j.connect_file(path)) as copy:
            if not j.version(copy):
                raise Damaged(f"{path}: is empty")
            j.migrate(copy, path)
            yield copy
    finally:
        os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))


def describe(path: Path) -> Copy | None:
    """None for one that cannot be read."""
    counts = "SELECT (SELECT count(*) FROM pupils), (SELECT count(*) FROM games)"
    with suppress(OSError), opened_copy(path) as copy:
        return Copy(path, _day(path), *copy.execute(counts).fetchone())
    return None


def sound(path: Path) -> bool:
    try:
        with explained(path), closing(j.connect_file(path)) as journal:
            intact = journal.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"
            return bool(intact and j.version(journal))
    except Damaged:
        return False


def _past_their_time(newest_first: list[Path]) -> list[Path]:
    by_day = {_day(path): path for path in reversed(newest_first)}
    by_week = {day.isocalendar()[:2]: path for day, path in sorted(by_day.items())}
    kept = {
        *newest_first[:LATEST],
        *(by_day[day] for day in sorted(by_day)[-DAYS:]),
        *(by_week[week] for week in sorted(by_week)[-WEEKS:]),
    }
    return [path for path in newest_first if path not in kept]


def _thin(folder: Path, journal: Journal, spare: list[Path]) -> None:
    """Removes these copies, but never one with a pupil or a game that is nowhere else."""
    for path in spare:
        with suppress(Damaged), opened_copy(path) as old:
            replaced = (_holds_all(other, old) for other in copies(folder, "replaced"))
            if merging.compare(journal, old).has_more and not any(replaced):
                continue
        path.unlink()


def _holds_all(path: Path, other: Journal) -> bool:
    with suppress(Damaged), opened_copy(path) as copy:
        return not merging.compare(copy, other).has_more
    return False


def _day(path: Path) -> date:
    return date.fromtimestamp(path.stat().st_mtime)


def _drained(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            yield from iter(lambda: file.read(CHUNK), b"")
    finally:
        path.unlink(missing_ok=True)
