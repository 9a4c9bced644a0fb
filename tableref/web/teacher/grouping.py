"""A class's groups."""

from starlette.responses import Response

from tableref.classroom import groups, pupils
from tableref.classroom.groups import Group
from tableref.classroom.journal import Journal
from tableref.games.errors import BadInput
from tableref.web.teacher.visit import Visit


def show_all(visit: Visit) -> Response:
    with visit.journal() as journal:
        class_id = visit.class_id(journal)
        saved, roster = groups.saved(journal, class_id), pupils.roster(journal, class_id)
    spare = [pupil for pupil in roster if not any(pupil in group.members for group in saved)]
    return visit.render("groups", groups=saved, spare=spare, listed=len(roster))


def split(visit: Visit) -> Response:
    with visit.journal() as journal:
        made = groups.split(journal, visit.number("size"), visit.class_id(journal))
    return visit.done(f"Made {made} group{'s' * (made != 1)}.")


def show_one(visit: Visit) -> Response:
    with visit.journal() as journal:
        class_id = visit.class_id(journal)
        id, saved = visit.request.path_params.get("id"), groups.saved(journal, class_id)
        group = next((group for group in saved if group.id == id), Group(None, "", ()))
        if visit.text("do") == "save":  # It was refused; keep what she chose.
            group = _from_form(visit, journal)
        roster = [p for p in pupils.everyone(journal, class_id) if p.listed or p in group.members]
    elsewhere = {pupil: other.name for other in saved if other.id != id for pupil in other.members}
    return visit.render("group", group=group, roster=roster, elsewhere=elsewhere)


def save(visit: Visit) -> Response:
    with visit.journal() as journal:
        group = _from_form(visit, journal)
        if group.op == "/" and group.short_answers and visit.request.app.state.loop.sight:
            raise BadInput("in division real dice show the answer, so it needs the whole equation")
        groups.save(journal, group)
    return visit.changed("The group is saved.", to="groups")


def remove(visit: Visit) -> Response:
    with visit.journal() as journal:
        groups.remove(journal, _from_form(visit, journal).id or 0)
    return visit.changed("The group is removed. Its pupils keep their results.", to="groups")


def _from_form(visit: Visit, journal: Journal) -> Group:
    class_id = visit.class_id(journal)
    id, ticked = visit.request.path_params.get("id"), visit.numbers("member")
    if id is not None and id not in (group.id for group in groups.saved(journal, class_id)):
        raise BadInput("that group has been removed")
    return Group(
        id,
        visit.text("name"),
        tuple(pupil for pupil in pupils.everyone(journal, class_id) if pupil.id in ticked),
        visit.text("mode"),
        visit.text("op"),
        tuple(visit.numbers("table")),
        bool(visit.text("short_answers")),
        visit.number("up_to") if visit.text("up_to") else 12,
    )


LIST_ACTIONS = {"split": split}
ACTIONS = {"save": save, "remove": remove}
