"""Reads text as editors and spreadsheets save it, and writes small files safely."""

import codecs
import os
import re
import tempfile
from pathlib import Path


def decoded(data: bytes) -> str:
    """With plain spaces and line ends. Raises ValueError for what is not text."""
    even, odd = data[0:200:2], data[1:200:2]
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif max(even.count(0), odd.count(0)) > len(even) / 2:
        encoding = "utf-16-be" if even.count(0) > odd.count(0) else "utf-16-le"
    else:
        encoding = "utf-8-sig"
    try:
        text, spoilt = data.decode(encoding), False
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
        spoilt = "\ufffd" in text or "Ã" in text or data.startswith(codecs.BOM_UTF8)
    text = text.rstrip("\x1a\0").replace("\ufeff", "").replace("\xa0", " ")
    if re.search(r"[\0-\x08\x0e-\x1f]", text):
        raise ValueError("this is not a text file")
    if spoilt:
        raise ValueError("its letters cannot be read; save it again as UTF-8")
    return re.sub(r"\r\n|[\r\v\f\u2028\u2029]", "\n", text)


def write_whole(path: Path, text: str) -> None:
    """After a power cut the file is the old one or the new one. Only its owner may read it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, part = tempfile.mkstemp(".part", dir=path.parent)
    try:
        with open(handle, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(handle)
        os.replace(part, path)
    finally:
        Path(part).unlink(missing_ok=True)
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
