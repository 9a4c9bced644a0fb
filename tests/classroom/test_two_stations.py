"""Random days in two classrooms that share a class, against a plain account of who has which call.

Every call is wrong, with an answer of its own, by which it can be found wherever it has gone.
"""

import io
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from random import Random

import pytest

from tableref.classroom import backups, deleting, pupils, restoring
from tableref.classroom.journal import FILE, opened
from tableref.classroom.mending import mend, tended

NAMES = ("Anabel", "Benedict", "Cyrus", "Dinah")


@dataclass
class Station:
    folder: Path
    pupils: set = field(default_factory=set)
    calls: set = field(default_factory=set)  # In the journal, as (name, answer).
    owed: set = field(default_factory=set)  # All that it has ever had, and has not deleted.
    deleted: set = field(default_factory=set)  # Children who have not been brought back.
    erased: set = field(default_factory=set)  # Their calls, since the last restore.
    ever_deleted: set = field(default_factory=set)
    ever_erased: set = field(default_factory=set)


def calls_in(journal):
    return set(journal.execute("SELECT name, wrong FROM marks JOIN pupils ON id = pupil"))


class Days:
    def __init__(self, seed, root, play):
        self.random, self.play, self.answers = Random(seed), play, count(1000)
        self.stations = [Station(root / "a"), Station(root / "b")]
        self.downloads = []
        for station in self.stations:
            self.enrol(station)

    def enrol(self, station):
        names = self.random.sample(NAMES, 2)
        with tended(station.folder) as journal:
            pupils.enrol(journal, names)
        station.pupils |= set(names)
        station.deleted -= set(names)

    def game(self, station):
        if len(station.pupils) < 2:
            return
        names = self.random.sample(sorted(station.pupils), 2)
        calls = [(name, next(self.answers)) for name in names]
        turns = (
            f"{n} rolls 2 3; {n} says 2 x 3 = {a}; {n} says 2 x 3 = 6; {n} passes" for n, a in calls
        )
        self.play(f"players {' '.join(names)}; mode coach; {'; '.join(turns)}", station.folder)
        station.calls |= set(calls)

    def download(self, station):
        data = b"".join(backups.download(station.folder)[1])
        self.downloads.append((data, set(station.pupils), set(station.calls)))

    def received(self, station):
        self.download(self.random.choice(self.stations))
        data, names, calls = self.random.choice(self.downloads[-4:])
        path = restoring.receive(station.folder, io.BytesIO(data))
        said = {pupil.name for pupil in restoring.preview(station.folder, path).theirs.deleted}
        assert names & station.deleted <= said <= names - station.pupils
        return path, names, calls, said

    def merge(self, station):
        path, names, calls, left_out = self.received(station)
        assert left_out <= set().union(*(each.ever_deleted for each in self.stations))
        restoring.merge(station.folder, path)
        path.unlink()
        station.pupils |= names - left_out
        coming = {call for call in calls if call[0] not in left_out}
        with opened(station.folder) as journal:
            # A call that was deleted before the last restore may go either way, once the
            # teacher has put its child on the list again.
            optional = coming & set().union(*(each.ever_erased for each in self.stations))
            station.calls |= (coming - optional | optional & calls_in(journal)) - station.erased
        backups.keep(station.folder)

    def restore(self, station):
        path, names, calls, _ = self.received(station)
        restoring.restore(station.folder, path)
        path.unlink()
        station.pupils, station.calls, station.erased = set(names), set(calls), set()
        station.deleted -= names

    def delete(self, station):
        if not station.pupils:
            return
        name = self.random.choice(sorted(station.pupils))
        with opened(station.folder) as journal:
            deleting.forget(station.folder, [pupils.find(journal, name).id])
        theirs = {call for call in station.owed if call[0] == name}
        station.erased |= theirs & station.calls
        station.ever_erased |= theirs
        station.calls -= theirs
        station.owed -= theirs
        station.pupils.remove(name)
        station.deleted.add(name)
        station.ever_deleted.add(name)

    def lose_the_journal(self, station):
        if station.pupils:
            (station.folder / FILE).unlink()
            assert mend(station.folder)

    def check(self, station):
        assert not mend(station.folder)
        with opened(station.folder) as journal:
            assert sorted(p.label for p in pupils.everyone(journal)) == sorted(station.pupils)
            reachable = calls_in(journal)
        assert reachable == station.calls
        station.owed |= station.calls
        for path in backups.restorable(station.folder):
            with backups.opened_copy(path) as copy:
                reachable |= calls_in(copy)
        assert reachable == station.owed
        stored = b"".join(path.read_bytes() for path in station.folder.rglob("*") if path.is_file())
        assert [name for name in station.deleted if name.encode() in stored] == []


@pytest.mark.parametrize("seed", range(12))
def test_no_call_is_lost_and_no_deleted_child_comes_back_unannounced(seed, tmp_path, play):
    days = Days(seed, tmp_path, play)
    jobs = [days.enrol, days.download, days.restore, days.delete, days.lose_the_journal]
    jobs += [days.game, days.merge] * 2
    for _ in range(50):
        station = days.random.choice(days.stations)
        days.random.choice(jobs)(station)
        days.check(station)
