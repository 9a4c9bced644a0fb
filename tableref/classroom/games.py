"""Writes a game to the journal as it is played, and reads it back."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass
from typing import Any

from tableref.classroom import pupils
from tableref.classroom.coding import decode, encode
from tableref.classroom.dates import Stamp
from tableref.classroom.journal import NEXT_GAME, Journal, change, new_id
from tableref.classroom.marks import LONGEST_S, Marker
from tableref.classroom.standings import Standing
from tableref.games.chase.setup import MOST_PLAYERS
from tableref.games.match import Event, Match, Resumed
from tableref.games.settings import Setup

Seated = Mapping[str, int | None]  # Pupils by their name at the table; None for a computer.


@dataclass(frozen=True, slots=True)
class Stored:
    id: int
    setup: Setup
    details: dict[str, Any]  # Whatever else the station needs to take it up again.
    events: list[Event]
    moves: list[Event]
    pupils: dict[int, int]  # By seat.
    standing: Standing


class Scribe:
    """Keeps the journal level with one match. After a failed write, the next one catches up."""

    def __init__(
        self,
        setup: Setup,
        match: Match[Any],
        details: Mapping[str, Any],
        seated: Seated,
        id: int | None = None,
        standing: Standing = "counts",
    ) -> None:
        self.id = new_id() if id is None else id
        self.pupils: dict[int, int] = {}  # By seat.
        self._match, self._seated, self._standing = match, seated, standing
        self._start = json.dumps({**asdict(setup), "details": details}, ensure_ascii=False)
        self._marker = Marker(setup) if setup.game == "chase" else None
        self._marked, self._founders = 0, len(setup.players)
        self._seconds = self._newest = 0.0
        self.start_over()

    @property
    def behind(self) -> bool:
        return self._written != (len(self._match.events), len(self._match.moves))

    def start_over(self) -> None:
        """The journal may have been replaced by an older one."""
        self._written: tuple[int, int] | None = None

    def write(self, journal: Journal, stamp: Stamp) -> None:
        match, (events, moves) = self._match, self._written or (0, 0)
        marker = self._marker
        self._catch_up()
        with change(journal):
            if self._written is None:
                journal.execute(
                    "INSERT OR IGNORE INTO games"
                    " (id, start, standing, day, dated, boot, uptime, length, nth)"
                    f" VALUES (?, ?, ?, ?, ?, ?, ?, 0, {NEXT_GAME})",
                    (self.id, self._start, self._standing, *astuple(stamp)),
                )
            seats = self._seat(journal)
            self._append(journal, "events", match.events, events)
            self._append(journal, "moves", match.moves, moves)
            if marker:
                self._write_marks(journal, marker, seats)
            drill = (marker and marker.drill()) or (None, None)
            streak = marker.game.tally.best_streak if marker and not marker.game.competing else None
            journal.execute(
                "UPDATE games SET length = ?, seconds = ?, streak = ?, drill = ?, pace = ?"
                " WHERE id = ?",
                (len(match.events), self._seconds, streak, *drill, self.id),
            )
        self._written, self.pupils = (len(match.events), len(match.moves)), seats
        if marker:
            marker.settled = len(marker.game.calls)

    def _catch_up(self) -> None:
        for event in self._match.events[self._marked :]:
            if not isinstance(event, Resumed):
                self._seconds += min(event.at - self._newest, LONGEST_S)
            self._newest = event.at
            if self._marker:
                self._marker.take(event)
        self._marked = len(self._match.events)

    def _seat(self, journal: Journal) -> dict[int, int]:
        """Every person named in a game is a pupil or a guest, so that they can be deleted."""
        players = self._match.state.players
        for seat, name in [*enumerate(players)][self._founders :]:
            # Someone whose joining was taken back is still named in the events.
            journal.execute(
                "UPDATE seats SET seat = (SELECT max(max(seat), ?4) + 1 FROM seats WHERE game = ?1)"
                " WHERE game = ?1 AND seat = ?2 AND name != ?3",
                (self.id, seat, name, MOST_PLAYERS),
            )
        seats = dict(journal.execute("SELECT seat, pupil FROM seats WHERE game = ?", (self.id,)))
        for seat, name in enumerate(players):
            if seat in seats or (name in self._seated and self._seated[name] is None):
                continue
            known = {pupil.id for pupil in pupils.everyone(journal)}
            if (pupil := self._seated.get(name)) not in known:
                found, class_id = pupils.at_the_table(journal, name, players)
                taken = found and found.id in seats.values() and found.label != name
                pupil = (
                    found.id if found and not taken else pupils.add(journal, name, False, class_id)
                )
            row = (self.id, seat, pupil, name)
            journal.execute("INSERT INTO seats VALUES (?, ?, ?, ?, 0)", row)
            seats[seat] = pupil
        return seats

    def _append(self, journal: Journal, table: str, events: Sequence[Event], since: int) -> None:
        rows = ((self.id, place, encode(e)) for place, e in enumerate(events[since:], since))
        journal.executemany(f"REPLACE INTO {table} VALUES (?, ?, ?)", rows)

    def _write_marks(self, journal: Journal, marker: Marker, seats: dict[int, int]) -> None:
        since = marker.settled if self._written else 0
        journal.execute("DELETE FROM marks WHERE game = ? AND place >= ?", (self.id, since))
        journal.executemany(
            "INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (self.id, place, seats[mark.seat], *astuple(mark)[1:])
                for place, mark in marker.marks(since).items()
                if mark.seat in seats
            ),
        )
        journal.executemany(
            "UPDATE seats SET unheard = ?1 WHERE game = ?2 AND seat = ?3 AND unheard IS NOT ?1",
            ((times, self.id, seat) for seat, times in marker.unheard.items()),
        )


def read(journal: Journal, id: int) -> Stored | None:
    """None for a game that is gone. Raises ValueError for one that makes no sense."""
    row = journal.execute("SELECT start, standing FROM games WHERE id = ?", (id,)).fetchone()
    if not row or row[0] is None:
        return None
    start = json.loads(row[0])
    setup = Setup(start["game"], tuple(start["players"]), tuple(map(tuple, start["settings"])))
    events, moves = (
        [decode(setup.game, text) for (text,) in journal.execute(query, (id,))]
        for query in (
            f"SELECT event FROM {table} WHERE game = ? ORDER BY place"
            for table in ("events", "moves")
        )
    )
    seats = dict(journal.execute("SELECT seat, pupil FROM seats WHERE game = ?", (id,)))
    return Stored(id, setup, start["details"], events, moves, seats, row[1])


def pace_and_best(journal: Journal, id: int) -> tuple[float, float] | None:
    """Of finished practice: its pace, and its player's best at the same drill before."""
    row = journal.execute(
        """
        SELECT this.pace, max(other.pace) FROM games this
        JOIN seats mine ON mine.game = this.id JOIN seats theirs ON theirs.pupil = mine.pupil
        JOIN games other ON other.id = theirs.game AND other.drill = this.drill
        WHERE this.id = ?1 AND other.id != ?1 AND other.standing = 'counts'
        """,
        (id,),
    ).fetchone()
    return None if not row[1] else (row[0], row[1])


def best_streak(journal: Journal, together: Collection[int]) -> int:
    """In the games that all these pupils played."""
    (best,) = journal.execute(
        f"""SELECT max(streak) FROM games WHERE standing = 'counts' AND id IN
        (SELECT game FROM seats WHERE pupil IN ({",".join("?" * len(together))})
        GROUP BY game HAVING count(*) = ?)""",
        (*together, len(together)),
    ).fetchone()
    return int(best or 0)


def sat_in(journal: Journal, pupil: int) -> list[int]:
    return [id for (id,) in journal.execute("SELECT game FROM seats WHERE pupil = ?", (pupil,))]
