"""How long the teacher's pages take over a school year of 300,000 made-up calls."""

import argparse
import http.client
import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from tableref.classroom import backups, deleting, madeup, pupils, restoring
from tableref.classroom.journal import FILE, Journal, change, opened
from tableref.classroom.mending import mend
from tableref.station.announcer import Announcer
from tableref.station.classroom import Classroom
from tableref.station.loop import Loop
from tableref.web import teacher
from tableref.web.server import Page

WEEKS, GAMES, ROLLS = 36, 15, 20  # With 28 pupils, 302,400 calls.
REPEATS = 3


def fill_a_year(journal: Journal, today: date) -> None:
    """Four weeks are played through the rules, and copied into the weeks before them."""
    madeup.fill(journal, today, 4, GAMES, ROLLS)
    game = "start, length, day - 28 * :copy, dated, boot, uptime, drill, pace, standing, 0, 0, nth"
    copied = {
        "games": ("id", game),
        "seats": ("game", "seat, pupil, name"),
        "events": ("game", "place, event"),
        "marks": ("game", "place, pupil, op, a, b, wrong, seconds"),
    }
    with change(journal):
        for copy in range(1, WEEKS // 4):
            for table, (id, others) in copied.items():
                journal.execute(
                    f"INSERT INTO {table} SELECT {id} + (:copy << 52), {others} FROM {table}"
                    f" WHERE {id} < 1 << 52",
                    {"copy": copy},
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


def fetch(port: int, visit: str, path: str) -> None:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
    connection.request("GET", f"/teacher/{path}", headers={"Cookie": f"teacher={visit}"})
    response = connection.getresponse()
    if response.status != 200 or b"Made-Up" not in response.read():
        raise SystemExit(f"{path} answered {response.status}, or had no pupil in it")
    connection.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="also time merging and deleting")
    full = parser.parse_args().full
    with tempfile.TemporaryDirectory() as scratch, Announcer() as announcer:
        folder, today = Path(scratch, "station"), date.today()
        with opened(folder) as journal:
            fill_a_year(journal, today)
            calls, games = journal.execute(
                "SELECT count(*), count(DISTINCT game) FROM marks"
            ).fetchone()
            pupil = pupils.roster(journal)[1].id
        print(f"{calls:,} calls in {games:,} games, {(folder / FILE).stat().st_size / 1e6:.0f} MB")
        half = today - timedelta(weeks=WEEKS // 2)
        pages = {
            "the class": "report",
            "two halves compared": f"report?from={half + timedelta(1)}&earlier_to={half}",
            "one pupil": f"report?pupil={pupil}",
            "print all": "print",
            "CSV": "report.csv",
        }
        loop = Loop(announcer, None, None)
        with Classroom(loop, folder) as classroom, Page(loop, port=0) as page:
            teacher.attach(page.app, classroom)
            visit = classroom.pin.change("1234")
            for name, path in pages.items():
                timed(name, partial(fetch, page.port, visit, path), REPEATS)
        if full:
            timed("an automatic backup", lambda: backups.keep(folder))
            timed("the check at power-on", lambda: mend(folder))
            newest = backups.copies(folder, "automatic")[0]
            timed("merging all of it", lambda: restoring.merge(Path(scratch, "other"), newest))
            timed("deleting a pupil", lambda: deleting.forget(folder, [pupil]))


if __name__ == "__main__":
    main()
