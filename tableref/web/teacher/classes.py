"""The classes: adding one, its PIN, and the end of its year."""

from starlette.responses import Response

from tableref.classroom import classes, pupils, retention
from tableref.classroom.classes import Class
from tableref.classroom.journal import Journal
from tableref.web.teacher import people
from tableref.web.teacher.visit import Visit


def show_all(visit: Visit) -> Response:
    with visit.journal() as journal:
        sizes = dict(journal.execute("SELECT class, sum(listed) FROM pupils GROUP BY class"))
        kept, expired = (
            retention.months(journal),
            retention.expired(journal, visit.classroom.today()),
        )
    return visit.render(
        "classes", sizes=sizes, kept=kept, choices=retention.CHOICES, expired=expired
    )


def add(visit: Visit) -> Response:
    visit.need_station_pin()
    with visit.journal() as journal:
        visit.chosen = classes.get(journal, classes.add(journal, visit.text("name")))
    return visit.done(f"Now add the pupils of {visit.chosen.name}.", to="pupils")


def keep(visit: Visit) -> Response:
    visit.need_station_pin()
    with visit.journal() as journal:
        retention.choose(journal, visit.number("months"))
        if not retention.expired(journal, today := visit.classroom.today()):
            retention.carried_out(journal, today)
    return visit.done("The retention period is saved.")


def expire(visit: Visit) -> Response:
    visit.need_station_pin()
    visit.classroom.expire(agreed=True)
    return visit.done("What was past its time is deleted, from the automatic backups too.")


def show_one(visit: Visit) -> Response:
    with visit.journal() as journal:
        id = _asked_for(visit, journal).id
        size = len(pupils.everyone(journal, id))
    return visit.render("class", size=size, has_pin=visit.classroom.pin.has_own(id))


def rename(visit: Visit) -> Response:
    with visit.journal() as journal:
        classes.rename(journal, _asked_for(visit, journal).id, visit.text("name"))
    return visit.done("The name is saved.", to="classes")


def set_pin(visit: Visit) -> Response:
    visit.need_station_pin()
    with visit.journal() as journal:
        one = _asked_for(visit, journal)
    pin = visit.text("new") if visit.text("do") == "pin" else None
    visit.classroom.pin.set_for(one.id, pin)
    return visit.done(
        f"{one.label} has {'no' if pin is None else 'its own'} PIN now.", to="classes"
    )


def archive(visit: Visit) -> Response:
    with visit.journal() as journal:
        one = _asked_for(visit, journal)
        classes.archive(journal, one.id, visit.classroom.today())
        visit.chosen = visit.classes(journal)[0]
    return visit.changed(f"{one.name} is archived. Its reports can still be read.", to="classes")


def bring_back(visit: Visit) -> Response:
    with visit.journal() as journal:
        classes.bring_back(journal, _asked_for(visit, journal).id)
    return visit.done("The class is back.", to="classes")


def delete(visit: Visit) -> Response:
    with visit.journal() as journal:
        one = _asked_for(visit, journal)
        gone = pupils.everyone(journal, one.id)
    people.forget(visit, gone, one.id)
    visit.chosen = None
    return visit.done(f"{one.name} is deleted, from the automatic backups too.", to="classes")


def _asked_for(visit: Visit, journal: Journal) -> Class:
    visit.chosen = visit.class_by(journal, visit.request.path_params["id"])
    return visit.chosen


LIST_ACTIONS = {"add": add, "keep": keep, "expire": expire}
ACTIONS = {
    "rename": rename,
    "pin": set_pin,
    "no pin": set_pin,
    "archive": archive,
    "bring back": bring_back,
    "delete": delete,
}
