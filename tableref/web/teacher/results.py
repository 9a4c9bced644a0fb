"""Reports: on the screen and as a spreadsheet; and the games that they count."""

from datetime import date, timedelta
from urllib.parse import urlencode

from starlette.responses import Response

from tableref.classroom import dates, evidence, exports, pupils, reports, standings
from tableref.classroom.journal import Journal
from tableref.classroom.letters import Letters
from tableref.classroom.pupils import Pupil
from tableref.classroom.reports import Period, Report
from tableref.classroom.standings import Standing
from tableref.games.errors import BadInput
from tableref.web.teacher.visit import TEMPLATES, Handler, Visit, sentence, whole

FIELDS = ("pupil", "from", "to", "earlier_from", "earlier_to")

TEMPLATES.globals.update(reports=reports, exports=exports, english=Letters("en"))
TEMPLATES.filters.update(
    day=lambda day: f"{day.day} {day:%b %Y}", percent=lambda share: f"{share:.0%}"
)


def show(visit: Visit) -> Response:
    asked = {name: visit.request.query_params.get(name, "") for name in FIELDS}
    with visit.journal() as journal:
        only, class_id = chosen_pupil(visit, journal), visit.class_id(journal)
        period, then = Period.read(asked["from"], asked["to"]), None
        if asked["earlier_from"] or asked["earlier_to"]:
            try:
                then, period = period.in_order_with(
                    Period.read(asked["earlier_from"], asked["earlier_to"])
                )
            except BadInput as error:
                visit.error = sentence(error)
        fluent_s = reports.fluent_seconds(journal)
        report = reports.report(journal, period, fluent_s, only, class_id)
        earlier = then and reports.report(journal, then, fluent_s, only, class_id)
        weeks, waiting = (
            reports.weeks(journal, period, report),
            standings.waiting(journal, class_id),
        )
        everyone, today = (
            pupils.everyone(journal, class_id),
            dates.today(journal, visit.classroom.clock),
        )
    if then:  # The links follow the order in which the two are shown.
        ends = (period.first, period.last, then.first, then.last)
        asked |= {
            name: str(day) * (date.min < day < date.max)
            for name, day in zip(FIELDS[1:], ends, strict=True)
        }

    def query(**changes: object) -> str:
        return urlencode({name: value for name, value in (asked | changes).items() if value})

    return visit.render(
        "report",
        report=report,
        earlier=earlier,
        weeks=weeks,
        waiting=waiting,
        only=only,
        everyone=everyone,
        asked=asked,
        query=query,
        shortcuts={label: query(**days) for label, days in _shortcuts(today).items()},
    )


def as_csv(visit: Visit) -> Response:
    with visit.journal() as journal:
        _, report = asked_for(visit, journal, exported=True)
        return _sheet("results", exports.as_csv(report, _labels(visit, journal)))


def days_as_csv(visit: Visit) -> Response:
    with visit.journal() as journal:
        only = chosen_pupil(visit, journal)
        chosen = [only] if only else pupils.everyone(journal, visit.class_id(journal))
        days = {pupil: evidence.days(journal, pupil.id, _period(visit)) for pupil in chosen}
        return _sheet("days", exports.days_as_csv(days, _labels(visit, journal)))


def show_games(visit: Visit) -> Response:
    skip = whole(visit.request.query_params.get("skip", "0"))
    with visit.journal() as journal:
        games = standings.played(journal, visit.class_id(journal), skip)
    older = skip + len(games) if len(games) == standings.PAGE else None
    return visit.render("games", games=games, skip=skip, older=older)


def _decide(standing: Standing, said: str) -> Handler:
    def decide(visit: Visit) -> Response:
        with visit.journal() as journal:
            standings.decide(journal, visit.numbers("game"), standing, visit.class_id(journal))
        return visit.done(said)

    return decide


GAME_ACTIONS = {
    "accept": _decide("counts", "Accepted, and counted in the reports."),
    "strike": _decide("struck", "Struck out. It counts in no report, unless you accept it again."),
}


def chosen_pupil(visit: Visit, journal: Journal) -> Pupil | None:
    asked = visit.request.query_params.get("pupil")
    return visit.pupil(journal, whole(asked)) if asked else None


def asked_for(
    visit: Visit, journal: Journal, exported: bool = False
) -> tuple[Pupil | None, Report]:
    only, fluent_s = chosen_pupil(visit, journal), reports.fluent_seconds(journal)
    return only, reports.report(
        journal, _period(visit), fluent_s, only, visit.class_id(journal), exported
    )


def _period(visit: Visit) -> Period:
    return Period.read(visit.request.query_params.get("from"), visit.request.query_params.get("to"))


def _labels(visit: Visit, journal: Journal) -> dict[int, str]:
    return {one.id: one.label for one in visit.classes(journal)}


def _sheet(name: str, data: bytes) -> Response:
    attachment = {"Content-Disposition": f'attachment; filename="tableref-{name}.csv"'}
    return Response(data, headers=attachment, media_type="text/csv")


def _shortcuts(today: date) -> dict[str, dict[str, date | None]]:
    def ago(days: int) -> date:
        return today - timedelta(days)

    periods = {
        "All time": (None, None, None, None),
        "This week": (ago(today.weekday()), None, None, None),
        "Six weeks": (ago(41), None, None, None),
        "Three weeks against the three before": (ago(20), None, ago(41), ago(21)),
    }
    return {label: dict(zip(FIELDS[1:], days, strict=True)) for label, days in periods.items()}
