"""Both games at the mercy of seeded random fingers. After each step, every screen must be true."""

import random
import re

import pytest
from playwright.sync_api import Error, expect

from tableref.games.match import Overruled, Restored
from tableref.station import typed
from tableref.station.plan import Plan
from tests.web.screens import hand_to

STEPS = 45
PLAYERS = ["Ana", "Ben", "Cy", "Di"]
PLANS = {
    "classic": {"computers": {"Cy": "quick", "Di": "quick"}, "settings": [["lives", "2"]]},
    "strict": {"settings": [["mode", "strict"]]},
    "dealt tiles": {"game": "dominoes", "computers": {"Di": "quick"}},
    "real tiles": {"game": "dominoes"},
}
# A sum that the referee gives as its own, and does not merely quote.
ASSERTED = re.compile(
    r"(\d+) times (\d+) is (\d+)(?=\. That is right| is right)"
    r"|(?:(?<=right: )|(?<=wrong: )|(?<=practise: )|(?<=; ))(\d+) times (\d+) is (\d+)"
)
READ = """() => ({
  names: [...document.querySelectorAll(".seat .name")].map((name) => name.textContent),
  notes: [...document.querySelectorAll(".seat .note")].map((note) => note.textContent),
  dice: [...document.querySelectorAll(".seat")].map((seat) => [...seat.querySelectorAll(".die b")]
    .map((face) => Number(face.textContent))),
  paused: document.querySelector(".centre").textContent === "Paused",
  rack: [...document.querySelectorAll(".rack .tile")].map((tile) => tile.ariaLabel),
  rackOf: document.querySelector(".rack")?.ariaLabel,
  ticked: [...document.querySelectorAll(".call[data-verdict=right]")].map((c) => c.textContent),
  sheet: [...document.querySelectorAll(".score-sheet tr:has(td)")]
    .map((row) => [...row.querySelectorAll("td")].map((cell) => Number(cell.textContent) || 0)),
})"""


def umpire(station):
    return station.do(lambda loop: loop.referee.umpire)


def agrees(station, tab, owner):
    playing, shown = umpire(station), tab.evaluate(READ)
    game = playing.game
    assert shown["names"] == list(game.players)
    assert shown["paused"] == (game.paused is not None and not game.over)
    for text in shown["ticked"]:
        a, b, answer = map(int, re.findall(r"\d+", text))
        assert a * b == answer
    if playing.setup.game == "chase":
        assert [note == "Out" for note in shown["notes"]] == [not lives for lives in game.lives]
        for seat, faces in enumerate(shown["dice"]):
            held = [pair.roll for pair in game.pairs if pair.holder == seat and pair.roll]
            assert game.over or faces == [face for roll in held for face in roll.faces]
        return
    for note, tiles, points in zip(shown["notes"], game.hands, game.points, strict=True):
        assert [*map(int, re.findall(r"\d+", note))] == [tiles] * (not game.over) + [points]
    for row, points in zip(shown["sheet"], game.points, strict=False):
        assert sum(row[:-2]) == row[-2] == points
    if shown["rackOf"]:
        seat = game.players.index(shown["rackOf"].removesuffix("’s tiles"))
        assert seat == owner if owner is not None else seat not in playing.own_screens
        assert shown["rack"] == [f"{a}-{b}" for a, b in playing.dealer.hands[seat]]


def check(station, tabs, owners):
    for tab, owner in zip(tabs, owners, strict=True):
        for tries_left in range(100, -1, -1):  # The page may be a moment behind.
            try:
                agrees(station, tab, owner)
                break
            except (AssertionError, Error):
                if not tries_left:
                    raise
                tab.wait_for_timeout(50)
    for signal in umpire(station).said:
        for found in ASSERTED.findall(signal.text):
            a, b, answer = (int(number) for number in found if number)
            assert a * b == answer, signal.text


def poke(tab, rng, selector):
    """Taps one of these, if there is any, and often twice."""
    controls = tab.locator(f":is({selector}):enabled:visible").all()
    if not controls:
        return
    control = rng.choice(controls)
    try:
        control.hover(timeout=1000)
        box = control.bounding_box(timeout=100)
    except Error:  # It has gone, as it may under a finger too.
        return
    for _ in range(rng.choice((1, 1, 2)) if box else 0):
        tab.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        tab.wait_for_timeout(rng.choice((10, 60)))


def play(station, tab, rng):
    if tab.locator(".turn .entry").count():
        field = tab.locator(".turn .entry input").last
        words = {"The tiles": ["2-4 4-6", "1-3"], "Its count": ["23", "230", "7"]}
        field.fill(rng.choice(words[field.get_attribute("aria-label")]))
        field.press("Enter")
    elif sums := tab.locator("[data-asking] .sum").all_inner_texts():
        a, b = map(int, re.findall(r"\d+", sums[0]))
        tab.keyboard.type(f"{a * b + rng.choice((0, 0, 1))}\n")
    else:
        poke(tab, rng, ".rack button")
        poke(tab, rng, ".turn .moves button, .again button, .shout")


@pytest.mark.parametrize("kind", PLANS)
def test_the_page_stays_true_whatever_is_tapped(station, browse, kind):
    rng, plan = random.Random(kind), Plan.read({"players": PLAYERS, **PLANS[kind]})
    station.do(lambda loop: loop.start(plan, seed=1))
    station.skip(5.5)
    tabs, owners = [browse(station.url, "small") for _ in range(2)], [None, 1]
    hand_to(tabs[1], "Ben")
    reversals = set()
    for step in range(STEPS):
        tab, luck = rng.choice([*tabs, tabs[0]]), rng.random()
        if kind == "real tiles" and step == STEPS // 2:  # Somebody goes out, for a score sheet.
            station.ask("/move", {"seat": 3, "words": ["has", "0", "tiles"]})
        if luck < 0.05:
            tab.reload()
            expect(tab.locator(".seat").first).to_be_visible()
        elif luck < 0.35:
            poke(tab, rng, ".tools button:not([data-key=pause], [data-key=why])")
        elif luck < 0.45:
            poke(
                tab, rng, ".tools [data-key=pause], .tools [data-key=why], [data-key=sheet], .play"
            )
        else:
            play(station, tab, rng)
        check(station, tabs, owners)
        while tab.locator("dialog").count():
            poke(tab, rng, "dialog:last-of-type :is(.big, .shut)")
        station.skip(rng.choice((0.1, 1.2, 3)))
        check(station, tabs, owners)
        reversals |= {type(event) for event in umpire(station).match.events}
    assert reversals & {Restored, Overruled}
    station.ask("/say", {"text": "referee pause"})  # Or the saved game's clocks would run out.
    played = umpire(station)
    assert typed.play(typed.transcript(played)).result() == played.result()
