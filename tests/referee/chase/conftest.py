import pytest

from speech.hearings import Hearing, Unclear
from speech.parser import parse
from tableref.games.settings import Setup
from tableref.referee.messages import Senses, Told
from tableref.referee.referee import Referee
from vision.sightings import Die, Lifted, Settled, Touched

NAMES = ("Ana", "Ben", "Cy", "Di", "Ed", "Flo")


class Table:
    """Players before a referee with a camera and, unless told otherwise, a microphone array."""

    def __init__(self, *settings, players=4, array=True, roll_call=False):
        self.names, self.array = NAMES[:players], array
        self.referee = Referee(Senses(camera=True, microphone=True))
        setup = Setup("chase", self.names, tuple(tuple(words.split()) for words in settings))
        self.referee.start(setup, roll_call=roll_call)
        self.now, self.signals, self.evidence, self._throws = 1.0, [], [], {}

    def bearing(self, name):
        return 360 * self.names.index(name) / len(self.names)

    def rolls(self, name, *faces, seen=True, side=True):
        """A face given as (value, runner-up) is unsure."""
        dice = tuple(
            Die(12, face, True, None, None, (0, 0), 50)
            if isinstance(face, int)
            else Die(12, face[0], False, face[1], None, (0, 0), 50)
            for face in faces
        )
        throw = self._throws[name] = len(self.evidence) + 1000 * (not seen)
        self.wait(1)
        if seen:
            self.give(Settled(self.now, throw, dice, self.bearing(name) if side else None, 0))
        self.wait(0)

    def lifts(self, name):
        self.wait(0.3)
        self.give(Touched(self.now, self._throws[name], self.bearing(name)))
        self.give(Lifted(self.now + 0.2, self._throws[name], self.bearing(name)))
        self.wait(0.7)

    def says(self, name, words, sure=True, rival=None, seconds=1.5, chance=0.7, **how):
        """Words that make no phrase are heard as unclear speech."""
        phrase, start = parse(words, self.names), self.now + 0.3
        self.now = start + seconds
        bearing = self.bearing(name) if self.array else None
        rivals = (parse(rival, self.names),) if rival else ()
        sure = sure and phrase is not None
        times, chance = (start, self.now, self.now), 1 if sure else chance
        chances = chance, (max(0.05, 1 - chance),) * len(rivals)
        self.give(Hearing(phrase or Unclear(), sure, *times, bearing, rivals, *chances, **how))
        self.wait(0)

    def taps(self, words):
        self.give(Told(self.now, None, parse(words, self.names)))
        self.wait(0.1)

    def turn(self, name, a, b, answer=None):
        self.rolls(name, a, b)
        self.says(name, f"{a} x {b} = {answer or a * b}")
        self.lifts(name)

    def challenges(self, name, *equations):
        self.says(name, "challenge", seconds=0.6)
        for equation in equations:
            self.says(name, equation)
        self.wait(4)

    def give(self, evidence):
        self.evidence.append(evidence)
        self.referee.take(evidence)

    def wait(self, seconds):
        self.now += seconds
        self.referee.advance(self.now)
        self.signals += self.referee.collect()

    @property
    def result(self):
        return self.referee.umpire.result()

    @property
    def out(self):
        return [(out["player"], out["why"]) for out in self.result["out"]]

    @property
    def verdicts(self):
        return [(call["player"], call["verdict"]) for call in self.result["calls"]]

    @property
    def questions(self):
        return [signal.text for signal in self.signals if signal.cue == "question"]

    @property
    def cues(self):
        return [signal.cue for signal in self.signals if signal.cue]


@pytest.fixture
def seated():
    return Table


@pytest.fixture
def table():
    return Table()
