"""The journal and the rotation on a running loop, through power cuts and failing disks."""

import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from datetime import date
from itertools import count

import pytest

from lab.running import Running
from speech.hearings import Command, Equation, YesNo
from tableref.classroom import (
    backups,
    classes,
    dates,
    evidence,
    games,
    groups,
    pupils,
    reports,
    standings,
)
from tableref.classroom.journal import FILE, note, opened
from tableref.games.chase.events import Joined, Left
from tableref.games.match import Back, Redo
from tableref.games.settings import Setup
from tableref.station import settings
from tableref.station.announcer import Announcer
from tableref.station.classroom import Classroom
from tableref.station.home import home
from tableref.station.loop import Loop
from tableref.station.plan import Plan
from tableref.station.rotation import Turn

NAMES = ("Ana", "Ben", "Cy", "Di")
PRACTICE = Plan(Setup("chase", ("Ana",), (("goal", "2"),)))


class Table:
    def __init__(self, stack, folder):
        self.loop = Loop(stack.enter_context(Announcer()), None, None)
        self.referee, self.folder, self.said = self.loop.referee, folder, []
        self.loop.watchers.append(lambda signals: self.said.extend(s.text for s in signals))
        self.room = stack.enter_context(Classroom(self.loop, folder))
        self.room.resume()
        self.wait(0)

    def wait(self, seconds):
        for _ in range(seconds + 1):
            self.loop.step(self.referee.now + bool(seconds))

    def tell(self, *phrases, seat=None):
        for phrase in phrases:
            self.loop.tell(seat, phrase)
            self.wait(0)

    def call(self, after=4, off_by=0):
        self.wait(after)
        roll = self.referee.umpire.game.pairs[0].standing
        a, b = roll.faces
        self.tell(Equation(a, "*", b, a * b + off_by), seat=roll.seat)

    def heard(self, words):
        return sum(words in text for text in self.said)

    def calls(self):
        with opened(self.folder) as journal:
            report = reports.report(journal, reports.Period(), 6)
        return {p.label: own.total().calls for p, own in report.pupils.items() if own.facts}

    def queue(self, mode="coach", **members):
        with opened(self.folder) as journal:
            for name, names in members.items():
                pupils.enrol(journal, names)
                chosen = tuple(pupils.find(journal, each) for each in names)
                groups.save(journal, groups.Group(None, name, chosen, mode))
            self.room.rotation.start([Turn(group, 5) for group in groups.saved(journal)])
        self.wait(31)


@pytest.fixture
def power_on(own_home, tmp_path):
    """Given a table, the new one finds the files as they are now, with nothing closed."""
    copies = count()

    def start(after=None):
        folder = home()
        if after:
            with backups.copying(after.folder):
                folder = shutil.copytree(
                    after.folder,
                    tmp_path / str(next(copies)),
                    ignore=shutil.ignore_patterns("reserve"),
                )
        return Table(stack, folder)

    with ExitStack() as stack:
        yield start


def computers(game):
    return Plan(Setup(game, NAMES), dict.fromkeys(NAMES, "steady"))


@pytest.mark.parametrize("game", ["chase", "dominoes"])
def test_every_event_is_committed_before_it_is_announced(power_on, game):
    table, checked = power_on(), []

    def give(signals):
        with opened(table.folder) as journal:
            stored = games.read(journal, *journal.execute("SELECT id FROM games").fetchone())
        checked.append(stored.events == table.referee.umpire.match.events)

    table.loop.announcer.give = give
    table.loop.start(computers(game), seed=1)
    table.wait(60)
    assert len(checked) > 10 and all(checked)


@pytest.mark.parametrize("game", ["chase", "dominoes"])
def test_after_a_power_cut_the_same_game_goes_on(power_on, game):
    table = power_on()
    table.loop.start(computers(game), seed=1)
    table.wait(20)
    again = power_on(after=table)
    before, after = table.referee.umpire, again.referee.umpire
    assert after.view() == before.view() and again.heard("We go on")
    again.wait(30)
    assert after.match.events[: len(before.match.events)] == before.match.events
    assert len(after.match.events) > len(before.match.events) + 4
    assert again.calls() == {}  # Computer players are nobody's pupils.


def test_the_journal_holds_nothing_from_which_the_deal_could_be_worked_out(power_on):
    table = power_on()
    table.loop.start(computers("dominoes"), seed=987654321)
    table.wait(5)
    with opened(table.folder) as journal:
        stored = games.read(journal, *journal.execute("SELECT id FROM games").fetchone())
    assert stored.details["dealing"] and "987654321" not in repr(stored)


def test_dealt_hands_are_still_counted_after_a_cut_between_two_of_them(power_on):
    table = power_on()
    for seed in range(8):
        table.loop.start(computers("dominoes"), seed=seed)
        while not table.referee.umpire.game.scored:
            table.wait(1)
        again = power_on(after=table)
        again.wait(15)
        assert again.referee.umpire.game.round == 2


def test_a_finished_or_stopped_game_is_not_taken_up(power_on):
    table = power_on()
    table.loop.start(PRACTICE)
    table.call()
    table.call()
    assert power_on(after=table).referee.umpire is None
    table.loop.start(PRACTICE)
    table.call()
    table.referee.stop()
    table.wait(0)
    assert power_on(after=table).referee.umpire is None


def test_a_senseless_stored_game_does_not_stop_the_station(power_on):
    table = power_on()
    table.loop.start(PRACTICE)
    table.call()
    with opened(table.folder) as journal:
        journal.execute("""UPDATE events SET event = '{"is": "Dropped?"}'""")
    again = power_on(after=table)
    assert again.heard("I cannot go on with the last game") and again.calls() == {"Ana": 1}


def test_killed_stations_lose_no_announced_event():
    bench = [sys.executable, "-m", "lab.bench.kills", "--kills", "4"]
    done = subprocess.run(bench, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_real_command_comes_back_after_a_kill():
    nothing = ["--camera", "none", "--mic", "none", "--speaker", "none"]
    words = ["run", *nothing, "--port", "0", "--players", "Ana"]
    with Running(*words) as first:
        first.until(r"Ana, .*\?")
    with Running(*words) as second:
        second.until("We go on with our game")
    with opened(home()) as journal:
        assert journal.execute("SELECT count(*), min(length) > 0 FROM games").fetchone() == (1, 1)


def test_a_full_disk_is_said_once_and_the_game_is_saved_when_there_is_room(power_on):
    resource = pytest.importorskip("resource")
    table = power_on()
    table.loop.start(Plan(Setup("chase", ("Ana",))))
    table.call()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with backups.copying(table.folder):
        resource.setrlimit(resource.RLIMIT_FSIZE, (2048, limits[1]))  # No write gets past this.
        try:
            table.call(after=15)
            table.call(after=15)
            fault = table.room.keeper.fault
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "the disk is full" in fault and table.heard("The disk is full") == 1
    assert table.calls() == {"Ana": 1}
    table.wait(11)
    assert table.calls() == {"Ana": 3} and table.heard("saved again") == 1
    assert power_on(after=table).referee.umpire.game.score == 3


def test_a_station_with_no_place_for_a_journal_still_referees(power_on, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TABLEREF_HOME", str(tmp_path / "file"))
    table = power_on()
    table.loop.start(PRACTICE)
    table.call()
    assert table.heard("I cannot save the game") == 1 and table.referee.umpire.game.score == 1


@pytest.mark.parametrize("spoilt", [b"rubbish" * 20, b"", "deleted while open"])
def test_a_journal_that_is_damaged_in_play_is_mended_and_the_game_kept(power_on, spoilt):
    table = power_on()
    table.loop.start(PRACTICE)
    table.call()
    table.call()
    table.wait(15 * 60)  # Time for an automatic backup.
    table.room.keeper.close()
    table.loop.start(PRACTICE)
    if spoilt == "deleted while open":
        table.wait(0)
        (table.folder / FILE).unlink()
    else:
        (table.folder / FILE).write_bytes(spoilt)
    table.call()
    assert table.heard("I have mended it") == 1 and table.room.keeper.fault is None
    assert table.calls() == {"Ana": 3}


def test_practice_is_set_against_ones_own_best(power_on):
    table = power_on()
    for seconds in (9, 4, 9):
        table.loop.start(PRACTICE)
        table.call(seconds)
        table.call(seconds)
    assert [text for text in table.said if "best" in text] == [
        "A new best! Your old one was one every 10.0 seconds.",
        "Your best is one every 5.0 seconds.",
    ]


def test_the_tutor_goes_on_from_an_earlier_game(power_on):
    table = power_on()
    table.loop.start(PRACTICE, seed=1)
    table.call()
    table.call(off_by=1)
    known, missed = (sorted(call.roll.faces) for call in table.referee.umpire.game.calls)
    table.loop.start(Plan(Setup("chase", ("Ana",), (("goal", "20"),))), seed=2)
    for _ in range(20):
        table.call()
    asked = [sorted(call.roll.faces) for call in table.referee.umpire.game.calls]
    assert asked.count(missed) >= 2 and known not in asked


def test_a_rotation_calls_each_group_and_records_only_those_who_answer(power_on):
    table = power_on()
    table.queue(Blue=["Ana Ruiz", "Ben Lee", "Cy Fu"], Green=["Di", "Eve"], Red=["Ana Day"])
    table.tell(YesNo(True))
    table.wait(13)  # Ben is away.
    table.tell(YesNo(True))
    for _ in range(4):
        table.call()
    table.wait(300 - 65 + 125)  # Nobody of Green comes, though they are called twice.
    assert table.heard("Di, say yes") == 2 and table.heard("Red, come to the table: Ana.")
    table.wait(20)
    table.tell(YesNo(True))
    table.call()
    table.wait(300)
    assert table.heard("the last group") == 1
    table.loop.press()
    table.wait(5)
    assert table.referee.umpire is None
    assert table.calls() == {"Ana Day": 1, "Ana Ruiz": 2, "Cy Fu": 2}


def test_pupils_cannot_reset_or_undo_without_limit(power_on):
    table = power_on()
    table.queue(Blue=["Ana", "Ben"])
    table.tell(YesNo(True), YesNo(True))
    umpire = table.referee.umpire
    table.tell(Command("new game"))
    for _ in range(5):
        table.wait(4)
        umpire.move(umpire.read_line(umpire.now, 0, ["passes"], None))  # A foul.
        table.tell(Command("undo"))
    assert table.referee.umpire is umpire
    assert (table.heard("Undone"), table.heard("ask your teacher")) == (3, 3)
    assert power_on(after=table).referee.locked


def test_a_finished_game_is_played_again_within_the_turn(power_on):
    table = power_on()
    table.queue(Blue=["Ana", "Ben", "Cy"])
    table.tell(YesNo(True), YesNo(False), YesNo(True))
    first = table.referee.umpire
    first.record(first.match.due(10**6))
    table.wait(22)
    assert table.referee.umpire is not first and table.referee.umpire.game.players == ("Ana", "Cy")


def test_a_rotation_outlasts_a_power_cut_but_not_the_night(power_on, monkeypatch):
    table = power_on()
    table.queue(Blue=["Ana"], Red=["Ben"])
    table.tell(YesNo(True))
    table.call()
    again = power_on(after=table)
    again.call()
    again.wait(270)
    assert again.calls() == {"Ana": 2} and again.heard("Red, come to the table")
    tomorrow = time.time() + 86_400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    late = power_on(after=table)
    assert (late.referee.umpire, late.referee.locked, late.heard("We go on")) == (None, False, 0)


@pytest.mark.parametrize("in_a_game", [True, False])
def test_a_pi_with_no_clock_goes_on_only_if_the_group_is_still_there(
    power_on, monkeypatch, tmp_path, in_a_game
):
    monkeypatch.setattr(dates.Clock, "trusted", lambda _: False)
    monkeypatch.setattr(dates, "BOOT_ID", tmp_path / "none")  # So each start is a new boot.
    table = power_on()
    table.queue(Blue=["Ana"], Red=["Ben"])
    if in_a_game:
        table.tell(YesNo(True))
        table.call()

    morning = power_on(after=table)
    morning.wait(125)
    assert (morning.referee.umpire, morning.referee.locked) == (None, False)
    morning.wait(600)
    assert (morning.heard("We go on"), morning.heard("Red")) == (0, 0)

    at_once = power_on(after=table)
    at_once.wait(31)
    at_once.tell(Command("go on") if in_a_game else YesNo(True))
    at_once.call()
    at_once.wait(280)
    assert at_once.calls() == {"Ana": 1 + in_a_game} and at_once.heard("Red, come to the table")


def test_deleting_a_pupil_in_play_leaves_no_trace_and_the_rest_play_on(power_on):
    table = power_on()
    settings.update(game=Plan(Setup("chase", ("Zebedee",))).stored())
    table.queue(Blue=["Ana", "Zebedee Ruiz"])
    table.tell(YesNo(True), YesNo(True))
    table.call()
    table.call()
    with opened(table.folder) as journal:
        gone = pupils.find(journal, "Zebedee").id
    table.room.clear_table([gone])
    table.room.forget([gone])
    table.wait(31)
    table.tell(YesNo(True))
    table.call()
    assert table.calls() == {"Ana": 2}
    with backups.copying(table.folder):
        files = [path for path in table.folder.rglob("*") if path.is_file()]
        assert [path for path in files if b"zebedee" in path.read_bytes().lower()] == []
    with opened(table.folder) as journal:
        assert note(journal, "playing")


def test_a_pupil_deleted_while_playing_under_a_joined_nickname_stays_deleted(power_on):
    table, plan = power_on(), Plan(Setup("chase", ("Buzz",)))
    settings.update(game=plan.stored())
    table.loop.start(plan)
    table.call()
    with opened(table.folder) as journal:
        pupils.enrol(journal, ["Zebedee Ruiz"])
        gone = pupils.find(journal, "Zebedee").id
        pupils.combine(journal, pupils.find(journal, "Buzz").id, gone)
    table.room.clear_table([gone])
    table.room.forget([gone])
    table.loop.press()
    table.wait(10)
    assert (table.referee.umpire, table.calls(), settings.current().game) == (None, {}, {})


def test_with_a_pin_only_a_game_that_an_adult_started_counts_at_once(power_on):
    table = power_on()
    table.loop.start(PRACTICE)
    table.call()
    table.room.pin.change("2468")
    table.call()
    assert table.calls() == {"Ana": 2}
    table.wait(11)
    table.loop.press()  # A new game.
    table.call()
    again = power_on(after=table)
    again.call()
    assert again.calls() == {"Ana": 2}
    with opened(again.folder) as journal:
        assert standings.waiting(journal) == 1
        standings.decide(
            journal, [standings.played(journal, classes.only(journal))[0].id], "counts"
        )
    assert again.calls() == {"Ana": 4}
    again.queue(Blue=["Ben"])
    again.tell(YesNo(True))
    again.call()
    assert again.calls() == {"Ana": 4, "Ben": 1}


def test_losing_the_log_in_a_power_cut_loses_no_call(power_on, tmp_path):
    table = power_on()
    table.loop.start(Plan(Setup("chase", ("Ana",))))
    table.call()
    table.call()
    table.wait(1)
    with backups.copying(table.folder):
        table.wait(0)
        shutil.copy(table.folder / FILE, tmp_path)
    table.folder = tmp_path
    assert table.calls() == {"Ana": 2}


def test_games_go_into_the_reserve_when_the_disk_fills(small_disk, power_on):
    table = power_on()
    table.room.keeper.close()  # The first backup, and with it the reserve, is made by now.
    table.loop.start(Plan(Setup("chase", ("Ana",))))
    for _ in range(3):
        small_disk.fill()
        table.call()
    assert table.calls() == {"Ana": 3} and table.heard("nearly full") == 1
    assert table.room.keeper.fault is None


def test_a_call_that_is_taken_back_leaves_the_report_until_it_is_redone(power_on):
    table = power_on()
    table.loop.start(PRACTICE)
    table.call()
    for move, calls in ((Back(0), {}), (Redo(0), {"Ana": 1})):
        table.loop.move(move)
        table.wait(0)
        assert table.calls() == calls
    assert power_on(after=table).referee.umpire.game.calls == table.referee.umpire.game.calls


def test_a_seat_that_is_taken_back_and_filled_again_is_the_newcomers(power_on):
    table = power_on()
    table.loop.start(Plan(Setup("chase", ("Ana", "Ben"), (("mode", "coach"),))))
    for move in (Joined(0, "Ed"), Back(0), Joined(0, "Flo"), Left(0, 0), Left(0, 1)):
        table.loop.move(move)
        table.wait(0)
    table.call()
    assert table.calls() == {"Flo": 1}
    with opened(table.folder) as journal:
        assert games.sat_in(journal, pupils.find(journal, "Ed").id)  # So deleting him finds it.


def test_edits_to_groups_reach_a_running_rotation(power_on):
    table = power_on()
    table.queue(Blue=["Ana", "Ben"], Green=["Cy"], Red=["Di"])
    table.tell(YesNo(True), YesNo(False))
    with opened(table.folder) as journal:
        blue, green, red = groups.saved(journal)
        groups.save(journal, replace(blue, op="+"))
        groups.remove(journal, green.id)
        groups.save(journal, replace(red, name="Scarlet", members=red.members + green.members))
    left = table.room.rotation.seconds_left
    table.room.follow_changes()
    assert table.room.rotation.seconds_left == left
    table.wait(4)
    assert table.referee.umpire.game.players == ("Ana",) and " plus " in table.said[-1]
    table.wait(300)
    assert table.heard("Scarlet, come to the table: Cy, Di.") and not table.heard("Green")


def test_the_log_has_minutes_calls_and_who_was_away(power_on):
    table = power_on()
    table.queue(Blue=["Ana", "Ben"])
    table.tell(YesNo(True), YesNo(False))
    for _ in range(6):
        table.call(after=5)
    with opened(table.folder) as journal:
        (ana,), (ben,) = (
            evidence.days(journal, p.id, reports.Period()) for p in pupils.roster(journal)
        )
    assert (ana.present, ana.minutes, ana.calls, ana.right, ana.unheard) == (True, 0.6, 6, 6, 0)
    assert (ben.date, ben.present) == (ana.date, False)


@pytest.mark.parametrize(("limit", "hinted_after"), [(None, 10), (1.5, 6), (12, 16), (0, 20)])
def test_a_pupils_own_limit_times_their_hint(power_on, limit, hinted_after):
    table = power_on()
    with opened(table.folder) as journal:
        pupils.enrol(journal, ["Jesús Ruiz"])
        pupils.adjust(journal, pupils.find(journal, "Jesús").id, "Hay-sooss", limit, None)
    table.loop.start(Plan(Setup("chase", ("Jesús",))))
    table.wait(4)
    asked = table.referee.now
    while not table.heard("Jesús, think"):
        table.wait(1)
    assert table.referee.now - asked == pytest.approx(hinted_after, abs=1)
    assert table.loop.announcer.voice.say_as == {"Jesús": "Hay-sooss"}


def test_a_group_is_told_its_own_best_and_when_it_beats_it(power_on):
    table = power_on()
    for calls in (6, 7):
        table.loop.start(Plan(Setup("chase", ("Ana", "Ben"), (("mode", "coach"),))))
        for _ in range(calls):
            table.call()
    assert [text for text in table.said if "in a row" in text] == [
        "5 in a row!",
        "Your best is 6 in a row. Can you beat it?",
        "5 in a row!",
        "7 in a row. A new best!",
    ]


def test_a_check_gives_one_try_and_no_hint_for_a_minute(power_on):
    table = power_on()
    table.loop.start(Plan(Setup("chase", ("Ana",), (("check",), ("table", "7")))))
    for n in range(12):
        table.call(off_by=n % 5 == 0)
    table.wait(5)
    assert table.heard("Time is up! 9 right calls.") and not table.heard("Now you say")
    with opened(table.folder) as journal:
        (checks,) = evidence.checks(
            journal, pupils.find(journal, "Ana").id, reports.Period()
        ).items()
    assert checks == ("× 7 to 12", [(date.today(), 9)])
