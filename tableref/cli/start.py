"""What `make play` runs: the best first game that this machine can give."""

import os
import sys
import webbrowser

from device.camera import find_camera
from tableref.cli.main import main as tableref

NEXT = """
What to try next:
  {command} play          play against computer players, at the keyboard
  {command} demo          watch that game on the page, and play it there
  {command} run           referee a real table; add --host 0.0.0.0 for phones
  {command} see IMAGE     read the dice in a photograph
  {command} doctor        check the camera, the microphone and the rest"""


def main() -> int:
    if _has_browser():
        return tableref(["run" if find_camera() else "demo", "--open"])
    typing = sys.stdin.isatty() and sys.stdout.isatty()
    skip = " Ctrl-C skips it." if typing else ""
    print(f"First, the demo.{skip}", flush=True)
    status = tableref(["demo", "--fast"])
    if typing:
        status = tableref(["play"]) if _wants_to_play() else 0
    command = os.path.relpath(os.path.join(os.path.dirname(sys.executable), "tableref"))
    print(NEXT.format(command=command))
    return status


def _has_browser() -> bool:
    """One that would open in front of the person who typed the command."""
    if sys.platform == "linux":
        display = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    else:
        display = "SSH_CONNECTION" not in os.environ
    try:
        return bool(display and webbrowser.get())
    except webbrowser.Error:
        return False


def _wants_to_play() -> bool:
    try:
        answer = input("\nNow play it yourself? Press Enter, or q and Enter to leave. ")
    except (EOFError, KeyboardInterrupt):
        return False
    return not answer.strip().lower().startswith(("q", "n"))


if __name__ == "__main__":
    sys.exit(main())
