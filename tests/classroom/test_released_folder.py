"""What 41d7b49 stored must open, whole, in every later release. Never make the archive again.

It holds that release's folder, killed in the middle of a game; a backup that it gave out; and what
its `report`, `roster list` and `settings` printed.
"""

import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from lab.running import Running
from tableref.classroom import backups, games, groups, pupils, restoring
from tableref.classroom.journal import FILE, opened
from tableref.classroom.pin import Pin
from vision import taught
from vision.pieces import PieceReader


@pytest.fixture
def released(tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).with_name("41d7b49.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.setenv("TABLEREF_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def without_new_fields(now, then):
    if isinstance(then, dict):
        return {name: without_new_fields(now[name], then[name]) for name in then}
    if isinstance(then, list):
        return [without_new_fields(*both) for both in zip(now, then, strict=True)]
    return now


def test_the_commands_print_what_they_did(released, run):
    for command, then in json.loads(released.with_name("printed.json").read_bytes()).items():
        status, out, errors = run(*command.split(), "--json")
        assert (status, errors) == (0, "")
        assert without_new_fields(json.loads(out), then) == then


def test_groups_games_nicknames_and_taught_dice_are_there(released):
    with opened(released) as journal:
        (blue,) = groups.saved(journal)
        assert ([p.name for p in blue.members], blue.tables) == (["Ana Ruiz", "Ben Okafor"], (2, 5))
        stored = [games.read(journal, id) for (id,) in journal.execute("SELECT id FROM games")]
        assert sorted(game.setup.game for game in stored if game) == [*["chase"] * 4, "dominoes"]
        assert pupils.find(journal, "Zozo").name == "Zoë Müller"
    (die,) = taught.load(released, PieceReader().version)
    assert len(die.faces) == 12


def test_the_pin_opens_and_a_recovery_code_is_offered(released):
    pin = Pin(released)
    assert pin.first_code() is None and pin.admits(pin.enter("2468"))
    assert Pin(released).recover(pin.recovery_code, "1357", "today")


def test_the_game_under_way_goes_on_and_counts(released):
    with Running("run", "--port", 0) as run:
        run.until("We go on with our game")
        assert run.stop() == 0
    assert run.lines[-1].startswith("2 ")
    with opened(released) as journal:
        assert set(journal.execute("SELECT standing FROM games")) == {("counts",)}


def test_every_backup_can_be_restored(released, results):
    def calls():
        return sum(n for facts in results(released).values() for _, n in facts.values())

    with released.with_name("download.sqlite3").open("rb") as file:
        sources = [restoring.receive(released, file), *backups.restorable(released)]
    found = []
    for path in sources[:3]:
        restoring.restore(released, path)
        found.append(calls())
    assert found == [7, 9, 7]


def test_a_game_that_it_dated_1972_is_now_uncertain(released, run):
    with closing(sqlite3.connect(released / FILE)) as old, old:
        old.execute("UPDATE games SET day = 720000 WHERE start IS NULL")
    assert json.loads(run("report", "--json")[1])["undated_games"] == 1
