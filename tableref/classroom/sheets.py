"""Turns a text file or a workbook into rows of cells."""

import csv
import io
import re
import warnings
import zipfile

from tableref.classroom.files import decoded
from tableref.games.errors import BadInput

Rows = list[list[str]]

MOST_BYTES = 5_000_000
MOST_ROWS, MOST_COLUMNS = 10_000, 100
OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or locked Office file",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text (RTF)",
}


def read(data: bytes) -> dict[str, Rows]:
    """Each sheet that has anything in it, by its title."""
    if len(data) > MOST_BYTES:
        raise BadInput(f"a class list is at most {MOST_BYTES // 1_000_000} MB")
    for start, what in OTHER_FORMATS.items():
        if data.startswith(start):
            raise BadInput(f"this is {what}; save it as XLSX or CSV, or paste the names")
    book = _workbook(data) if data.startswith(b"PK\x03\x04") else {"": _text(decoded(data))}
    return {title: rows for title, rows in book.items() if any(map(any, rows))}


def _text(text: str) -> Rows:
    if text.count("\n") > MOST_ROWS:
        raise BadInput(f"a class list has at most {MOST_ROWS} lines")
    if hint := re.match(r'"?sep=(.)"?\n', text):
        return _split("\n" + text[hint.end() :], hint[1])
    lines = [line for line in re.sub(r'"[^"]*"', '"', text).split("\n") if line.strip()]
    separator = max("\t;|,", key=lambda each: sum(each in line for line in lines))
    # "Ruiz, Ana" is how people write one name; a spreadsheet leaves out the space.
    in_columns = sum(bool(re.search(r'[\t;|]|[",\d],|,(?! )|,[^,]*,', line)) for line in lines)
    return _split(text, separator if in_columns > len(lines) / 2 else "\0")


def _split(text: str, separator: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t")
    try:
        return [[cell.strip() for cell in row] for row in reader]
    except csv.Error:
        raise BadInput(f"line {reader.line_num} is too long to be a name") from None


def _workbook(data: bytes) -> dict[str, Rows]:
    """What the teacher sees of it: a sheet or a row that is hidden or filtered out is empty."""
    import openpyxl  # It takes a second on a Pi, and most commands never need it.

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            if sum(part.file_size for part in packed.infolist()) > 2 * MOST_BYTES:
                raise OverflowError
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
        sheets: dict[str, Rows] = {}
        for sheet in (each for each in book.worksheets if each.sheet_state == "visible"):
            height, width = min(sheet.max_row, MOST_ROWS + 1), min(sheet.max_column, MOST_COLUMNS)
            rows = sheets[sheet.title] = [
                ["" if value is None else str(value).strip() for value in row]
                * (not sheet.row_dimensions[line].hidden)
                for line, row in enumerate(sheet.iter_rows(1, height, 1, width, True), 1)
            ]
            if any(map(any, rows[MOST_ROWS:])):
                raise OverflowError
        return sheets
    except OverflowError:
        raise BadInput("this workbook is too big; copy the names into a new one") from None
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise.
        raise BadInput("this is not a whole XLSX workbook; save it as XLSX or CSV") from None
