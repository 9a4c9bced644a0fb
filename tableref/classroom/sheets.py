"""Turns a text file or a workbook into rows of cells."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter

from tableref.games.errors import BadInput

Rows = list[list[str]]

MOST_BYTES = 5_000_000
MOST_ROWS, MOST_COLUMNS = 10_000, 100
SEPARATORS = "\t;|,"


def splits(text: str) -> list[Rows]:
    """The ways of reading text as columns, the likeliest first."""
    if hint := re.match(r'"?sep=(.)"?\n', text):
        return [split("\n" + text[hint.end() :], hint[1])]
    unquoted = re.sub(r'"[^"]*"', "", text).splitlines()
    lines_with = Counter(s for s in SEPARATORS for line in unquoted if s in line)
    return [split(text, separator) for separator, _ in lines_with.most_common()]


def split(text: str, separator: str) -> Rows:
    if text.count("\n") > MOST_ROWS:
        raise BadInput(f"a class list has at most {MOST_ROWS} lines")
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t")
    try:
        return [[cell.strip() for cell in row] for row in reader]
    except csv.Error:
        raise BadInput(f"line {reader.line_num} is too long to be a name") from None


def workbook(data: bytes) -> dict[str, Rows]:
    """Each visible sheet, by its title."""
    import openpyxl  # It takes a second on a Pi, and most commands never need it.

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            if sum(part.file_size for part in packed.infolist()) > 10 * MOST_BYTES:
                raise OverflowError
        sheets: dict[str, Rows] = {}
        with warnings.catch_warnings(action="ignore"):
            # A cell such as =1+1 has a value only once a spreadsheet program has worked it out.
            values, typed = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=worked_out)
                for worked_out in (True, False)
            )
            for title in (s.title for s in values.worksheets if s.sheet_state == "visible"):
                both = (
                    book[title].iter_rows(1, MOST_ROWS + 1, 1, MOST_COLUMNS, values_only=True)
                    for book in (values, typed)
                )
                sheets[title] = [
                    [_cell(*cells) for cells in zip(*row, strict=True)]
                    for row in zip(*both, strict=True)
                ]
                if any(map(any, sheets[title][MOST_ROWS:])):
                    raise OverflowError
        return sheets
    except OverflowError:
        raise BadInput("this workbook is too big; copy the names into a new one") from None
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise.
        raise BadInput("this is not a whole XLSX workbook; save it as XLSX or CSV") from None


def _cell(value: object, typed: object) -> str:
    if value is None and isinstance(typed, str) and not re.search(r"[A-Z]\$?\d", typed):
        return typed.strip()
    return "" if value is None else str(value).strip()
