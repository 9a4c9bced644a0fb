"""Compares two journals, and copies into one what only the other has. It never takes away."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from tableref.classroom import classes, groups, pupils
from tableref.classroom.classes import Class
from tableref.classroom.groups import Group
from tableref.classroom.journal import NEXT_GAME, Journal, change
from tableref.classroom.names import folded
from tableref.classroom.pupils import Pupil

WasDeleted = Callable[[str], bool]  # By a name.


@dataclass(slots=True)
class Difference:
    """What their journal has and ours lacks."""

    matched: dict[int, int | None] = field(default_factory=dict)  # Our number for each of theirs.
    homes: dict[int, int] = field(default_factory=dict)  # The same, for classes.
    classes: list[Class] = field(default_factory=list)
    pupils: list[Pupil] = field(default_factory=list)
    deleted: list[Pupil] = field(default_factory=list)  # Theirs, who were deleted from ours.
    groups: list[Group] = field(default_factory=list)
    games: dict[int, set[int]] = field(default_factory=dict)  # With the seats to take from each.

    @property
    def has_more(self) -> bool:
        return bool(self.pupils or self.deleted or self.games)


def compare(
    ours: Journal, theirs: Journal, was_deleted: WasDeleted = lambda _: False
) -> Difference:
    found = _match_pupils(ours, theirs, was_deleted)
    found.groups = list(_new_groups(ours, theirs, found))
    found.games = dict(_new_games(ours, theirs, found.matched))
    return found


def merge(ours: Journal, theirs: Journal, was_deleted: WasDeleted) -> Difference:
    with change(ours):
        found = compare(ours, theirs, was_deleted)
        _add_pupils(ours, theirs, found)
        for group in found.groups:
            groups.save(ours, group)
        for id, seats in found.games.items():
            _add_game(ours, theirs, id, seats, found.matched)
        ours.executemany(
            "INSERT OR IGNORE INTO absences VALUES (?, ?)",
            [
                (mine, day)
                for pupil, day in theirs.execute("SELECT pupil, day FROM absences")
                if (mine := found.matched[pupil])
            ],
        )
        # A date that has become known, and the teacher's latest word on whether a game counts.
        ours.executemany(
            "UPDATE games SET day = ?, dated = 1 WHERE id = ? AND NOT dated",
            theirs.execute("SELECT day, id FROM games WHERE dated"),
        )
        ours.executemany(
            "UPDATE games SET standing = ?1, revision = ?2 WHERE id = ?3 AND revision < ?2",
            theirs.execute("SELECT standing, revision, id FROM games WHERE revision"),
        )
        return found


def _match_pupils(ours: Journal, theirs: Journal, was_deleted: WasDeleted) -> Difference:
    """A pupil is known by number, or else by name, as when each station imported the list."""
    known, found = pupils.numbers(ours), Difference()
    incoming = pupils.with_numbers(theirs)
    for pupil, ids in incoming.items():
        if same := [known[id] for id in ids if known.get(id) is not None]:
            found.matched[pupil.id] = same[0]
    taken = set(found.matched.values())
    free = {(p.class_id, folded(p.label)): p for p in pupils.everyone(ours) if p.id not in taken}
    found.homes = {one.id: _home(ours, theirs, one, found.matched) for one in classes.every(theirs)}
    for pupil, ids in incoming.items():
        if pupil.id in found.matched:
            continue
        namesake = free.pop((found.homes[pupil.class_id], folded(pupil.label)), None)
        deleted = any(id in known for id in ids) or was_deleted(pupil.label)
        # Only the teacher brings a deleted pupil back, and not a guest who takes the name.
        if namesake and (namesake.listed or not (deleted and pupil.listed)):
            found.matched[pupil.id] = namesake.id
        else:
            found.matched[pupil.id] = None if deleted else pupil.id
            (found.deleted if deleted else found.pupils).append(pupil)
    needed = {found.homes[p.class_id] for p in found.pupils} - {c.id for c in classes.every(ours)}
    found.classes = [one for one in classes.every(theirs) if one.id in needed]
    return found


def _home(ours: Journal, theirs: Journal, one: Class, matched: dict[int, int | None]) -> int:
    """A class is known by number, by its pupils' numbers, or by name. Or else it is new."""
    mine, members = classes.every(ours), pupils.everyone(theirs, one.id)
    if one.id in (other.id for other in mine):
        return one.id
    homes = Counter(pupils.get(ours, id).class_id for p in members if (id := matched.get(p.id)))
    if 2 * homes.total() > len(members):
        return homes.most_common(1)[0][0]
    names = {folded(pupil.label) for pupil in members}
    alike = [other for other in mine if (other.archived is None) == (one.archived is None)]
    for other in alike:
        if folded(other.label) == folded(one.label):
            return other.id
    for other in alike:  # The same list may have been given a name at one station only.
        shared = names & {folded(pupil.label) for pupil in pupils.everyone(ours, other.id)}
        if classes.UNNAMED in (one.name, other.name) and 2 * len(shared) > len(names):
            return other.id
    return one.id


def _new_groups(ours: Journal, theirs: Journal, found: Difference) -> Iterator[Group]:
    here, ids = {p.id: p for p in pupils.everyone(ours)}, {g.id for g in groups.saved(ours)}
    here |= {p.id: replace(p, class_id=found.homes[p.class_id]) for p in found.pupils}
    for their_class, home in found.homes.items():
        offered = []
        for group in groups.saved(theirs, their_class):
            members = {here[id] for p in group.members if (id := found.matched[p.id])}
            if group.id not in ids and (kept := tuple(p for p in members if p.class_id == home)):
                offered.append(replace(group, members=kept))
        yield from _named_apart(offered, groups.saved(ours, home))


def _named_apart(offered: Sequence[Group], ours: Sequence[Group]) -> Iterator[Group]:
    """Theirs gets a number after its name, if a different group of ours has that name."""

    def what(group: Group) -> object:
        return replace(group, id=None, name="", members=()), {p.id for p in group.members}

    have = {folded(group.name): group for group in ours}
    for group in offered:
        for nth in count(1):
            name = group.name if nth == 1 else f"{group.name[:90]} ({nth})"
            if not (other := have.get(folded(name))):
                have[folded(name)] = replace(group, name=name)
                yield replace(group, name=name)
            if not other or what(other) == what(group):
                break


def _new_games(
    ours: Journal, theirs: Journal, matched: dict[int, int | None]
) -> Iterator[tuple[int, set[int]]]:
    here = {id: row for id, *row in ours.execute("SELECT id, length, erased FROM games")}
    seated = set(ours.execute("SELECT game, seat FROM seats"))
    offered = defaultdict(set)
    for id, seat, pupil in theirs.execute("SELECT game, seat, pupil FROM seats"):
        if matched[pupil] is not None:
            offered[id].add(seat)
    for id, length in theirs.execute("SELECT id, length FROM games ORDER BY nth"):
        our_length, erased = here.get(id, (-1, 0))
        seats = {
            seat
            for seat in offered[id]
            if (length > our_length if (id, seat) in seated else not erased >> seat & 1)
        }
        if seats or length > our_length:
            yield id, seats


def _add_pupils(ours: Journal, theirs: Journal, found: Difference) -> None:
    for new in found.classes:
        ours.execute(
            "INSERT INTO classes VALUES (?, ?, ?)",
            (new.id, new.name, new.archived and new.archived.toordinal()),
        )
    for pupil in found.pupils:
        pupils.add(ours, pupil.name, False, found.homes[pupil.class_id], pupil.id)
        pupils.adjust(ours, pupil.id, pupil.say_as, pupil.limit_s, pupil.goal)
    if found.classes:
        classes.drop_unused(ours)
    known = pupils.numbers(ours)
    for pupil in pupils.roster(theirs):
        ours.execute("UPDATE pupils SET listed = 1 WHERE id = ?", (found.matched[pupil.id],))
    for id, their_pupil in pupils.numbers(theirs).items():
        if known.get(id) is None:
            mine = their_pupil and found.matched[their_pupil]
            ours.execute("REPLACE INTO aliases VALUES (?, ?)", (id, mine))


def _add_game(
    ours: Journal, theirs: Journal, id: int, seats: set[int], matched: dict[int, int | None]
) -> None:
    def rows(table: str) -> list[tuple[int, ...]]:
        return theirs.execute(f"SELECT * FROM {table} WHERE game = ?", (id,)).fetchall()

    first = "id, day, dated, boot, uptime, standing, revision"
    ours.execute(
        f"INSERT OR IGNORE INTO games ({first}, length, nth)"
        f" VALUES (?, ?, ?, ?, ?, ?, ?, 0, {NEXT_GAME})",
        theirs.execute(f"SELECT {first} FROM games WHERE id = ?", (id,)).fetchone(),
    )
    taken = {pupil for _, seat, pupil, *_ in rows("seats") if seat in seats}
    ours.executemany(
        "DELETE FROM marks WHERE game = ? AND pupil = ?", [(id, matched[p]) for p in taken]
    )
    for table in ("seats", "marks"):
        _put(ours, table, [(*r[:2], matched[r[2]], *r[3:]) for r in rows(table) if r[2] in taken])
    (seated,) = ours.execute("SELECT count(*) FROM seats WHERE game = ?", (id,)).fetchone()
    query = "SELECT length, seconds, streak, start, drill, pace FROM games WHERE id = ?"
    length, seconds, streak, *told = theirs.execute(query, (id,)).fetchone()
    whole = seated == len(rows("seats"))  # Or its events would name a deleted pupil.
    if ours.execute(
        "UPDATE games SET length = ?1, start = ?2, drill = ?3, pace = ?4, seconds = ?6, streak = ?7"
        " WHERE id = ?5 AND length <= ?1",
        (length, *(told if whole else [None] * 3), id, seconds, streak),
    ).rowcount:
        ours.execute("DELETE FROM events WHERE game = ?", (id,))
        _put(ours, "events", rows("events") if whole else [])


def _put(journal: Journal, table: str, rows: Sequence[Sequence[object]]) -> None:
    if rows:
        journal.executemany(f"REPLACE INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)
