"""How long the teacher's pages take over years of made-up calls, and what one call costs."""

import argparse
import http.client
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from speech.hearings import Equation
from tableref.classroom import backups, classes, deleting, madeup, pupils, restoring
from tableref.classroom.journal import FILE, Journal, change, opened
from tableref.classroom.mending import mend
from tableref.games.settings import Setup
from tableref.station.announcer import Announcer
from tableref.station.classroom import Classroom
from tableref.station.loop import Loop
from tableref.station.plan import Plan
from tableref.web import teacher
from tableref.web.server import Page

WEEKS, GAMES, ROLLS = 36, 15, 20  # With 28 pupils, 302,400 calls.
REPEATS = 3


def fill_a_year(journal: Journal, today: date) -> None:
    """Four weeks are played through the rules, and copied into the weeks before them."""
    madeup.fill(journal, today, 4, GAMES, ROLLS)
    for copy in range(1, WEEKS // 4):
        _copy(journal, ("games", "seats", "events", "marks"), copy, 28 * copy, 0)


def add_classes(journal: Journal, today: date, years: int) -> None:
    """Four a year, each a copy of the first without its events, which no report reads."""
    for number in range(1, 4 * years):
        ago = 364 * (number // 4)
        id = classes.add(journal, f"Class {number}")
        journal.execute(
            "INSERT INTO pupils SELECT id + (?1 << 52), name, ?2 || ' ' || name, nth, listed, ?2,"
            " say_as, limit_s, goal FROM pupils WHERE id < 1 << 52",
            (number, id),
        )
        for copy in range(WEEKS // 4):
            _copy(journal, ("games", "seats", "marks"), 10 * number + copy, ago + 28 * copy, number)
        if ago:
            classes.archive(journal, id, today - timedelta(ago))


def _copy(journal: Journal, tables: tuple[str, ...], copy: int, days: int, pupils: int) -> None:
    shifts = {"id": copy << 52, "game": copy << 52, "pupil": pupils << 52, "day": -days}
    with change(journal):
        for table in tables:
            names = [row[1] for row in journal.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(f"{n} + {shifts[n]}" if n in shifts else n for n in names)
            journal.execute(
                f"INSERT INTO {table} SELECT {values} FROM {table} WHERE {names[0]} < 1 << 52"
            )


def cost_of_a_call(folder: Path, announcer: Announcer, calls: int) -> None:
    """One long game through the loop, the journal and the page's feed. One call in ten is wrong."""
    loop, taken = Loop(announcer, None, None), []
    with Classroom(loop, folder), Page(loop, port=0):
        loop.start(Plan(Setup("chase", ("Ana",), (("goal", "100000"),))))
        umpire = loop.referee.umpire
        assert umpire
        for n in range(calls):
            started = time.process_time()
            for _ in range(4):
                loop.step(loop.now + 1)
            a, b = umpire.game.pairs[0].roll.faces
            loop.tell(0, Equation(a, "*", b, a * b + (n % 10 == 9)))
            loop.step(loop.now)
            taken.append(1000 * (time.process_time() - started))
    for last in (200, calls):
        print(
            f"calls {last - 99} to {last}: {statistics.mean(taken[last - 100 : last]):.1f} ms each"
        )


def timed(name: str, job: Callable[[], object], repeats: int = 1) -> None:
    cpu, wall = [], []
    for _ in range(repeats):
        started = time.process_time(), time.monotonic()
        job()
        cpu.append(time.process_time() - started[0])
        wall.append(time.monotonic() - started[1])
    print(
        f"{name:24} CPU {statistics.median(cpu):5.2f} s, at most {max(cpu):5.2f};"
        f" wall {statistics.median(wall):5.2f} s",
        flush=True,
    )


def fetch(port: int, cookies: str, path: str) -> None:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
    connection.request("GET", f"/teacher/{path}", headers={"Cookie": cookies})
    response = connection.getresponse()
    if response.status != 200 or b"Made-Up" not in response.read():
        raise SystemExit(f"{path} answered {response.status}, or had no pupil in it")
    connection.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--full", action="store_true", help="ten years, not one; merging and deleting"
    )
    full = parser.parse_args().full
    with tempfile.TemporaryDirectory() as scratch, Announcer() as announcer:
        folder, today = Path(scratch, "station"), date.today()
        with opened(folder) as journal:
            fill_a_year(journal, today)
            pupil, class_id = pupils.roster(journal)[1].id, classes.only(journal)
        if full:
            print(f"One class for a year: {(folder / FILE).stat().st_size / 1e6:.0f} MB")
            copy = Path(shutil.copytree(folder, Path(scratch, "copy")))
            timed("an automatic backup", lambda: backups.keep(copy))
            timed("the check at power-on", lambda: mend(copy))
            newest = backups.copies(copy, "automatic")[0]
            timed("merging all of it", lambda: restoring.merge(Path(scratch, "other"), newest))
            timed("deleting a pupil", lambda: deleting.forget(copy, [pupil]))
        with opened(folder) as journal:
            add_classes(journal, today, 10 if full else 1)
            calls, games = (
                journal.execute(f"SELECT count(*) FROM {t}").fetchone()[0]
                for t in ("marks", "games")
            )
        print(f"{calls:,} calls in {games:,} games, {(folder / FILE).stat().st_size / 1e6:.0f} MB")
        half = today - timedelta(weeks=WEEKS // 2)
        pages = {
            "the class": "report",
            "two halves compared": f"report?from={half + timedelta(1)}&earlier_to={half}",
            "one pupil": f"report?pupil={pupil}",
            "print all": "print",
            "CSV": "report.csv",
            "a pupil's log": f"pupils/{pupil}/log",
            "CSV with dates": "days.csv",
        }
        loop = Loop(announcer, None, None)
        classroom = Classroom(loop, folder)
        with Page(loop, port=0) as page:
            teacher.attach(page.app, classroom)
            visit = classroom.pin.change("1234")
            for name, path in pages.items():
                timed(
                    name,
                    partial(fetch, page.port, f"teacher={visit}; class={class_id}", path),
                    REPEATS,
                )
        cost_of_a_call(Path(scratch, "long game"), announcer, 8000 if full else 1000)
        if full:
            timed("its check at power-on", lambda: mend(folder))


if __name__ == "__main__":
    main()
