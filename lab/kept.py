"""Keeps costly results for as long as the code behind them stays as it is, so a run can resume."""

import hashlib
import pickle
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from lab.real import CACHE
from tableref.classroom.files import replacing

T = TypeVar("T")
ROOT = Path(__file__).parents[1]
EYES = ("vision", "lab/table", "lab/render")
EARS = ("speech", "lab/sound")
REFEREE = ("tableref/games", "tableref/hosting", "tableref/referee")


def kept(name: str, folders: tuple[str, ...], work: Callable[[], T]) -> T:
    path = CACHE / "kept" / _version(folders) / f"{name}.pickle"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        result = pickle.dumps(work())
        with replacing(path) as draft:
            draft.write_bytes(result)
    return cast(T, pickle.loads(path.read_bytes()))


@cache
def _version(folders: tuple[str, ...]) -> str:
    digest = hashlib.sha256()
    for folder in folders:
        for source in sorted((ROOT / folder).rglob("*.*")) or [ROOT / folder]:
            digest.update(b"" if source.suffix == ".pyc" else source.read_bytes())
    return digest.hexdigest()[:12]
