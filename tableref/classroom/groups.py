"""Saved groups of pupils, each with its level for the week."""

import math
from dataclasses import dataclass
from itertools import count

from tableref.classroom import pupils
from tableref.classroom.journal import Journal, change, new_id
from tableref.classroom.pupils import Pupil
from tableref.games.chase.setup import MOST_PLAYERS, OPERATIONS
from tableref.games.errors import BadInput
from tableref.games.settings import Setting, Setup

MODES = ("coach", "strict", "classic")
LIVES = 3  # With one life, the slowest child is out first and practises least.


@dataclass(frozen=True, slots=True)
class Group:
    id: int | None  # None until it is saved.
    name: str
    members: tuple[Pupil, ...]
    mode: str = "coach"
    op: str = "*"
    tables: tuple[int, ...] = ()
    short_answers: bool = False

    def setup(self, minutes: int) -> Setup:
        """The game that it plays, seated in the order of the class list."""
        settings: list[Setting] = [("mode", self.mode), ("operation", self.op)]
        settings += [("minutes", str(minutes)), ("lives", str(LIVES))]
        if self.tables:
            settings.append(("table", *map(str, self.tables)))
        if self.short_answers:
            settings.append(("short_answers",))
        return Setup("chase", tuple(pupils.table_names(self.members)), tuple(settings))


def saved(journal: Journal) -> list[Group]:
    known, members = pupils.everyone(journal), set(journal.execute("SELECT * FROM members"))
    return [
        Group(
            id,
            name,
            tuple(pupil for pupil in known if (id, pupil.id) in members),
            mode,
            op,
            tuple(table for table in range(1, 13) if tables >> table & 1),
            bool(short),
        )
        for id, name, mode, op, tables, short in journal.execute(
            "SELECT * FROM groups ORDER BY name COLLATE NOCASE"
        )
    ]


def save(journal: Journal, group: Group) -> int:
    if not 1 <= len(group.members) <= MOST_PLAYERS:
        raise BadInput(f"a group has 1 to {MOST_PLAYERS} pupils, not {len(group.members)}")
    if group.mode not in MODES or group.op not in OPERATIONS.values():
        raise BadInput("choose a way to play and an operation")
    if not set(group.tables) <= set(range(1, 13)):
        raise BadInput("tables run from 1 to 12")
    id, name = new_id() if group.id is None else group.id, pupils.tidy(group.name)
    tables = sum(1 << table for table in set(group.tables))
    with change(journal):
        remove(journal, id)
        if any(pupils.folded(other.name) == pupils.folded(name) for other in saved(journal)):
            raise BadInput(f"another group is called {name}; choose a different name")
        row = (id, name, group.mode, group.op, tables, group.short_answers)
        journal.execute("INSERT INTO groups VALUES (?, ?, ?, ?, ?, ?)", row)
        journal.executemany(
            "INSERT INTO members VALUES (?, ?)", {(id, p.id) for p in group.members}
        )
    return id


def split(journal: Journal, size: int) -> int:
    """Makes even groups of the pupils who are in none, and returns how many."""
    if not 1 <= size <= MOST_PLAYERS:
        raise BadInput(f"a group has 1 to {MOST_PLAYERS} pupils, not {size}")
    with change(journal):
        old = saved(journal)
        spare = [p for p in pupils.roster(journal) if not any(p in g.members for g in old)]
        if not spare:
            raise BadInput("every pupil on the list is in a group already")
        taken, wanted = {pupils.folded(group.name) for group in old}, math.ceil(len(spare) / size)
        names = (f"Group {n}" for n in count(1) if f"group {n}" not in taken)
        for n in range(wanted):
            save(journal, Group(None, next(names), tuple(spare[n::wanted])))
    return wanted


def remove(journal: Journal, id: int) -> None:
    journal.execute("DELETE FROM groups WHERE id = ?", (id,))
