"""Backups, the PIN and the station's settings."""

import secrets
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, TypeVar

from starlette.responses import Response, StreamingResponse

from tableref.classroom import backups, dates, reports
from tableref.classroom.journal import set_note
from tableref.games.errors import BadInput
from tableref.station import settings
from tableref.web.teacher.visit import Visit

T = TypeVar("T")
MOST_BYTES = backups.MOST_BYTES + 10_000
DEVICES = ("camera", "microphone", "loudspeaker")


def show(visit: Visit) -> Response:
    with visit.journal() as journal:
        fluent_s = reports.fluent_seconds(journal)
    return visit.render(
        "station",
        fluent_s=fluent_s,
        may_reset=visit.classroom.pin.may_reset,
        settings=settings.current(),
        devices=DEVICES,
        replaced=bool(backups.copies(visit.classroom.folder, "replaced")),
    )


def backup(visit: Visit) -> Response:
    folder = visit.classroom.folder
    with visit.journal() as journal:
        name = f"tableref-{dates.today(journal, visit.classroom.clock)}.sqlite3"
    path = folder / backups.FOLDER / f"{secrets.token_hex(8)}.part"
    path.parent.mkdir(exist_ok=True)
    backups.save(folder, path)
    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Content-Length": str(path.stat().st_size),
    }

    def chunks() -> Iterator[bytes]:
        try:
            with path.open("rb") as file:
                yield from iter(lambda: file.read(1 << 20), b"")
        finally:
            path.unlink(missing_ok=True)

    return StreamingResponse(chunks(), headers=headers, media_type="application/vnd.sqlite3")


def merge(visit: Visit) -> Response:
    added = _with_file(visit, backups.merge)
    return visit.done(f"Merged. Games that were new here: {added}.")


def restore(visit: Visit) -> Response:
    _with_file(visit, lambda folder, file: backups.restore(folder, file, _clearing(visit)))
    return visit.done("Restored. The data that was here is kept, and can be put back below.")


def put_back(visit: Visit) -> Response:
    folder = visit.classroom.folder
    for path in backups.copies(folder, "replaced")[:1]:
        with path.open("rb") as file:
            backups.restore(folder, file, _clearing(visit))
    return visit.done("The data from before the last restore is back.")


def set_fluent(visit: Visit) -> Response:
    if (seconds := visit.number("fluent")) not in reports.FLUENT_CHOICES:
        raise BadInput("choose 3 or 6 seconds")
    with visit.journal() as journal:
        set_note(journal, "fluent", seconds)
    return visit.done(f"A call is now fluent within {seconds} seconds.")


def change_pin(visit: Visit) -> Response:
    return visit.done("Your PIN is changed.", visit=visit.classroom.pin.change(visit.text("new")))


def allow_resets(visit: Visit) -> Response:
    allowed = bool(visit.text("may_reset"))
    visit.classroom.pin.allow_resets(allowed)
    return visit.done(f"Resetting the PIN with a code is {'on' if allowed else 'off'}.")


def set_parts(visit: Visit) -> Response:
    settings.update(
        **{name: visit.text(name).strip() or None for name in DEVICES},
        volume=visit.number("volume") / 100,
        pins={"passive_buzzer": bool(visit.text("passive_buzzer"))},
    )
    return visit.done("Saved. The station uses these when it is next switched on.")


def _clearing(visit: Visit) -> Callable[[], None]:
    return lambda: visit.on_loop(lambda _: visit.classroom.clear_table())


def _with_file(visit: Visit, job: Callable[[Path, BinaryIO], T]) -> T:
    if not (chosen := visit.file()):
        raise BadInput("choose a backup file first")
    try:
        return job(visit.classroom.folder, chosen[1])
    except BadInput as error:
        raise BadInput(f"{chosen[0]}: {error}. Nothing was changed") from None


ACTIONS = {
    "merge": merge,
    "restore": restore,
    "put back": put_back,
    "fluent": set_fluent,
    "pin": change_pin,
    "resets": allow_resets,
    "parts": set_parts,
}
