"""Takes pupils, classes and old games out of the journal and every copy that the station keeps."""

import hashlib
import secrets
from collections.abc import Callable, Collection, Iterator
from datetime import date
from pathlib import Path

from tableref.classroom import backups, classes, pupils
from tableref.classroom.files import write_whole
from tableref.classroom.journal import BACKUPS, Damaged, Journal, change, note, opened, set_note
from tableref.classroom.names import folded
from tableref.games.errors import BadInput

# Salted hashes of deleted pupils' names, by which a merge knows them under another station's
# numbers. It is apart from the journal, so that no backup carries it and no restore loses it.
FILE = "deleted.txt"
OLD_GAMES = "SELECT id FROM games WHERE day < ? AND dated"


def forget(folder: Path, gone: Collection[int], class_id: int | None = None) -> None:
    """With a class, that goes too, once these pupils have left it empty."""
    with backups.copying(folder), opened(folder) as journal:
        labels = {folded(pupils.get(journal, id).label) for id in gone}
        known = pupils.numbers(journal)
        ids = {number for number, pupil in known.items() if pupil in gone}
        others = {number for number, pupil in known.items() if pupil not in (*gone, None)}
        names = {name for id in gone for name in pupils.table_names_used(journal, id)}
        # An older copy may know them by another number or name, which a still older one shares.
        everyone = [
            (folded(old.label), set(numbers))
            for copy in _copies(folder)
            for old, numbers in pupils.with_numbers(copy).items()
        ]
        while more := [
            (label, numbers)
            for label, numbers in everyone
            if numbers & ids or (label in labels and not numbers & others)
        ]:
            everyone = [each for each in everyone if each not in more]
            labels.update(label for label, _ in more)
            ids.update(number for _, numbers in more for number in numbers - others)
        _remember(folder, labels | names)
        _sweep(folder)

        def erase(each: Journal) -> None:
            homes = {class_id, *(p.class_id for p in pupils.everyone(each) if p.id in ids)}
            pupils.erase(each, ids)
            for home in filter(None, homes if class_id else ()):
                classes.remove_if_empty(each, home)

        _everywhere(folder, journal, erase)


def forget_games(folder: Path, before: date) -> None:
    """A game whose date is a guess may be newer than it seems, so it is spared."""
    with backups.copying(folder), opened(folder) as journal:
        old = journal.execute(OLD_GAMES, (before.toordinal(),)).fetchall()

        def erase(each: Journal) -> None:
            with change(each):
                each.executemany("DELETE FROM games WHERE id = ?", old)
                each.execute(f"DELETE FROM games WHERE id IN ({OLD_GAMES})", (before.toordinal(),))
                each.execute("DELETE FROM absences WHERE day < ?", (before.toordinal(),))

        _sweep(folder)
        _everywhere(folder, journal, erase)


def undo_import(folder: Path, class_id: int | None = None) -> int:
    """Returns how many it takes off the list. One who has played since stays as a guest."""
    with backups.copying(folder), opened(folder) as journal:
        last = note(journal, "import")
        if not last or class_id not in (None, last.get("class", class_id)):
            raise BadInput("there is no import to undo")
        used = "SELECT pupil FROM seats UNION SELECT pupil FROM aliases"
        unused = set(last["new"]) - {pupil for (pupil,) in journal.execute(used)}
        leaving = [(p.id,) for p in pupils.roster(journal) if p.id in last["listed"]]

        def take_off(each: Journal) -> None:
            with change(each):
                each.executemany("UPDATE pupils SET listed = 0 WHERE id = ?", leaving)
                each.executemany("DELETE FROM members WHERE pupil = ?", leaving)
                each.executemany("DELETE FROM pupils WHERE id = ?", [(id,) for id in unused])
                set_note(each, "import", None)

        _everywhere(folder, journal, take_off)
        return len(leaving)


def was_deleted(folder: Path) -> Callable[[str], bool]:
    hashes = {line.partition(" ")[::2] for line in _lines(folder)}
    return lambda name: any(_hash(name, salt) == hashed for salt, hashed in hashes)


def _sweep(folder: Path) -> None:
    """Damaged and half-written files cannot be searched, so they go altogether."""
    backups.sweep(folder)
    for path in (folder / BACKUPS).glob("damaged-*"):
        path.unlink()


def _everywhere(folder: Path, journal: Journal, erase: Callable[[Journal], None]) -> None:
    for path in backups.restorable(folder):
        try:
            with backups.opened_copy(path) as copy:
                erase(copy)
                copy.execute("VACUUM")
        except Damaged:
            path.unlink()
    # The journal comes last: if the power fails first, the pupil is there to delete again.
    erase(journal)
    journal.execute("VACUUM")
    journal.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _copies(folder: Path) -> Iterator[Journal]:
    for path in filter(backups.sound, backups.restorable(folder)):
        with backups.opened_copy(path) as copy:
            yield copy


def _remember(folder: Path, names: set[str]) -> None:
    salt = secrets.token_hex(8)
    lines = [*_lines(folder), *(f"{salt} {_hash(name, salt)}" for name in names)]
    write_whole(folder / FILE, "\n".join(lines) + "\n")


def _lines(folder: Path) -> list[str]:
    path = folder / FILE
    return path.read_text("utf-8", "replace").splitlines() if path.exists() else []


def _hash(name: str, salt: str) -> str:
    return hashlib.sha256(f"{salt} {folded(name)}".encode()).hexdigest()[:10]
