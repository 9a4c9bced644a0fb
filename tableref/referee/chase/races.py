"""The stories of a final: whose right call ended first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from speech.hearings import Hearing
from tableref.games.chase import events as e
from tableref.games.chase.fold import TIE_S
from tableref.games.chase.state import Chase, Roll
from tableref.games.chase.sums import Faces, Sum
from tableref.games.match import Event, Seat
from tableref.referee.chase import signs
from tableref.referee.chase.signs import TOO_CLOSE_S
from tableref.referee.chase.witnesses import is_muffled, sums_heard
from tableref.referee.doubt import Signs, Story
from tableref.referee.messages import Query
from tableref.referee.seating import nearest
from tableref.referee.umpire import Umpire
from vision.sightings import Die

WHO = Query("who was first")
NOBODY = {WHO: False, Query("was it"): False}


def stories(umpire: Umpire[Chase], roll: Roll, dice: Sequence[Die]) -> Iterator[Story]:
    game, seating = umpire.game, umpire.seating
    sounds = [s for s in umpire.heard_since(roll.at) if sums_heard(s) or is_muffled(s)]
    table = any(game.levels[seat].table for seat in game.playing)
    rights: list[Hearing] = []
    for faces, seen in signs.faces(roll, dice, [] if table else sounds):
        shown = Query("faces", sum=Sum(min(faces), None, max(faces), 0))
        calls = {seat: [*_right_calls(umpire, seat, faces, sounds)] for seat in game.playing}
        heard = {seat: [sound for sound, call, _ in calls[seat] if call] for seat in calls}
        for seat in game.playing:
            rival = game.left_of(seat)
            rights += heard[seat] if faces == roll.faces else []
            for sound, call, how in calls[seat]:
                others = [
                    s for s in sounds if s is not sound and s.end < sound.end + TIE_S + TOO_CLOSE_S
                ]
                others = [s for s in others if _may_be(umpire, s, rival)]
                gaps = [s.end - sound.end for s in others if s in heard[rival]]
                placed = ", unplaced" if sound.bearing is None else ""
                contest: Signs = {
                    f"rival right before{placed}": any(gap < TIE_S - TOO_CLOSE_S for gap in gaps),
                    "rival right at about the same time": bool(gaps),
                    f"rival muffled before{placed}": any(
                        not s.sure and s not in heard[rival] for s in others
                    ),
                }
                contest["finalist nearer the rival"] = (
                    nearest(sound.bearing, seating.voices, game.playing) == rival
                )
                how |= signs.voice("finalist", sound.bearing, seat, seating)
                yield Story(
                    seen | how | contest,
                    (*_win(game, seat, faces, call, sound),),
                    {
                        WHO: seat,
                        Query("was it"): False,
                        Query("was it", about=seat): True,
                        Query("faces"): False,
                        shown: True,
                    },
                )
    gaps = [abs(one.end - other.end) for n, one in enumerate(sounds) for other in sounds[:n]]
    close = any(gap < TIE_S + TOO_CLOSE_S for gap in gaps)
    yield Story({"tie": 1, "tie of two calls": close}, (e.Tied(0),), NOBODY)
    theirs = [s for s in rights if any(_may_be(umpire, s, seat) for seat in game.playing)]
    unplaced = ", unplaced" if theirs and theirs[0].bearing is None else ""
    yield Story(
        {"nobody yet": 1, f"right call by a bystander{unplaced}": min(2, len({*theirs}))},
        answers=NOBODY,
    )


def _right_calls(
    umpire: Umpire[Chase], seat: Seat, faces: Faces, sounds: Sequence[Hearing]
) -> Iterator[tuple[Hearing, Sum | None, Signs]]:
    level = umpire.game.levels[seat]
    for sound in sounds:
        able = [heard for heard, _ in sums_heard(sound) if level.short_answers or not heard.bare]
        for right in level.right_sums(faces) if able else ():
            if how := signs.said("winning call", right, sound):
                exact = (heard for heard in able if level.judge(heard, faces) == "right")
                yield sound, next(exact, right), how
                break
        else:
            yield (
                sound,
                None,
                {
                    "winning call surely otherwise heard"
                    if sound.sure
                    else "winning call muffled": 1
                },
            )


def _may_be(umpire: Umpire[Chase], sound: Hearing, seat: Seat) -> bool:
    seating = umpire.seating
    return seating.speaker(sound.bearing) in (None, seat) and seating.may_be_from(
        sound.bearing, seat
    )


def _win(
    game: Chase, seat: Seat, faces: Faces, call: Sum | None, sound: Hearing
) -> Iterator[Event]:
    if not (call and game.final_roll):
        yield e.Won(0, seat)
        return
    for place, (die, face) in enumerate(zip(game.dice, faces, strict=True)):
        if die != replace(die, faces=(face,), sure=True):
            yield e.Reread(sound.end, place, (face,))
    yield e.Said(sound.end, seat, call)
