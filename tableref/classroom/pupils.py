"""The class list, and the guests who have played without being on it."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count

from tableref.classroom import classes
from tableref.classroom.journal import Journal, change, new_id, set_note
from tableref.classroom.names import folded, in_order, tidy
from tableref.games.errors import BadInput
from tableref.games.settings import LONGEST_NAME

MOST_PUPILS = 2000
LIMITS_S = (1.5, 12)
UNTIMED = 0
FIELDS = "id, name, nth, listed, class, say_as, limit_s, goal"


@dataclass(frozen=True, slots=True)
class Pupil:
    id: int
    name: str
    nth: int  # Among those of the same name in the class, from 1.
    listed: bool
    class_id: int
    say_as: str | None = None  # The first name, spelt as it sounds.
    limit_s: float | None = None  # For a fluent answer, or UNTIMED. None leaves it to the station.
    goal: int | None = None  # For the one-minute check.

    @property
    def label(self) -> str:
        return self.name if self.nth == 1 else f"{self.name} ({self.nth})"

    @property
    def first_name(self) -> str:
        return self.name.split()[0]


def everyone(journal: Journal, class_id: int | None = None) -> list[Pupil]:
    """With no class, those of every class."""
    return _where(journal, "?1 IS NULL OR class = ?1", class_id)


def roster(journal: Journal, class_id: int | None = None) -> list[Pupil]:
    return [pupil for pupil in everyone(journal, class_id) if pupil.listed]


def current(journal: Journal, class_id: int | None = None) -> list[Pupil]:
    """With no class, those of every class that is not archived."""
    if class_id is not None:
        return everyone(journal, class_id)
    return _where(journal, "class IN (SELECT id FROM classes WHERE archived IS NULL)")


def get(journal: Journal, id: int) -> Pupil:
    for pupil in _where(journal, "id = ?", id):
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


def find(journal: Journal, name: str, class_id: int | None = None) -> Pupil | None:
    """By whole name, or by a short name or nickname that fits only one."""
    fitting = _fitting(journal, name, current(journal, class_id))
    return fitting[0] if len(fitting) == 1 else None


def at_the_table(journal: Journal, name: str, players: Sequence[str]) -> tuple[Pupil | None, int]:
    """Who a player is, and their class. Between namesakes, the other players' class decides."""
    known = current(journal)
    votes = Counter(
        c for one in players for c in {p.class_id for p in _fitting(journal, one, known)}
    )
    (likely, most), (_, next_most), *_ = [*votes.most_common(2), (0, 0), (0, 0)]
    found = find(journal, name, likely) if most > next_most else None
    guests = (p for p in known if not p.listed and folded(p.name) == folded(name))
    found = found or find(journal, name) or next(guests, None)
    return found, likely or classes.current(journal)[0].id


def short_names(pupil: Pupil) -> set[str]:
    return {folded(pupil.first_name), folded(_with_initial(pupil))}


def table_names_used(journal: Journal, id: int) -> set[str]:
    query = "SELECT DISTINCT name FROM seats WHERE pupil = ? AND name NOTNULL"
    return {folded(name) for (name,) in journal.execute(query, (id,))}


def enrol(journal: Journal, names: Sequence[str], class_id: int | None = None) -> int:
    """Lists each name as often as it is given, counting those there. Returns how many are new."""
    with change(journal):
        class_id = class_id or classes.only(journal)
        before, seen, new = set(roster(journal, class_id)), Counter[str](), []
        for name in map(tidy, names):
            seen[folded(name)] += 1
            namesakes = [p for (p,) in journal.execute(_NAMESAKES, (_key(name, class_id),))]
            if len(namesakes) < seen[folded(name)]:
                new.append(add(journal, name, True, class_id))
            else:
                there = namesakes[seen[folded(name)] - 1]
                journal.execute("UPDATE pupils SET listed = 1 WHERE id = ?", (there,))
        listed = [pupil.id for pupil in roster(journal, class_id) if pupil not in before]
        if len(before) + len(listed) > MOST_PUPILS:
            raise BadInput(f"a class lists at most {MOST_PUPILS} pupils")
        if listed:
            set_note(journal, "import", {"listed": listed, "new": new, "class": class_id})
        return len(listed)


def enrolled(added: int, given: int) -> str:
    there = f" Already on the list: {given - added}." if given > added else ""
    return f"Added {added} pupil{'s' * (added != 1)}.{there}"


def add(journal: Journal, name: str, listed: bool, class_id: int, id: int | None = None) -> int:
    id, key = new_id() if id is None else id, _key(name, class_id)
    row = (id, name, key, _next_nth(journal, key), listed, class_id)
    journal.execute("INSERT INTO pupils VALUES (?, ?, ?, ?, ?, ?, NULL, NULL, NULL)", row)
    return id


def rename(journal: Journal, id: int, name: str) -> None:
    with change(journal):
        _file(journal, pupil := get(journal, id), tidy(name), pupil.class_id)


def move(journal: Journal, id: int, class_id: int) -> None:
    """With all their results. They leave their groups."""
    with change(journal):
        if (pupil := get(journal, id)).class_id != classes.get(journal, class_id).id:
            _file(journal, pupil, pupil.name, class_id)
            journal.execute("DELETE FROM members WHERE pupil = ?", (id,))


def adjust(
    journal: Journal, id: int, say_as: str | None, limit_s: float | None, goal: int | None
) -> None:
    if limit_s not in (None, UNTIMED) and not LIMITS_S[0] <= (limit_s or 0) <= LIMITS_S[1]:
        raise BadInput("a limit is from {} to {} seconds".format(*LIMITS_S))
    if goal is not None and not 1 <= goal <= 99:
        raise BadInput("a goal is from 1 to 99 right answers")
    journal.execute(
        "UPDATE pupils SET say_as = ?, limit_s = ?, goal = ? WHERE id = ?",
        (tidy(say_as) if say_as and say_as.strip() else None, limit_s, goal, id),
    )


def combine(journal: Journal, spare: int, kept: int) -> None:
    """Two entries turn out to be one child. A name on the class list outlasts a guest's."""
    with change(journal):
        if get(journal, spare) == get(journal, kept):
            raise BadInput("choose two different pupils")
        if get(journal, spare).listed and not get(journal, kept).listed:
            spare, kept = kept, spare
        if get(journal, spare).class_id != get(journal, kept).class_id:
            journal.execute("DELETE FROM members WHERE pupil = ?", (spare,))
        for table in ("marks", "seats", "members", "aliases", "absences"):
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


def _where(journal: Journal, condition: str, *values: object) -> list[Pupil]:
    rows = journal.execute(f"SELECT {FIELDS} FROM pupils WHERE {condition}", values)
    found = (Pupil(id, name, nth, bool(listed), *rest) for id, name, nth, listed, *rest in rows)
    return sorted(found, key=lambda pupil: (in_order(pupil.name), pupil.nth))


def _fitting(journal: Journal, name: str, known: Sequence[Pupil]) -> list[Pupil]:
    wanted = folded(name)
    return [pupil for pupil in known if folded(pupil.label) == wanted] or [
        pupil
        for pupil in known
        if (pupil.listed and wanted.rstrip(".") in short_names(pupil))
        or wanted in table_names_used(journal, pupil.id)
    ]


def _file(journal: Journal, pupil: Pupil, name: str, class_id: int) -> None:
    key = _key(name, class_id)
    nth = pupil.nth if key == _key(pupil.name, pupil.class_id) else _next_nth(journal, key)
    journal.execute(
        "UPDATE pupils SET name = ?, folded = ?, nth = ?, class = ?, listed = 1 WHERE id = ?",
        (name, key, nth, class_id, pupil.id),
    )


def _key(name: str, class_id: int) -> str:
    """Equal for namesakes in one class."""
    return f"{class_id} {folded(name)}"


_NAMESAKES = "SELECT id FROM pupils WHERE folded = ? ORDER BY listed DESC, nth"


def _next_nth(journal: Journal, key: str) -> int:
    """The lowest that is free, so that one who is added again matches on other stations."""
    taken = set(journal.execute("SELECT nth FROM pupils WHERE folded = ?", (key,)))
    return next(nth for nth in count(1) if (nth,) not in taken)


def _with_initial(pupil: Pupil) -> str:
    first, *others = pupil.name.split()
    return f"{first} {others[-1][0]}" if others else first
