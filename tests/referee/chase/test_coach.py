"""Help for whoever is stuck, times that are the child's own, and lessons at their level."""

from contextlib import closing

import pytest

from speech.hearings import Hearing, Unclear
from speech.parser import parse
from speech.robot import Robot
from tableref.classroom.marks import UNANSWERED, Marker
from tableref.games.chase.sums import made_of
from tableref.games.settings import Setup
from tableref.hosting.dealing import Dealing, Learner
from tableref.referee.chase.lessons import hint
from tableref.referee.games import umpire_for
from tableref.referee.messages import Senses, Told
from tableref.referee.referee import Referee
from tableref.station import typed


class Asked:
    """Two children whom the referee asks in turn, from its first question on."""

    def __init__(self, *settings):
        self.referee = Referee(Senses(microphone=True))
        words = (("mode", "coach"), ("short_answers",), *(tuple(s.split()) for s in settings))
        self.referee.start(Setup("chase", ("Ana", "Ben"), words), Dealing(1))
        self.umpire = self.referee.umpire
        self.wait(3.01)

    def wait(self, seconds):
        self.referee.advance(self.referee.now + seconds)

    def says(self, words, after=1, seconds=0.6):
        start, phrase = self.referee.now + after, parse(str(words), ())
        end = start + seconds
        self.referee.take(Hearing(phrase or Unclear(), bool(phrase), start, end, end))
        self.wait(after + seconds + 0.01)

    @property
    def words(self):
        return self.umpire.said[-1].text

    @property
    def answer(self):
        roll = self.umpire.game.pairs[0].roll
        return self.umpire.game.level(roll).right_sums(roll.faces)[0].answer


def marks(umpire):
    marker = Marker(umpire.setup)
    for event in umpire.match.events:
        marker.take(event)
    return list(marker.marks().values()), marker.unheard


def test_a_hint_then_the_answer_which_the_child_says_back():
    table = Asked()
    assert table.words == "Ana, 2 times 7?"
    table.says("I don't know")
    assert table.words == "Ana, think of 7 plus 7."
    table.says("can I have a hint")
    assert table.words == "Ana, 2 times 7 is 14. Now you say it."
    table.wait(5)
    assert table.umpire.game.holders == (0,)
    table.says(14)
    table.wait(2.1)
    assert table.words.startswith("Ben, ")
    assert [(mark.wrong, mark.thought) for mark in marks(table.umpire)[0]] == [(UNANSWERED, None)]
    assert typed.play(typed.transcript(table.umpire)).game == table.umpire.game


def test_nobody_is_stuck_in_silence_and_an_empty_table_is_not_marked():
    table = Asked()
    table.wait(31)
    assert [signal.text for signal in table.umpire.said][-4:] == [
        "Ana, think of 7 plus 7.",
        "Ana, 2 times 7 is 14. Now you say it.",
        "We will come back to that one.",
        "Ben, 2 times 7?",
    ]
    table.wait(3600)
    assert table.words.startswith("I will wait for you") and len(table.umpire.said) < 20
    assert marks(table.umpire)[0] == []


def test_a_hint_after_words_that_we_missed_is_no_miss():
    table = Asked()
    table.says("mumble")
    assert table.words == "Ana, say that again?"
    table.wait(11)
    table.says(14)
    assert marks(table.umpire) == ([], {0: 1}) and table.umpire.game.score == 1


def test_after_our_own_question_the_time_is_unknown_and_not_slow():
    table = Asked()
    table.says("mumble")
    table.says(14, after=4)
    ((mark,), _) = marks(table.umpire)
    assert (mark.wrong, mark.thought, mark.doubted) == (None, None, True)


def test_a_spoken_question_is_timed_from_its_end_to_the_start_of_the_answer():
    table = Asked()
    table.referee.spoke(table.words, table.referee.now + 0.4)
    table.referee.spoke(table.words, table.referee.now + 2.5)
    table.says("two times seven is fourteen", after=4.5, seconds=2)
    ((mark,), _) = marks(table.umpire)
    assert (mark.thought, mark.seconds) == (2, pytest.approx(6.5, abs=0.05))


def test_keys_are_timed_to_the_first_one_even_if_a_hint_comes_before_the_last():
    table = Asked()
    table.wait(12)
    table.referee.take(Told(table.referee.now, 0, parse("14", ()), began=5))
    table.wait(0)
    assert [(mark.wrong, mark.thought) for mark in marks(table.umpire)[0]] == [(None, 2)]


def test_real_dice_are_timed_from_their_settling(seated):
    table = seated("mode coach", "pairs 1", players=2)
    table.rolls("Ana", 7, 8)
    table.wait(1.7)
    table.says("Ana", "seven times eight is fifty-six", seconds=2.4)
    assert [(mark.thought, mark.seconds) for mark in marks(table.referee.umpire)[0]] == [(2, 4.4)]


def test_with_real_dice_a_child_who_was_given_the_answer_may_pass(seated):
    table = seated("mode coach", "pairs 1", players=2)
    table.rolls("Ana", 7, 8)
    table.wait(21)
    assert table.signals[-1].text == "Ana, 7 times 8 is 56. Now you say it."
    table.lifts("Ana")
    table.wait(4)
    assert table.result["holders"] == ["Ben"]


@pytest.mark.parametrize("answered", [True, False])
def test_a_due_fact_is_slipped_in_between_real_rolls(seated, answered):
    table = seated("mode coach", "pairs 1", "goal 50", "short_answers", players=2)
    table.referee.umpire.meet({0: Learner(6, [("*", 7, 8, 1, False)])}, 0)
    for _ in range(5):
        table.turn("Ana", 2, 3)
        table.turn("Ben", 2, 4)
    assert table.questions == []
    table.turn("Ana", 2, 3)
    assert table.questions == ["Ana, one more: 8 times 7?"]
    if answered:
        table.says("Ana", "56")
    table.rolls("Ben", 2, 5)
    if not answered:
        table.array = False
        table.says("Ana", "56")
    table.says("Ben", "2 x 5 = 10")
    assert table.verdicts[11:] == [*[("Ana", "right")] * answered, ("Ben", "right")]


def test_praise_is_varied_and_not_for_every_call():
    table = Asked("goal 30")
    for _ in range(20):
        table.says(table.answer)
        table.wait(2)
    praise = [signal.text for signal in table.umpire.said if signal.cue == "right"]
    assert len(set(praise)) >= 8 and len(praise) < 12 and "20 in a row!" in praise


def test_levels_are_announced():
    settings = (("operation", "Ben", "+"), ("table", "Cy", "2", "5"), ("short_answers", "Cy"))
    assert (
        umpire_for(Setup("chase", ("Ana", "Ben", "Cy", "Di"), settings), Senses())
        .opening()
        .startswith("Ana and Di: times. Ben: adding. Cy: times 2 and 5, and just the answer.")
    )


def test_each_lesson_is_of_its_own_game_and_takes_under_ten_seconds():
    with closing(Robot()) as voice:
        for mode in ("classic", "strict", "coach"):
            for dealing in (None, Dealing(1)):
                for level, example in (("+", "3 plus 2 is 5"), ("/", "6 divided by 3 is 2")):
                    setup = Setup("chase", ("A", "B", "C"), (("mode", mode), ("operation", level)))
                    lesson = umpire_for(setup, Senses(), dealing).lesson()
                    samples, rate = voice.speak(lesson)
                    assert example in lesson and len(samples) < 10 * rate
                    assert ("caught" in lesson) == (mode != "coach")
                    assert ("hallenge" in lesson) == (mode == "classic")


@pytest.mark.parametrize("op", ["*", "+", "-", "/"])
def test_no_hint_counts_below_zero_or_states_a_false_sum(op):
    for a in range(1, 13):
        for b in range(1, 13):
            words = hint(made_of(a, op, b), was_asked=True)
            assert "count back" not in words or b <= a / 2
            stated = (
                parse(words.split(".")[0], ()) if " times " in words and " is " in words else None
            )
            assert stated is None or stated.a * stated.b == stated.answer
