"""The teacher's first page: the table as it is now, and the queue of groups."""

import math
from dataclasses import replace
from typing import Any

from starlette.responses import Response

from tableref.classroom import groups, pupils, reserve, retention, standings
from tableref.classroom.journal import note, set_note
from tableref.games.errors import BadInput
from tableref.referee.takebacks import offers
from tableref.station.loop import Loop
from tableref.station.rotation import MOST_MINUTES, Turn
from tableref.web.teacher.visit import PASS, Handler, Visit

USUAL_MINUTES = 10
NEARLY_FULL = "The disk is nearly full. Download a backup, and make room on it"


def show(visit: Visit) -> Response:
    classroom = visit.classroom

    def table(loop: Loop) -> dict[str, Any]:
        referee, umpire = loop.referee, loop.referee.umpire
        return {
            "turns": list(classroom.rotation.turns),
            "minutes_left": math.ceil(classroom.rotation.seconds_left / 60),
            "help": referee.help_wanted,
            "roll_call": bool(referee.roll_call),
            "players": umpire and umpire.game.players,
            "last_words": umpire and umpire.said and umpire.said[-1].text,
        }

    with visit.journal() as journal:
        class_id, whole_station = visit.class_id(journal), visit.only_for is None
        saved, listed = groups.saved(journal, class_id), len(pupils.roster(journal, class_id))
        mended, waiting = note(journal, "mended"), standings.waiting(journal, class_id)
        expired = whole_station and retention.expired(journal, classroom.today())
        minutes = dict(note(journal, "minutes") or ())
    return visit.render(
        "today",
        **visit.on_loop(table),
        groups=[(g, minutes.get(g.id, USUAL_MINUTES)) for g in saved if g.members],
        most_minutes=MOST_MINUTES,
        listed=listed,
        resets=whole_station and classroom.pin.resets,
        recovery_code=whole_station and classroom.pin.recovery_code,
        expired=expired,
        mended=mended,
        waiting=waiting,
        trouble=classroom.keeper.fault
        or (NEARLY_FULL if reserve.is_short(classroom.folder) else None),
    )


def start(visit: Visit) -> Response:
    with visit.journal() as journal:
        saved = groups.saved(journal, visit.class_id(journal))
        if visit.chosen and visit.chosen.archived:
            raise BadInput("that class is archived; bring it back first")
        chosen = [g for g in saved if g.id in visit.numbers("group") and g.members]
        chosen.sort(key=lambda group: visit.number(f"place-{group.id}"))
        turns = [Turn(group, visit.number(f"minutes-{group.id}")) for group in chosen]
        visit.on_loop(lambda _: visit.classroom.rotation.start(turns))
        minutes = dict(note(journal, "minutes") or ()) | {t.group.id: t.minutes for t in turns}
        set_note(journal, "minutes", [*minutes.items()])
    return visit.done("The station is calling the first group. Lock this page if you leave it.")


def skip(visit: Visit) -> Response:
    visit.on_loop(lambda _: visit.classroom.rotation.skip())
    return visit.done()


def stop(visit: Visit) -> Response:
    visit.on_loop(lambda _: visit.classroom.rotation.stop())
    return visit.done("The table is free.")


def take_back(name: str) -> Handler:
    def make(loop: Loop) -> str:
        if not (umpire := loop.referee.umpire):
            raise BadInput("no game is under way")
        if not (offer := offers(umpire)[name]):
            raise BadInput(f"there is nothing to {name}")
        before = len(umpire.signals)
        umpire.by_hand.add(len(umpire.match.events))
        umpire.move(replace(offer.move, at=umpire.now))
        said = " ".join(signal.text for signal in umpire.signals[before:])
        return f"{name.capitalize()} {offer.what}: {said}"

    return lambda visit: visit.done(visit.on_loop(make))


def helped(visit: Visit) -> Response:
    visit.on_loop(lambda loop: setattr(loop.referee, "help_wanted", False))
    return visit.done()


def tick_off(visit: Visit) -> Response:
    visit.need_station_pin()
    visit.classroom.pin.tick_off_resets()
    return visit.done()


def written_down(visit: Visit) -> Response:
    visit.need_station_pin()
    visit.classroom.pin.written_down()
    return visit.done()


def noted(visit: Visit) -> Response:
    with visit.journal() as journal:
        set_note(journal, "mended", None)
    return visit.done()


def lock(visit: Visit) -> Response:
    visit.classroom.pin.leave(visit.request.cookies.get(PASS, ""))
    return visit.done(to="pin", visit="")


ACTIONS: dict[str, Handler] = {
    "start": start,
    "skip": skip,
    "stop": stop,
    "undo": take_back("undo"),
    "overrule": take_back("overrule"),
    "helped": helped,
    "tick off": tick_off,
    "written down": written_down,
    "noted": noted,
    "lock": lock,
}
