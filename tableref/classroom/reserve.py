"""A file that holds some of the disk back, so that games are still saved when it fills up."""

import os
import shutil
from pathlib import Path

FILE = "reserve"
MOST_BYTES = 8 << 20  # About 200 games.
HELPING = 1 << 20  # A little at a time, since whatever filled the disk may take it too.


def top_up(folder: Path) -> None:
    held = _held(folder)
    wanted = min(MOST_BYTES, (shutil.disk_usage(folder).free + held) // 4)
    if wanted > held:
        with (folder / FILE).open("ab") as file:
            file.write(os.urandom(wanted - held))  # Zeros take no room where disks compress.


def draw(folder: Path, size: int = HELPING) -> bool:
    """Whether there was any left."""
    if held := _held(folder):
        os.truncate(folder / FILE, max(0, held - size))
    return bool(held)


def is_short(folder: Path) -> bool:
    return folder.is_dir() and shutil.disk_usage(folder).free < 2 * HELPING


def _held(folder: Path) -> int:
    return (folder / FILE).stat().st_size if (folder / FILE).exists() else 0
