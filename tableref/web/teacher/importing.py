"""Adding a class list: the teacher sees the names, and may change them, before any is stored."""

import json

from starlette.responses import Response

from tableref.classroom import deleting, pupils, rosters, sheets
from tableref.classroom.rosters import Reading
from tableref.games.errors import BadInput
from tableref.web.teacher.visit import Visit

PARTS = ("First name, or whole name", "Surname", "Second surname")


def look(visit: Visit) -> Response:
    file, pasted = visit.file(), visit.text("pasted")
    if file and pasted.strip():
        raise BadInput("give the pasted names or a file, not both at once")
    if not (file or pasted.strip()):
        raise BadInput("paste some names or choose a file")
    try:
        data = file[1].read(sheets.MOST_BYTES + 1) if file else pasted.encode("utf-8-sig")
        return _shown(visit, rosters.read(data))
    except BadInput as error:
        raise BadInput(f"{file[0] if file else 'Names'}: {error}. Nothing was changed") from None


def look_again(visit: Visit) -> Response:
    """The rows come back with the form, so that the station holds nothing meanwhile."""
    try:
        rows = [
            list(map(str, row[: sheets.MOST_COLUMNS])) for row in json.loads(visit.text("rows"))
        ]
    except (ValueError, TypeError, KeyError):
        rows = []
    if not any(map(any, rows)):
        raise BadInput("that form is out of date; choose the list again")
    columns = [column for column in dict.fromkeys(visit.numbers("column")) if column]
    return _shown(visit, rosters.look(rows, columns))


def enrol(visit: Visit) -> Response:
    if not (names := [line for line in visit.text("names").splitlines() if line.strip()]):
        raise BadInput("there are no names to add")
    with visit.journal() as journal:
        added = pupils.enrol(journal, names, visit.class_id(journal))
    return visit.done(pupils.enrolled(added, len(names)))


def undo(visit: Visit) -> Response:
    with visit.journal() as journal:
        class_id = visit.class_id(journal)
    return visit.changed(
        f"Taken off the list: {deleting.undo_import(visit.classroom.folder, class_id)}."
    )


def _shown(visit: Visit, found: Reading) -> Response:
    sheet = found.sheet
    columns = {
        n: ("".join(sheet.heading[n : n + 1]) or f"Column {n + 1}", cells[:3])
        for n in range(len(sheet.rows[0]))
        if (cells := sheet.cells(n))
    }
    rows = json.dumps(sheet.rows, ensure_ascii=False, separators=(",", ":"))
    return visit.render("import", found=found, columns=columns, rows=rows, parts=PARTS)


ACTIONS = {"look": look, "columns": look_again, "enrol": enrol, "undo": undo}
