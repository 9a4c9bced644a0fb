"""Referees a recording in the terminal, for `replay` and `demo`."""

from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from device.captures import Frame, Samples
from device.recorder import KINDS, Recorder
from tableref.classroom.files import replacing
from tableref.games.errors import BadInput
from tableref.station.loop import Loop
from tableref.station.overlay import Overlay


def add_draw(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--draw", type=Path, metavar="F", help="write a video of what was seen, heard and ruled"
    )


def run(
    loop: Loop,
    played: Iterator[Frame | Samples],
    seconds: float | None,
    draw: Path | None,
    progress: bool,
) -> None:
    """`played` gives each capture once the loop has had it."""
    with ExitStack() as stack:
        recorder = stack.enter_context(recording_to(draw)) if draw else None
        overlay, origin = Overlay(loop), loop.referee.now
        total, hidden = seconds and round(seconds), None if progress else True
        bar = stack.enter_context(tqdm(total=total, unit="s", leave=False, disable=hidden))
        for capture in played:
            at = capture.at - origin
            bar.update(max(0, int(at) - bar.n))
            if recorder and isinstance(capture, Samples):
                recorder.write(replace(capture, at=at))
            elif recorder and (picture := overlay.picture(capture.at)) is not None:
                recorder.write(Frame(at, picture))


@contextmanager
def recording_to(path: Path) -> Iterator[Recorder]:
    """The file appears, or replaces an older one, only if all went well."""
    if path.suffix.lower() not in KINDS:
        raise BadInput(f"{path}: a video's name must end in one of {', '.join(KINDS)}")
    if path.is_dir():
        raise BadInput(f"{path}: is a folder, not a video file")
    with replacing(path, 0o666) as draft, Recorder(draft) as recorder:
        yield recorder
