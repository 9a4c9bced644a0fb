"""Finds the Vosk model, and downloads it on first use."""

import http.client
import os
import shutil
import tempfile
import time
import urllib.request
import zipfile
from pathlib import Path

from tqdm import tqdm

NAME = "vosk-model-small-en-us-0.15"
URL = f"https://alphacephei.com/vosk/models/{NAME}.zip"
STALL_S = 5
LONGEST_S = 600
# The last two are the graph that a phrase list is composed with; large models have none.
PARTS = ("am/final.mdl", "conf/mfcc.conf", "conf/model.conf", "graph/HCLr.fst", "graph/Gr.fst")


class NotDownloaded(OSError):
    pass


def is_model(folder: Path) -> bool:
    return all((folder / part).is_file() and (folder / part).stat().st_size for part in PARTS)


def find(named: Path | None, home: Path) -> Path:
    """The named folder, else TABLEREF_MODEL, else our own copy, which may be NotDownloaded."""
    if named is None and (variable := os.environ.get("TABLEREF_MODEL")):
        named = Path(variable)
    if named is None:
        try:
            return home / NAME if is_model(home / NAME) else download(home)
        except OSError as error:
            raise NotDownloaded(str(getattr(error, "reason", error))) from error
    for folder in (named, named / NAME):  # Unzipping often adds a level.
        if is_model(folder):
            return folder
    raise OSError(f"{named}: not a small Vosk model; name the folder unpacked from {URL}")


def download(home: Path, url: str = URL) -> Path:
    """Unpacks the model under `home`: all of it or nothing."""
    home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home) as scratch:
        packed, unpacked = Path(scratch, "model.zip"), Path(scratch, NAME)
        try:
            fetch(url, packed, "Speech model")
            with zipfile.ZipFile(packed) as archive:
                archive.extractall(scratch)
        except (zipfile.BadZipFile, http.client.HTTPException) as error:
            raise OSError(f"the download is damaged: {error}") from error
        if not is_model(unpacked):
            raise OSError("the download holds no model")
        if not is_model(home / NAME):
            shutil.rmtree(home / NAME, ignore_errors=True)
            unpacked.rename(home / NAME)
    return home / NAME


def fetch(url: str, to: Path, shown_as: str | None) -> None:
    deadline = time.monotonic() + LONGEST_S
    with (
        urllib.request.urlopen(url, timeout=STALL_S) as reply,
        to.open("wb") as file,
        tqdm(
            desc=shown_as,
            total=int(reply.headers.get("Content-Length", 0)),
            unit="B",
            unit_scale=True,
            disable=not shown_as,
        ) as bar,
    ):
        while chunk := reply.read1(1 << 16):
            if time.monotonic() > deadline:
                raise TimeoutError("the download is too slow")
            bar.update(file.write(chunk))
