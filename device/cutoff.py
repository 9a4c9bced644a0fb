"""Tell from its framing that a file is cut off. FFmpeg would just end early and say nothing."""

import struct
from pathlib import Path
from typing import BinaryIO

# A program that writes to a pipe cannot go back to its header, and leaves a size about this big.
UNKNOWN_SIZES = (range(0x7FFF0000, 0x80010000), range(0xFFFF0000, 0x100000000))
LONGEST_OGG_PAGE = 65307


def is_cut_off(path: Path) -> bool:
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(12)
        try:
            if head[:4] in (b"RIFF", b"FORM"):
                return _chunk_is_cut(head, size)
            if head[4:8] == b"ftyp":
                return _box_is_cut(file, size)
            if head[:4] == b"\x1a\x45\xdf\xa3":
                return _segment_is_cut(file, size)
            if head[:4] == b"OggS":
                return _page_is_cut(file, size)
        except struct.error:
            return True
    return False


def _chunk_is_cut(head: bytes, size: int) -> bool:
    """WAV, AVI and AIFF begin with their own length."""
    length: int = struct.unpack_from("<I" if head[:4] == b"RIFF" else ">I", head, 4)[0]
    # The length should leave out these eight bytes, but some writers count them.
    return length > size and not any(length in sizes for sizes in UNKNOWN_SIZES)


def _box_is_cut(file: BinaryIO, size: int) -> bool:
    """MP4 and MOV are a row of boxes, each led by its length."""
    place, indexed = 0, False
    while place + 8 <= size:
        file.seek(place)
        length, kind = struct.unpack(">I4s", file.read(8))
        if length == 1:
            (length,) = struct.unpack(">Q", file.read(8))
        if length < 8:
            return False
        indexed = indexed or kind == b"moov"
        place += length
        if place > size:
            # Some phones put notes of their own after the last box.
            return kind in (b"mdat", b"moov", b"moof") or not indexed
    return not indexed and place == size and kind == b"mdat"


def _segment_is_cut(file: BinaryIO, size: int) -> bool:
    """WebM and Matroska are a header and a segment, each led by its length."""
    place = 0
    for _ in ("header", "segment"):
        file.seek(place + 4)
        (first,) = struct.unpack("B", file.read(1))
        width = max(1, 9 - first.bit_length())
        unknown = (1 << 7 * width) - 1
        length = int.from_bytes(bytes([first]) + file.read(width - 1)) & unknown
        if length == unknown:  # as browsers record
            return False
        place += 4 + width + length
    return place > size


def _page_is_cut(file: BinaryIO, size: int) -> bool:
    """Ogg is a row of pages, each with a table of its parts' lengths."""
    file.seek(max(0, size - LONGEST_OGG_PAGE))
    page = file.read().rpartition(b"OggS\0")[2]
    parts: int = struct.unpack_from("B", page, 21)[0]
    return len(page) < 22 + parts + sum(page[22 : 22 + parts])
