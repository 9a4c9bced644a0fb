"""The bundled recordings. Each game has a video, a typed game, and perhaps an array's sound."""

from pathlib import Path

from tableref.station import typed
from tableref.station.plan import Plan
from tableref.station.recording import Recording

FOLDER = Path(__file__).parents[1] / "demo"
MICS = FOLDER / "mics.json"
NOTICE = "This game is simulated. The referee is given only its pictures and its sound."


def load(game: str) -> tuple[Recording, Plan]:
    video, array = FOLDER / f"{game}.mp4", FOLDER / f"{game}.ogg"
    setup = typed.play((FOLDER / f"{game}.txt").read_text(encoding="utf-8")).setup
    if array.exists():
        return Recording.open(video, array, str(MICS)), Plan(setup)
    return Recording.open(video, None, None), Plan(setup)
