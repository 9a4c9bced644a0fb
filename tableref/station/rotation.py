"""Calls each queued group to the table in turn, while the teacher is elsewhere."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from tableref.classroom import dates, evidence, groups, pupils
from tableref.classroom.dates import Clock
from tableref.classroom.groups import Group
from tableref.classroom.journal import Journal, note
from tableref.games.errors import BadInput
from tableref.games.match import Paused
from tableref.sayings import joined, line
from tableref.station.keeper import Keeper
from tableref.station.loop import Loop
from tableref.station.plan import Plan

MOST_MINUTES = 120
WALK_S = 30  # For one group to leave and the next to sit down.
AGAIN_S = 20  # Between two games of one turn, in which a win can still be undone.
ROLL_CALLS = 2  # Before a group that does not come is passed over.
UNDOS = 3  # For each group's turn.
SAVE_S = 15
STALE_S = 3600  # After so long a break, other children are at the table.
SHOW_UP_S = 120  # After a break of unknown length, for the group to show that it is still there.


@dataclass(frozen=True, slots=True)
class Turn:
    group: Group
    minutes: int

    def __post_init__(self) -> None:
        if not 1 <= self.minutes <= MOST_MINUTES:
            raise BadInput(f"give {self.group.name} from 1 to {MOST_MINUTES} minutes")


class Rotation:
    """On the loop's thread. The first of `turns` is at the table."""

    def __init__(self, loop: Loop, keeper: Keeper, clock: Clock) -> None:
        self.turns: list[Turn] = []
        self._loop, self._referee, self._keeper = loop, loop.referee, keeper
        self._clock = clock
        self._until = self._save_at = 0.0
        self._due: float | None = None  # When the next roll call or game starts.
        self._roll_calls = 0
        self._calling = False
        self._show_up_by = math.inf

    @property
    def seconds_left(self) -> float:
        return max(0, self._until - self._referee.now)

    def start(self, turns: Sequence[Turn]) -> None:
        if not turns:
            raise BadInput("choose at least one group")
        self._call(list(turns))

    def resume(self, journal: Journal) -> None:
        stored = note(journal, "rotation")
        if not stored:
            return
        known = {group.id: group for group in groups.saved(journal) if group.members}
        turns = [Turn(known[id], minutes) for id, minutes in stored["turns"] if id in known]
        if not turns or self._clock.now() - stored["saved"] > STALE_S:
            if self._referee.umpire:
                self._referee.umpire.signals.clear()  # It was about to say that the game goes on.
            self.stop()
            return
        if self._referee.umpire and turns[0].group.id == stored["turns"][0][0]:
            self._begin(turns, stored["left"], stored["undos"])
        else:
            self._call(turns, stored["left"])
        if not self._clock.trusted() and stored.get("boot") != self._clock.boot:
            self._wait_for_the_group()

    def skip(self) -> None:
        """Ends the turn of the group at the table."""
        if not self.turns:
            return
        umpire = self._referee.umpire
        score = umpire.score() if umpire and not umpire.game.over else ""
        self._referee.stop()
        self._referee.say(
            None, joined(line("rotation.thanks", group=self.turns[0].group.name), score)
        )
        if self.turns[1:]:
            self._call(self.turns[1:])
        else:
            self.stop()
            self._referee.say("win", line("rotation.last"))

    def stop(self) -> None:
        """Nobody who comes to the table later can play under the last group's names."""
        self._referee.stop()
        self._referee.locked, self._referee.setup, self._loop.plan = False, None, None
        self.turns, self._keeper.seated = [], {}
        self._keeper.set_note("rotation", None)

    def drop(self, gone: Collection[int]) -> None:
        self.follow(
            [
                replace(
                    turn.group, members=tuple(p for p in turn.group.members if p.id not in gone)
                )
                for turn in self.turns
            ]
        )

    def follow(self, saved: Sequence[Group]) -> None:
        """Takes up the teacher's changes. A group that is not among these has gone."""
        if not self.turns:
            return
        known, old = {group.id: group for group in saved if group.members}, self.turns[0].group
        left = [replace(t, group=known[t.group.id]) for t in self.turns if t.group.id in known]
        if not left:
            self.stop()
        elif (new := left[0].group).id != old.id:
            self._call(left)
        elif pupils.table_names(new.members) != self._keeper.seated:
            self._call(left, max(self.seconds_left, 2 * WALK_S))
        else:
            self.turns = left
            self._save()
            referee = self._referee
            if new.setup(1).settings != old.setup(1).settings and (
                referee.umpire or referee.roll_call
            ):
                self._play()

    def step(self) -> None:
        referee, umpire = self._referee, self._referee.umpire
        if not self.turns:
            return
        if self._calling and not referee.roll_call:
            self._note_absences(umpire.setup.players if umpire else ())
        if umpire and umpire.game.paused is None:
            self._show_up_by = math.inf
        if not referee.roll_call and referee.now >= self._show_up_by:
            self.stop()
            return
        if referee.now >= self._until:
            self.skip()
            return
        if referee.roll_call or (umpire and not umpire.game.over):
            self._due = None
        elif self._due is None and not umpire and self._roll_calls >= ROLL_CALLS:
            if self._show_up_by == math.inf:  # Or the whole class may have gone home.
                self.skip()
        elif self._due is None:
            self._due = referee.now + (AGAIN_S if umpire else WALK_S)
        elif referee.now >= self._due:
            self._play()
        if self.turns and referee.now >= self._save_at:
            self._save()

    def _wait_for_the_group(self) -> None:
        """A Pi that has been unplugged cannot tell a minute from a night."""
        self._show_up_by = self._referee.now + SHOW_UP_S
        self._until = max(self._until, self._show_up_by)
        if umpire := self._referee.umpire:
            umpire.move(Paused(umpire.now), quietly=True)
            umpire.signals.clear()  # It was about to say that the game goes on.
            umpire.say("question", line("rotation.still_here", group=self.turns[0].group.name))

    def _call(self, turns: list[Turn], seconds: float | None = None) -> None:
        self._referee.stop()
        self._begin(turns, seconds or turns[0].minutes * 60, UNDOS)
        self._due = self._referee.now + WALK_S
        self._loop.announcer.soften(False)  # This must carry across the room.
        names = self._keeper.seated
        come = line("rotation.come", group=turns[0].group.name, names=", ".join(names))
        self._referee.say("go", joined(come, line("rotation.in_order") * (len(names) > 2)))

    def _begin(self, turns: list[Turn], seconds: float, undos: int) -> None:
        self.turns, self._until = turns, self._referee.now + seconds
        self._due, self._roll_calls, self._show_up_by = None, 0, math.inf
        self._referee.locked, self._referee.undos_left, self._calling = True, undos, False
        self._keeper.seated = pupils.table_names(turns[0].group.members)
        self._save()

    def _play(self) -> None:
        referee, last, self._due = self._referee, self._referee.umpire, None
        group, minutes = self.turns[0].group, self.turns[0].minutes
        setup, gentle = group.setup(minutes, referee.senses.camera), group.mode == "coach"
        if last:  # Those who answered the roll call play again.
            self._loop.start(
                Plan(setup.for_players(last.setup.players), gentle=gentle), vouched=True
            )
            assert referee.umpire
            referee.umpire.seating = last.full_table()
        else:
            self._roll_calls, self._calling = self._roll_calls + 1, True
            self._loop.start(Plan(setup, gentle=gentle), roll_call=True, vouched=True)

    def _note_absences(self, present: Collection[str]) -> None:
        absent = [id for name, id in self._keeper.seated.items() if id and name not in present]
        self._calling = False
        if absent:
            self._keeper.use(
                lambda journal: evidence.note_absences(
                    journal, absent, dates.today(journal, self._clock)
                )
            )

    def _save(self) -> None:
        self._save_at = self._referee.now + SAVE_S
        stored = {
            "turns": [(turn.group.id, turn.minutes) for turn in self.turns],
            "left": self.seconds_left,
            "undos": self._referee.undos_left,
            "saved": self._clock.now(),
            "boot": self._clock.boot,
        }
        self._keeper.set_note("rotation", stored)
