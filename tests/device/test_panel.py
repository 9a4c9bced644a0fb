import sys
import threading
import time
from typing import get_args

import numpy as np
import pytest
from gpiozero.pins.local import LocalPiFactory

import device.panel
from device.cues import PATTERNS, TONE_RATE, Cue, sound_length, tone
from device.panel import Panel, Pins
from lab.lgpio import Lgpio


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def history(panel, pin):
    return [bool(change.state) for change in panel.factory.pin(pin).states]


def high(panel):
    return {pin for pin in (12, 13, 16, 17, 22, 23, 24, 25, 26, 27) if history(panel, pin)[-1]}


def test_every_cue_has_a_rhythm_of_its_own():
    assert len({PATTERNS[cue].rhythm for cue in get_args(Cue)}) == len(get_args(Cue))


@pytest.mark.parametrize("cue", get_args(Cue))
def test_a_tone_is_as_long_as_the_buzzer_sounds_and_a_chime_is_softer(cue):
    buzz, chime = tone(cue), tone(cue, soft=True)
    assert len(buzz) == len(chime) == pytest.approx(sound_length(cue) * TONE_RATE, abs=4)
    if cue in ("heard", "right", "hint", "question", "paused", "help"):
        assert not len(buzz)
    else:
        assert 0.1 < np.abs(chime).max() < np.abs(buzz).max() < 1


def test_a_cue_plays_its_whole_pattern_on_its_own_pins():
    with Panel() as panel:
        panel.show("foul")
        until(lambda: len(history(panel, 12)) == 7)
        thrice = [False, True] * 3 + [False]
        assert [history(panel, pin) for pin in (12, 23, 24, 25)] == [thrice, [False], *[thrice] * 2]
        assert (panel.real, panel.has_buzzer, panel.fault) == (False, False, None)


def test_a_cue_that_stays_comes_back_after_others_until_it_is_cleared():
    with Panel() as panel:
        panel.show("help")
        panel.show("wrong")
        assert high(panel) == {12, 25}
        until(lambda: high(panel) == {23, 24})
        panel.clear("paused")
        assert high(panel) == {23, 24}
        panel.clear("help")
        assert high(panel) == set()


def test_a_passive_buzzer_can_play_every_tune():
    with Panel(Pins(passive_buzzer=True)) as panel:
        for cue in PATTERNS:
            panel.show(cue)
        panel.show("wrong")
        assert panel.factory.pin(12).frequency == 440
    assert high(panel) == set()
    assert all(440 <= hertz <= 7040 for pattern in PATTERNS.values() for hertz in pattern.tune)


def test_closing_leaves_nothing_on():
    with Panel() as panel:
        panel.seats({1, 2})
        panel.seats({2, 6, 9})
        panel.show("wrong")
        assert high(panel) == {12, 16, 25, 27}
    panel.show("win")
    panel.seats({1})
    assert high(panel) == set()


def test_parts_can_be_moved_or_left_out():
    with Panel(Pins(None, None, None, 23, None, (None, 25))) as panel:
        panel.show("wrong")
        panel.seats({1, 2})
        assert high(panel) == {23, 25}


@pytest.mark.parametrize(("red", "cause"), [(12, "two parts"), (40, "does not exist")])
def test_an_impossible_pin_plan_is_refused(red, cause):
    with pytest.raises(ValueError, match=cause):
        Pins(red=red)


def test_a_hold_is_not_also_a_press():
    presses, held = [], threading.Event()
    with Panel(on_press=lambda: presses.append("press"), on_hold=held.set) as panel:
        button = panel.factory.pin(6)
        button.drive_low()
        assert held.wait(20)
        button.drive_high()
        assert presses == []
        button.drive_low()
        button.drive_high()
        assert presses == ["press"]


def test_a_pi_whose_pins_cannot_be_used_says_so_and_goes_on(tmp_path, monkeypatch):
    (model := tmp_path / "model").write_text("Raspberry Pi 5 Model B")
    monkeypatch.setattr(device.panel, "BOARD_MODEL", model)
    monkeypatch.setitem(sys.modules, "lgpio", None)
    with Panel() as panel:
        panel.show("wrong")
        assert "python3-lgpio" in panel.fault
        assert (panel.real, high(panel)) == (False, {12, 25})


@pytest.fixture
def pi(tmp_path, monkeypatch):
    """gpiozero's own lgpio driver, on a board with these chips."""

    def board(labels):
        (model := tmp_path / "model").write_text("Raspberry Pi 5 Model B")
        for number in labels:
            (tmp_path / f"gpiochip{number}").touch()
        monkeypatch.setattr(device.panel, "BOARD_MODEL", model)
        monkeypatch.setattr(device.panel, "CHIPS", tmp_path)
        monkeypatch.setitem(sys.modules, "lgpio", lgpio := Lgpio(labels))
        monkeypatch.setattr(LocalPiFactory, "_get_revision", lambda _: 0xC04170)
        return lgpio

    yield board
    sys.modules.pop("gpiozero.pins.lgpio", None)


@pytest.mark.parametrize("chip", [0, 4, 15])
def test_the_header_is_found_by_its_label_and_a_passive_buzzer_is_left_low(pi, chip):
    lgpio = pi({11: "gpio-brcmstb@107d508500", chip: "pinctrl-rp1"})
    with Panel(Pins(passive_buzzer=True)) as panel:
        panel.show("wrong")
        assert (panel.fault, lgpio.high) == (None, {(chip, 12), (chip, 25)})
        until(lambda: not lgpio.high)


def test_a_board_with_no_known_chip_says_just_that(pi):
    pi({0: "something else"})
    with Panel() as panel:
        assert "pinctrl-rp1" in panel.fault and "python3-lgpio" not in panel.fault


def test_a_long_hold_comes_after_one_hold_and_is_no_press(monkeypatch):
    monkeypatch.setattr(device.panel, "HOLD_S", 0.02)
    done = []
    with Panel(on_press=lambda: done.append("press"), on_hold=lambda: done.append("hold")) as panel:
        panel.on_long_hold = lambda: done.append("long")
        panel.factory.pin(6).drive_low()
        until(lambda: "long" in done)
        panel.factory.pin(6).drive_high()
    assert done == ["hold", "long"]
