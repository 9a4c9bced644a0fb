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
PHONE = """\
How will you play?
  p      with real dice, and a phone as the camera and microphone
         (opens the page to this network, with HTTPS and a table code)"""
CAMERA = "  c      with real dice, and this machine's own camera, which must look down at them"
DEMO = "  Enter  watch the demo, and play against computer players"


def main() -> int:
    typing, browser = sys.stdin.isatty() and sys.stdout.isatty(), _has_browser()
    camera = find_camera()
    try:
        choice = _choice(bool(camera)) if typing else "c" * bool(camera and browser)
    except (EOFError, KeyboardInterrupt):
        return 130
    command = os.path.relpath(os.path.join(os.path.dirname(sys.executable), "tableref"))
    if choice == "p":
        return tableref(["run", "--camera", "phone", "--mic", "phone"])
    print(f"To play with a phone as the camera: {command} run --camera phone", flush=True)
    if choice == "c" or browser:
        return tableref(["run" if choice == "c" else "demo", *["--open"] * browser])
    skip = " Ctrl-C skips it." if typing else ""
    print(f"First, the demo.{skip}", flush=True)
    status = tableref(["demo", "--fast"])
    if typing:
        status = tableref(["play"]) if _wants_to_play() else 0
    print(NEXT.format(command=command))
    return status


def _choice(camera: bool) -> str:
    print("\n".join([PHONE, *[CAMERA] * camera, DEMO]))
    while (choice := input("> ").strip().lower()[:1]) not in ("", "p", *"c" * camera):
        print(f"Type p{' or c' * camera} and Enter, or Enter alone.")
    return choice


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
