import re

import numpy as np
import pytest
from playwright.sync_api import expect

from lab import browser
from lab.phone import phone
from lab.running import Running
from tableref.web import address

RUN = ("run", "--camera", "phone", "--mic", "none", "--speaker", "none", "--port", 0)


@pytest.mark.skipif(not browser.find(), reason=browser.MISSING)
def test_the_phone_shows_no_picture_of_dominoes_and_stopping_it_pauses_the_game(tmp_path):
    table = np.full((360, 640, 3), 120, np.uint8)
    words = (*RUN, "--record", tmp_path / "game")
    with phone([table] * 30, np.zeros(16000), 16000) as tab, Running(*words) as run:
        port = re.search(r"https://\S+:(\d+)/", run.until("The page is at"))[1]
        root = f"https://127.0.0.2:{port}"
        assert tab.request.post(f"{root}/phone?sent=1&at=1", headers={"origin": root}).status == 403
        tab.goto(f"{root}/?code={address.table_code()}")
        expect(tab.get_by_text("Pictures and sound are being recorded")).to_be_visible()
        tab.get_by_role("button", name="Make this phone the camera").dblclick()
        run.until("roll the dice")
        expect(tab.locator("video")).to_be_visible()
        expect(tab.get_by_text("screen to stay on")).to_be_hidden()
        assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
        plan = {"game": "dominoes", "players": ["Ana", "Ben", "Cy"]}
        assert tab.request.post(f"{root}/start", data=plan, headers={"origin": root}).ok
        run.until("being recorded")
        expect(tab.get_by_text("No picture is shown")).to_be_visible()
        expect(tab.locator("video")).to_be_hidden()
        tab.get_by_role("button", name="Stop").click()
        run.until("Paused")
        tab.get_by_role("button", name="Make this phone the camera").click()
        run.until(" go ")
        assert run.stop() == 0
