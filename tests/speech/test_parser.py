import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from speech.hearings import (
    Amendment,
    Challenge,
    Command,
    Equation,
    Me,
    Number,
    Pass,
    Pips,
    Player,
    Remark,
    TileCount,
    YesNo,
)
from speech.language import FORMS, under
from speech.parser import parse, read
from speech.words import spell

NAMES = ("Ana Ruiz", "Ben", "Mary Ann", "Zoë")
seeded = settings(derandomize=True, max_examples=200, deadline=None)
faces = st.integers(1, 12)
answers = st.integers(-11, 199)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("8 x 4 = 36", Equation(8, "*", 4, 36)),
        ("8×4=32", Equation(8, "*", 4, 32)),
        ("8X4=32", Equation(8, "*", 4, 32)),
        ("8*4 32", Equation(8, "*", 4, 32)),
        ("8-4=4", Equation(8, "-", 4, 4)),
        ("4 − 8 = −4", Equation(4, "-", 8, -4)),
        ("four take away eight is negative four", Equation(4, "-", 8, -4)),
        ("four minus eight minus four", Equation(4, "-", 8, -4)),
        ("Seven sixes are forty-two!", Equation(7, "*", 6, 42)),
        ("seven twelves eighty-four", Equation(7, "*", 12, 84)),
        ("twelve by twelve is a hundred and forty-four", Equation(12, "*", 12, 144)),
        ("twelve times twelve one forty-four", Equation(12, "*", 12, 144)),
        ("twelve times nine is one oh eight", Equation(12, "*", 9, 108)),
        ("ten times one ten", Equation(10, "*", 1, 10)),
        ("ten times ten hundred", Equation(10, "*", 10, 100)),
        ("two and six eight", Equation(2, "+", 6, 8)),
        ("eight times four is thirty, no, thirty-two", Equation(8, "*", 4, 32)),
        ("8 x 4 = 30, no, 31, I mean 32", Equation(8, "*", 4, 32)),
        ("eight times four is… um… thirty… thirty-two", Equation(8, "*", 4, 32)),
        ("eight times, eight times four is thirty-two", Equation(8, "*", 4, 32)),
        ("eight times eight is, eight times eight is sixty", Equation(8, "*", 8, 60)),
        ("eight times five, no, eight times four is 32", Equation(8, "*", 4, 32)),
        ("32", Number(32)),
        ("minus four", Number(-4)),
        ("thirty, no, thirty-two", Number(32)),
        ("CHALLENGE!", Challenge()),
        ("challenge Mary Ann", Challenge(2)),
        ("I challenge zoe", Challenge(3)),
        ("challenge seat two", Challenge(1)),
        ("pass", Pass()),
        ("Referee, undo", Command("undo")),
        ("Referee, how do we play?", Command("lesson")),
        ("Referee, caught Ben", Command("caught", 1)),
        ("Referee, Ben has five tiles", Amendment(1, 5, "tiles")),
        ("referee seat one has 12 points", Amendment(0, 12, "points")),
        ("two tiles", TileCount(2)),
        ("two-four and four-six", Pips((2, 4, 4, 6))),
        ("2-4 4-6 0-0", Pips((2, 4, 4, 6, 0, 0))),
        ("two and blank", Pips((2, 0))),
        ("double six", Pips((6, 6))),
        ("Ana", Player(0)),
        ("seat four", Player(3)),
        ("Yes.", YesNo(True)),
        ("no", YesNo(False)),
    ],
)
def test_what_people_say_and_type(text, phrase):
    assert parse(text, NAMES) == phrase


@pytest.mark.parametrize(
    "text",
    [
        "",
        "I've got twelve",
        "that was challenging",
        "eight times four",
        "two times twenty-four",
        "eight times seven times three is twenty-one",
        "six times seven isn't forty-eight",
        "six times seven is not forty-eight",
        "is six times seven forty-eight?",
        "she said six times seven is forty-eight",
        "six squared is thirty-six",
        "half of twelve is six",
        "six times seven minus two is forty",
        "two times two times two is eight",
        "six times seven is forty or forty-two",
        "six times seven is forty-eight, no wait",
        "six, six times seven",
        "that was a challenge",
        "Referee, don't stop",
        "I told the referee to stop",
        "8 x 4 = 3.2",
        "undo",
        "challenge Bem",
        "challenge seat five",
        "seat zero",
    ],
)
def test_other_talk_is_no_phrase(text):
    assert parse(text, NAMES) is None


@seeded
@given(faces, st.sampled_from("*+-/"), faces, answers, st.data())
def test_any_equation_right_or_wrong_is_parsed_as_said(a, op, b, answer, data):
    form = data.draw(st.sampled_from([one for one in FORMS["sum", op] if "{bs}" not in one]))
    asked, equals = form.format(a=spell(a), b=spell(b)), FORMS["call", "equals"]
    meant = Equation(a if "{a}" in form else 2, op, b, answer)
    assert parse(f"{asked} {data.draw(st.sampled_from(equals))} {spell(answer)}") == meant
    assert parse(f"{a}{op}{b}={answer}") == Equation(a, op, b, answer)


@seeded
@given(faces, faces, st.integers(13, 99), st.integers(13, 99), st.data())
def test_a_correction_gives_the_last_answer_and_a_stray_word_is_never_whole(a, b, old, new, data):
    cues = [*FORMS["call", "correction"], *FORMS["call", "second thought"]]
    said = f"{a} times {b} is {old}, {data.draw(st.sampled_from(cues))}, {new}".split()
    assert parse(" ".join(said)) == Equation(a, "*", b, new)
    said.insert(data.draw(st.integers(0, len(said))), "banana")
    assert parse(" ".join(said)) is None


def test_every_listed_request_and_remark_means_what_it_is_listed_under():
    for (heading, name), forms in under("referee", "remark").items():
        for form in forms if name not in ("tiles", "points") else ():
            words = f"{'referee' * (heading == 'referee')} {form.format(name='Ben')}"
            assert getattr(parse(words, NAMES), "name", None) == name, words


@pytest.mark.parametrize(
    "text",
    [
        "six times seven is forty-eight, wait, forty-two",
        "six times seven is forty-eight, oops, forty-two",
        "six times seven is forty-eight, forty-two, sorry",
        "six times seven is four. Four. Forty-two",
        "six, six, six times seven is forty-two",
        "six times, six times seven is forty-two",
        "six times eight, no, seven, is forty-two",
        "okay, so six groups of seven, that's forty-two, I think",
        "forty-two is six times seven",
        "six lots of seven gives you forty-two, not forty-eight",
        "six sevens: seven, fourteen, twenty-one, twenty-eight, thirty-five, forty-two",
    ],
)
def test_a_call_in_its_speakers_own_words(text):
    assert parse(text) == Equation(6, "*", 7, 42)


@pytest.mark.parametrize(
    "text", ["six times seven is forty-two bananas", "six times seven is forty-eight forty-two"]
)
def test_a_call_that_leaves_words_unexplained_is_only_a_guess(text):
    assert (parse(text), read(text, ())) == (None, (Equation(6, "*", 7, 42), False))


@seeded
@given(st.text())
def test_no_text_names_a_player_who_is_not_there(text):
    for opening in ("", "challenge ", "referee caught ", "challenge seat "):
        seat = getattr(parse(opening + text, NAMES), "seat", None)
        assert seat is None or 0 <= seat < len(NAMES)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("No, it's forty-two!", Number(42)),
        ("Never mind.", Remark("never mind")),
        ("not yet", Remark("not yet")),
        ("You're out!", Remark("you're out")),
        ("Ben, you're out", Remark("you're out", 1)),
        ("Ana is out", Remark("you're out", 0)),
        ("It was Ben", Player(1)),
        ("Ana did", Player(0)),
        ("No, it was Ben", Player(1)),
        ("It wasn't Ben", YesNo(False)),
        ("me", Me()),
        ("It was me", Me()),
        ("I did", Me()),
        ("Yes, I did", YesNo(True)),
        ("uh-huh", YesNo(True)),
        ("That's wrong!", Challenge()),
        ("I don't know", Remark("don't know")),
        ("Referee, stop", Command("pause")),
        ("Hey referee, wait, can you tell us the score please?", Command("score")),
        ("twelve divided by four is three", Equation(12, "/", 4, 3)),
        ("12 ÷ 4 = 3", Equation(12, "/", 4, 3)),
        ("four goes into twelve three times", Equation(12, "/", 4, 3)),
        ("it was fun", None),
        ("the sun is out", None),
    ],
)
def test_what_players_say_to_each_other(text, phrase):
    assert parse(text, ("Ana", "Ben")) == phrase


@pytest.mark.parametrize("name", ["Mum", "Dad", "Will", "Miss Lee", "Ann-Marie", "O'Neil"])
def test_a_name_may_be_a_word_of_the_table(name):
    names = ("Ben", name)
    assert parse(name, names) == parse(f"it was {name}", names) == Player(1)
    assert parse(f"Referee, caught {name}", names) == Command("caught", 1)
