from dataclasses import dataclass
from datetime import UTC, date, datetime

from tableref.classroom import dates, reports
from tableref.classroom.games import Scribe
from tableref.station import typed

HOUR = 3600
NOON = datetime(2026, 9, 14, 12, tzinfo=UTC).timestamp()


@dataclass
class Pi:
    boot: str
    up: float = 0
    wall: float = NOON - 240 * HOUR
    online: bool = False

    def trusted(self):
        return self.online

    def now(self):
        return self.wall

    def uptime(self):
        return self.up


def play_on(journal, pi):
    """Returns a way to ask for the game's date, which is None while it is uncertain."""
    umpire = typed.play("players Ana\nAna rolls 2 2\nAna says 2 x 2 = 4")
    scribe = Scribe(umpire.setup, umpire.match, {}, {})
    scribe.write(journal, dates.stamp(journal, pi))
    query = "SELECT day FROM games WHERE id = ? AND dated"
    return lambda: next(
        (date.fromordinal(d).day for (d,) in journal.execute(query, [scribe.id])), None
    )


def test_a_page_dates_this_boots_games_and_the_others_stay_uncertain(journal):
    last_boot, pi = play_on(journal, Pi("one")), Pi("two", up=HOUR)
    yesterday = play_on(journal, pi)
    pi.up += 24 * HOUR
    assert yesterday() is None
    dates.tell(journal, pi, NOON, 0)
    assert (last_boot(), yesterday(), play_on(journal, pi)()) == (None, 13, 14)
    assert reports.report(journal, reports.Period(), 6).undated == 1


def test_the_pages_time_zone_decides_the_day_and_a_later_page_may_correct_it(journal):
    pi = Pi("one")
    game = play_on(journal, pi)
    dates.tell(journal, pi, NOON, 13 * 60)
    assert game() == 15
    dates.tell(journal, pi, NOON, -5 * 60)
    assert game() == 14


def test_a_system_clock_that_jumps_moves_no_game(journal):
    pi = Pi("one")
    dates.tell(journal, pi, NOON, 0)
    for pi.wall in (0, NOON + 10**6 * HOUR):
        assert play_on(journal, pi)() == 14


def test_a_time_server_dates_earlier_games_and_then_outranks_a_page(journal):
    pi = Pi("one")
    dates.tell(journal, Pi("zero"), NOON, 0)
    early = play_on(journal, pi)
    pi.online, pi.wall = True, NOON
    late = play_on(journal, pi)
    dates.tell(journal, pi, NOON + 100 * HOUR, 0)
    assert (early(), late(), play_on(journal, pi)()) == (14, 14, 14)


def test_a_clock_that_says_1972_is_not_believed(journal):
    laptop = Pi("one", wall=2.5 * 365 * 24 * HOUR, online=True)
    game = play_on(journal, laptop)
    assert game() is None
    dates.tell(journal, laptop, NOON, 0)
    assert game() == 14
