import numpy as np
import pytest
import soxr

from lab.sound.cutting import cut
from lab.sound.soundtrack import add, soundtrack
from lab.sound.voices import ESPEAK, duration, say
from lab.table.actions import Speak
from speech import arrays
from speech.audio import RATE
from speech.ears import Ears
from speech.engines import SpotterAlone, Vosk
from speech.hearings import (
    Challenge,
    Command,
    Equation,
    Listening,
    Number,
    Pass,
    Pips,
    Player,
    Remark,
    TileCount,
    Unclear,
    YesNo,
    apart,
    settled,
)
from speech.parser import parse

ANA, BEN = ESPEAK[1], ESPEAK[0]
ARRAY = arrays.positions("respeaker-usb")
CALL, EQUATION = "eight times four is thirty two", Equation(8, "*", 4, 32)
OTHER_CALL, OTHER_EQUATION = "seven plus nine equals sixteen", Equation(7, "+", 9, 16)
IN_PLAY = {"kinds": frozenset({Equation, Number, Remark}), "names": ("Mary", "Ben")}


@pytest.fixture(scope="module")
def vosk(model_folder):
    return Vosk(model_folder)


@pytest.fixture(params=["vosk", "spotter"])
def engine(request, vosk):
    return vosk if request.param == "vosk" else SpotterAlone()


def speak(at, words, voice=ANA, bearing=0):
    return Speak(at=at, bearing=bearing, voice=voice, words=words)


def in_turn(*parts, tail=1.0):
    """Words, and seconds of pause between them. A pair is a voice and its words."""
    at, speaks = 0.6, []
    for part in parts:
        if isinstance(part, int | float):
            at += part
        else:
            voice, words = part if isinstance(part, tuple) else (ANA, part)
            speaks.append(speak(at, words, voice))
            at += duration(voice, words)
    return soundtrack(speaks, at + tail, seed=0)


def stream(ears, sound, start=0.0, rate=RATE):
    heard = []
    for first in range(0, len(sound), rate // 50):
        promised = ears.reached
        new = ears.feed(start + first / rate, sound[first : first + rate // 50], rate)
        assert all(one.start >= promised for one in new) and ears.reached >= promised
        heard += new
    return heard


def hear(engine, sound, mics=None, **listening):
    ears = Ears(engine, mics)
    ears.listen(Listening(**listening))
    return settled(stream(ears, sound) + ears.finish())


def sure(heard):
    return [one.phrase for one in heard if one.sure]


def test_right_and_wrong_answers_are_heard_as_said_and_as_soon(vosk):
    for answer, words in ((32, "thirty two"), (36, "thirty six"), (15, "fifteen")):
        sound = in_turn(f"eight times four is {words}")
        (call,) = hear(vosk, sound)
        assert (call.phrase, call.sure) == (Equation(8, "*", 4, answer), True)
        assert 0 < call.decided - (len(sound) / RATE - 1) < 0.4  # On the sound's own clock.


def test_a_shout_is_told_at_once_though_the_number_after_it_can_grow(vosk):
    heard = stream(Ears(vosk), in_turn("challenge forty", tail=4))
    assert (heard[0].phrase, heard[0].sure) == (Challenge(), True)
    assert heard[0].decided - heard[-1].end < 0.7
    assert [one.phrase for one in settled(heard)] == [Challenge(), Number(40)]


def test_an_answer_that_can_grow_is_told_early_and_waits_as_long_right_or_wrong(vosk):
    waits = []
    for words, b in (("five times eight is forty", 8), ("five times nine is forty", 9)):
        early, call = stream(Ears(vosk), in_turn(words, tail=4))
        assert (early.early, call.early) == (True, False)
        assert sure([early, call]) == [Equation(5, "*", b, 40)] * 2
        assert early.decided - early.end < 0.7
        waits.append(call.decided - call.end)
    assert waits[0] > 3 and waits[0] == pytest.approx(waits[1], abs=0.1)


@pytest.mark.parametrize(
    "parts",
    [
        ("eight times four is", 1.5, "um", 2, "thirty", 2.9, "two"),
        ("eight times", 1, CALL),
        ("eight", 2, "times four", 1, "is thirty two"),
        ("eight times four is thirty", 0.8, "no, thirty two"),
    ],
)
def test_thinking_aloud_is_one_call(vosk, parts):
    heard = hear(vosk, in_turn(*parts))
    assert [one.phrase for one in heard if one.phrase != Unclear()] == [EQUATION]


@pytest.mark.parametrize("words", ["no, thirty two", "wait, thirty two", "oops, thirty two"])
def test_a_correction_amends_the_call_that_was_reported(engine, words):
    heard = stream(Ears(engine), in_turn("eight times four is thirty six", 0.8, words))
    slip = Equation(8, "*", 4, 36)
    assert [(one.phrase, one.amends) for one in heard] == [(slip, None), (EQUATION, slip)]
    assert [one.phrase for one in settled(heard)] == [EQUATION]


def test_the_rest_of_an_answer_that_comes_very_late_leaves_the_call_in_doubt(vosk):
    (call,) = hear(vosk, in_turn("eight times four is thirty", 4, "two"))
    assert (call.phrase, call.sure) == (EQUATION, False)


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        ("eight times four is forty eight, actually, thirty two", EQUATION),
        ("eight times four is three. Three. Thirty two", EQUATION),
        ("eight, eight, eight times four is thirty two", EQUATION),
        ("okay, eight lots of four, that's thirty two", EQUATION),
        ("twelve divided by four is three", Equation(12, "/", 4, 3)),
        ("That's wrong!", Challenge()),
        ("Referee, stop", Command("pause")),
        ("Referee, who's winning?", Command("score")),
    ],
)
def test_people_are_understood_in_their_own_words(vosk, words, phrase):
    assert [one.phrase for one in hear(vosk, in_turn(words))] == [phrase]


@pytest.mark.parametrize(
    "parts",
    [
        ("six times seven isn't forty eight",),
        ("she said six times seven is forty eight",),
        ("six times seven is forty eight", 0.3, "according to my brother"),
    ],
)
def test_a_call_is_sure_only_if_it_accounts_for_all_that_was_said(engine, parts):
    heard = hear(engine, in_turn(*parts))
    assert heard and not sure(heard)


@pytest.mark.parametrize("lost_s", [0.3, 0.4, 0.5])
def test_a_recording_that_ends_inside_the_answer_is_not_sure(vosk, lost_s):
    heard = hear(vosk, in_turn("six times eight is forty nine", tail=-lost_s))
    assert heard and not sure(heard)


@pytest.mark.parametrize(("twice", "answers"), [(False, [36]), (True, [30, 36])])
def test_a_call_said_again_to_finish_its_answer_is_one_but_for_a_challenger(vosk, twice, answers):
    sound = in_turn("twelve times three is thirty", 1, "twelve times three is thirty six")
    heard = hear(vosk, sound, twice=twice)
    assert [one.phrase for one in heard] == [Equation(12, "*", 3, n) for n in answers]


def test_a_call_that_is_repeated_for_want_of_a_verdict_is_not_held_all_over_again(vosk):
    words = "twelve times five is sixty"
    first, second = hear(vosk, in_turn(words, 2.5, words, 4))
    assert first.phrase == second.phrase == Equation(12, "*", 5, 60)
    assert first.decided < second.end + 1


def test_a_challengers_two_equations_stay_two_although_the_first_could_grow(vosk):
    heard = hear(vosk, in_turn("six times one is six", 0.7, "six times one is nine"))
    assert [one.phrase for one in heard] == [Equation(6, "*", 1, n) for n in (6, 9)]


def test_the_next_call_does_not_lengthen_the_last(vosk):
    sound = in_turn("five times six is thirty", 1, (BEN, "two times seven is fourteen"))
    assert sure(hear(vosk, sound)) == [Equation(5, "*", 6, 30), Equation(2, "*", 7, 14)]


def test_half_a_call_from_each_of_two_voices_is_not_sure(vosk):
    heard = hear(vosk, in_turn("eight times four is", 1, (BEN, "sixteen")))
    assert heard and not any(isinstance(phrase, Equation) for phrase in sure(heard))


@pytest.mark.parametrize("words", ["I've got twelve", "that was challenging", "wait for me too"])
def test_talk_is_no_call_and_no_silence(vosk, words):
    heard = hear(vosk, in_turn(words))
    assert heard and not sure(heard)


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        ("challenge!", Challenge()),
        ("referee, undo", Command("undo")),
        ("referee, new game", Command("new game")),
        ("referee, caught Ben", Command("caught", 1)),
        ("yes", YesNo(True)),
        ("no", YesNo(False)),
        ("seat two", Player(1)),
        ("Mary", Player(0)),
        ("pass", Pass()),
        ("two tiles", TileCount(2)),
        ("challenge Mary", Challenge(0)),
        ("five and blank", Pips((5, 0))),
        ("two four and four six", Pips((2, 4, 4, 6))),
        ("I challenge", Challenge()),
        ("challenge Ben", Challenge(1)),
    ],
)
def test_the_other_phrases_of_the_table(vosk, words, phrase):
    kinds = frozenset({YesNo, Player, Pass, TileCount, Pips})
    assert sure(hear(vosk, in_turn(words), kinds=kinds, names=("Mary", "Ben"))) == [phrase]


@pytest.mark.parametrize("gain", [0.02, 30])
def test_a_faint_call_and_a_clipped_one(vosk, gain):
    assert sure(hear(vosk, np.clip(in_turn(CALL) * gain, -1, 1))) == [EQUATION]


@pytest.mark.parametrize("name", arrays.KNOWN)
@pytest.mark.parametrize("callers", [(), (0, 120)])
def test_an_array_hears_two_at_once_and_where_they_sit(vosk, name, callers):
    mics = arrays.positions(name)
    sound = soundtrack([speak(0.6, CALL), speak(0.8, OTHER_CALL, BEN, 120)], 3.8, 0, mics)
    heard = [one for one in hear(vosk, sound, mics, callers=callers) if one.sure]
    assert len(heard) == 2
    bearings = {one.phrase: one.bearing for one in heard}
    assert apart(bearings[EQUATION], 0) < 10
    assert apart(bearings[OTHER_EQUATION], 120) < 10


def test_a_challenge_is_caught_over_a_call_from_any_side(vosk):
    sound = soundtrack([speak(0.6, CALL), speak(1.2, "challenge!", BEN, 240)], 3.6, 0, ARRAY)
    heard = hear(vosk, sound, ARRAY, callers=(0,))
    assert set(sure(heard)) == {EQUATION, Challenge()}
    assert [round(one.bearing / 20) for one in heard if one.phrase == Challenge()] == [12]


def test_a_call_from_no_seat_is_ignored(vosk):
    sound = soundtrack([speak(0.6, CALL, bearing=90), speak(3.4, OTHER_CALL)], 6.4, 0, ARRAY)
    heard = hear(vosk, sound, ARRAY, seats=(0, 180), callers=(0, 180))
    assert [one.phrase for one in heard] == [OTHER_EQUATION]


def test_one_microphone_is_never_sure_of_a_muddle(vosk):
    for lag in (0, 0.3, 0.6, 0.9):
        sound = soundtrack([speak(0.6, CALL), speak(0.6 + lag, OTHER_CALL, BEN)], 4.4, 0)
        heard = hear(vosk, sound)
        assert heard and set(sure(heard)) <= {EQUATION, OTHER_EQUATION}


def test_the_referees_own_voice_is_lost_sound(vosk):
    ears, ends = Ears(vosk), 0.6 + duration(ANA, CALL)
    ears.deafen(0.6, ends)
    heard = stream(ears, in_turn(CALL, 0.7, OTHER_CALL))
    assert sure(heard) == [OTHER_EQUATION]
    lost = [one for one in heard if one.phrase == Unclear(lost=True)]
    assert lost[0].start <= 0.6 and lost[-1].end >= ends


def test_a_gap_after_thirty_leaves_it_unsure(vosk):
    ears, sound = Ears(vosk), in_turn("eight times four is thirty", tail=0.2)
    call, gap = stream(ears, sound) + stream(ears, sound[: RATE // 4], start=9)
    assert (call.phrase, call.sure) == (Equation(8, "*", 4, 30), False)
    assert (gap.phrase, gap.start, gap.end) == (Unclear(True), pytest.approx(len(sound) / RATE), 9)


def test_zeros_are_lost_sound_but_hiss_is_silence(vosk):
    assert {one.phrase for one in hear(vosk, np.zeros(2 * RATE, np.float32))} == {Unclear(True)}
    assert hear(vosk, soundtrack([], 2, 0)) == []


def test_numbers_at_another_rate_to_the_very_end(vosk):
    ears, sound = Ears(vosk), soxr.resample(in_turn("seven, nine, fifteen", tail=0), RATE, 44100)
    heard = stream(ears, sound, rate=44100) + ears.finish()
    assert [one.phrase for one in heard] == [Number(7), Number(9), Number(15)]


def test_the_spotter_alone_is_sure_of_a_plain_call_and_a_challenge():
    assert sure(hear(SpotterAlone(), in_turn(CALL, 1, "challenge!"))) == [EQUATION, Challenge()]


def test_a_call_after_a_long_quiet_is_heard_from_its_first_sound(vosk):
    for mics in (None, ARRAY):
        sound = soundtrack([speak(5, "seven plus nine equals sixteen")], 8, 0, mics or ((0, 0),))
        (call,) = hear(vosk, sound, mics)
        assert (call.phrase, call.sure) == (OTHER_EQUATION, True)
        assert call.start == pytest.approx(5, abs=0.15)


def test_the_long_closure_of_sixty_does_not_end_the_call(vosk):
    voice = say(ANA, "eleven times six is sixty six")
    *head, sixty, six = cut(voice, "eleven times six is sixty six")
    closure = np.zeros(RATE // 10, np.float32)
    at = len(sixty) * 7 // 10
    parts = [*head, sixty[:at], closure, sixty[at:], six]
    sound = soundtrack([], 4, 0)
    add(sound, 0.6, np.concatenate(parts)[:, None])
    assert [one.phrase for one in hear(vosk, sound)] == [Equation(11, "*", 6, 66)]


def test_one_twenty_by_itself_may_be_two_numbers(vosk):
    heard = hear(vosk, in_turn("one twenty", 4, "twelve times ten is one twenty"))
    assert [(one.phrase, one.sure) for one in heard] == [
        (Number(120), False),
        (Equation(12, "*", 10, 120), True),
    ]


@pytest.mark.parametrize(
    "parts", [("eight times", 0.8, "take away"), ("four five", 0.8, "referee")]
)
def test_a_number_after_a_broken_call_is_not_sure(vosk, parts):
    heard = hear(vosk, in_turn(*parts, 0.8, "fifteen"))
    assert heard and not sure(heard)


def test_a_name_that_is_not_at_the_table_is_nobody(vosk):
    heard = hear(vosk, in_turn("challenge Oliver"), kinds=frozenset({Pass}), names=("Mary", "Ben"))
    assert heard and not any(phrase in (Challenge(0), Challenge(1)) for phrase in sure(heard))


@pytest.mark.parametrize("name", ["Siobhan", "Zoë", "Oluwaseun"])
def test_any_name_is_known_by_its_sounds(engine, name):
    heard = hear(engine, in_turn(name), kinds=frozenset({Player}), names=("Ben", name, "Sophie"))
    assert [one.phrase for one in heard] == [Player(1)]


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        ("no, it's forty two", Number(42)),
        ("it's fifty six", Number(56)),
        ("never mind", Remark("never mind")),
        ("not yet", Remark("not yet")),
        ("you're out", Remark("you're out")),
        ("Ben, you're out", Remark("you're out", 1)),
    ],
)
def test_what_players_say_to_each_other(engine, words, phrase):
    assert [one.phrase for one in hear(engine, in_turn(words), **IN_PLAY)] == [phrase]
    unasked = hear(engine, in_turn(words), kinds=frozenset({Equation}), names=IN_PLAY["names"])
    assert {one.phrase for one in unasked} == {Unclear()}


@pytest.mark.parametrize(("words", "seat"), [("it was Ben", 1), ("Ben did", 1), ("Mary did", 0)])
def test_a_name_in_a_short_sentence_answers_who(engine, words, seat):
    heard = hear(engine, in_turn(words), kinds=frozenset({Player}), names=("Mary", "Ben"))
    assert [one.phrase for one in heard] == [Player(seat)]


@pytest.mark.parametrize(
    "words",
    ["you're up", "you're right", "not you", "I don't mind", "watch out", "I've got twelve"],
)
def test_talk_that_is_nearly_a_remark_is_never_sure(engine, words):
    heard = hear(engine, in_turn(words), **IN_PLAY)
    assert heard and not sure(heard)


def test_listening_for_remarks_does_not_break_a_call_that_is_thought_aloud(engine):
    heard = hear(
        engine, in_turn("eight times four is", 1.5, "um", 2, "thirty", 2, "two"), **IN_PLAY
    )
    assert [one.phrase for one in heard if one.phrase != Unclear()] == [EQUATION]


@pytest.mark.parametrize("answer", ["thirty six", "thirty"])
def test_no_its_in_another_voice_leaves_the_call_as_it_was(engine, answer):
    sound = in_turn(f"eight times four is {answer}", 0.8, (BEN, "no, it's thirty two"))
    call, correction = hear(engine, sound)
    assert (call.phrase, correction.phrase) == (parse(f"8 x 4 = {answer}"), Number(32))


def test_no_its_in_the_same_voice_mends_the_call_but_only_an_array_is_sure(engine):
    speaks = [speak(0.6, "eight times four is thirty six"), speak(3.8, "no, it's thirty two")]
    (mended,) = hear(engine, soundtrack(speaks, 6.5, 0, ARRAY), ARRAY)
    assert (mended.phrase, mended.sure) == (EQUATION, True)
    (mended,) = hear(engine, soundtrack(speaks, 6.5, 0))
    assert (mended.phrase, mended.sure) == (EQUATION, False)
    assert mended.rival_chances[mended.rivals.index(Number(32))] == mended.probability


def test_names_that_sound_alike_share_the_chances(engine):
    (heard,) = hear(engine, in_turn("Jon"), kinds=frozenset({Player}), names=("John", "Jon", "Di"))
    assert {heard.phrase, *heard.rivals} == {Player(0), Player(1)}
    (chance,) = heard.rival_chances
    assert 0 < chance <= heard.probability <= 1 - chance
