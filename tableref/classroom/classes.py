"""The classes that share a station. There is always one that is not archived."""

from dataclasses import dataclass
from datetime import date

from tableref.classroom.journal import Journal, change, new_id
from tableref.classroom.names import folded, in_order, tidy
from tableref.games.errors import BadInput, quoted

UNNAMED = "My class"


@dataclass(frozen=True, slots=True)
class Class:
    id: int
    name: str
    archived: date | None = None

    @property
    def label(self) -> str:
        """Next year may have a class of the same name."""
        return f"{self.name} ({self.archived})" if self.archived else self.name


def every(journal: Journal) -> list[Class]:
    """The archived ones last."""
    rows = journal.execute("SELECT id, name, archived FROM classes")
    found = (Class(id, name, day and date.fromordinal(day)) for id, name, day in rows)
    return sorted(found, key=lambda one: (bool(one.archived), in_order(one.label)))


def current(journal: Journal) -> list[Class]:
    return [one for one in every(journal) if not one.archived]


def get(journal: Journal, id: int) -> Class:
    for one in every(journal):
        if one.id == id:
            return one
    raise BadInput("that class is not on this station")


def find(journal: Journal, name: str) -> Class:
    known = every(journal)
    fitting = [one for one in known if folded(one.label) == folded(name)] or [
        one for one in known if folded(one.name) == folded(name)
    ]
    if len(fitting) != 1:
        labels = ", ".join(quoted(one.label) for one in known)
        raise BadInput(f"no one class is called {quoted(name[:40])}; use one of {labels}")
    return fitting[0]


def only(journal: Journal) -> int:
    """For whoever names no class."""
    first, *others = current(journal)
    if others:
        names = ", ".join(quoted(one.name) for one in (first, *others))
        raise BadInput(
            f"there are several classes; give --class with one of {names}, or a new name"
        )
    return first.id


def named(journal: Journal, name: str) -> int:
    """The current class of that name, made if there is none."""
    same = (one.id for one in current(journal) if folded(one.name) == folded(tidy(name)))
    return next(same, None) or add(journal, name)


def add(journal: Journal, name: str) -> int:
    with change(journal):
        id = new_id()
        journal.execute("INSERT INTO classes VALUES (?, ?, NULL)", (id, _free(journal, name, id)))
        drop_unused(journal)
    return id


def drop_unused(journal: Journal) -> None:
    """The class that a station starts with gives way to any other, while it is empty."""
    journal.execute(
        """DELETE FROM classes WHERE name = ?1 AND id NOT IN (SELECT class FROM pupils) AND EXISTS
        (SELECT 1 FROM classes other WHERE other.archived IS NULL AND other.id != classes.id)""",
        (UNNAMED,),
    )


def rename(journal: Journal, id: int, name: str) -> None:
    with change(journal):
        name = tidy(name) if get(journal, id).archived else _free(journal, name, id)
        journal.execute("UPDATE classes SET name = ? WHERE id = ?", (name, id))


def archive(journal: Journal, id: int, today: date) -> None:
    with change(journal):
        query = "UPDATE classes SET archived = coalesce(archived, ?) WHERE id = ?"
        journal.execute(query, (today.toordinal(), id))
        _keep_one(journal)


def bring_back(journal: Journal, id: int) -> None:
    with change(journal):
        journal.execute("UPDATE classes SET archived = NULL WHERE id = ?", (id,))
        drop_unused(journal)
        _free(journal, get(journal, id).name, id)


def remove_if_empty(journal: Journal, id: int) -> None:
    with change(journal):
        query = "DELETE FROM classes WHERE id = ? AND id NOT IN (SELECT class FROM pupils)"
        journal.execute(query, (id,))
        _keep_one(journal)


def _keep_one(journal: Journal) -> None:
    if not current(journal):
        add(journal, UNNAMED)


def _free(journal: Journal, name: str, id: int) -> str:
    name = tidy(name)
    if any(folded(one.name) == folded(name) for one in current(journal) if one.id != id):
        raise BadInput(f"another class is called {name}; rename one of them")
    return name
