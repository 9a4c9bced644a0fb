"""How well the senses bear out a story. `lab.train.stories` fits what each sign weighs."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from speech.hearings import Hearing, apart
from tableref.games.chase.state import Roll
from tableref.games.chase.sums import Faces, Sum, operands
from tableref.games.match import Seat
from tableref.referee.chase.witnesses import nearly, sums_heard
from tableref.referee.doubt import Signs, weight
from tableref.referee.seating import Seating
from vision.sightings import Die

FILE = Path(__file__).with_name("likelihoods.json")
LIKELIHOODS: dict[str, float] = json.loads(FILE.read_bytes())
TOO_CLOSE_S = 0.25  # The senses cannot tell which of two things came first within this.
VOICE_SPREAD = 8  # Degrees.


def weighs(signs: Signs) -> float:
    return weight(signs, LIKELIHOODS)


def said(what: str, claim: Sum, sound: Hearing) -> Signs | None:
    """If any reading of a sound is this sum, or is but for one operand."""
    readings = sums_heard(sound)
    exact = sum(chance for heard, chance in readings if _is(heard, claim))
    near = sum(chance for heard, chance in readings if nearly(heard, claim))
    if exact:
        how = "as an answer alone" if readings[0][0].bare else "heard"
        return {f"{what} {how}": 1, f"doubt about the {what}": -math.log(max(exact, 0.02))}
    return (
        {f"{what} but for an operand": 1, f"{what} surely otherwise": sound.sure} if near else None
    )


def voice(who: str, bearing: float | None, seat: Seat, seating: Seating) -> Signs:
    """A child may lean most of the way to a neighbour, but no further."""
    if bearing is None:
        return {}
    off, spacing = apart(bearing, seating.voices[seat]), 360 / len(seating.voices)
    return {
        f"{who} off the seat": min(off / VOICE_SPREAD, 2) ** 2,
        f"{who} nearer another seat": off > spacing / 2,
        f"{who} from another seat": off > max(0.85 * spacing, spacing - 10),
    }


def faces(
    roll: Roll, dice: Sequence[Die], sounds: Iterable[Hearing]
) -> Iterator[tuple[Faces, Signs]]:
    """What the dice may show: what we saw, or what was said about them."""
    named = {operands(heard) for sound in sounds for heard, _ in sums_heard(sound)[:1]}
    if len(roll.faces) == 2:
        yield roll.faces, {"dice as seen, unsurely": not roll.sure}
    for shown in sorted(named - {tuple(sorted(roll.faces)), ()}):
        if len(dice) != 2:
            yield from [(shown, {"dice unseen": 1.0})] * (not roll.sure)
            continue
        for way in (shown, shown[::-1]):
            changed = [
                (die, face) for die, face in zip(dice, way, strict=True) if die.value != face
            ]
            if len(changed) == 1 and 1 <= changed[0][1] <= dice[0].sides:
                ((die, face),) = changed
                kind = "sure" if die.sure else "close" if face == die.runner_up else "unsure"
                yield way, {f"{kind} die misread": 1}
                break


def _is(heard: Sum, claim: Sum) -> bool:
    return heard.answer == claim.answer if heard.bare or claim.bare else heard.same_as(claim)
