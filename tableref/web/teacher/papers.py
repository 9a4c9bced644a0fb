"""What is printed to go home: the parents' page, certificates and the privacy notice."""

from typing import Any

from starlette.responses import Response

from tableref.classroom import evidence, pupils, retention
from tableref.classroom.letters import LANGUAGES, Letters
from tableref.web.teacher import results
from tableref.web.teacher.visit import Visit


def for_parents(visit: Visit) -> Response:
    with visit.journal() as journal:
        only, report = results.asked_for(visit, journal)
    listed = {pupil: theirs for pupil, theirs in report.pupils.items() if pupil.listed}
    pages = report.pupils if only else listed or report.pupils
    return _render(visit, "print", report=report, pages=pages)


def certificates(visit: Visit) -> Response:
    with visit.journal() as journal:
        only = results.chosen_pupil(visit, journal)
        chosen = [only] if only else pupils.roster(journal, visit.class_id(journal))
        earned = [
            (pupil, *table) for pupil in chosen for table in evidence.mastered(journal, pupil.id)
        ]
    if wanted := visit.request.query_params.get("table"):
        earned = [(pupil, op, table) for pupil, op, table in earned if f"{op}{table}" == wanted]
    return _render(visit, "certificates", earned=earned, today=visit.classroom.today())


def privacy(visit: Visit) -> Response:
    with visit.journal() as journal:
        return _render(visit, "privacy", months=retention.months(journal))


def _render(visit: Visit, template: str, **values: Any) -> Response:
    url, language = visit.request.url, visit.request.query_params.get("language", "")
    links = {
        words["language"]: f"?{url.include_query_params(language=code).query}"
        for code, words in LANGUAGES.items()
    }
    say = Letters(language if language in LANGUAGES else "en")
    return visit.render(template, say=say, languages=links, **values)
