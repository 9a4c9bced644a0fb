"""The station's page: its copies of the journal, the PIN and the settings."""

from starlette.responses import Response

from tableref.classroom import backups, reports
from tableref.classroom.journal import set_note
from tableref.games.errors import BadInput
from tableref.station import settings
from tableref.web.teacher import copies
from tableref.web.teacher.visit import PASS, Visit

DEVICES = ("camera", "microphone", "loudspeaker")


def show(visit: Visit) -> Response:
    with visit.journal() as journal:
        fluent_s = reports.fluent_seconds(journal)
    with backups.copying(folder := visit.classroom.folder):
        kept = {
            kind: list(filter(None, map(backups.describe, backups.copies(folder, kind))))
            for kind in ("replaced", "automatic")
        }
    return visit.render(
        "station", fluent_s=fluent_s, settings=settings.current(), devices=DEVICES, **kept
    )


def set_fluent(visit: Visit) -> Response:
    if (seconds := visit.number("fluent")) not in reports.FLUENT_CHOICES:
        raise BadInput("choose 3 or 6 seconds")
    with visit.journal() as journal:
        set_note(journal, "fluent", seconds)
    return visit.changed(f"A call is now fluent within {seconds} seconds.")


def change_pin(visit: Visit) -> Response:
    visit.classroom.pin.change(visit.text("new"), visit.request.cookies[PASS])
    return visit.done("Your PIN is changed.", to="")


def new_recovery_code(visit: Visit) -> Response:
    visit.classroom.pin.new_recovery_code()
    return visit.done(to="")


def set_parts(visit: Visit) -> Response:
    settings.update(
        **{name: visit.text(name).strip() or None for name in DEVICES},
        volume=visit.number("volume") / 100,
        pins={"passive_buzzer": bool(visit.text("passive_buzzer"))},
    )
    return visit.done("Saved. The station uses these when it is next switched on.")


ACTIONS = {
    "look": copies.receive,
    "fluent": set_fluent,
    "pin": change_pin,
    "recovery": new_recovery_code,
    "parts": set_parts,
}
