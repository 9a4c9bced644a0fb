"""The class list and the groups."""

from starlette.responses import Response

from tableref.classroom import groups, pupils
from tableref.classroom.groups import Group
from tableref.classroom.journal import Journal, note
from tableref.games.errors import BadInput
from tableref.web.teacher.visit import Visit


def show_pupils(visit: Visit) -> Response:
    with visit.journal() as journal:
        imported = (note(journal, "import") or {}).get("listed", ())
        return visit.render("pupils", pupils=pupils.everyone(journal), imported=len(imported))


def show_pupil(visit: Visit) -> Response:
    with visit.journal() as journal:
        pupil = pupils.get(journal, visit.request.path_params["id"])
        others = [other for other in pupils.everyone(journal) if other != pupil]
    return visit.render("pupil", pupil=pupil, others=others)


def rename(visit: Visit) -> Response:
    with visit.journal() as journal:
        pupils.rename(journal, visit.request.path_params["id"], visit.text("name"))
    return visit.done("The name is saved.", to="pupils")


def combine(visit: Visit) -> Response:
    with visit.journal() as journal:
        pupils.combine(journal, visit.request.path_params["id"], visit.number("kept"))
    return visit.done("The two are now one pupil, with all their results.", to="pupils")


def delete(visit: Visit) -> Response:
    if not visit.text("sure"):
        raise BadInput("tick the box to say that you are sure")
    with visit.journal() as journal:
        pupil = pupils.get(journal, visit.request.path_params["id"])
    visit.on_loop(lambda _: visit.classroom.clear_table(pupil.id))
    visit.on_loop(lambda _: visit.request.app.state.feed.lines.clear())
    visit.classroom.forget(pupil.id)
    return visit.done("The pupil is deleted, from the automatic backups too.", to="pupils")


def show_groups(visit: Visit) -> Response:
    with visit.journal() as journal:
        saved, roster = groups.saved(journal), pupils.roster(journal)
    spare = [pupil for pupil in roster if not any(pupil in group.members for group in saved)]
    return visit.render("groups", groups=saved, spare=spare, listed=len(roster))


def split(visit: Visit) -> Response:
    with visit.journal() as journal:
        made = groups.split(journal, visit.number("size"))
    return visit.done(f"Made {made} group{'s' * (made != 1)}.")


def show_group(visit: Visit) -> Response:
    with visit.journal() as journal:
        id, saved = visit.request.path_params.get("id"), groups.saved(journal)
        group = next((group for group in saved if group.id == id), Group(None, "", ()))
        if visit.text("do") == "save":  # It was refused; keep what she chose.
            group = _from_form(visit, journal)
        roster = [p for p in pupils.everyone(journal) if p.listed or p in group.members]
    elsewhere = {pupil: other.name for other in saved if other.id != id for pupil in other.members}
    return visit.render("group", group=group, roster=roster, elsewhere=elsewhere)


def save_group(visit: Visit) -> Response:
    with visit.journal() as journal:
        groups.save(journal, _from_form(visit, journal))
    return visit.done("The group is saved.", to="groups")


def remove_group(visit: Visit) -> Response:
    with visit.journal() as journal:
        groups.remove(journal, _from_form(visit, journal).id or 0)
    return visit.done("The group is removed. Its pupils keep their results.", to="groups")


def _from_form(visit: Visit, journal: Journal) -> Group:
    id, ticked = visit.request.path_params.get("id"), visit.numbers("member")
    if id is not None and id not in (group.id for group in groups.saved(journal)):
        raise BadInput("that group has been removed")
    return Group(
        id,
        visit.text("name"),
        tuple(pupil for pupil in pupils.everyone(journal) if pupil.id in ticked),
        visit.text("mode"),
        visit.text("op"),
        tuple(visit.numbers("table")),
        bool(visit.text("short_answers")),
    )


PUPIL_ACTIONS = {"rename": rename, "combine": combine, "delete": delete}
GROUPS_ACTIONS = {"split": split}
GROUP_ACTIONS = {"save": save_group, "remove": remove_group}
