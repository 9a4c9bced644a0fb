import json
import os
import re
import subprocess
import sys
import urllib.request

import pytest

from lab.running import Running
from tableref.classroom.journal import opened
from tableref.classroom.pin import Pin
from tableref.cli.main import main
from tableref.station import settings
from tableref.station.home import home

RUN = ("run", "--camera", "none", "--mic", "none", "--speaker", "none", "--port", 0)


def test_a_mistyped_setting_is_all_that_it_speaks_of(capsys):
    assert main(["run", "--mode", "coch"]) == 2
    assert capsys.readouterr().err.splitlines() == [
        "tableref: mode is one of classic, strict, coach, practice, not 'coch'"
    ]


def test_a_roll_call_can_be_asked_of_the_players_who_were_set_up_last():
    settings.update(game={"players": ["Ana", "Ben", "Cy"]})
    with Running("run", "--camera", "none", "--mic", "none", "--port", 0, "--roll-call") as run:
        assert "Ana" in run.until("say yes")


def test_a_second_referee_is_refused_and_told_where_the_first_is():
    with Running(*RUN) as first:
        url = re.search(r"http\S+", first.until("The page is at"))[0]
        first.until("ready")
        with Running(*RUN) as second:
            assert second.wait() == 2
        (line,) = second.lines
        assert url in line and f"process {first.process.pid}" in line
    with Running(*RUN) as third:  # The first was killed.
        assert third.until("ready")


def test_a_game_from_the_terminal_counts_although_a_pin_is_set():
    Pin(home()).change("2468")
    with Running(*RUN, "--players", "Ana") as run:
        run.until(r"Ana, .*\?")
        assert run.stop() == 0
    with opened(home()) as journal:
        assert journal.execute("SELECT standing FROM games").fetchall() == [("counts",)]


def test_a_stop_that_leaves_calls_unsaved_says_so_and_fails():
    prelude = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048))"
    with Running(*RUN, "--players", "Ana", prelude=prelude) as run:
        run.until(r"Ana, .*\?")
        assert run.stop() == 2
    assert re.search("the disk is full.*not saved: 1", run.lines[-1])


@pytest.mark.parametrize("env", [{}, {"NOTIFY_SOCKET": "/nonexistent"}], ids=["laptop", "service"])
@pytest.mark.parametrize("part", ["camera", "microphone", "loudspeaker"])
def test_no_stored_part_keeps_the_page_from_coming_up(part, env):
    stored = dict.fromkeys(("camera", "microphone", "loudspeaker"), "none") | {part: "USB camera"}
    (home() / settings.FILE).write_text(json.dumps(stored))
    with Running("run", "--port", 0, env=env) as run:
        url = re.search(r"http\S+", run.until("The page is at"))[0]
        run.until("I cannot find|ready")
        with urllib.request.urlopen(url) as page:
            assert page.status == 200
        assert run.stop() == 0
    assert any(
        "'USB camera'" in line or "no loudspeaker" in line or "no microphone" in line
        for line in run.lines
    )


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
def test_no_library_keeps_threads_that_spin_on_other_cores():
    work = (
        "import tableref.cli.run, cv2, numpy, os; plane = numpy.ones((1080, 1080));"
        "cv2.resize(plane @ plane, (900, 900)); print(len(os.listdir('/proc/self/task')))"
    )
    usual = {name: value for name, value in os.environ.items() if "THREADS" not in name}
    assert subprocess.check_output([sys.executable, "-c", work], env=usual).strip() == b"1"
