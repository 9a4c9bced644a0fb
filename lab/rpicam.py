"""Stands in for rpicam-vid, going by its source. It has only the standard library.

RPICAM holds JSON: the `module`, the `alignment` of its rows, and either a `film` of I420 frames
with the `start` of its first, or a `count` of red frames, after which it hangs for `hang` seconds
and dies in the middle of one.
"""

import json
import os
import sys
import time
from itertools import count
from pathlib import Path
from typing import Any

MODULES = {
    "imx708": """0 : imx708 [4608x2592 10-bit RGGB] (/base/soc/i2c0mux/i2c@1/imx708@1a)
    Modes: 'SRGGB10_CSI2P' : 1536x864 [120.13 fps - (768, 432)/3072x1728 crop]
                             2304x1296 [56.03 fps - (0, 0)/4608x2592 crop]
                             4608x2592 [14.35 fps - (0, 0)/4608x2592 crop]""",
    "imx219": """0 : imx219 [3280x2464 10-bit RGGB] (/base/soc/i2c0mux/i2c@1/imx219@10)
    Modes: 'SRGGB10_CSI2P' : 640x480 [206.65 fps - (1000, 752)/1280x960 crop]
                             1640x1232 [41.85 fps - (0, 0)/3280x2464 crop]
                             1920x1080 [47.57 fps - (680, 692)/1920x1080 crop]
                             3280x2464 [21.19 fps - (0, 0)/3280x2464 crop]""",
}
DULL_RED = (90, 100, 206)  # Y, U and V of (200, 44, 40), in full-range BT.601.


def install(folder: Path, **how: object) -> dict[str, str]:
    """Gives the environment in which it is found. Its options are then in `folder / "asked"`."""
    program = folder / "rpicam-vid"
    program.write_text(
        f'#!/bin/sh\necho "$*" >"{folder}/asked"\nexec "{sys.executable}" -I "{__file__}" "$@"\n'
    )
    program.chmod(0o755)
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}", "RPICAM": json.dumps(how)}


def main(how: dict[str, Any]) -> None:
    if "--list-cameras" in sys.argv:
        print(f"Available cameras\n-----------------\n{MODULES[how.get('module', 'imx708')]}")
        return
    width, height, rate = (
        int(sys.argv[sys.argv.index(f"--{name}") + 1]) for name in ("width", "height", "framerate")
    )
    out, size = sys.stdout.buffer, width * height * 3 // 2
    if "film" in how:
        frames, began = os.path.getsize(how["film"]) // size, time.monotonic()
        with open(how["film"], "rb") as film:
            for tick in count():
                time.sleep(max(0, began + tick / rate - time.monotonic()))
                film.seek(
                    size * min(frames - 1, max(0, int((time.monotonic() - how["start"]) * rate)))
                )
                out.write(film.read(size))
                out.flush()
    padding = -width % how.get("alignment", 64)
    planes = zip(DULL_RED, (1, 2, 2), strict=True)
    frame = b"".join(
        (bytes([v]) * (width // n) + bytes(padding // n)) * (height // n) for v, n in planes
    )
    out.write(frame * how.get("count", 5) + frame[:1000])
    out.flush()
    time.sleep(how.get("hang", 0))
    sys.exit("ERROR: *** failed to acquire camera ***")


if __name__ == "__main__":
    main(json.loads(os.environ["RPICAM"]))
