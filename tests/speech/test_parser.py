import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from speech.hearings import (
    Amendment,
    Challenge,
    Command,
    Equation,
    Number,
    Pass,
    Pips,
    Player,
    Remark,
    TileCount,
    YesNo,
)
from speech.parser import parse
from speech.words import EQUALS, OPERATORS, spell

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
        "eight divided by four is two",
        "8 / 4 = 2",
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
@given(faces, st.sampled_from(sorted(OPERATORS)), faces, answers, st.data())
def test_any_equation_right_or_wrong_is_parsed_as_said(a, op, b, answer, data):
    verb = data.draw(st.sampled_from(OPERATORS[op]))
    equals = data.draw(st.sampled_from(EQUALS))
    assert parse(f"{spell(a)} {verb} {spell(b)} {equals} {spell(answer)}") == Equation(
        a, op, b, answer
    )
    assert parse(f"{spell(a)} {verb} {spell(b)} {spell(answer)}") == Equation(a, op, b, answer)
    assert parse(f"{a}{op}{b}={answer}") == Equation(a, op, b, answer)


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
        ("it was fun", None),
        ("the sun is out", None),
    ],
)
def test_what_players_say_to_each_other(text, phrase):
    assert parse(text, ("Ana", "Ben")) == phrase
