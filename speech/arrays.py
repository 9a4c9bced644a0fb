"""Where an array's microphones are: [x, y] in metres by channel, seat 1 toward -y."""

import json
import math
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from speech.audio import Audio

Positions = tuple[tuple[float, float] | None, ...]
MOST_CHANNELS = 16
WIDEST_M = 0.5
LARGEST_FILE = 10_000


class Array(NamedTuple):
    card: str  # Part of the sound card's name.
    positions: Positions


KNOWN = {
    "respeaker-usb": Array(
        "ReSpeaker 4 Mic Array", (None, (-0.032, 0), (0, -0.032), (0.032, 0), (0, 0.032), None)
    ),
    "xvf3800": Array(
        "reSpeaker XVF3800",
        (None, None, (0.033, -0.033), (0.033, 0.033), (-0.033, 0.033), (-0.033, -0.033)),
    ),
    "uma8": Array(
        "micArray RAW SPK",
        (
            *((0, 0), (0, 0.043), (0.037, 0.021), (0.037, -0.021)),
            *((0, -0.043), (-0.037, -0.021), (-0.037, 0.021), None),
        ),
    ),
}
CARDS = tuple(array.card for array in KNOWN.values())
UNMUTE = (
    "with N as the card's number from arecord -l, run: amixer -c N cset numid=8 on,on,on,on,on,on;"
    " amixer -c N cset numid=10 60,60,60,60,60,60; sudo alsactl store"
)


def is_muted(places: Positions, sound: Audio) -> bool:
    """An XVF3800 can give zeros on every raw channel, while its processed first one works."""
    raw = [n for n, place in enumerate(places) if place]
    return places[0] is None and bool(sound[:, 0].any()) and not sound[:, raw].any()


def recognise(card: str, channel_count: int) -> str | None:
    """The name of the array that this sound card is. Without its raw channels it is none."""
    for name, array in KNOWN.items():
        if array.card.casefold() in card.casefold() and channel_count == len(array.positions):
            return name
    return None


def fitted(mics: str, source: object, channel_count: int) -> Positions:
    """The array's positions, if the sound from this source has a channel for each."""
    if len(places := positions(mics)) != channel_count:
        raise OSError(f"{source}: has {channel_count} channels, but {mics} has {len(places)}")
    return places


def positions(name_or_file: str | Path) -> Positions:
    if array := KNOWN.get(str(name_or_file).lower()):
        return array.positions
    path = Path(name_or_file)
    if not path.is_file():
        raise OSError(f"{path}: neither a file nor a known array ({', '.join(KNOWN)})")
    if path.stat().st_size > LARGEST_FILE:
        raise OSError(f"{path}: too large to be a list of microphone positions")
    try:
        listed = json.loads(path.read_bytes(), parse_int=float)
    except (ValueError, RecursionError):
        listed = None
    if not isinstance(listed, list) or not all(place is None or _is_xy(place) for place in listed):
        raise OSError(f"{path}: must be a JSON list with [x, y] or null for each channel")
    places = [(place[0], place[1]) for place in listed if place]
    if not places or len(listed) > MOST_CHANNELS:
        raise OSError(f"{path}: must list a microphone, and {MOST_CHANNELS} channels at most")
    spans = [math.dist(*pair) for pair in combinations(places, 2)]
    if 0 in spans:
        raise OSError(f"{path}: two microphones are in the same place")
    if max(spans, default=0) > WIDEST_M:
        raise OSError(f"{path}: microphones are over {WIDEST_M} m apart; give metres")
    return tuple(place and (place[0], place[1]) for place in listed)


def _is_xy(place: object) -> bool:
    return (
        isinstance(place, list)
        and len(place) == 2
        and all(isinstance(metres, float) and math.isfinite(metres) for metres in place)
    )
