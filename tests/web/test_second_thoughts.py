"""Double taps, second devices, reloads and small screens, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tableref.games.settings import Setup
from tableref.station import settings
from tableref.station.plan import Plan
from tests.web.screens import OUT_OF_VIEW, SMALL, button, double_tap, hand_to, seat, tap

THREE = ["Ana", "Ben", "Cy"]


def start(station, players=THREE, game="chase", wait=5, **more):
    plan = Plan.read({"game": game, "players": players, **more})
    station.do(lambda loop: loop.start(plan, seed=3))
    station.skip(wait)


def game(station):
    return station.do(lambda loop: loop.referee.umpire.game)


def move(station, who, line):
    assert station.ask("/move", {"seat": who, "words": line.split()}).status == 200
    station.skip(0.1)


def key_in(keys, number):
    for name in (*str(number), "Call it"):
        tap(keys, name)


def test_undo_says_what_it_takes_back_asks_if_play_is_lost_and_can_be_redone(station, browse):
    start(station, ["Maya", "Ada", "Bit"], computers={"Ada": "quick", "Bit": "quick"})
    tab = browse(station.url, "small")
    while not game(station).out:
        station.skip(1)
    station.skip(4)
    tap(tab, "Undo Maya being caught")
    expect(tab.locator(".centre")).to_have_text("Paused")
    tap(tab, "Keep playing")
    expect(button(tab, "Pause")).to_be_enabled()
    assert game(station).out
    double_tap(tab, button(tab, "Undo Maya being caught"))
    tap(tab, "Yes, undo")
    expect(tab.locator(".ask")).to_contain_text("MayaYour turn")
    station.skip(10)
    assert not game(station).catch and not game(station).out
    tab.get_by_role("button", name="Redo what").click()
    if game(station).paused is not None or tab.get_by_role("dialog").count():
        tap(tab, "Yes, redo")
    expect(seat(tab, "Maya")).to_contain_text("Out")


def test_each_phone_stays_its_players_after_a_reload(station, browse):
    start(station, ["Ana", "Ben"])
    phones = {name: browse(station.url, "small") for name in ("Ana", "Ben")}
    for name, phone in phones.items():
        hand_to(phone, name)
        phone.reload()
        expect(phone.locator(".who")).to_have_text([name])
    a, b = game(station).final_roll.faces
    key_in(phones["Ben"], a * b)
    expect(phones["Ana"].locator(".last")).to_contain_text(f"= {a * b}")
    station.skip(1)
    expect(phones["Ana"].locator(".ending")).to_have_text("Ben wins!")


@pytest.mark.parametrize("keyboard", [False, True])
def test_in_a_final_on_one_screen_both_have_keys(station, browse, accessible, keyboard):
    start(station, ["Ana", "Ben"])
    tab = browse(station.url, "tiny")
    expect(tab.locator(".who")).to_have_text(["Ana", "Ben"])
    accessible(tab)
    a, b = game(station).final_roll.faces
    tap(tab.get_by_role("group", name="Ana’s keys"), "0")
    if keyboard:
        for key in (*(f"Shift+Numpad{figure}" for figure in str(a * b)), "NumpadEnter"):
            tab.keyboard.press(key)
    else:
        key_in(tab.get_by_role("group", name="Ben’s keys"), a * b)
    expect(tab.locator(".last")).to_contain_text(f"= {a * b}")
    station.skip(1)
    assert game(station).winner == 1


def test_a_hand_shows_on_its_owners_screen_alone(station, browse):
    start(station, game="dominoes", computers={"Cy": "quick"})
    table, ben = browse(station.url, "small"), browse(station.url, "small")
    hand_to(ben, "Ben")
    expect(ben.locator(".task")).to_have_text("Ana is thinking…")
    expect(ben.get_by_role("group", name="Ben’s tiles").locator(".tile")).to_have_count(8)
    expect(table.locator(".rack")).to_have_count(0)
    tap(table, "Show Ana’s tiles")
    tap(table, "Pass")
    expect(ben.locator(".task")).to_have_text("Ben, lay one tile or two")
    expect(table.locator(".task")).to_have_text("Ben is thinking…")
    assert station.state()["secrets"] is None and not table.locator(".rack").count()


def test_a_double_tap_has_one_effect(station, browse):
    start(station, game="dominoes")
    tab = browse(station.url, "small")
    double_tap(tab, button(tab, "Two tiles"))
    expect(tab.locator(".task")).to_have_text("Ben to lay")
    double_tap(tab, button(tab, "Next roll"))
    expect(tab.locator(".centre .die")).to_have_count(2)
    assert (game(station).hands, game(station).throws) == ((6, 8, 8), 2)

    station.do(lambda loop: loop.referee.start(Setup("chase", (*THREE, "Di"))))
    hand_to(tab, "Di")
    double_tap(tab, button(tab, "Challenge!"))
    expect(button(tab, "Never mind")).to_be_visible()
    assert game(station).challenge.seat == 3


def test_a_tap_for_a_moment_that_has_passed_does_nothing(station):
    start(station, game="dominoes")
    station.ask("/say", {"text": "referee pause"})
    shown = station.state()
    go_on = {
        "text": "referee go on",
        "meant": [shown["game_id"], "pause", shown["moments"]["pause"]],
    }
    assert [station.ask("/say", go_on).status for _ in range(2)] == [200, 409]
    assert (game(station).paused, game(station).throws) == (None, 1)
    again = {"players": THREE, "meant": [shown["game_id"], "game", shown["moments"]["game"]]}
    assert [station.ask("/start", again).status for _ in range(2)] == [200, 409]


def test_enter_after_a_click_goes_to_the_keypad(station, browse):
    start(station, ["Ana"])
    tab = browse(station.url)
    key_in(tab, 999)
    tap(tab, "Overrule the verdict on the last call")
    expect(tab.locator(".last .call")).to_have_attribute("data-verdict", "overruled")
    station.skip(2)
    key_in(tab, 999)
    tap(tab, "Sound")
    tab.keyboard.press("Enter")
    expect(button(tab, "Sound")).to_have_attribute("aria-pressed", "true")


def test_a_play_and_a_score_can_be_mended_and_the_sheet_follows(station, browse, accessible):
    start(station, game="dominoes")
    tab = browse(station.url, "tiny")
    tap(tab, "One tile")
    tap(tab, "Ana’s play: correct it")
    tap(tab.get_by_role("dialog"), "Two tiles")
    expect(seat(tab, "Ana")).to_contain_text("6 tiles")
    move(station, 0, "has 4 tiles")
    move(station, 1, "has 0 tiles")
    tab.get_by_label("Its count").fill("230")
    tap(tab, "Enter")
    expect(tab.get_by_role("alert")).to_contain_text("230 is too many for Ana’s 4 tiles")
    expect(tab.get_by_label("Its count")).to_have_value("230")

    tap(tab, "Score sheet")
    move(station, 0, "counts 32")
    move(station, 2, "counts 53")
    ana = tab.get_by_role("row").nth(1).get_by_role("cell")
    expect(ana).to_have_text(["32", "32", "8"])
    tap(tab, "Ana’s points in round 1: 32")
    for number in ("230", "23"):
        tab.get_by_label("The right number").fill(number)
        tap(tab, "Save")
        if number == "230":
            expect(tab.get_by_role("dialog").last).to_contain_text("too many")
    expect(ana).to_have_text(["23", "23", "8"])
    accessible(tab)
    assert tab.locator(".score-sheet b").last.evaluate("b => b.getClientRects().length") == 1
    tap(tab, "Close")
    tap(tab, "Undo the change for Ana")
    expect(seat(tab, "Ana")).to_contain_text("32 pts")


def test_set_up_keeps_its_game_names_computers_and_asks_before_ending_a_game(station, browse):
    settings.update(game=Plan.read({"players": THREE}).stored())
    start(station, ["Player", "Ada"], computers={"Ada": "slow"})
    tab = browse(f"{station.url}/#setup", "tiny")
    expect(tab.get_by_label("Name in seat 3")).to_have_value("Cy")
    tap(tab, "Add a player")
    tab.get_by_label("Who plays seat 4").select_option("quick")
    tap(tab, "Start the game")
    tap(tab, "Keep playing")
    assert game(station).players == ("Player", "Ada")
    tap(tab, "Start the game")
    tap(tab, "Start the new game")
    expect(tab.locator(".seat .name")).to_have_text([*THREE, "Ada"])


def test_a_call_that_fails_to_send_stays_on_the_keypad(station, browse):
    start(station, ["Ana"])
    tab = browse(station.url)
    tab.route("**/say", lambda route: route.abort(), times=1)
    key_in(tab, 42)
    expect(tab.get_by_role("alert")).to_contain_text("does not answer")
    expect(tab.get_by_label("Your answer")).to_have_text("42")


def test_a_pair_has_one_colour_and_a_final_shows_no_old_call(station, browse):
    station.do(lambda loop: loop.referee.start(Setup("chase", tuple(THREE))))
    move(station, 0, "rolls 2 3")
    move(station, 0, "calls 2 x 3 = 6")
    tab = browse(station.url)
    for name, colour in (("Ana", "blue"), ("Ben", "purple")):
        expect(seat(tab, name).locator(f".die[data-colour={colour}]")).to_have_count(2)
    move(station, 0, "passes")
    station.skip(3)
    expect(seat(tab, "Ana")).to_contain_text("In the final")
    expect(tab.locator(".last")).to_have_count(0)


def test_a_changed_table_code_is_said_to_be_that(make_station, browse):
    station = make_station(code="ACEFHJ")
    tab = browse(f"{station.url}/?code=ACEFHJ")
    tab.get_by_role("link", name="How to play").click()
    expect(tab.get_by_text("One tile is honest if")).to_be_visible()
    tab.context.add_cookies([{"name": "table", "value": "OLDONE", "url": station.url}])
    tab.evaluate("dispatchEvent(new Event('handedover'))")
    tab.get_by_role("link", name="Enter the new one").click()
    expect(tab.get_by_role("alert")).to_have_text("The table code has changed.")
    for guess in range(20):
        station.ask(f"/?code={guess}")
    tab.reload()
    expect(tab.get_by_role("alert")).to_have_text(re.compile("Too many wrong table codes"))


def turns(station, tab):
    """Every kind of turn, each named once it is on the screen."""
    many = [f"Alexandria {n}" for n in range(12)]
    rivals = {"Ben": "slow", "Cy": "slow"}
    for name, players, more, awaited in (
        ("computers", THREE, {"computers": rivals, "settings": [["lives", "3"]]}, "Call it"),
        ("twelve", many, {}, "Challenge!"),
        ("coach", many[:5], {"settings": [["mode", "coach"]]}, "Call it"),
        ("own dice", THREE, {"own_dice": True}, "="),
        ("final", THREE[:2], {}, "Call it"),
        ("dealt", THREE, {"game": "dominoes", "computers": rivals}, "Lay"),
        ("lay", many[:7], {"game": "dominoes"}, "Two tiles"),
    ):
        start(station, players, wait=5.5, **more)
        expect(tab.locator(".seat")).to_have_count(len(players))
        expect(button(tab, awaited).first).to_be_visible()
        yield name
    for who in range(7):
        move(station, who, "plays 2")
    expect(button(tab, "Challenge Alexandria 6")).to_be_visible()
    yield "challenge"
    move(station, 0, "challenges Alexandria 6")
    expect(tab.get_by_label("The tiles")).to_be_visible()
    yield "show"
    start(station, many)
    move(station, None, "challenge")
    expect(button(tab, "Alexandria 11")).to_be_visible()
    yield "who challenged"


@pytest.mark.parametrize("screen", SMALL)
def test_all_that_a_turn_needs_is_in_view(station, browse, screen):
    tab = browse(station.url, screen)
    hidden = {name: tab.evaluate(OUT_OF_VIEW) for name in turns(station, tab)}
    assert not {name: controls for name, controls in hidden.items() if controls}
