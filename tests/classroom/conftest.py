import pytest

from tableref.classroom import reports
from tableref.classroom.journal import opened
from tableref.cli.main import main
from tableref.station import saving, typed
from tableref.station.home import home


@pytest.fixture
def folder(own_home):
    return home()


@pytest.fixture
def journal(folder):
    with opened(folder) as journal:
        yield journal


@pytest.fixture
def play(folder):
    """Saves a typed game, whose lines may be parted by semicolons."""
    return lambda text, into=folder: saving.save(typed.play(text.replace(";", "\n")), into)


@pytest.fixture
def results(folder):
    """Each pupil's facts, as (right, calls)."""

    def read(where=folder):
        with opened(where) as journal:
            report = reports.report(journal, reports.Period(), 6)
        return {
            pupil.label: {str(fact): (t.right, t.calls) for fact, t in own.facts.items()}
            for pupil, own in report.pupils.items()
        }

    return read


@pytest.fixture
def run(capsys):
    """Runs a command, and gives its status, its output and its errors."""
    return lambda *words: (main(list(map(str, words))), *capsys.readouterr())
