"""Runs as root in the guest of boot.sh, at each start. It has only the standard library."""

import json
import ssl
import subprocess
import time
import traceback
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from http.cookiejar import CookieJar
from pathlib import Path
from subprocess import DEVNULL, PIPE
from threading import Thread
from typing import Any

HOME, CUT = Path("/var/lib/tableref"), Path("/var/cut")
DRIVER = Path("/sys/bus/platform/drivers/snd_aloop")
TO_SAY: list[str] = []
PAGE = "https://127.0.0.1"
BROWSER = urllib.request.build_opener(
    urllib.request.HTTPSHandler(context=ssl._create_unverified_context()),
    urllib.request.HTTPCookieProcessor(CookieJar()),
)


def run(command: str, given: str = "") -> str:
    done = subprocess.run(command, shell=True, input=given, text=True, capture_output=True, cwd="/")
    assert done.returncode == 0, f"{command}: {done.stdout}{done.stderr}"
    return done.stdout.strip()


def unit(name: str) -> str:
    return run(f"systemctl show --value -p {name} tableref")


def state() -> Any:
    with BROWSER.open(
        f"{PAGE}/events?code={(HOME / 'table-code').read_text().strip()}", timeout=20
    ) as events:
        return next(json.loads(line[5:]) for line in events if line.startswith(b"data: {"))


def until(what: str, holds: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError, StopIteration, LookupError, TypeError):
            if holds():
                print(f"ok: {what}")
                return
        time.sleep(1)
    raise TimeoutError(what)


def has_said(words: str) -> bool:
    return any(words in line["text"] for line in state()["lines"])


def calls() -> dict[str, tuple[int, int]]:
    pupils = json.loads(run("tableref report --json"))["pupils"]
    return {pupil["name"]: (pupil["right"], pupil["calls"]) for pupil in pupils}


def sound_the_room() -> None:
    """A microphone that gives only zeros is a dead one, so there is a hiss between the calls."""
    command = "aplay -q -D plughw:Loopback,1 -t raw -f S16_LE -r 16000"
    while True:
        with (
            suppress(OSError),
            subprocess.Popen(command.split(), stdin=PIPE, stderr=DEVNULL) as player,
        ):
            while player.stdin:
                sound = TO_SAY.pop() if TO_SAY else "quiet"
                player.stdin.write(Path(f"/props/{sound}.raw").read_bytes())
        time.sleep(1)


def call(which: str, heard: Callable[[], object]) -> None:
    """As a player would, it is said again if the referee has missed it."""
    for _ in range(4):
        TO_SAY.append(which)
        with suppress(TimeoutError):
            return until(f"it hears a {which} call", heard, 12)
    raise TimeoutError(f"it hears a {which} call")


def show_dice() -> None:
    """vivid's output is looped to its input, which needs the format that OpenCV will choose."""
    run("v4l2-ctl -d /dev/video1 --set-fmt-video-out pixelformat=BGR3")
    run("v4l2-ctl -d /dev/video0 --set-ctrl loop_video=1,osd_text_mode=2")
    command = (
        "v4l2-ctl -d /dev/video1 --stream-out-mmap --stream-from /props/dice.bgr --stream-loop"
    )
    subprocess.Popen(command.split(), stdout=DEVNULL, stderr=DEVNULL)


def upgrade() -> None:
    until("41d7b49 is started by systemd", lambda: unit("ActiveState") == "active", 600)
    run("systemctl stop tableref")
    run("tableref roster import -", "Ana Ruiz\nBen Lee\n")
    run("tableref script --save -", "players Ben\nBen rolls 7 8\nBen says 7 x 8 = 54\n")
    run("tableref settings microphone=Loopback loudspeaker=Dummy size=720x576 rate=5")
    before = calls()
    print(run("sh /new/systemd/install.sh").partition("The station's page")[0])
    until("the upgrade has kept its pupils and results", lambda: calls() == before != {})
    until("the unit is ready", lambda: has_said("The referee is ready"))
    status = Path(f"/proc/{unit('MainPID')}/status").read_text()
    until("it is in its sandbox", lambda: "Seccomp:\t2" in status and "Uid:\t0" not in status, 1)


def play() -> None:
    Thread(target=sound_the_room, daemon=True).start()
    time.sleep(5)
    plan = json.dumps({"players": ["Ana"]}).encode()
    BROWSER.open(urllib.request.Request(f"{PAGE}/start", plan, {"Origin": PAGE})).close()
    until(
        "it sees 9 and 3",
        lambda: {*(state()["view"]["pairs"][0]["roll"] or {}).get("faces", ())} == {3, 9},
    )
    call("wrong", lambda: state()["view"]["last_call"])
    until("the miss is in the report", lambda: calls()["Ana Ruiz"] == (0, 1))

    (DRIVER / "unbind").write_text("snd_aloop.0")
    until("an unplugged microphone pauses the game", lambda: state()["paused"])
    (DRIVER / "bind").write_text("snd_aloop.0")
    until("it goes on when that is back", lambda: not state()["paused"])

    run(f"kill -STOP {(hung := unit('MainPID'))}")
    until("the watchdog restarts a hung loop", lambda: unit("MainPID") not in ("0", hung), 200)
    until("the game goes on", lambda: has_said("We go on with our game"))
    until("it reads the dice afresh", lambda: not state()["view"]["last_call"])
    CUT.touch()
    run("sync -f /var")
    call("right", lambda: state()["view"]["score"] == 1)
    print("Cut the power")


def recover() -> None:
    until("the game goes on after a power cut", lambda: has_said("We go on with our game"), 600)
    until("with its last call", lambda: state()["view"]["score"] == 1, 1)
    until("and the results from before", lambda: calls()["Ben Lee"] == (0, 1), 1)
    # There are no pins here, so the status that the button gives is all that can be tried.
    (extra := Path("/run/systemd/system/tableref.service.d")).mkdir()
    (extra / "off.conf").write_text("[Service]\nType=simple\nExecStart=\nExecStart=sh -c 'exit 64'")
    print("All is well, if it now switches itself off")
    run("systemctl daemon-reload && systemctl restart tableref")
    time.sleep(120)
    raise TimeoutError("it is still on")


if __name__ == "__main__":
    try:
        show_dice()
        if CUT.exists():
            recover()
        else:
            upgrade()
            play()
    except Exception:
        with suppress(Exception):
            print([line["text"] for line in state()["lines"]])
        print(run("journalctl -b -u tableref -n 30 --no-pager"), traceback.format_exc())
        print("FAILED: see above")
