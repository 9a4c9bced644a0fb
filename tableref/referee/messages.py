"""What the referee is told, and what it gives back."""

from dataclasses import dataclass, field
from typing import Literal

from speech.hearings import Hearing, Listening, Phrase
from tableref.games.chase.sums import Sum
from tableref.games.match import Event, Seat
from vision.sightings import Kind, Sighting

Cue = Literal[
    "go", "heard", "right", "wrong", "hint", "question", "foul",
    "challenge", "caught", "out", "win", "help",
]  # fmt: skip
Topic = Literal[
    "who challenged", "who was first", "who is caught", "was it", "still in", "any challenge",
    "call again", "equations", "repeat", "correction", "last call", "your correction",
    "had rolled", "had corrected", "had shouted", "faces", "roll again",
    "challenger", "had passed", "is out", "who is out",
]  # fmt: skip
Pace = Literal["slow", "steady", "quick"]


@dataclass(frozen=True, slots=True)
class Told:
    """Words that were typed or tapped, so that neither they nor their seat is in doubt."""

    at: float
    seat: Seat | None
    phrase: Phrase


Message = Sighting | Hearing | Told | Event


@dataclass(frozen=True, slots=True)
class Senses:
    """What the referee has to go on. With none of them, every move is typed."""

    camera: bool = False
    microphone: bool = False


@dataclass(frozen=True, slots=True)
class Dealing:
    """With no camera, the referee keeps the game moving by itself."""

    seed: int
    own_dice: bool = False  # Players roll real dice that it cannot see.
    computers: dict[Seat, Pace] = field(default_factory=dict)
    # Facts from earlier games that each seat should practise, such as ("*", 7, 8).
    missed: dict[Seat, tuple[tuple[str, int, int], ...]] = field(default_factory=dict)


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


@dataclass(frozen=True, slots=True)
class Focus:
    """What the sensors should attend to. It never holds faces or answers."""

    pieces: frozenset[Kind] = frozenset({"d12"})
    listening: Listening = field(default_factory=Listening)
    holders: tuple[Seat, ...] = ()
