"""Saved groups of pupils, each with its level for the week."""

import math
from dataclasses import dataclass
from itertools import count

from tableref.classroom import pupils
from tableref.classroom.journal import Journal, change, new_id
from tableref.classroom.names import folded, in_order, tidy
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
    up_to: int = 12

    def setup(self, minutes: int, real_dice: bool = False) -> Setup:
        """The game that it plays, seated in the order of the class list."""
        settings: list[Setting] = [("mode", self.mode), ("operation", self.op)]
        settings += [("minutes", str(minutes)), ("lives", str(LIVES))]
        if self.tables:
            settings.append(("table", *map(str, self.tables)))
        if self.up_to < 12:
            settings.append(("up_to", str(self.up_to)))
        if self.short_answers and not (real_dice and self.op == "/"):  # They show the answer.
            settings.append(("short_answers",))
        return Setup("chase", tuple(pupils.table_names(self.members)), tuple(settings))


def saved(journal: Journal, class_id: int | None = None) -> list[Group]:
    """With no class, those of every class."""
    known, members = (
        pupils.everyone(journal, class_id),
        set(journal.execute("SELECT * FROM members")),
    )
    found = (
        Group(
            id,
            name,
            tuple(pupil for pupil in known if (id, pupil.id) in members),
            mode,
            op,
            tuple(table for table in range(1, 13) if tables >> table & 1),
            bool(short),
            up_to,
        )
        for id, name, mode, op, tables, short, up_to, _ in journal.execute(
            "SELECT * FROM groups WHERE ?1 IS NULL OR class = ?1", (class_id,)
        )
    )
    return sorted(found, key=lambda group: in_order(group.name))


def save(journal: Journal, group: Group) -> int:
    if not 1 <= len(group.members) <= MOST_PLAYERS:
        raise BadInput(f"a group has 1 to {MOST_PLAYERS} pupils, not {len(group.members)}")
    if group.mode not in MODES or group.op not in OPERATIONS.values():
        raise BadInput("choose a way to play and an operation")
    if not {*group.tables, group.up_to} <= set(range(1, 13)):
        raise BadInput("tables run from 1 to 12")
    class_id, *others = {pupil.class_id for pupil in group.members}
    if others:
        raise BadInput("a group's pupils are all of one class")
    id, name = new_id() if group.id is None else group.id, tidy(group.name)
    tables = sum(1 << table for table in set(group.tables))
    with change(journal):
        remove(journal, id)
        if any(folded(other.name) == folded(name) for other in saved(journal, class_id)):
            raise BadInput(f"another group is called {name}; choose a different name")
        row = (id, name, group.mode, group.op, tables, group.short_answers, group.up_to, class_id)
        journal.execute("INSERT INTO groups VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        journal.executemany(
            "INSERT INTO members VALUES (?, ?)", {(id, p.id) for p in group.members}
        )
    return id


def split(journal: Journal, size: int, class_id: int) -> int:
    """Makes even groups of the pupils who are in none, and returns how many."""
    if not 1 <= size <= MOST_PLAYERS:
        raise BadInput(f"a group has 1 to {MOST_PLAYERS} pupils, not {size}")
    with change(journal):
        old = saved(journal, class_id)
        spare = [
            p for p in pupils.roster(journal, class_id) if not any(p in g.members for g in old)
        ]
        if not spare:
            raise BadInput("every pupil on the list is in a group already")
        taken, wanted = {folded(group.name) for group in old}, math.ceil(len(spare) / size)
        names = (f"Group {n}" for n in count(1) if f"group {n}" not in taken)
        for n in range(wanted):
            save(journal, Group(None, next(names), tuple(spare[n::wanted])))
    return wanted


def remove(journal: Journal, id: int) -> None:
    journal.execute("DELETE FROM groups WHERE id = ?", (id,))
