import io
import sqlite3
from contextlib import closing
from datetime import date
from random import Random

import pytest

from tableref.classroom import backups, games, groups, madeup, pupils
from tableref.classroom import journal as j
from tableref.classroom.journal import FILE, opened
from tableref.classroom.mending import mend
from tableref.games.errors import BadInput
from tableref.station import typed

GAME = "players Zebedee Ana; mode coach; table Zebedee 2; Zebedee rolls 2 3; Zebedee says 2 x 3 = 6"
GAME += "; Zebedee passes; Ana rolls 7 8; Ana says 7 x 8 = 54"
ONCE = {"Ana": {"7 × 8": (0, 1)}, "Zebedee": {"2 × 3": (1, 1)}}
TWICE = {"Ana": {"7 × 8": (0, 2)}, "Zebedee": {"2 × 3": (2, 2)}}


def backup_of(folder):
    return io.BytesIO(backups.keep(folder).read_bytes())


def forget(folder, name):
    with opened(folder) as journal:
        id = pupils.find(journal, name).id
    backups.forget(folder, id)


def test_commits_are_flushed_through_a_write_ahead_log(journal):
    pragmas = [
        journal.execute(f"PRAGMA {p}").fetchone()[0] for p in ("journal_mode", "synchronous")
    ]
    assert pragmas == ["wal", 2]


@pytest.mark.parametrize(
    "text",
    [
        GAME,
        "game dominoes; players Ana Ben Cy; Ana rolls 2 6; Ana plays 1; Ben challenges Ana;"
        "Ana shows 2-5; undo",
    ],
)
def test_a_game_reads_back_as_it_was_played(play, journal, text):
    play(text)
    played = typed.play(text.replace(";", "\n"))
    stored = games.read(journal, *journal.execute("SELECT id FROM games").fetchone())
    assert (stored.setup, stored.events) == (played.setup, played.match.events)
    assert len(stored.events) > 4


def test_older_journals_and_backups_are_migrated_and_newer_refused(
    play, results, folder, tmp_path, monkeypatch
):
    play(GAME)
    old = backup_of(folder)
    with monkeypatch.context() as later:
        later.setattr(j, "MIGRATIONS", [*j.MIGRATIONS, "CREATE TABLE more (id INTEGER)"])
        backups.merge(tmp_path, old)
        assert results() == results(tmp_path) == ONCE
        new = backup_of(folder)
    with pytest.raises(OSError, match="newer tableref"):
        results()
    with pytest.raises(BadInput, match="newer tableref"):
        backups.merge(tmp_path / "third", new)


def test_tables_merge_by_name_twice_and_both_ways_without_harm(play, results, folder, tmp_path):
    play(GAME)
    play(GAME, into=tmp_path)
    assert [backups.merge(folder, backup_of(tmp_path)) for _ in range(2)] == [1, 0]
    assert backups.merge(tmp_path, backup_of(folder)) == 1
    assert results() == results(tmp_path) == TWICE
    with opened(tmp_path) as journal:
        pupils.rename(journal, pupils.find(journal, "Ana").id, "Ana Ruiz")
    assert backups.merge(folder, backup_of(tmp_path)) == 0
    assert results() == TWICE


def test_restore_keeps_the_old_data(play, results, folder):
    play(GAME)
    with opened(folder) as journal:
        groups.save(
            journal, groups.Group(None, "Blue", tuple(pupils.everyone(journal)), tables=(2,))
        )
        saved = groups.saved(journal)
    backup = backup_of(folder)
    play(GAME)
    old = backups.restore(folder, backup)
    assert results() == ONCE
    with opened(folder) as journal:
        assert groups.saved(journal) == saved
    backups.restore(folder, io.BytesIO(old.read_bytes()))
    assert results() == TWICE


def edited(data, statement):
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
        copy.deserialize(data)
        copy.execute("PRAGMA ignore_check_constraints = ON")
        copy.execute(statement)
        return copy.serialize()


@pytest.mark.parametrize("job", [backups.merge, backups.restore])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: b"Name\nAna\n",
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + bytes(len(data) - 4096),
        lambda data: edited(data, "PRAGMA application_id = 0"),
        lambda data: edited(data, "DROP TABLE marks"),
        lambda data: edited(data, "UPDATE marks SET a = 99"),
        lambda data: edited(data, "DELETE FROM pupils"),
        lambda data: edited(data, "UPDATE pupils SET name = ''"),
    ],
)
def test_a_bad_backup_changes_nothing(play, results, folder, tmp_path, job, spoil):
    play(GAME)
    play(GAME.replace("Ana", "Bo"), into=tmp_path)
    with pytest.raises(BadInput):
        job(folder, io.BytesIO(spoil(backup_of(tmp_path).read())))
    assert results() == ONCE


def test_a_deleted_pupil_is_in_no_byte_of_any_file_and_stays_away(play, results, folder, journal):
    play(GAME)
    earlier = backup_of(folder)
    backups.restore(folder, backup_of(folder))
    play("players Ana Ben Cy; join Zebedee")
    (folder / "backups/damaged-000001.sqlite3").write_text("Zebedee")
    forget(folder, "Zebedee")
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert len(files) > 4
    assert [path for path in files if b"zebedee" in path.read_bytes().lower()] == []
    backups.merge(folder, earlier)
    assert results() == {"Ana": ONCE["Ana"]}


def test_only_the_newest_automatic_backups_are_kept(folder):
    made = [backups.keep(folder) for _ in range(5)]
    assert backups.copies(folder, "automatic") == made[:1:-1]


@pytest.mark.parametrize("damage", ["emptied", "no header", "cut short", *range(8)])
def test_a_damaged_journal_comes_back_from_the_backup(results, folder, damage):
    with opened(folder) as journal:
        madeup.fill(journal, date(2026, 9, 1), weeks=1, games=1, rolls=3)
    before, path = results(), folder / FILE
    backups.keep(folder)
    assert mend(folder) is None
    data = path.read_bytes()
    at = Random(damage).randrange(1, len(data) // 4096) * 4096
    spoilt = {"emptied": b"", "no header": b"x" * 100 + data[100:], "cut short": data[:at]}.get(
        damage, data[:at] + Random(damage).randbytes(4096) + data[at + 4096 :]
    )
    path.write_bytes(spoilt)
    assert "was damaged" in mend(folder)
    assert results() == before
    assert backups.copies(folder, "damaged")[0].read_bytes() == spoilt


def test_a_journal_cut_off_as_it_was_first_made_is_not_called_damaged(folder, tmp_path):
    with closing(j.connect_file(tmp_path / FILE)) as first:
        first.executescript(
            "PRAGMA cache_size = 1; BEGIN; CREATE TABLE t AS SELECT zeroblob(99999)"
        )
        for path in tmp_path.iterdir():
            (folder / path.name).write_bytes(path.read_bytes())
    assert (folder / FILE).stat().st_size and mend(folder) is None


def test_games_since_the_backup_are_saved_from_the_damaged_file(play, results, folder):
    play(GAME)
    backups.keep(folder)
    play(GAME)
    with opened(folder) as journal:
        (page,) = journal.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'pupils'")
    with (folder / FILE).open("r+b") as file:
        file.seek((page[0] - 1) * 4096)
        file.write(bytes(4096))
    with pytest.raises(OSError, match="is damaged"):
        results()
    assert mend(folder)
    assert results() == TWICE
