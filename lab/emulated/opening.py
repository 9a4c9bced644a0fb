"""Prints the rulings of the demo up to its first out, from pixels and an array's samples."""

import json
import platform
import sys

from tableref.station import demo
from tableref.station.announcer import Announcer

SECONDS = 20

if __name__ == "__main__":
    if sys.argv[1:] not in ([], [platform.machine()]):
        sys.exit(f"This is {platform.machine()}, not {sys.argv[1]}.")
    recording, plan = demo.load("chase")
    with Announcer() as announcer:
        loop = recording.loop(announcer, None)
        loop.start(plan)
        for _ in recording.played(loop):
            if loop.referee.now > SECONDS:
                break
    umpire = loop.referee.umpire
    assert umpire and loop.sound and umpire.game.out, "nobody went out"
    # Not the times, which another processor's rounding may move by a frame.
    told = {key: [one | {"at": None} for one in umpire.result()[key]] for key in ("calls", "out")}
    said = [signal.text for signal in umpire.said]
    print(json.dumps({"engine": loop.sound.engine.name, **told, "said": said}, indent=1))
