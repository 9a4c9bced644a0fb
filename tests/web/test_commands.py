"""The page as the real commands serve it."""

import re
import sys

import pytest
from playwright.sync_api import expect

from lab.running import Running
from tableref.cli import start


def address(running):
    return re.search(r"http://\S+", running.until("The page is at"))[0]


def test_overruling_in_the_demo_and_then_playing_it(browse, accessible):
    tabs = [browse("about:blank", screen) for screen in ("phone", "projector")]
    with Running("demo", "--port", 0) as demo:
        url = address(demo)
        for tab in tabs:
            tab.goto(url)
        demo.until("is out")
        phone, projector = tabs
        phone.get_by_role("button", name="Pause").click()
        expect(projector.locator(".centre")).to_have_text("Paused")
        projector.wait_for_function("() => document.querySelector('.camera').naturalWidth > 0")

        out = projector.locator(".seat[data-mood=out] .name")
        before = out.all_inner_texts()
        for tab, name, same in (
            (phone, "Overrule .", False),
            (projector, "Undo the overrule", True),
        ):
            accessible(tab)
            tab.get_by_role("button", name=re.compile(name)).click()
            if tab.get_by_role("dialog").count():
                tab.get_by_role("button", name="Yes, ").click()
            (expect(out).to_have_text if same else expect(out).not_to_have_text)(before)
        expect(phone.get_by_role("button", name="Watch again")).to_be_visible()

        phone.get_by_role("button", name="Play it yourself").click()
        phone.get_by_label("Your name").fill("Maya")
        accessible(phone)
        phone.get_by_role("button", name="Play", exact=True).click()
        expect(projector.locator(".seat .name")).to_have_text(["Maya", "Ada", "Bit", "Cog"])
        expect(phone.locator(".ask")).to_contain_text("Your turn")
        assert demo.stop() == 0


def test_run_serves_the_page_and_outlives_its_visitors(browse):
    with Running("run", "--camera", "none", "--mic", "none", "--port", 0) as run:
        tab = browse(address(run))
        tab.get_by_role("button", name="Play it yourself").click()
        tab.get_by_role("button", name="Play", exact=True).click()
        run.until("Player and Bit have the dice")
        assert run.stop() == 0
        expect(tab.get_by_role("alert")).to_contain_text("The station does not answer")
    assert not [line for line in run.lines if "Traceback" in line]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux is told of a display by DISPLAY")
@pytest.mark.parametrize(
    ("display", "camera", "typed", "commands"),
    [
        (":0", "0", ["P"], ["run --camera phone --mic phone"]),
        ("", None, ["c", "phone"], ["run --camera phone --mic phone"]),
        (":0", "0", ["c"], ["run --open"]),
        (":0", "0", [""], ["demo --open"]),
        (":0", "0", None, ["run --open"]),
        ("", None, ["", ""], ["demo --fast", "play"]),
        ("", "0", None, ["demo --fast"]),
    ],
)
def test_make_play_suits_the_machine(monkeypatch, capsys, display, camera, typed, commands):
    ran = []
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setattr("webbrowser.get", lambda: "a browser")
    monkeypatch.setattr("builtins.input", lambda prompt: typed.pop(0))
    monkeypatch.setattr(start, "find_camera", lambda: camera)
    monkeypatch.setattr(start, "tableref", lambda words: ran.append(" ".join(words)) or 0)
    for stream in (sys.stdin, sys.stdout):
        monkeypatch.setattr(stream, "isatty", lambda: typed is not None)
    assert (start.main(), ran) == (0, commands)
    assert ("What to try next" in capsys.readouterr().out) == ("demo --fast" in commands)
