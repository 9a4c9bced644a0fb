import csv
import io
import json
from dataclasses import replace
from datetime import date

import pytest

from tableref.classroom import dates, exports, pupils, reports
from tableref.classroom.games import Scribe
from tableref.classroom.marks import Marker
from tableref.classroom.reports import Period, Tally
from tableref.cli.main import main
from tableref.games.chase import events as e
from tableref.games.chase.sums import Sum
from tableref.games.settings import Setup
from tableref.station import typed

FOUR = "players Ana Ben Cy Di; Ana rolls 8 4; Ana says 8 x 4 = 36"
CHALLENGED = f"{FOUR}; Di says challenge; Di says 8 x 4 = 36; Di says 8 x 4 = 32"


def practice(*calls, name="Ana"):
    """Each call is its faces, its answer and the seconds that it took."""
    lines = [f"players {name}"]
    for n, (a, b, answer, seconds) in enumerate(calls):
        lines += [f"{20 * n} {name} rolls {a} {b}"]
        lines += [f"{20 * n + seconds} {name} says {a} x {b} = {answer}"]
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("game", "facts"),
    [
        (FOUR, {"4 × 8": (0, 1)}),
        (CHALLENGED, {"4 × 8": (0, 1)}),
        (f"{CHALLENGED}; undo", {}),
        (f"{CHALLENGED}; overrule", {}),
        (f"mode strict; {FOUR}; overrule", {}),
        (f"mode strict; {FOUR}; Ana passes; undo", {}),
        (f"{FOUR}; Ana says 8 x 4 = 32", {"4 × 8": (0, 1)}),
        ("players Ana; Ana rolls 8 4; Ana says 5 x 4 = 20", {}),
        ("players Ana; short_answers; table 2 5; Ana rolls 8 3; Ana says 41", {"5 × 8": (0, 1)}),
        ("players Ana; operation -; Ana rolls 4 8; Ana says 8 - 4 = 4", {"8 − 4": (1, 1)}),
    ],
)
def test_what_counts_for_a_child(play, results, game, facts):
    play(game)
    assert results().get("Ana", {}) == facts


def test_doubt_about_the_words_the_dice_or_the_child_leaves_no_mark():
    roll, call = e.Rolled(0, 0, (8, 4)), e.Called(2, 0, 0, Sum(8, "*", 4, 36), "wrong")

    def marks(*events):
        marker = Marker(Setup("chase", ("Ana",)))
        for event in events:
            marker.take(event)
        return [(mark.wrong, mark.seconds) for mark in marker.marks().values()]

    assert marks(roll, call) == [(36, 2)]
    assert marks(roll, replace(call, verdict="unsure", sure=False)) == []
    assert marks(replace(roll, seat_sure=False), call) == []
    assert marks(replace(roll, faces=()), call) == [(36, None)]


def test_an_undo_takes_back_a_mark_that_was_already_stored(journal, results):
    whole = typed.play(f"{CHALLENGED}; undo".replace(";", "\n"))
    match, seen = whole.new_match(), []
    scribe = Scribe(whole.setup, match, {}, {})
    for event in whole.match.events:
        match.record([event])
        scribe.write(journal, dates.Stamp(740_000, True))
        seen.append(results().get("Ana"))
    assert seen[-2:] == [{"4 × 8": (0, 1)}, None]


def test_facts_are_pooled_timed_and_ranked(play, journal):
    play(
        practice(
            *[(7, 8, 54, 2), (8, 7, 54, 2), (8, 7, 56, 3), (7, 8, 56, 5)],
            *[(6, 7, 42, 9), (2, 2, 4, 1), (3, 7, 20, 2), (3, 7, 21, 2), (7, 3, 21, 2)],
        )
    )
    found = reports.report(journal, Period(), 3).whole
    tally = found.fact("*", 8, 7)
    assert (tally.calls, tally.right, tally.quick, tally.seconds) == (4, 2, 1, 4)
    assert (tally.usual_wrong, found.fact("*", 3, 7).usual_wrong) == (54, None)
    assert [found.fact("*", n, 7).by_accuracy() for n in (8, 6, 1)] == ["practise", "thin", "none"]
    assert (found.table("*", 7).right, found.table("*", 7).calls) == (5, 8)
    assert [str(fact) for fact, _ in found.to_practise()] == ["7 × 8", "3 × 7", "6 × 7"]


def test_a_pause_is_not_thinking_time(play, journal):
    play("players Ana; Ana rolls 2 2; pause; 30 go on; Ana says 2 x 2 = 4")
    total = reports.report(journal, Period(), 6).whole.total()
    assert (total.right, total.timed) == (1, 0)


def test_periods_and_weeks(play, journal):
    days = {date(2026, 9, 7): 4, date(2026, 9, 13): 5, date(2026, 9, 14): 4}
    for day, answer in days.items():
        play(practice((2, 2, answer, 1)))
        journal.execute("UPDATE games SET day = ?, dated = 2 WHERE dated < 2", [day.toordinal()])
    weeks = reports.weeks(journal, Period(), reports.report(journal, Period(), 6))
    assert [(str(day), t.right, t.calls) for day, t in weeks.items()] == [
        ("2026-09-07", 1, 2),
        ("2026-09-14", 1, 1),
    ]
    ana = pupils.find(journal, "Ana")
    assert reports.weeks(journal, Period(), reports.report(journal, Period(), 6, ana)) == weeks
    total = reports.report(journal, Period.read("2026-09-13", "2026-09-14"), 6, ana).whole.total()
    assert (total.right, total.calls) == (1, 2)


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [((9, 1), (9, 9), "too few"), ((100, 80), (100, 86), "chance"), ((100, 70), (100, 90), "More")],
)
def test_a_change_is_claimed_only_beyond_chance(before, after, words):
    assert words in exports.change(Tally(*before), Tally(*after))


def test_a_short_name_at_the_table_finds_its_one_pupil(play, results, journal):
    pupils.enrol(journal, ["Ana Ruiz", "Ben Lee", "Ben Day"])
    for name in ("ana", "Ben"):
        play(practice((2, 2, 4, 1), name=name))
    one = {"2 × 2": (1, 1)}
    assert results() == {"Ana Ruiz": one, "Ben": one, "Ben Day": {}, "Ben Lee": {}}
    pupils.combine(journal, pupils.find(journal, "Ben").id, pupils.find(journal, "Ben L").id)
    assert results() == {"Ana Ruiz": one, "Ben Day": {}, "Ben Lee": one}


def test_a_pupil_who_is_joined_to_a_guest_stays_on_the_list_and_keeps_the_nickname(
    play, results, journal
):
    pupils.enrol(journal, ["Ana Ruiz"])
    play(practice((2, 2, 4, 1), name="Nita"))
    pupils.combine(journal, pupils.find(journal, "Ana").id, pupils.find(journal, "Nita").id)
    play(practice((2, 2, 4, 1), name="Nita"))
    assert [pupil.name for pupil in pupils.roster(journal)] == ["Ana Ruiz"]
    assert results() == {"Ana Ruiz": {"2 × 2": (2, 2)}}


def test_the_commands_from_a_roster_to_a_spreadsheet(tmp_path, capsys, monkeypatch):
    def run(*words):
        status = main(words)
        out, err = capsys.readouterr()
        return out if status == 0 else (status, err)

    monkeypatch.chdir(tmp_path)
    (tmp_path / "class.txt").write_text("=1+1\nRuiz, Ana\n")
    (tmp_path / "bad.csv").write_text("Cy,Lee\nDi,Fu\n")
    (tmp_path / "game.txt").write_text(practice((7, 8, 56, 2.5), name="=1+1"))
    assert (
        run("roster", "import", "class.txt", "--columns", "1")
        == "=1+1\nAna Ruiz\nAdded 2 pupils. My class has 2.\n"
    )
    status, why = run("roster", "import", "bad.csv")
    assert (status, why.count("\n")) == (2, 1) and "bad.csv: 'Di' or 'Fu'" in why
    listed = {"pupils": [{"name": name, "class": "My class"} for name in ("=1+1", "Ana Ruiz")]}
    assert json.loads(run("roster", "list", "--json")) == listed
    run("script", "game.txt")
    assert "No calls" in run("report")
    run("script", "game.txt", "--save")
    assert json.loads(run("report", "--json", "--csv", "out.csv"))["class"]["right"] == 1
    rows = list(csv.reader(io.StringIO((tmp_path / "out.csv").read_text("utf-8-sig"))))
    assert rows[1:] == [
        [
            "'=1+1",
            "multiplication",
            "7",
            "8",
            "1",
            "1",
            "1",
            "1",
            "2.5",
            "",
            "True",
            "0",
            "0",
            "",
            "My class",
        ]
    ]
    assert run("sample", "--into", ".")[0] == 2
