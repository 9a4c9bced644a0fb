"""Judges what a microphone hears, channel by channel."""

import math
from collections.abc import Sequence

import numpy as np

from device.captures import Samples
from speech import arrays
from tableref.station.doctor.check import Check

MOST_CLIPPED = 0.002
MOST_BELOW_OTHERS_DB = 20
LOUDEST_ROOM_DB = -20


def judge(card: str, blocks: Sequence[Samples], mics: str | None) -> list[Check]:
    sound = np.concatenate([block.channels for block in blocks])
    count = sound.shape[1]
    array, used = _array(card, count, mics)
    # A dead channel may sit at any steady value.
    levels = [20 * math.log10(max(float(sound[:, n].std()), 1e-9)) for n in range(count)]
    checks = [array]
    if array.state == "ok" and arrays.is_muted(arrays.positions(array.found), sound):
        found = "its raw channels are muted, so it serves as one microphone"
        return [Check("array", "warning", found, arrays.UNMUTE)]
    for n in used:
        part, found = f"channel {n}", f"{levels[n]:.0f} dB below full scale".lstrip("-")
        if not np.ptp(sound[:, n]):
            mend = "Unmute it (alsamixer), or allow this program to use the microphone."
            checks.append(Check(part, "fault", "gives no sound at all", mend))
        elif levels[n] < max(levels[other] for other in used) - MOST_BELOW_OTHERS_DB:
            checks.append(Check(part, "warning", f"is faint, at {found}", "Uncover its hole."))
        elif np.mean(np.abs(sound[:, n]) > 0.99) > MOST_CLIPPED or levels[n] > LOUDEST_ROOM_DB:
            mend = "Turn its gain down (alsamixer), or move it from the noise."
            checks.append(Check(part, "warning", f"is too loud, at {found}", mend))
        else:
            checks.append(Check(part, "ok", found))
    return checks


def _array(card: str, count: int, mics: str | None) -> tuple[Check, Sequence[int]]:
    """And the channels that are microphones."""
    every = range(count)
    if (mics := mics or arrays.recognise(card, count)) is None:
        if any(known.casefold() in card.casefold() for known in arrays.CARDS):
            mend = "Load its maker's firmware for raw channels; see docs/build.md."
            return Check("array", "warning", f"gives only {count} channels", mend), every
        return Check("array", "absent", "so calls are heard one at a time"), every
    mend = "Choose the right one with: tableref settings mics=NAME, or mics=null"
    try:
        places = arrays.fitted(mics, f"microphone {card!r}", count)
    except OSError as error:
        return Check("array", "fault", str(error), mend), every
    return Check("array", "ok", mics), [n for n in every if places[n]]


def found_array(checks: list[Check]) -> bool:
    return any(check.part == "array" and check.state == "ok" for check in checks)
