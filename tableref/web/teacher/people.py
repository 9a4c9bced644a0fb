"""The class list, and each pupil's own page."""

from starlette.responses import Response

from tableref.classroom import pupils
from tableref.classroom.journal import Journal, change, note
from tableref.classroom.pupils import Pupil
from tableref.games.errors import BadInput
from tableref.web.media import wav
from tableref.web.teacher.visit import Visit

LIMITS_S = (1.5, 2, 3, 4, 5, 6, 8, 10, 12)


def show_pupils(visit: Visit) -> Response:
    with visit.journal() as journal:
        class_id, last = visit.class_id(journal), note(journal, "import") or {}
        imported = last.get("listed", ()) if last.get("class", class_id) == class_id else ()
        everyone = pupils.everyone(journal, class_id)
    return visit.render("pupils", pupils=everyone, imported=len(imported))


def show_pupil(visit: Visit) -> Response:
    with visit.journal() as journal:
        pupil = asked_for(visit, journal)
        others = [other for other in pupils.everyone(journal, pupil.class_id) if other != pupil]
    return visit.render("pupil", pupil=pupil, others=others, limits=LIMITS_S)


def say_name(visit: Visit) -> Response:
    with visit.journal() as journal:
        pupil = asked_for(visit, journal)
    voice = visit.request.app.state.loop.announcer.voice
    spoken = voice.speak(f"{pupil.say_as or pupil.first_name}.")
    return wav(*spoken) if spoken else Response(status_code=204)


def save(visit: Visit) -> Response:
    try:
        limit_s = float(visit.text("limit")) if visit.text("limit") else None
    except ValueError:
        raise BadInput("choose a time limit") from None
    with visit.journal() as journal, change(journal):
        pupil = asked_for(visit, journal)
        if pupil.listed or visit.text("do") == "rename":
            pupils.rename(journal, pupil.id, visit.text("name"))
        pupils.adjust(journal, pupil.id, visit.text("say_as"), limit_s, pupil.goal)
    return visit.changed("Saved.")


def move(visit: Visit) -> Response:
    with visit.journal() as journal:
        pupil, to = asked_for(visit, journal), visit.class_by(journal, visit.number("to"))
        pupils.move(journal, pupil.id, to.id)
    return visit.changed(
        f"{pupil.label} is in {to.label} now, with all their results.", to="pupils"
    )


def combine(visit: Visit) -> Response:
    with visit.journal() as journal:
        spare, kept = asked_for(visit, journal), visit.pupil(journal, visit.number("kept"))
        pupils.combine(journal, spare.id, kept.id)
    return visit.changed("The two are now one pupil, with all their results.", to="pupils")


def delete(visit: Visit) -> Response:
    with visit.journal() as journal:
        pupil = asked_for(visit, journal)
    forget(visit, [pupil])
    return visit.done("The pupil is deleted, from the automatic backups too.", to="pupils")


def forget(visit: Visit, gone: list[Pupil], class_id: int | None = None) -> None:
    if not visit.text("sure"):
        raise BadInput("tick the box to say that you are sure")
    ids = [pupil.id for pupil in gone]
    visit.on_loop(lambda _: visit.classroom.clear_table(ids))
    visit.on_loop(lambda _: visit.request.app.state.feed.lines.clear())
    visit.classroom.forget(ids, class_id)


def asked_for(visit: Visit, journal: Journal) -> Pupil:
    return visit.pupil(journal, visit.request.path_params["id"])


PUPIL_ACTIONS = {"rename": save, "adjust": save, "move": move, "combine": combine, "delete": delete}
