"""Referees a recording in the terminal, for `replay` and `demo`."""

from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tqdm import tqdm

from device.captures import Frame, Samples
from device.recorder import KINDS, Recorder
from tableref.classroom.files import replacing
from tableref.games.errors import BadInput
from tableref.station.loop import Loop
from tableref.station.overlay import Overlay
from tableref.station.recording import Recording, replay, taken


def add_draw(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--draw", type=Path, metavar="F", help="write a video of what was seen, heard and ruled"
    )


def run(
    loop: Loop, recording: Recording, draw: Path | None, progress: bool, paced: bool = False
) -> None:
    with ExitStack() as stack:
        recorder = stack.enter_context(recording_to(draw)) if draw else None
        overlay = Overlay(loop)
        bar = stack.enter_context(
            tqdm(
                total=round(recording.duration),
                unit="s",
                leave=False,
                disable=None if progress else True,
            )
        )

        def after(capture: Frame | Samples) -> None:
            bar.update(max(0, int(taken(capture)) - bar.n))
            if recorder and isinstance(capture, Samples):
                recorder.write(capture)
            elif recorder and (picture := overlay.picture(capture.at)) is not None:
                recorder.write(Frame(capture.at, picture))

        replay(loop, recording.captures(), paced, after)


@contextmanager
def recording_to(path: Path) -> Iterator[Recorder]:
    """The file appears, or replaces an older one, only if all went well."""
    if path.suffix.lower() not in KINDS:
        raise BadInput(f"{path}: a video's name must end in one of {', '.join(KINDS)}")
    if path.is_dir():
        raise BadInput(f"{path}: is a folder, not a video file")
    with replacing(path, 0o666) as draft, Recorder(draft) as recorder:
        yield recorder
