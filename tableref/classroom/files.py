"""Reads text as editors and spreadsheets save it, and replaces files safely."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet

from tableref.games.errors import BadInput

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
DRAFTS = ".draft-*"


def decoded(data: bytes) -> str:
    """With plain spaces and line ends."""
    # Line ends say which system wrote it. Free to choose, chardet garbles one class list in 15.
    old = ["cp1252"] * (b"\n" in data or b"\r" not in data) + ["mac-roman"] * (b"\r\n" not in data)
    data = data.removesuffix(b"\x1a")
    found = chardet.detect(
        data, include_encodings=[*UNICODE, *old], no_match_encoding=old[0], max_bytes=len(data) + 1
    )
    if not found["encoding"]:
        raise BadInput("this is not a text file")
    try:
        text = data.decode(found["encoding"]).replace("\ufeff", "").replace("\xa0", " ")
    except UnicodeDecodeError:
        raise BadInput("its letters cannot be read; save it again as UTF-8") from None
    return re.sub(r"\r\n|[\r\v\f\u2028\u2029]", "\n", text)


@contextmanager
def replacing(path: Path, mode: int = 0o600) -> Iterator[Path]:
    """Gives an empty draft to fill. Even after a power cut, `path` is the old file or the new."""
    draft = path.with_name(f".draft-{secrets.token_hex(4)}{path.suffix}")
    try:
        draft.touch(mode)
        try:
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):
            raise OSError(error.errno, f"cannot be written: {error.strerror}", str(path)) from None
        raise
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def write_whole(path: Path, text: str) -> None:
    """Only its owner may read it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_text(text, "utf-8", "backslashreplace")
