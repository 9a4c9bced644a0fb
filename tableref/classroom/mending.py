"""Notices a journal that is missing, damaged or behind, and brings it back from a backup."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from tableref.classroom import backups, merging, restoring
from tableref.classroom.files import replacing
from tableref.classroom.journal import (
    BACKUPS,
    FILE,
    Damaged,
    Journal,
    connect_file,
    explained,
    migrate,
    opened,
    set_note,
)

log = logging.getLogger(__name__)


def mend(folder: Path) -> bool:
    """Whether it had to. The log is told, and the note "mended" tells the teacher."""
    path = folder / FILE
    if not (path.exists() or backups.restorable(folder)):
        return False
    with backups.copying(folder):
        told = _catch_up(folder) if _size(path) and backups.sound(path) else _bring_back(folder)
        if told:
            log.warning(f"{path}: {told}")
            with opened(folder) as journal:
                set_note(journal, "mended", f"The journal {told}")
    return bool(told)


@contextmanager
def tended(folder: Path) -> Iterator[Journal]:
    """The journal for one command: mended first, and backed up after any change."""
    mend(folder)
    with opened(folder) as journal:
        before = journal.total_changes
        yield journal
        changed = journal.total_changes > before
    if changed:
        try:
            backups.keep(folder)
        except OSError as error:
            log.warning(f"no automatic backup was made: {error}")


def _bring_back(folder: Path) -> str | None:
    path, copies = folder / FILE, backups.copies(folder, "automatic")
    # Opening it has rolled back a journal that was cut off while it was first being made.
    if not (_size(path) or copies):
        return None
    told = "was empty" if path.exists() else "was missing"
    if _size(path) or _size(Path(f"{path}-wal")):
        aside = backups.next_name(folder, "damaged")
        for suffix in ("", "-wal"):
            with suppress(FileNotFoundError):
                shutil.copy(f"{path}{suffix}", f"{aside}{suffix}")
        if _size(path):
            told = f"was damaged, and is kept as {BACKUPS}/{aside.name}"
    described = filter(None, map(backups.describe, filter(backups.sound, copies)))
    good = next((copy for copy in described if copy.pupils or copy.games), None)
    # The damaged file stays in place until the new one is whole, should the power fail again.
    with replacing(path) as draft:
        if good:
            shutil.copyfile(good.path, draft)
        with explained(path), closing(connect_file(draft)) as fresh:
            migrate(fresh, path)
        for suffix in ("-wal", "-shm"):
            Path(f"{path}{suffix}").unlink(missing_ok=True)
    if not good:
        return f"{told}. No backup here holds anything, so it starts empty; restore one of yours"
    return (
        f"{told}. It is back from the backup of {good.day}, with {good.pupils} pupils and "
        f"{good.games} games; anything later is lost"
    )


def _catch_up(folder: Path) -> str | None:
    """SQLite drops a lost or damaged -wal file without a word, and with it the newest changes."""
    for newest in backups.copies(folder, "automatic")[:1]:
        with suppress(Damaged):
            with opened(folder) as journal, backups.opened_copy(newest) as copy:
                lacks = merging.compare(journal, copy)
            if (lacks.pupils or lacks.games) and backups.sound(newest):
                back = restoring.merge(folder, newest)
                return (
                    "was older than its backup, as when its -wal file is lost or damaged. "
                    f"{len(back.pupils)} pupils and {len(back.games)} games are back from the "
                    "backup; anything later is lost"
                )
    return None


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
