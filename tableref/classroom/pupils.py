"""The class list, and the guests who have played without being on it."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count

from tableref.classroom.journal import Journal, change, new_id, set_note
from tableref.games.errors import BadInput, quoted
from tableref.games.settings import LONGEST_NAME

LONGEST_FULL_NAME = 100
MOST_PUPILS = 2000
JOINERS = "\u200c\u200d"  # Invisible, but part of the spelling in Persian and Indian scripts.


@dataclass(frozen=True, slots=True)
class Pupil:
    id: int
    name: str
    nth: int  # Among those of the same name, from 1.
    listed: bool

    @property
    def label(self) -> str:
        return self.name if self.nth == 1 else f"{self.name} ({self.nth})"

    @property
    def first_name(self) -> str:
        return self.name.split()[0]


def everyone(journal: Journal) -> list[Pupil]:
    rows = journal.execute("SELECT id, name, nth, listed FROM pupils ORDER BY folded, nth")
    return [Pupil(id, name, nth, bool(listed)) for id, name, nth, listed in rows]


def roster(journal: Journal) -> list[Pupil]:
    return [pupil for pupil in everyone(journal) if pupil.listed]


def get(journal: Journal, id: int) -> Pupil:
    for pupil in everyone(journal):
        if pupil.id == id:
            return pupil
    raise BadInput("that pupil is not on this station")


def numbers(journal: Journal) -> dict[int, int | None]:
    """Every number by which a pupil has been known here, with their own; None if deleted."""
    aliases = dict(journal.execute("SELECT id, pupil FROM aliases"))
    return aliases | {pupil.id: pupil.id for pupil in everyone(journal)}


def with_numbers(journal: Journal) -> dict[Pupil, list[int]]:
    """Everyone's numbers, their own first."""
    query = "SELECT id FROM aliases WHERE pupil = ?"
    return {p: [p.id, *(n for (n,) in journal.execute(query, (p.id,)))] for p in everyone(journal)}


def find(journal: Journal, name: str) -> Pupil | None:
    """By whole name, or by a short name or nickname that fits only one."""
    known, wanted = everyone(journal), folded(name)
    used = journal.execute("SELECT DISTINCT pupil, name FROM seats WHERE name NOTNULL")
    played_as = {pupil for pupil, called in used if folded(called) == wanted}
    fitting = [pupil for pupil in known if folded(pupil.label) == wanted] or [
        pupil
        for pupil in known
        if pupil.id in played_as or (pupil.listed and wanted.rstrip(".") in short_names(pupil))
    ]
    return fitting[0] if len(fitting) == 1 else None


def short_names(pupil: Pupil) -> set[str]:
    return {folded(pupil.first_name), folded(_with_initial(pupil))}


def table_names_used(journal: Journal, id: int) -> set[str]:
    query = "SELECT DISTINCT name FROM seats WHERE pupil = ? AND name NOTNULL"
    return {folded(name) for (name,) in journal.execute(query, (id,))}


def enrol(journal: Journal, names: Sequence[str]) -> int:
    """Lists each name as often as it is given, counting those there. Returns how many are new."""
    with change(journal):
        before, seen, new = set(roster(journal)), Counter[str](), []
        for name in map(tidy, names):
            seen[folded(name)] += 1
            namesakes = [p for (p,) in journal.execute(_NAMESAKES, (folded(name),))]
            if len(namesakes) < seen[folded(name)]:
                new.append(add(journal, name, listed=True))
            else:
                there = namesakes[seen[folded(name)] - 1]
                journal.execute("UPDATE pupils SET listed = 1 WHERE id = ?", (there,))
        listed = [pupil.id for pupil in roster(journal) if pupil not in before]
        if len(before) + len(listed) > MOST_PUPILS:
            raise BadInput(f"a station lists at most {MOST_PUPILS} pupils")
        if listed:
            set_note(journal, "import", {"listed": listed, "new": new})
        return len(listed)


def enrolled(added: int, given: int) -> str:
    there = f" Already on the list: {given - added}." if given > added else ""
    return f"Added {added} pupil{'s' * (added != 1)}.{there}"


def add(journal: Journal, name: str, listed: bool, id: int | None = None) -> int:
    id = new_id() if id is None else id
    row = (id, name, folded(name), _next_nth(journal, name), listed)
    journal.execute("INSERT INTO pupils VALUES (?, ?, ?, ?, ?)", row)
    return id


def rename(journal: Journal, id: int, name: str) -> None:
    name = tidy(name)
    with change(journal):
        pupil = get(journal, id)
        nth = pupil.nth if folded(name) == folded(pupil.name) else _next_nth(journal, name)
        journal.execute(
            "UPDATE pupils SET name = ?, folded = ?, nth = ?, listed = 1 WHERE id = ?",
            (name, folded(name), nth, id),
        )


def combine(journal: Journal, spare: int, kept: int) -> None:
    """Two entries turn out to be one child. A name on the class list outlasts a guest's."""
    with change(journal):
        if get(journal, spare) == get(journal, kept):
            raise BadInput("choose two different pupils")
        if get(journal, spare).listed and not get(journal, kept).listed:
            spare, kept = kept, spare
        for table in ("marks", "seats", "members", "aliases"):
            journal.execute(
                f"UPDATE OR IGNORE {table} SET pupil = ? WHERE pupil = ?", (kept, spare)
            )
        journal.execute("REPLACE INTO aliases VALUES (?, ?)", (spare, kept))
        journal.execute("DELETE FROM pupils WHERE id = ?", (spare,))


def erase(journal: Journal, ids: Collection[int]) -> None:
    """With the events of every game that they sat in. Their classmates keep their marks."""
    with change(journal):
        known, theirs = numbers(journal), "(SELECT game FROM seats WHERE pupil = ?1)"
        for id in {known.get(number) for number in ids} - {None}:
            for table in ("events", "moves"):
                journal.execute(f"DELETE FROM {table} WHERE game IN {theirs}", (id,))
            journal.execute(
                f"""UPDATE games SET start = NULL, drill = NULL, pace = NULL, erased = erased
                | (SELECT sum(1 << seat) FROM seats WHERE game = id AND pupil = ?1)
                WHERE id IN {theirs}""",
                (id,),
            )
            journal.execute("DELETE FROM pupils WHERE id = ?", (id,))
            journal.execute("REPLACE INTO aliases VALUES (?, NULL)", (id,))
        # Only the random numbers stay, so that merging an older backup cannot bring them back.
        journal.executemany("REPLACE INTO aliases VALUES (?, NULL)", [(id,) for id in ids])


def table_names(pupils: Sequence[Pupil]) -> dict[str, int]:
    """What the referee calls each of a group: the shortest name that is theirs alone."""
    forms = [(p.first_name, _with_initial(p), p.name, f"{p.first_name} {p.nth}") for p in pupils]
    used = Counter(form for own in forms for form in set(map(folded, own)))
    names = {}
    for seat, (pupil, own) in enumerate(zip(pupils, forms, strict=True), 1):
        fitting = (f for f in own if used[folded(f)] == 1 and len(f) <= LONGEST_NAME)
        name = next(fitting, f"{pupil.first_name[: LONGEST_NAME - 9]}, seat {seat}")
        names["".join(filter(str.isprintable, name))] = pupil.id
    return names


def tidy(name: str) -> str:
    """One spelling for a name, however it was typed."""
    spaced = " ".join(unicodedata.normalize("NFC", name).split())
    name = "".join(c for c in spaced if c.isprintable() or c in JOINERS).strip(JOINERS + " ")
    if not 0 < len(name) <= LONGEST_FULL_NAME:
        raise BadInput(f"a name has 1 to {LONGEST_FULL_NAME} letters, unlike {quoted(name[:30])}")
    return name


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).replace("’", "'").casefold().split())


_NAMESAKES = "SELECT id FROM pupils WHERE folded = ? ORDER BY listed DESC, nth"


def _next_nth(journal: Journal, name: str) -> int:
    """The lowest that is free, so that one who is added again matches on other stations."""
    taken = set(journal.execute("SELECT nth FROM pupils WHERE folded = ?", (folded(name),)))
    return next(nth for nth in count(1) if (nth,) not in taken)


def _with_initial(pupil: Pupil) -> str:
    first, *others = pupil.name.split()
    return f"{first} {others[-1][0]}" if others else first
