import io
import os
import shutil
import sqlite3
import time
from contextlib import closing
from datetime import date
from random import Random

import pytest

from tableref.classroom import (
    backups,
    classes,
    deleting,
    games,
    groups,
    madeup,
    pupils,
    restoring,
    standings,
)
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
    return io.BytesIO(b"".join(backups.download(folder)[1]))


def take(job, folder, file):
    file.seek(0)
    path = restoring.receive(folder, file)
    try:
        return job(folder, path)
    finally:
        path.unlink()


def merge(folder, file):
    return len(take(restoring.merge, folder, file).games)


def restore(folder, file):
    return take(restoring.restore, folder, file)


def forget(folder, name):
    with opened(folder) as journal:
        id = pupils.find(journal, name).id
    deleting.forget(folder, [id])


def enrol(folder, *names):
    with opened(folder) as journal:
        pupils.enrol(journal, names)


def holding(folder, name):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return [path for path in files if name.lower().encode() in path.read_bytes().lower()]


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
        merge(tmp_path, old)
        assert results() == results(tmp_path) == ONCE
        new = backup_of(folder)
    with pytest.raises(OSError, match="newer tableref"):
        results()
    with pytest.raises(BadInput, match="newer tableref"):
        merge(tmp_path / "third", new)


def test_tables_merge_by_name_twice_and_both_ways_without_harm(play, results, folder, tmp_path):
    play(GAME)
    play(GAME, into=tmp_path)
    assert [merge(folder, backup_of(tmp_path)) for _ in range(2)] == [1, 0]
    assert merge(tmp_path, backup_of(folder)) == 1
    assert results() == results(tmp_path) == TWICE
    with opened(tmp_path) as journal:
        pupils.rename(journal, pupils.find(journal, "Ana").id, "Ana Ruiz")
    assert merge(folder, backup_of(tmp_path)) == 0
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
    old = restore(folder, backup)
    assert results() == ONCE
    with opened(folder) as journal:
        assert groups.saved(journal) == saved
    restore(folder, io.BytesIO(old.read_bytes()))
    assert results() == TWICE


def edited(data, statement):
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
        copy.deserialize(data)
        copy.execute("PRAGMA ignore_check_constraints = ON")
        copy.execute(statement)
        return copy.serialize()


@pytest.mark.parametrize("job", [merge, restore])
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
    restore(folder, backup_of(folder))
    play("players Ana Ben Cy; join Zebedee")
    (folder / "backups/damaged-000001.sqlite3").write_text("Zebedee")
    forget(folder, "Zebedee")
    assert len(backups.restorable(folder)) > 2 and holding(folder, "Zebedee") == []
    merge(folder, earlier)
    assert results() == {"Ana": ONCE["Ana"]}


def test_every_replaced_state_is_kept_and_a_restore_says_what_it_changes(
    play, results, folder, tmp_path
):
    play(GAME)
    play(GAME.replace("Ana", "Bo"), into=tmp_path)
    other = backup_of(tmp_path)
    seen = take(restoring.preview, folder, other)
    assert [[p.name for p in side.pupils] for side in (seen.theirs, seen.ours)] == [["Bo"], ["Ana"]]
    assert (len(seen.theirs.games), len(seen.ours.games), results()) == (1, 1, ONCE)
    first, *_ = [restore(folder, other) for _ in range(6)]
    restoring.restore(folder, first)
    assert results() == ONCE


def test_a_merge_keeps_both_groups_of_one_name_unless_they_are_the_same(folder, tmp_path):
    for where, blue in ((folder, "Ana"), (tmp_path, "Ben")):
        with opened(where) as journal:
            pupils.enrol(journal, ["Ana", "Ben", "Cy"])
            for name, member in (("Blue", blue), ("Red", "Cy")):
                groups.save(journal, groups.Group(None, name, (pupils.find(journal, member),)))
    for _ in range(2):
        merge(folder, backup_of(tmp_path))
    with opened(folder) as journal:
        kept = [(group.name, group.members[0].name) for group in groups.saved(journal)]
    assert kept == [("Blue", "Ana"), ("Blue (2)", "Ben"), ("Red", "Cy")]


@pytest.mark.parametrize("restored", [False, True])
def test_a_deleted_pupil_does_not_come_back_under_another_stations_number(
    play, results, folder, tmp_path, restored
):
    for where in (folder, tmp_path):
        play(GAME, into=where)
    if restored:
        early = backup_of(folder)
        merge(folder, backup_of(tmp_path))
        restore(folder, early)
    forget(folder, "Zebedee")
    seen = take(restoring.preview, folder, backup_of(tmp_path))
    assert [pupil.name for pupil in seen.theirs.deleted] == ["Zebedee"]
    merge(folder, backup_of(tmp_path))
    assert results() == {"Ana": TWICE["Ana"]} and holding(folder, "Zebedee") == []


def test_a_pupil_who_is_added_again_gets_new_results_but_not_the_deleted_ones(
    play, results, folder, tmp_path
):
    enrol(tmp_path, "Zebedee")
    play(GAME, into=tmp_path)
    merge(folder, backup_of(tmp_path))
    forget(folder, "Zebedee")
    enrol(folder, "Zebedee")
    play("players Zebedee; Zebedee rolls 5 5; Zebedee says 5 x 5 = 25", into=tmp_path)
    merge(folder, backup_of(tmp_path))
    assert results()["Zebedee"] == {"5 × 5": (1, 1)}


def test_a_pupil_deleted_elsewhere_keeps_the_results_that_are_here(play, results, folder, tmp_path):
    play(GAME, into=tmp_path)
    whole = backup_of(tmp_path)
    forget(tmp_path, "Zebedee")
    play(GAME)
    for backup in (backup_of(tmp_path), whole, backup_of(tmp_path)):
        merge(folder, backup)
    assert results() == TWICE


def test_a_pupil_is_deleted_from_copies_that_know_them_by_another_name(play, folder, journal):
    play(GAME)
    restore(folder, backup_of(folder))
    pupils.rename(journal, pupils.find(journal, "Zebedee").id, "Zed Ruiz")
    forget(folder, "Zed Ruiz")
    assert holding(folder, "Zebedee") == holding(folder, "Zed Ruiz") == []


def test_the_teachers_latest_word_on_a_game_goes_with_a_merge(play, results, folder, tmp_path):
    play(GAME)
    before = backup_of(folder)
    merge(tmp_path, before)
    with opened(folder) as journal:
        standings.decide(
            journal, [standings.played(journal, classes.only(journal))[0].id], "struck"
        )
    for backup in (backup_of(folder), before):
        merge(tmp_path, backup)
    assert results() == results(tmp_path) == {}


def test_a_backup_may_be_as_big_as_the_disk_allows(play, results, folder, tmp_path):
    play(GAME)
    with (tmp_path / "big").open("w+b") as file:
        file.write(backup_of(folder).read())
        file.truncate(510_000_000)  # SQLite goes by the length in its header.
        assert merge(tmp_path / "other", file) == 1


def test_backups_are_kept_by_age(folder):
    for days_ago in (*range(60, 0, -1), 0, 0, 0, 0):
        then = time.time() - days_ago * 86_400
        os.utime(backups.keep(folder), (then, then))
    kept = [backups.describe(path).day for path in backups.copies(folder, "automatic")]
    assert [(date.today() - day).days for day in kept[:7]] == [0, 0, 0, 1, 2, 3, 4]
    assert len({day.isocalendar()[:2] for day in kept}) == 4 and len(kept) <= 10


def test_poorer_backups_never_push_out_a_richer_one(play, results, folder, journal):
    play(GAME)
    (rich,) = backups.copies(folder, "automatic")
    journal.execute("DELETE FROM games")
    for _ in range(6):
        backups.keep(folder)
    assert backups.copies(folder, "automatic")[3:] == [rich]


@pytest.mark.parametrize("command", [["report"], ["roster", "list"]])
@pytest.mark.parametrize("loss", ["missing", "empty"])
def test_a_lost_journal_is_named_and_brought_back(play, results, folder, run, loss, command):
    play(GAME)
    (folder / FILE).unlink() if loss == "missing" else (folder / FILE).write_bytes(b"")
    errors = [run(*command)[2] for _ in range(3)]
    assert f"{FILE}: was {loss}" in errors[0] and errors[1:] == ["", ""]
    assert results() == ONCE


@pytest.mark.parametrize("wal", [None, b"", b"rubbish" * 999])
def test_a_lost_log_is_named_and_brought_back(play, results, folder, tmp_path, run, wal):
    enrol(tmp_path, "Ana")
    with opened(tmp_path) as reader:  # While it reads, nothing leaves the log.
        reader.execute("BEGIN").execute("SELECT * FROM pupils").fetchall()
        play(GAME, into=tmp_path)
        shutil.copytree(tmp_path, folder, dirs_exist_ok=True)
    log = folder / f"{FILE}-wal"
    log.unlink() if wal is None else log.write_bytes(wal)
    assert "its -wal file is lost or damaged" in run("report")[2]
    assert results() == ONCE


@pytest.mark.parametrize("damage", ["no header", "cut short", *range(8)])
def test_a_damaged_journal_comes_back_from_the_backup(results, folder, damage, caplog):
    with opened(folder) as journal:
        madeup.fill(journal, date(2026, 9, 1), weeks=1, games=1, rolls=3)
    before, path = results(), folder / FILE
    backups.keep(folder)
    backups.keep(folder).write_bytes(b"the newest is damaged too")
    assert not mend(folder)
    data = path.read_bytes()
    at = Random(damage).randrange(1, len(data) // 4096) * 4096
    spoilt = {"no header": b"x" * 100 + data[100:], "cut short": data[:at]}.get(
        damage, data[:at] + Random(damage).randbytes(4096) + data[at + 4096 :]
    )
    path.write_bytes(spoilt)
    assert mend(folder) and "was damaged" in caplog.text
    assert results() == before
    assert backups.copies(folder, "damaged")[0].read_bytes() == spoilt


def test_a_journal_cut_off_as_it_was_first_made_is_not_called_damaged(folder, tmp_path):
    with closing(j.connect_file(tmp_path / FILE)) as first:
        first.executescript(
            "PRAGMA cache_size = 1; BEGIN; CREATE TABLE t AS SELECT zeroblob(99999)"
        )
        for path in tmp_path.iterdir():
            (folder / path.name).write_bytes(path.read_bytes())
    assert (folder / FILE).stat().st_size and not mend(folder)


def test_a_full_disk_stops_no_report_or_download_and_a_restore_is_refused(
    small_disk, play, results, run, tmp_path
):
    play(GAME, into=small_disk.home)
    small_disk.fill()
    status, out, _ = run("report")
    assert status == 0 and "Zebedee" in out
    assert merge(tmp_path / "other", backup_of(small_disk.home)) == 1
    with pytest.raises(OSError, match="the disk is full"):
        restoring.restore(small_disk.home, backups.restorable(small_disk.home)[0])
    assert results(small_disk.home) == ONCE
