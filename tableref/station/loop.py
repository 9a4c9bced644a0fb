"""The one loop behind every way of playing. The thread that steps it owns the game."""

import math
import queue
import random
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from speech.hearings import Challenge, Command, Equation, Hearing, Number, Phrase
from tableref.games.match import Event, Seat
from tableref.referee.messages import Senses, Signal, Told
from tableref.referee.referee import Referee
from tableref.referee.umpire import LOST
from tableref.sayings import joined, line
from tableref.station.announcer import Announcer
from tableref.station.plan import Plan
from tableref.station.stages import Report, Sense, Sight, Sound
from tableref.station.tape import Tape

T = TypeVar("T")
MOST_LAG_S = 8.0  # A sensor that is further behind no longer holds the game up.
SECOND_THOUGHTS_S = 10  # For this long after a win, the button still means undo.


class Loop:
    def __init__(
        self, announcer: Announcer, sight: Sight | None, sound: Sound | None, now: float = 0
    ) -> None:
        self.announcer, self.sight, self.sound = announcer, sight, sound
        self.referee = Referee(Senses(sight is not None, sound is not None))
        self.referee.advance(now)
        self.focus = self.referee.focus()
        self.plan: Plan | None = None
        # Each is called at every step: keepers before the signals are given, watchers after.
        self.keepers: list[Callable[[], None]] = []
        self.watchers: list[Callable[[list[Signal]], None]] = []
        self.tape: Tape | None = None
        self.switched_off = False
        self.recorded = False  # Now, or when the game that is being replayed was played.
        self.phone = next((one.phone for one in (sight, sound) if one and one.phone), None)
        self.now = now  # On the sensors' clock, which the referee runs a little behind.
        announcer.on_press = lambda: self.do(self.press)
        self._inbox: queue.Queue[Report | Callable[[], None]] = queue.Queue(maxsize=500)
        self._stirred, self._awaited = threading.Event(), math.inf
        self._reached: dict[Sense, float] = {}
        if sight:
            self._reached["camera"] = now
        if sound:
            self._reached["microphone"] = now

    # From any thread.

    def report(self, report: Report) -> None:
        if self.tape:
            self.tape.pack(report)
        self._inbox.put(report)
        if report.evidence or report.reached >= self._awaited:  # Or it can wait for the next tick.
            self._stirred.set()

    def do(self, job: Callable[[], T]) -> Future[T]:
        """Runs a job on the loop's thread. Raises queue.Full if the loop is swamped."""
        done: Future[T] = Future()

        def run() -> None:
            if done.set_running_or_notify_cancel():
                try:
                    done.set_result(job())
                except Exception as error:
                    done.set_exception(error)

        self._inbox.put_nowait(run)
        self._stirred.set()
        return done

    # On the loop's thread.

    def start(
        self, plan: Plan, roll_call: bool = False, seed: int | None = None, vouched: bool = False
    ) -> None:
        self.remember(plan, seed)
        self.begin(roll_call, vouched)

    def begin(self, roll_call: bool, vouched: bool = False) -> None:
        if self.tape:
            self.tape.write("start", roll_call)
        assert self.referee.setup
        self.referee.start(self.referee.setup, self.referee.dealing, roll_call, vouched)
        self.focus = self.referee.focus()

    def remember(self, plan: Plan, seed: int | None = None) -> None:
        """Makes this the game that the button or "Referee, new game" starts."""
        referee, seed = self.referee, random.randrange(10**9) if seed is None else seed
        referee.setup, referee.dealing = plan.played_with(referee.senses, seed)
        notices = {
            "station.recording": self.recorded,
            "table.no_camera": plan.is_changed_in(referee.setup),
        }
        self.plan, referee.notice = plan, joined(*(line(key) for key in notices if notices[key]))
        self.announcer.soften(plan.gentle)
        if self.tape:
            self.tape.write("plan", [plan.stored(), seed])

    def tell(self, seat: Seat | None, phrase: Phrase, began: float | None = None) -> None:
        """Something typed or tapped, which need not wait for the sensors."""
        self._act(Told(self.referee.now, seat, phrase, began))

    def spoke(self, text: str, end: float) -> None:
        if self.tape:
            self.tape.write("spoke", [text, end])
        self.referee.spoke(text, end)

    def move(self, move: Event) -> None:
        self._act(replace(move, at=self.referee.now))

    def _act(self, message: Told | Event) -> None:
        """At once, so that a second tap is checked against what the first one did."""
        if self.tape:
            self.tape.tap(message)
        self.referee.take(message)
        self.referee.advance(self.referee.now)

    def press(self) -> None:
        """The one button does whatever the table most likely wants."""
        umpire = self.referee.umpire
        if self.referee.help_wanted:
            self.referee.help_wanted = False
        elif umpire and umpire.game.paused is not None:
            self.tell(None, Command("go on"))
        elif not umpire or (
            umpire.game.over and umpire.now - umpire.match.events[-1].at > SECOND_THOUGHTS_S
        ):
            self.tell(None, Command("new game"))
        else:
            self.tell(None, Command("undo"))

    def record(self, path: Path) -> Tape:
        """Use in `with`, before any game is set up."""

        def end() -> None:
            self.tape, self.recorded, self.referee.notice = None, False, ""
            self.referee.say(None, line("station.recorded"))

        self.tape = Tape(path, self.referee, self.sound, lambda: self.do(end))
        self.recorded = True
        return self.tape

    def wait(self, seconds: float) -> None:
        """Until there is something to do, or for this long."""
        self._stirred.wait(seconds)
        self._stirred.clear()

    def step(self, now: float) -> None:
        self.now = now
        for _ in range(self._inbox.qsize()):
            if isinstance(item := self._inbox.get_nowait(), Report) and self.tape:
                self.tape.report(item)
            self.take(item)
        if self.tape:
            self.tape.step(now)
        heard, floor = self._reached.get("microphone", now), now - MOST_LAG_S
        if heard < floor:
            self.take(Report("microphone", [Hearing(LOST, False, heard, floor, now)], floor))
        reached = max(floor, min([now, *self._reached.values()]))
        self.referee.advance(reached, min(now, self._reached.get("camera", 0)))
        self._awaited = self.referee.awaited
        self._publish()

    def finish(self, now: float) -> None:
        """The recording has ended."""
        for stage in (self.sight, self.sound):
            if stage:
                self.take(stage.finish())
        self.step(now)
        self.referee.finish()
        self._publish()

    def take(self, item: Report | Callable[[], None]) -> None:
        if not isinstance(item, Report):
            item()
            return
        self._reached[item.sense] = max(self._reached[item.sense], item.reached)
        for evidence in item.evidence:
            if isinstance(evidence, Hearing) and evidence.sure and self._is_urgent(evidence.phrase):
                self.announcer.cut_short()
            self.referee.take(evidence)

    def _is_urgent(self, phrase: Phrase) -> bool:
        """Whether the referee should stop talking: for a shout, a pause or an answer."""
        if isinstance(phrase, Challenge) or phrase == Command("pause"):
            return True
        if not (umpire := self.referee.umpire):
            return False
        if question := umpire.question:
            return question.allows(question.meant(phrase))
        # "Ben, say that again?" and "Ben, six times seven?" are answered by a call.
        asked = bool(umpire.said) and umpire.said[-1].text.endswith("?")
        return asked and isinstance(phrase, Equation | Number)

    def _publish(self) -> None:
        referee, panel = self.referee, self.announcer.panel
        for keep in self.keepers:
            keep()
        signals = referee.collect()
        focus = referee.focus()
        if focus.holders != self.focus.holders or signals:
            panel.seats([seat + 1 for seat in focus.holders])
        self.focus = focus
        if not referee.help_wanted:
            panel.clear("help")
        if signals and referee.umpire and referee.umpire.game.paused is not None:
            panel.show("paused")
        elif signals:
            panel.clear("paused")
        if referee.umpire:
            self.announcer.expect(referee.umpire.game.players)
        if signals:
            referee.spoke(joined(*(signal.text for signal in signals)), self.now)
            self.announcer.give(signals)
        for watch in self.watchers:
            watch(signals)
