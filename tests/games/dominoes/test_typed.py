import pytest

from tableref.games.errors import BadInput
from tableref.station import typed

START = "game dominoes\nplayers Ana Ben Cy\n"
LAID = "Ana rolls 2 6; Ana plays 2; Ben says pass; Cy plays 1"
NEARLY_OUT = "Ana has 2 tiles; Ben has 3 tiles; Cy has 1 tile; Ana rolls 2 6"


def play(*lines):
    return typed.play(START + "\n".join(lines).replace(";", "\n"))


def hands(*lines):
    return list(play(*lines).result()["hands"].values())


def last_words(*lines):
    return play(*lines).said[-1].text


def passes(*names):
    return ";".join(f"{name} says pass" for name in names)


def test_a_caught_bluffer_takes_the_tiles_back_and_as_many_from_the_challenger():
    game = play(LAID, "Ana challenges Cy; Cy shows 2-5", passes("Ben", "Cy"))
    assert game.result() == {
        "round": 1,
        "roller": "Ben",
        "hands": {"Ana": 5, "Ben": 8, "Cy": 9},
        "points": {"Ana": 0, "Ben": 0, "Cy": 0},
        "sheet": [],
        "verdicts": [
            {"at": 5, "challenger": "Ana", "challenged": "Cy", "tiles": [[2, 5]]}
            | {"honest": False, "sure": True}
        ],
        "winners": [],
    }
    assert game.why() == (
        "A bluff. Two-five is not two and six. Cy takes it back, and one more from Ana."
    )


def test_challenging_an_honest_play_costs_the_challenger_double():
    game = play(LAID, "Ben challenges Ana; Ana shows 6-4 4-2")
    assert game.game.hands == (4, 12, 7)
    assert game.why() == (
        "Honest. Two-four and four-six make two and six. Ben takes them, and two more from Ana."
    )


@pytest.mark.parametrize(
    ("tiles", "reason"),
    [("1-2 5-6", "do not join"), ("2-4 4-5", "make two and five, not two and six")],
)
def test_a_bluff_is_explained(tiles, reason):
    assert reason in last_words(LAID, f"Ben challenges Ana; Ana shows {tiles}")


def test_every_step_can_be_said():
    said = (
        "Ana says two and six; Ana says two tiles; Cy says one tile; Ben says challenge seat one;"
        "Ana says two-four and four-six"
    )
    assert hands(said) == [4, 12, 7]


def test_a_double_read_aloud_is_not_taken_for_a_sum():
    assert hands(LAID, "Ben challenges Ana; Ana says two-two and two-six") == [4, 12, 7]


def test_after_a_plain_challenge_the_show_tells_who_is_meant():
    assert hands(LAID, "Ben says challenge; Cy shows 0-0") == [6, 7, 9]


def test_nobody_has_to_say_pass():
    game = play("Ana rolls 1 1; Ben plays 1; Cy challenges Ben; Ben shows 1-1; Ben rolls 3 4")
    assert (game.game.hands, game.game.roller, game.game.throws) == ((8, 6, 10), 1, 2)


def test_when_everyone_passes_only_the_throw_ends():
    game = play("Ana rolls 1 1", passes("Ana", "Ben", "Cy")).game
    assert (game.round, game.roller, game.throw) == (1, 1, None)


@pytest.mark.parametrize(
    ("before", "move", "why"),
    [
        ("", "Ben rolls 1 2", "Ben, it is Ana's roll."),
        ("", "Ana plays 1", "Ana, roll first."),
        ("Ana rolls 1 2", "Ben says pass", "Ben, it is Ana's turn."),
        ("Ana rolls 1 2", "Ana plays 3", "Ana, lay one tile or two."),
        ("Ana rolls 1 2; Ben plays 1", "Ana plays 1", "Ana, your turn to lay has gone by."),
        (NEARLY_OUT, "Cy plays 2", "Cy, I count only 1 in your hand."),
        (LAID, "Ana challenges Ana", "Ana, you cannot challenge yourself."),
        (LAID, "Cy challenges Ben", "Ben laid no tiles."),
        (LAID + "; Ana says pass", "Ana challenges Cy", "Ana, your turn to challenge has gone by."),
        (
            LAID + "; Ana challenges Cy; Cy shows 0-0",
            "Ben challenges Cy",
            "Cy has been challenged already.",
        ),
        (LAID + "; Ana challenges Cy", "Ana shows 1-1 2-2", "First turn up Cy's tiles."),
        (LAID + "; Ana challenges Cy", "Ben rolls 1 1", "First turn up Cy's tiles."),
        (LAID + "; Ana challenges Cy", "Cy shows 1-1 2-2", "Cy, you laid 1, not 2."),
        (LAID, "Cy shows 1-1", "Tiles are shown only on a challenge, or when the round is over."),
        (
            NEARLY_OUT + "; Cy plays 1",
            "Ben rolls 1 1",
            "The round is over, so show your hands first.",
        ),
        (
            NEARLY_OUT + "; Cy plays 1",
            "Ana shows 1-1",
            "Ana, you show 1, but I count 2 in your hand.",
        ),
        (
            NEARLY_OUT + "; Cy plays 1; Ana shows 1-2 1-2",
            "Ben shows 2-1 0-0 0-1",
            "Ben, that makes a third 1-2. Would you check?",
        ),
        ("", "Ana says referee Ben has 41 tiles", "There are only 56 tiles."),
        ("", "undo", "There is nothing to undo."),
    ],
)
def test_a_refused_move_is_answered_and_changes_nothing(before, move, why):
    refused = play(before, move)
    assert refused.said[-1].text.startswith(why)
    assert refused.match.events == play(before).match.events


def test_whoever_owes_more_than_they_hold_gives_what_they_have_and_is_out():
    game = play(NEARLY_OUT, "Ana plays 2; Cy challenges Ana; Ana shows 0-0 1-1")
    assert game.game.hands == (3, 3, 0)
    assert game.game.counting


def test_an_empty_hand_waits_for_the_last_challenges():
    assert last_words(NEARLY_OUT, "Cy plays 1") == "Cy has no tiles. Any last challenges?"
    caught = play(NEARLY_OUT, "Cy plays 1; Ana challenges Cy; Cy shows 0-0; Ben rolls 1 1").game
    assert (caught.round, caught.hands) == (1, (1, 3, 2))


def test_hands_are_shown_in_any_order_and_the_next_round_starts_at_once():
    game = play(NEARLY_OUT, "Cy plays 1; Ben shows 6-6 0-0 1-2; Ana shows 2-4 4-6").game
    assert (game.points, game.round, game.roller, game.hands) == ((16, 15, 0), 2, 1, (8, 8, 8))


def test_scoring_tiles_counts_one_point_a_tile():
    game = play("scoring tiles", NEARLY_OUT, "Cy plays 1; Ben shows 6-6 0-0 1-2; Ana shows 2-4 4-6")
    assert game.game.points == (2, 3, 0)


def test_if_all_go_out_together_the_next_roll_starts_the_next_round():
    out = "Ben has 1 tile; Ana plays 2; Ben plays 1; Cy plays 1; Ben rolls 4 4"
    game = play(NEARLY_OUT, out).game
    assert (game.round, game.sheet, game.throw.dice) == (2, ((0, 0, 0),), (4, 4))


def test_a_game_has_a_round_for_each_player_and_equal_totals_share_the_win():
    rounds = [
        f"Ana has 1 tile; Ben has 1 tile; Cy has 1 tile; {roller} rolls 1 2; Cy plays 1;"
        f"Ana shows 0-0; Ben shows 0-{pips}"
        for pips, roller in enumerate(("Ana", "Ben", "Cy"))
    ]
    game = play(*rounds)
    assert game.result()["winners"] == ["Ana", "Cy"]
    assert game.said[-1].text == "Points: Ana 0, Ben 3, Cy 0. Ana and Cy share the win."
    assert last_words(*rounds, "Ana rolls 1 1") == "The game is over."
    assert play(*rounds, "Ben says referee, Ana has 2 points").result()["winners"] == ["Cy"]


def test_after_twelve_empty_throws_a_shown_hand_accepts_and_a_tile_declines():
    names = ["Ana", "Ben", "Cy"] * 5
    throws = [f"{names[n]} rolls 1 1; {passes(*names[n : n + 3])}" for n in range(12)]
    hand = "Ana shows 0-0 0-1 0-2 0-3 0-4 0-5 0-6 1-1"
    assert last_words(*throws).startswith("Nobody is playing")
    assert play(*throws[:11], hand).game.points == (0, 0, 0)
    assert play(*throws, "Ana rolls 2 2", hand).game.points == (23, 0, 0)
    assert play(*throws, "Ana rolls 2 2; Ben plays 1", hand).game.points == (0, 0, 0)


def test_undo_goes_back_to_before_the_show_and_then_cancels_the_challenge():
    ruled = LAID + "; Ana challenges Cy; Cy shows 2-5; Ben rolls 1 1; Ben plays 2"
    assert hands(ruled, "undo") == [6, 8, 7]
    assert hands(ruled, "undo; Cy shows 2-6") == [8, 8, 6]
    assert play(ruled, "undo; undo").game == play(LAID).game


def test_undo_takes_back_scored_hands_one_by_one():
    scored = NEARLY_OUT + "; Cy plays 1; Ben shows 6-6 0-0 1-2; Ana shows 2-4 4-6"
    game = play(scored, "undo").game
    assert (game.round, game.points, game.hands) == (1, (0, 15, 0), (2, 3, 0))
    assert play(scored, "undo; undo").game.throw.plays == (0, 0, 1)


def test_overrule_turns_a_verdict_round():
    assert hands(LAID, "Ana challenges Cy; Cy shows 2-5; overrule") == [8, 8, 6]


def test_a_hand_that_is_put_right_can_end_a_round_or_take_its_end_back():
    assert play("Ben says referee Ana has no tiles").game.counting
    assert not play("Ana has 0 tiles; Ben says referee, Ana has two tiles").game.counting


@pytest.mark.parametrize("game", ["chase", "dominoes"])
@pytest.mark.parametrize("words", ["How do we play?", "Referee, how do we play?"])
def test_each_game_has_a_short_lesson(game, words):
    umpire = typed.play(f"game {game}\nplayers Ana Ben Cy\nAna says {words}")
    assert umpire.said[-1].text == umpire.lesson()
    assert len(umpire.lesson().split()) < 100


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (START + "Ana rolls 0 7", "line 3: a die shows 1 to 6"),
        (START + "Ana rolls 1", "line 3: a roll is two faces"),
        (START + "Ana shows 2-7", "line 3: a tile is two numbers"),
        (START + "Ana plays many", "line 3: a count is a whole number"),
        (START + "Ana challenges Zed", "line 3: 'Zed' is not playing"),
        (START + "Zed plays 1", "line 3: 'Zed' is not playing"),
        (START + "Ana dances", "line 3: a player rolls"),
        (START + "scoring luck", "line 3: scoring is one of pips, tiles"),
        (START + "lives 3", "line 3: dominoes has no setting 'lives'"),
        ("game dominoes\nplayers A B", "line 2: this game is for 3 to 7 players"),
        ("game dominoes\nplayers A B C D E F G H", "line 2: this game is for 3 to 7 players"),
    ],
)
def test_bad_input_names_the_line_and_the_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        typed.play(text)
