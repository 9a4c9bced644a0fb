"""The table and the set-up, in real Chromium."""

import itertools
import re

import pytest
from playwright.sync_api import expect

from speech.hearings import Player
from tableref.games.settings import Setup
from tableref.referee.messages import Senses
from tableref.station import settings, typed
from tableref.station.plan import Plan
from tests.web.screens import seat, tap

FOUR = ("Ana", "Ben", "Cy", "Di")


def game(station):
    return station.do(lambda loop: loop.referee.umpire.game)


def act(tab, name):
    """Taps a button, and waits until the station has taken what it sent."""
    with tab.expect_response(lambda response: response.request.method == "POST"):
        tap(tab, name)


def at_a_real_table(station, *lines, players=FOUR, rules=()):
    """The referee deals nothing, so the lines stand for what the senses would report."""
    station.do(lambda loop: loop.referee.start(Setup("chase", players, rules)))
    for line in lines:
        name, verb, *words = line.split()
        who = players.index(name)
        if verb == "says":
            assert station.ask("/say", {"seat": who, "text": " ".join(words)}).status == 200
        else:
            assert station.ask("/move", {"seat": who, "words": [verb, *words]}).status == 200
        station.skip(0.25)


def my_roll(state):
    if state.in_final:
        return None if state.lead else state.final_roll
    rolls = (pair.standing for pair in state.pairs if pair.holder == 0)
    stopped = state.catch or state.challenge
    return next((roll for roll in rolls if roll and not roll.calls and not stopped), None)


@pytest.mark.parametrize("screen", ["phone", "projector"])
def test_setting_up_and_winning_against_computers(station, browse, accessible, screen, monkeypatch):
    monkeypatch.setattr("tableref.station.loop.random.randrange", lambda _: 1)
    tab = browse(station.url, screen)
    tab.get_by_role("link", name="Set up a game").wait_for()
    accessible(tab)
    tab.get_by_role("link", name="Set up a game").click()
    tab.get_by_label("By the book").check()
    tab.get_by_label("Name in seat 1").fill("Maya")
    for _ in range(2):
        tap(tab, "Add a computer")
    accessible(tab)
    tap(tab, "Start the game")
    expect(tab.locator(".seat .name")).to_have_text(["Maya", "Ada", "Bit"])

    while not (state := game(station)).over:
        assert station.now < 600
        if roll := my_roll(state):
            a, b = roll.faces
            expect(tab.locator("[data-asking] .sum")).to_have_text(f"{a} × {b} =")
            if screen == "phone":
                for figure in str(a * b):
                    tap(tab, figure)
                act(tab, "Call it")
            else:
                with tab.expect_response("**/say"):
                    tab.keyboard.type(f"{a * b}\n")
            if not any(call.seat == 0 for call in state.calls):
                accessible(tab)
        station.skip(0.5)

    expect(tab.get_by_role("heading", name="Maya wins!")).to_be_visible()
    accessible(tab)
    with tab.expect_download() as saved:
        tab.get_by_role("link", name="Save game").click()
    played = station.do(lambda loop: loop.referee.umpire.result())
    assert typed.play(saved.value.path().read_text()).result() == played
    tap(tab, "Play again")
    expect(seat(tab, "Ada")).not_to_contain_text("Out")
    expect(tab.get_by_role("button", name="Pause")).to_be_visible()


def test_a_challenge_by_taps_then_why_overrule_and_undo(station, browse, accessible):
    at_a_real_table(station, "Ana rolls 8 4", "Ana says 8 x 4 = 36", "Ana passes")
    tab = browse(station.url, "phone")
    tap(tab, "Challenge!")
    tap(tab, "Di")
    tab.get_by_role("heading", name="Which call is wrong?").wait_for()
    accessible(tab)
    tap(tab, "Ana: 8 × 4 = 36")
    expect(tab.locator(".ask")).to_contain_text("Put it right")
    expect(tab.locator(".centre")).to_contain_text("8 × 4 = 36")
    expect(tab.locator(".speech")).not_to_contain_text("Go!")
    for key in ("3", "3", "Rub out", "2", "Call it"):
        tap(tab, key)
    expect(seat(tab, "Ana")).to_contain_text("Out")
    tap(tab, "Why?")
    expect(tab.locator(".why")).to_contain_text("That is wrong: 8 times 4 is 32.")
    expect(tab.get_by_role("log")).to_contain_text("Di challenged 8 x 4 = 36, and said 8 x 4 = 32")
    tap(tab, "OK")
    tap(tab, "Overrule the challenge")
    expect(seat(tab, "Di")).to_contain_text("Out")
    expect(seat(tab, "Ana")).not_to_contain_text("Out")
    expect(tab.get_by_role("button", name="Overrule", exact=True)).to_be_disabled()
    tap(tab, "Why?")
    expect(tab.locator(".why")).to_contain_text("The table overruled me")
    tap(tab, "OK")
    tap(tab, "Undo the overrule")
    expect(seat(tab, "Di")).not_to_contain_text("Out")
    expect(seat(tab, "Ana")).to_contain_text("Out")


def test_the_table_corrects_a_die_pauses_answers_and_changes_its_players(station, browse):
    at_a_real_table(station, "Ana rolls 6 4")
    tab = browse(station.url)
    tap(tab, "die showing 6: correct it")
    tab.get_by_role("dialog").get_by_role("button", name="9").click()
    expect(seat(tab, "Ana").locator(".die")).to_have_text(["9", "4"])

    tap(tab, "Pause")
    expect(tab.locator(".centre")).to_have_text("Paused")
    expect(tab.locator(".banner")).not_to_contain_text("Go!")
    tap(tab, "Go on")

    answers = []
    station.do(lambda loop: loop.referee.umpire.ask("Who challenged?", answers.append, Player))
    act(tab, "Cy")
    station.skip(0)
    assert answers == [Player(2)]

    tap(tab, "Players")
    tab.get_by_label("New player’s name").fill("Ed")
    tap(tab, "Add")
    expect(seat(tab, "Ed")).to_be_visible()
    tap(tab, "Players")
    tap(tab, "Drop Ben")
    expect(seat(tab, "Ben")).to_contain_text("Out")
    tap(tab, "Undo Ben leaving")
    expect(seat(tab, "Ben")).not_to_contain_text("Out")
    tap(tab, "Redo what was undone")
    tap(tab, "Start again")
    tab.get_by_role("dialog").get_by_role("button", name="Start again").click()
    expect(tab.locator(".seat .name")).to_have_text(["Ana", "Cy", "Di", "Ed"])


def test_the_classic_game_looks_the_same_for_a_right_call_and_a_wrong_one(make_station):
    def shown(answer, mode):
        station = make_station()
        at_a_real_table(
            station, "Ana rolls 8 4", f"Ana says 8 x 4 = {answer}", rules=[("mode", mode)]
        )
        return (
            repr(station.state() | {"run": None, "game_id": None})
            .replace(f"= {answer}", "= ?")
            .replace(f"is {answer}", "is ?")
        )

    assert shown(32, "classic") == shown(36, "classic")
    assert shown(32, "strict") != shown(36, "strict")


def test_names_stay_text(station, browse):
    names = ("<b>Bo</b>", "[[Bo]]", "<img src=x onerror=alert(1)>", "__proto__")
    assert station.ask("/start", {"players": names}).status == 200
    tab = browse(station.url)
    expect(tab.locator(".seat .name")).to_have_text(list(names))
    expect(tab.get_by_role("log")).to_contain_text("<b>Bo</b> and <img src=x")
    assert tab.locator(".seat b, .seat img, .log b, .log img, .speech *").count() == 0
    tab.get_by_role("link", name="Set-up").click()
    expect(tab.get_by_label("Name in seat 3")).to_have_value(names[2])


def test_a_set_up_is_remembered_with_its_levels(make_station, browse):
    station = make_station()
    tab = browse(f"{station.url}/#setup")
    tab.get_by_label("Classroom").check()
    for place, name in enumerate(["Ana", "Ana", "7"], 1):
        tab.get_by_label(f"Name in seat {place}").fill(name)
    tab.get_by_label("Choose each player’s level").check()
    tab.get_by_label("Table, seat 3").select_option("2 5 10")
    tab.get_by_label("Says, seat 2").select_option(label="Answer only")
    tap(tab, "Start the game")
    expect(tab.get_by_role("alert")).to_contain_text("Two players are called 'Ana'")
    tab.get_by_label("Name in seat 2").fill("Mary Ann")
    tap(tab, "Start the game")
    expect(tab.get_by_role("progressbar")).to_be_visible()

    later = make_station(lambda station: station.loop.remember(Plan.read(settings.load()[0].game)))
    later.do(lambda loop: loop.press())
    state = game(later)
    assert (state.options.mode, len(state.pairs), later.loop.announcer.soft) == ("coach", 1, True)
    assert [(level.table, level.short_answers) for level in state.levels] == [
        ((), False),
        ((), True),
        ((2, 5, 10), False),
    ]
    tab.goto(f"{later.url}/#setup")
    expect(tab.get_by_label("Classroom")).to_be_checked()
    expect(tab.get_by_label("Table, seat 3")).to_have_value("2 5 10")


def test_a_roll_call_can_be_answered_by_taps(station, browse):
    station.do(lambda loop: setattr(loop.referee, "senses", Senses(microphone=True)))
    tab = browse(f"{station.url}/#setup", "phone")
    for place, name in enumerate(FOUR[:3], 1):
        tab.get_by_label(f"Name in seat {place}").fill(name)
    tab.get_by_label("Begin with a roll call").check()
    tap(tab, "Start the game")
    for name, answer in zip(FOUR, ("Here", "Not here", "Here"), strict=False):
        expect(seat(tab, name)).to_contain_text("Your turn")
        tap(tab, answer)
    expect(tab.locator(".seat .name")).to_have_text(["Ana", "Cy"])


def test_typing_is_not_carried_over_to_another_roll(station, browse):
    at_a_real_table(station, "Ana rolls 8 4")
    tab = browse(station.url)
    tap(tab, "3")
    station.ask("/move", {"seat": 2, "words": ["rolls", "2", "2"]})
    expect(seat(tab, "Cy").locator(".die")).to_have_text(["2", "2"])
    expect(tab.locator(".ask")).to_contain_text("8 × 4 =3")
    station.ask("/move", {"words": ["reread", "1", "9", "4"]})
    expect(tab.locator(".ask")).to_have_text(re.compile("9 × 4 =$"))


@pytest.mark.parametrize("screen", ["phone", "projector"])
def test_no_seat_covers_another(station, browse, screen):
    tab = browse(station.url, screen)
    for count in range(3, 13):
        names = [f"Alexandria {n}" for n in range(count)]
        station.ask("/start", {"players": names, "settings": [["lives", "3"]]})
        expect(tab.locator(".seat")).to_have_count(count)
        seats = tab.locator(".seat").evaluate_all(
            "seats => seats.map(seat => [...seat.querySelectorAll('.plate, .die, .face, .lives')]"
            ".map(part => part.getBoundingClientRect()))"
        )
        for one, other in itertools.combinations(seats, 2):
            for a, b in itertools.product(one, other):
                across = min(a["right"], b["right"]) - max(a["left"], b["left"])
                down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
                assert min(across, down) < 1, count


def test_the_page_plays_the_buzzer_and_the_voice_and_the_referee_does_not_listen(station, browse):
    deaf = []
    station.loop.announcer.on_speech = lambda start, end: deaf.append(end - start)
    at_a_real_table(station)
    tab = browse(station.url)
    tab.evaluate(
        "() => { window.played = []; const start = AudioBufferSourceNode.prototype.start;"
        "AudioBufferSourceNode.prototype.start = function () {"
        "played.push(this.buffer.duration); this.playbackRate.value = 20; start.call(this) } }"
    )
    tap(tab, "Sound")
    station.ask("/say", {"seat": 1, "text": "challenge"})
    expect(tab.get_by_role("img", name="Lamps: Challenge")).to_be_visible()
    tab.wait_for_function("() => played.length === 2")
    buzz, words = tab.evaluate("played")
    assert buzz == pytest.approx(0.8, abs=0.01)
    assert len(deaf) == 1 and deaf[0] > words > 0.5
