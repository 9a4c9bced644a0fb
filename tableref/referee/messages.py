"""What the referee is told, and what it gives back."""

from dataclasses import dataclass, field
from typing import Literal

from speech.hearings import Hearing, Listening, Phrase
from tableref.games.chase.sums import Sum
from tableref.games.match import Event, Seat
from vision.sightings import Hampered, Kind, Sighting

Cue = Literal[
    "go", "heard", "right", "wrong", "hint", "question", "foul",
    "challenge", "caught", "out", "win", "help",
]  # fmt: skip
Topic = Literal[
    "who challenged", "challenger", "equations", "last call", "had rolled", "had corrected",
    "who is caught", "had passed", "who was first", "was it", "faces", "roll again", "call again",
    "is out", "who is out",
    "is challenged", "who is challenged", "tiles", "roll", "is the roll", "who laid", "points",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Told:
    """Words that were typed or tapped, so that neither they nor their seat is in doubt."""

    at: float
    seat: Seat | None
    phrase: Phrase
    began: float | None = None  # When the first key was pressed.


Message = Sighting | Hampered | Hearing | Told | Event


@dataclass(frozen=True, slots=True)
class Senses:
    """What the referee has to go on. With none of them, every move is typed."""

    camera: bool = False
    microphone: bool = False


@dataclass(frozen=True, slots=True)
class Query:
    """What a question asks, apart from its wording."""

    topic: Topic
    to: Seat | None = None  # None for the whole table.
    about: Seat | None = None
    sum: Sum | None = None


@dataclass(frozen=True, slots=True)
class Signal:
    at: float
    cue: Cue | None
    text: str = ""  # Spoken.
    caption: str = ""  # Only shown.
    query: Query | None = None
    to: Seat | None = None  # It concerns this player alone.


@dataclass(frozen=True, slots=True)
class Focus:
    """What the sensors should attend to. It never holds faces or answers."""

    pieces: frozenset[Kind] = frozenset({"d12"})
    listening: Listening = field(default_factory=Listening)
    holders: tuple[Seat, ...] = ()
