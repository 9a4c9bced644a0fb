"""A made-up class with made-up results, for looking at the reports before anyone has played."""

from datetime import date, timedelta
from random import Random

from tableref.classroom import classes, groups, pupils
from tableref.classroom.dates import Stamp
from tableref.classroom.games import Scribe
from tableref.classroom.groups import Group
from tableref.classroom.journal import Journal, change, note, set_note
from tableref.games.chase import events as e
from tableref.games.chase.rules import RULES
from tableref.games.chase.setup import start
from tableref.games.chase.state import Chase
from tableref.games.chase.sums import Sum, work_out
from tableref.games.match import Event, Match
from tableref.games.settings import Setup

ANIMALS = (
    "Badger Beaver Bison Crane Dolphin Falcon Ferret Gecko Heron Ibis Jaguar Koala Lemur Lynx "
    "Meerkat Moose Newt Otter Panda Puffin Quail Rabbit Seal Tapir Toucan Walrus Wombat Zebra"
)
GROUPS = ("Blue", "Green", "Orange", "Purple", "Red", "Silver", "Yellow")
HARDNESS = {1: 0, 10: 0.1, 2: 0.2, 5: 0.3, 11: 0.4, 3: 0.6, 4: 0.7, 9: 0.8}  # The others are 1.


def is_made_up(journal: Journal) -> bool:
    return bool(note(journal, "made up"))


def fill(
    journal: Journal,
    today: date,
    weeks: int = 6,
    games: int = 3,
    rolls: int = 13,
    name: str = "Made-up class",
) -> None:
    """Each group plays `games` a week, in which each pupil rolls `rolls` times."""
    random = Random(1)
    monday = today - timedelta(today.weekday(), weeks=weeks)
    with change(journal):
        set_note(journal, "made up", True)
        class_id = classes.add(journal, name)
        pupils.enrol(journal, [f"{animal} Made-Up" for animal in ANIMALS.split()], class_id)
        everyone = pupils.roster(journal, class_id)
        for n, colour in enumerate(GROUPS):
            group = Group(None, colour, tuple(everyone[n :: len(GROUPS)]), op="*" if n else "+")
            groups.save(journal, group)
            seated = pupils.table_names(group.members)
            shaky = [random.uniform(0.15, 0.75) for _ in seated]
            setup = group.setup(minutes=600)
            setup = Setup(setup.game, setup.players, (*setup.settings, ("pairs", "1")))
            for game in range(weeks * games):
                day = monday + timedelta(game % games * 5 // games, weeks=game // games)
                learnt = 0.6 * game / (weeks * games)
                match = _play(setup, [each * (1 - learnt) for each in shaky], rolls, random)
                Scribe(setup, match, {}, seated).write(journal, Stamp(day.toordinal(), True))
        journal.execute("DELETE FROM moves")


def _play(setup: Setup, shaky: list[float], rolls: int, random: Random) -> Match[Chase]:
    match = Match(RULES, start(setup.players, setup.settings))

    def make(move: Event) -> None:
        decision = match.decide(move)
        assert isinstance(decision, list)
        match.record(decision)

    at, op = 0.0, match.state.options.level.operation
    for turn in range(rolls * len(shaky)):
        seat, a, b = turn % len(shaky), random.randint(1, 12), random.randint(1, 12)
        trouble = shaky[seat] * HARDNESS.get(a, 1) * HARDNESS.get(b, 1)
        # The common slip is the answer of the fact next door.
        slip = random.choice((-1, -1, 1)) if random.random() < trouble + 0.02 else 0
        make(e.Rolled(at, seat, (a, b)))
        thought = round(random.lognormvariate(0, 0.5) * (1 + 8 * trouble), 2)
        at, answer = round(at + thought + 2, 2), work_out(max(a, b), op, min(a, b) + slip)
        make(e.Said(at, seat, Sum(a, op, b, answer), thought=thought))
        make(e.Passed(at + 1, seat, silent=False))
        at += 2
    return match
