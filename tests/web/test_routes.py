import json
import socket

import pytest

from tableref.web import tryout
from tableref.web.guard import STATIC

FOUR = {"players": ["Ana", "Ben", "Cy", "Di"]}


@pytest.mark.parametrize(
    ("path", "body", "why"),
    [
        ("/start", b"[1", "not a JSON object"),
        ("/start", {"players": []}, "1 to 12 players"),
        ("/start", FOUR | {"settings": [["lives", "0"]]}, "from 1 to 99"),
        ("/start", FOUR | {"computers": {"Ben": "warp"}}, "pace is one of"),
        ("/start", FOUR | {"computers": "Ben"}, ""),
        ("/say", {"seat": 4, "text": "challenge"}, "Nobody sits there"),
        ("/say", {"seat": True, "text": "challenge"}, "Nobody sits there"),
        ("/say", {"seat": 0, "text": "8 x"}, "did not understand"),
        ("/move", {"words": []}, "list of words"),
        ("/move", {"words": ["reread", "9", "1", "1"]}, "no pair"),
        ("/move", {"words": ["reread", "1", "13", "1"]}, "1 to 12"),
        ("/try/picture", b"", "empty"),
        ("/try/picture", b"a shopping list", "Not a JPEG"),
        ("/try/recording", b"a shopping list", ""),
    ],
)
def test_bad_input_is_one_line_and_changes_nothing(station, path, body, why):
    station.ask("/start", FOUR)
    before = station.state()
    answer = station.ask(path, body)
    assert answer.status == 400
    assert why in answer.body["error"] and "tableref-" not in answer.body["error"]
    assert station.state() == before


def test_a_locked_table_cannot_restart_overrule_or_change_its_players(station):
    station.ask("/start", FOUR)
    station.do(lambda loop: setattr(loop.referee, "locked", True))
    assert station.ask("/start", FOUR).status == 403
    assert station.ask("/take/overrule", {}).status == 403
    for words in (["JOIN", "Ed"], ["leaves"]):
        assert station.ask("/move", {"seat": 0, "words": words}).status == 403, words
    assert station.ask("/say", {"text": "referee pause"}).status == 200


def test_a_stalled_browser_skips_to_the_newest_state_and_holds_nobody_up(station):
    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", station.page.port))
        stalled.sendall(b"GET /events HTTP/1.0\r\nHost: localhost\r\n\r\n")
        for number in range(200):  # Far more than the sockets can hold.
            station.do(lambda loop, n=number: loop.referee.say(None, f"{n} {'.' * 5000}"))
        assert station.state()["lines"][-1]["text"].startswith("199 ")
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
        stalled.settimeout(60)
        states = (json.loads(line[5:]) for line in stalled.makefile() if line.startswith("data: {"))
        newest = (state["lines"] and state["lines"][-1]["text"][:4] == "199 " for state in states)
        assert next(count for count, reached in enumerate(newest) if reached) < 150


def test_an_upload_over_the_limit_is_refused_before_it_is_read(station):
    answer = station.ask("/try/picture", b"", content_length=str(tryout.MOST_BYTES + 1))
    assert (answer.status, answer.body) == (413, {"error": "That is too big: the most is 20 MB."})


def test_a_long_recording_is_refused_and_not_kept(station, monkeypatch, tmp_path):
    monkeypatch.setattr(tryout, "MOST_SECONDS", 1)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    answer = station.ask("/try/recording", (STATIC / "samples/calls.mp3").read_bytes())
    assert answer.body["error"].startswith("Longer than 1 seconds")
    assert not list(tmp_path.iterdir())
