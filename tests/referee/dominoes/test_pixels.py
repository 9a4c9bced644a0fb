"""Challenge through the real loop, from pictures."""

import hashlib
from itertools import groupby

from device.captures import Frame
from lab.table import film
from lab.table.actions import Lay, Throw, Turn
from tableref.games.settings import Setup
from tableref.station import demo, overlay, typed
from tableref.station.announcer import Announcer
from tableref.station.loop import Loop
from tableref.station.plan import Plan
from tableref.station.recording import replay
from tableref.station.stages import Sight


def with_a_flash_of(halves):
    gestures = [
        Throw(1.2, 0, (0, 1), (2, 6)),
        Lay(2.4, 120, (7,), (halves,), face_up=True),
        Turn(3.7, 120, (7,)),
    ]
    images = film.film(gestures, 6, 5, film.Setup(sides=6))
    shown, seen = [], set()
    with Announcer() as announcer:
        loop = Loop(announcer, Sight(), None)
        loop.start(Plan(Setup("dominoes", ("Ana", "Ben", "Cy"))))
        umpire = loop.referee.umpire

        def look(frame):
            seen.update(getattr(piece, "halves", None) for piece in loop.sight.latest[1])
            if round(frame.at * film.FPS) % 3 == 0:
                picture = hashlib.sha256(overlay.seen(loop, 640)).hexdigest()
                shown.append((picture, umpire.view()))

        for frame in replay(loop, (Frame(n / film.FPS, image) for n, image in enumerate(images))):
            look(frame)
    assert halves in seen, "the camera must have read the secret"
    assert umpire.game.hands == (8, 7, 8)
    return [step for step, _ in groupby(shown)], list(umpire.said), typed.transcript(umpire)


def test_a_tile_that_the_camera_has_read_shows_nowhere():
    assert with_a_flash_of((1, 2)) == with_a_flash_of((5, 6))


def test_the_demo_ends_with_the_score_sheet_of_its_typed_game():
    recording, plan = demo.load("dominoes")
    truth = typed.play((demo.FOLDER / "dominoes.txt").read_text(encoding="utf-8"))
    with Announcer() as announcer:
        loop = recording.loop(announcer, None)
        loop.start(plan)
        for _ in recording.played(loop):
            pass
    assert truth.game.sheet
    seen, true = loop.referee.umpire.result(), truth.result()
    for verdict in (*seen["verdicts"], *true["verdicts"]):
        verdict |= {"at": 0, "tiles": sorted(verdict["tiles"])}
    assert seen == true
