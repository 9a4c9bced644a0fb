"""Backups: downloading one, and seeing what one would change before it is merged or restored."""

from contextlib import suppress
from pathlib import Path

from starlette.responses import Response, StreamingResponse

from tableref.classroom import backups, restoring
from tableref.games.errors import BadInput
from tableref.web.teacher.visit import Visit


def download(visit: Visit) -> Response:
    with visit.journal():  # A damaged journal is mended, and not handed out.
        size, chunks = backups.download(visit.classroom.folder)
    name = f"tableref-{visit.classroom.today()}.sqlite3"
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Content-Length": str(size)}
    return StreamingResponse(chunks, headers=headers, media_type="application/vnd.sqlite3")


def receive(visit: Visit) -> Response:
    if not (chosen := visit.file()):
        raise BadInput("choose a backup file first")
    try:
        path = restoring.receive(visit.classroom.folder, chosen[1])
    except BadInput as error:
        raise BadInput(f"{chosen[0]}: {error}. Nothing was changed") from None
    return visit.done(to=f"station/{path.name}")


def show(visit: Visit) -> Response:
    path = _chosen(visit)
    return visit.render(
        "copy",
        copy=backups.describe(path),
        own=_is_own(visit, path),
        preview=restoring.preview(visit.classroom.folder, path),
    )


def merge(visit: Visit) -> Response:
    added = restoring.merge(visit.classroom.folder, _chosen(visit))
    counts = f"{len(added.pupils)} pupils, {len(added.groups)} groups and {len(added.games)} games"
    return _used(visit, f"Merged. New here: {counts}.")


def restore(visit: Visit) -> Response:
    def clear_table() -> None:
        visit.on_loop(lambda _: visit.classroom.clear_table())

    restoring.restore(visit.classroom.folder, _chosen(visit), clear_table)
    return _used(visit, "Restored. The data that was here is kept, and can be put back below.")


def cancel(visit: Visit) -> Response:
    return _used(visit, "Nothing was changed.")


def discard(visit: Visit) -> Response:
    if not visit.text("sure"):
        raise BadInput("tick the box to say that you are sure")
    with backups.copying(visit.classroom.folder):
        _chosen(visit).unlink()
    return visit.done("That copy is gone.", to="station")


def _chosen(visit: Visit) -> Path:
    return restoring.find(visit.classroom.folder, visit.request.path_params["name"])


def _is_own(visit: Visit, path: Path) -> bool:
    return path in backups.restorable(visit.classroom.folder)


def _used(visit: Visit, said: str) -> Response:
    """An upload is not kept: it may hold pupils who have been deleted."""
    with suppress(BadInput):  # The copy that a restore has just made may have pushed it out.
        if not _is_own(visit, path := _chosen(visit)):
            path.unlink()
    return visit.done(said, to="station")


ACTIONS = {"merge": merge, "restore": restore, "cancel": cancel, "discard": discard}
