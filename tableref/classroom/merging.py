"""Copies one journal's pupils, groups and games into another, adding nothing twice."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tableref.classroom import groups, pupils
from tableref.classroom.journal import Journal, change

Matched = Mapping[int, int | None]  # Our pupil for each of theirs; None for one deleted here.


def merge(ours: Journal, theirs: Journal) -> int:
    """Returns how many games were new or had gone further."""
    with change(ours):
        merge_pupils(ours, theirs)
        matched = numbers(ours)
        merge_groups(ours, theirs, matched)
        games = theirs.execute("SELECT id FROM games").fetchall()
        return sum(merge_game(ours, theirs, id, matched) for (id,) in games)


def numbers(journal: Journal) -> dict[int, int | None]:
    """Every number by which a pupil has been known here."""
    aliases = dict(journal.execute("SELECT id, pupil FROM aliases"))
    return aliases | {pupil.id: pupil.id for pupil in pupils.everyone(journal)}


def merge_pupils(ours: Journal, theirs: Journal) -> None:
    """A pupil is known by number, or else by name, as when each station imported the list."""
    known = numbers(ours)
    incoming, also = pupils.everyone(theirs), theirs.execute("SELECT * FROM aliases").fetchall()
    matched = {pupil: known[id] for id, pupil in also if pupil is not None and id in known}
    matched |= {pupil.id: known[pupil.id] for pupil in incoming if pupil.id in known}
    for pupil in incoming:
        if pupil.id not in matched:
            same = "SELECT id FROM pupils WHERE folded = ? AND nth = ?"
            row = ours.execute(same, (pupils.folded(pupil.name), pupil.nth)).fetchone()
            if row and row[0] not in matched.values():
                matched[pupil.id] = row[0]
            else:
                matched[pupil.id] = pupils.add(ours, pupils.tidy(pupil.name), False, pupil.id)
        if pupil.listed:
            ours.execute("UPDATE pupils SET listed = 1 WHERE id = ?", (matched[pupil.id],))
    new = [(id, matched.get(pupil)) for id, pupil in also] + list(matched.items())
    new = [(id, pupil) for id, pupil in new if id not in known and id != pupil]
    ours.executemany("INSERT OR IGNORE INTO aliases VALUES (?, ?)", new)


def merge_groups(ours: Journal, theirs: Journal, matched: Matched) -> None:
    """Where both have a group of one name, ours stands."""
    known = {pupil.id: pupil for pupil in pupils.everyone(ours)}
    have = {key for group in groups.saved(ours) for key in (group.id, pupils.folded(group.name))}
    for group in groups.saved(theirs):
        members = tuple({known[id] for p in group.members if (id := matched[p.id]) is not None})
        if members and not have & {group.id, pupils.folded(group.name)}:
            groups.save(ours, replace(group, members=members))


def merge_game(ours: Journal, theirs: Journal, id: int, matched: Matched) -> bool:
    def rows(table: str) -> list[tuple[int, ...]]:
        return theirs.execute(f"SELECT * FROM {table} WHERE game = ?", (id,)).fetchall()

    progress = "SELECT length, dated FROM games WHERE id = ?"
    here, there = (journal.execute(progress, (id,)).fetchone() for journal in (ours, theirs))
    if here and here >= there:
        return False
    game = theirs.execute("SELECT * FROM games WHERE id = ?", (id,)).fetchone()
    seats, marks, events = rows("seats"), rows("marks"), rows("events")
    if any(matched[seat[2]] is None for seat in seats):  # Its events name a deleted pupil.
        game, events = (id, None, *game[2:7], None, None), []
    seats, marks = (
        [(*row[:2], pupil, *row[3:]) for row in table if (pupil := matched[row[2]]) is not None]
        for table in (seats, marks)
    )
    ours.execute("DELETE FROM games WHERE id = ?", (id,))
    for table, new in {"games": [game], "seats": seats, "marks": marks, "events": events}.items():
        insert(ours, table, new)
    return True


def insert(journal: Journal, table: str, rows: Sequence[Sequence[object]]) -> None:
    if rows:
        journal.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)
