"""Which sound card to use, going by the names that PortAudio gives."""

import re
from collections.abc import Collection, Sequence
from typing import Literal

Kind = Literal["microphone", "loudspeaker"]

SERVERS = ("pulse", "pipewire")
JACK, HDMI = "bcm2835 headphones", "hdmi"


def ranked(
    kind: Kind, names: Sequence[str], wanted: str | None, arrays: Collection[str]
) -> list[str]:
    """Those that fit `wanted`, the best first. `names` start with the system's default."""
    served = any(name in SERVERS for name in names)

    def rank(name: str) -> tuple[bool, int]:
        plain = name.casefold()
        if any(array.casefold() in plain for array in arrays):
            place = -1 if kind == "microphone" else 4  # Its own jack is usually empty.
        elif "(hw:" not in plain:
            # With no sound server, "default" is just card 0, in one channel.
            place = 0 if served else 6
        else:
            place = 5 if HDMI in plain else 3 if JACK in plain else 1 if "usb" in plain else 2
        return name != wanted, place

    # A card's number moves from one start to the next, so a whole name fits without it.
    part = re.sub(r"(?<=\S) \(hw:\d+,\d+\)$", "", wanted or "").casefold()
    return sorted((name for name in names if part in name.casefold()), key=rank)
