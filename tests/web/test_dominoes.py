"""Challenge in a real browser."""

from playwright.sync_api import expect

from tableref.station.plan import Plan
from tests.web.screens import tap


def start(station, **more):
    plan = Plan.read({"game": "dominoes", "players": ["Ana", "Ben", "<b>Cy"], **more})
    station.do(lambda loop: loop.start(plan, seed=3))
    station.skip(5)


def hands(station):
    return station.do(lambda loop: loop.referee.umpire.game.hands)


def test_a_person_lays_tiles_and_challenges_a_computer(station, browse, accessible):
    start(station, computers={"Ben": "quick", "<b>Cy": "quick"})
    tab = browse(station.url, "phone")
    rack = tab.locator(".rack button")
    expect(rack).to_have_count(8)
    rack.nth(0).click()
    rack.nth(5).click()
    accessible(tab)
    tap(tab, "Lay")
    expect(rack).to_have_count(6)
    station.skip(5)
    expect(tab.locator(".seat").first.locator(".tile.back")).to_have_count(2)
    tab.locator(".moves").get_by_role("button", name="Challenge").first.click()
    expect(tab.locator(".burst")).to_have_text("Challenge!")
    station.skip(2)
    expect(tab.locator(".speech")).to_contain_text("takes")
    expect(tab.locator(".seat .tile:not(.back)").first).to_be_visible()


def test_the_page_keeps_the_score_of_real_tiles(station, browse, accessible):
    start(station)
    tab = browse(station.url)
    for task, name in [
        ("Ana to lay", "One tile"),
        ("Ben to lay", "Pass"),
        ("Cy to lay", "Two tiles"),
    ]:
        expect(tab.locator(".task")).to_contain_text(task)
        tap(tab, name)
    tap(tab, "Challenge <b>Cy")
    tab.get_by_label("The tiles").fill("0-0 1-1")
    tap(tab, "Enter")
    expect(tab.locator(".speech")).to_contain_text("do not join.")
    assert hands(station) == (5, 8, 10)

    tap(tab, "Score sheet")
    accessible(tab)
    tap(tab, "Ben’s tiles: 8")
    tab.get_by_label("The right number").fill("0")
    tap(tab, "Save")
    tab.get_by_role("button", name="Ben’s tiles: 0").wait_for()
    tap(tab, "Close")
    for task, pips in (("Ana’s hand", "21"), ("Cy’s hand", "60")):
        expect(tab.locator(".task").last).to_contain_text(task)
        tab.get_by_label("Its count").fill(pips)
        tap(tab, "Enter")
        expect(tab.locator(".log")).to_contain_text(f", {pips}.")
    expect(tab.locator(".centre")).to_contain_text("Round 2 of 3")
