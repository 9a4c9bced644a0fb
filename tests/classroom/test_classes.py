"""Several classes on one station, from the first import to the year's end."""

import csv
import io
import json
import time
from datetime import date, timedelta

import pytest

from tableref.classroom import backups, classes, evidence, groups, pupils, restoring, retention
from tableref.classroom.dates import Clock
from tableref.classroom.journal import opened
from tableref.classroom.letters import LANGUAGES
from tableref.classroom.names import in_order
from tableref.classroom.pin import Pin
from tableref.games.errors import BadInput
from tableref.station.announcer import Announcer
from tableref.station.classroom import Classroom
from tableref.station.loop import Loop

GAME = 'players "Sam Lee" {0}; mode coach; "Sam Lee" rolls 7 8; "Sam Lee" says 7 x 8 = {1}'


@pytest.fixture
def school(run, play, tmp_path):
    for name, other, answer in (("3A", "Ana", 56), ("3B", "Ben", 54)):
        (tmp_path / "list.txt").write_text(f"Sam Lee\n{other}")
        assert run("roster", "import", tmp_path / "list.txt", "--class", name)[0] == 0
        play(GAME.format(other, answer))


@pytest.fixture
def sams(run):
    def read(*flags):
        everyone = json.loads(run("report", "--json", *flags)[1])["pupils"]
        return [(p["class"], p["right"], p["calls"]) for p in everyone if p["name"] == "Sam Lee"]

    return lambda *flags: sorted(read(*flags))


@pytest.fixture
def room(folder):
    with Announcer() as announcer:
        yield Classroom(Loop(announcer, None, None), folder)


def test_namesakes_in_two_classes_are_two_children(school, run, sams, tmp_path):
    assert sams() == [("3A", 1, 1), ("3B", 0, 1)] and sams("--class", "3b") == [("3B", 0, 1)]
    listed = json.loads(run("roster", "list", "--json")[1])["pupils"]
    assert [(p["name"], p["class"]) for p in listed][:3] == [
        ("Ana", "3A"),
        ("Sam Lee", "3A"),
        ("Ben", "3B"),
    ]
    for words, cause in (
        (("report", "--pupil", "Sam Lee"), "--class"),
        (("report", "--class", "4C"), "'3A', '3B'"),
        (("roster", "import", tmp_path / "list.txt"), "several classes"),
    ):
        status, _, errors = run(*words)
        assert status == 2 and cause in errors


def test_a_name_that_could_be_either_child_is_one_guest(school, play, sams):
    for _ in range(2):
        play('players "Sam Lee"; "Sam Lee" rolls 2 2; "Sam Lee" says 2 x 2 = 4')
    assert sorted(calls for *_, calls in sams()) == [1, 1, 2]


def test_a_pupil_moves_with_their_results_and_leaves_their_group(school, journal, sams):
    a, b = classes.current(journal)
    groups.split(journal, 2, a.id)
    groups.split(journal, 2, b.id)
    pupils.move(journal, pupils.find(journal, "Sam Lee", a.id).id, b.id)
    assert sams() == [("3B", 0, 1), ("3B", 1, 1)]
    assert [p.label for p in pupils.roster(journal, b.id)] == ["Ben", "Sam Lee", "Sam Lee (2)"]
    assert [(g.name, len(g.members)) for g in groups.saved(journal, a.id)] == [("Group 1", 1)]


def test_next_years_class_may_have_an_archived_ones_name(school, journal, run, sams, tmp_path):
    old = classes.find(journal, "3B").id
    classes.archive(journal, old, date(2027, 6, 30))
    run("roster", "import", tmp_path / "list.txt", "--class", "3B")
    assert sams("--class", "3B") == [("3B", 0, 0)]
    assert sams("--class", "3B (2027-06-30)") == [("3B (2027-06-30)", 0, 1)]
    with pytest.raises(BadInput, match="another class is called 3B"):
        classes.bring_back(journal, old)
    assert classes.get(journal, old).archived


def test_merging_keeps_classes_apart_and_matches_them_by_name(school, folder, play, tmp_path, sams):
    other = tmp_path / "other"
    with opened(other) as journal:
        for name, names in (("3B", ["Ben", "Sam Lee"]), ("3C", ["Cy", "Sam Lee"])):
            pupils.enrol(journal, names, classes.named(journal, name))
            groups.split(journal, 2, classes.named(journal, name))
    play(GAME.format("Ben", 56), other)
    play(GAME.format("Cy", 56), other)
    for _ in range(2):
        restoring.merge(folder, backups.keep(other))
        assert sams() == [("3A", 1, 1), ("3B", 1, 2), ("3C", 1, 1)]
    with opened(folder) as journal:
        assert [len(groups.saved(journal, one.id)) for one in classes.every(journal)] == [0, 1, 1]


def test_a_class_is_deleted_at_once_from_every_copy(school, room, folder, sams):
    before = backups.keep(folder).read_bytes()
    with opened(folder) as journal:
        one = classes.find(journal, "3B").id
        classes.rename(journal, one, "Zebras")
        gone = [pupil.id for pupil in pupils.everyone(journal, one)]
    backups.keep(folder)
    room.forget(gone, one)
    files = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    assert not any(b"Zebras" in data or b'"Ben"' in data for data in files)
    restoring.merge(folder, restoring.receive(folder, io.BytesIO(before)))
    assert sams() == [("3A", 1, 1)]


def test_old_results_go_only_by_a_date_that_is_believed(school, room, folder, sams, monkeypatch):
    def later(days):
        monkeypatch.setattr(Clock, "now", lambda _: time.time() + days * 86_400)
        room.expire(agreed=False)

    monkeypatch.setattr(Clock, "trusted", lambda _: True)
    with opened(folder) as journal:
        classes.archive(journal, classes.find(journal, "3B").id, date.today())
        retention.choose(journal, 6)
    for days in (0, 100, 5000):
        later(days)
        assert sams("--class", "3B")[0][1:] == (0, 1)
    later(215)
    assert sams() == [("3A", 0, 0)]
    with opened(folder) as journal:
        assert [one.name for one in classes.every(journal)] == ["3A"]
    assert {backups.describe(path).games for path in backups.restorable(folder)} == {0}


def test_a_classs_pin_opens_that_class_and_cannot_clear_wrong_tries(folder):
    pin = Pin(folder)
    pin.change("2468")
    pin.set_for(7, "1357")
    visit = pin.enter("1357")
    assert (pin.only_for(visit), pin.only_for(pin.enter("2468"))) == ({7}, None)
    for refused in (lambda: pin.set_for(8, "2468"), lambda: pin.change("1357")):
        with pytest.raises(BadInput):
            refused()
    pin.set_for(7, "9753")
    assert not pin.admits(visit)
    for _ in range(5):
        pin.enter("9753")
        with pytest.raises(PermissionError, match="not the PIN"):
            pin.enter("0000")
    with pytest.raises(PermissionError, match="too many"):
        pin.enter("2468")


def test_division_is_exported_with_its_dividend_and_days_with_dates(play, run):
    play(
        "players =Ana; operation /; =Ana rolls 8 4; =Ana says 36 / 8 = 4;"
        "=Ana rolls 8 4; =Ana says 32 / 4 = 8"
    )
    facts, days = (
        list(csv.DictReader(io.StringIO(run("report", flag, "-")[1].lstrip("\ufeff"))))
        for flag in ("--csv", "--days")
    )
    assert [(r["operation"], r["a"], r["b"], r["right"]) for r in facts] == [
        ("division", "32", "4", "1"),
        ("division", "32", "8", "0"),
    ]
    assert [(r["pupil"], r["date"], r["calls"]) for r in days] == [
        ("'=Ana", str(date.today()), "2")
    ]


def test_a_table_is_mastered_on_the_second_day_and_lost_by_a_miss(play, journal):
    whole = "players Ana; " + "".join(
        f"Ana rolls 7 {n}; Ana says 7 x {n} = {7 * n};" for n in range(1, 11)
    )
    found = []
    for game, days_ago in (
        (whole, 2),
        (whole, 1),
        ("players Ana; Ana rolls 7 3; Ana says 7 x 3 = 20", 0),
    ):
        play(game)
        day = date.today() - timedelta(days_ago)
        journal.execute("UPDATE games SET day = ?, dated = 2 WHERE dated < 2", [day.toordinal()])
        found.append(evidence.mastered(journal, pupils.find(journal, "Ana").id))
    assert found == [[], [("*", 7)], []]


def test_names_sort_as_people_expect():
    names = [
        "adam",
        "Dora",
        "Élodie",
        "Emma",
        "Group 2",
        "Group 10",
        "Łukasz",
        "Mia",
        "Øyvind",
        "Zoë",
    ]
    assert sorted(set(names), key=in_order) == names


def test_every_language_has_every_sentence():
    assert LANGUAGES["en"].keys() == LANGUAGES["es"].keys()
    assert len(LANGUAGES["en"]["notice"]) == len(LANGUAGES["es"]["notice"])
