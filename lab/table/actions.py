"""What simulated players do: all that the film and the soundtrack are made from."""

from dataclasses import dataclass

THROW_S = 0.9  # From a hand entering the picture to its dice lying still.
REACH_S = 0.4  # From a hand entering the picture to its closing on a piece.


@dataclass(frozen=True, slots=True)
class Throw:
    """Dice come to rest at `at`, anywhere in the tray, thrown from the player's side."""

    at: float
    bearing: float
    dice: tuple[int, ...]  # Which physical dice; 2n and 2n + 1 make pair n.
    faces: tuple[int, ...]
    before: float | None = None  # Or they are put down at the rim, on this bearing.


@dataclass(frozen=True, slots=True)
class Lift:
    """A hand closes on these dice at `at` and takes them out of the picture."""

    at: float
    bearing: float
    dice: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Nudge:
    """A hand pushes these dice a few centimetres at `at`, without turning them over."""

    at: float
    bearing: float
    dice: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Cover:
    """A hand hides these dice from `at` for some seconds, and leaves them as they were."""

    at: float
    bearing: float
    dice: tuple[int, ...]
    seconds: float


@dataclass(frozen=True, slots=True)
class Lay:
    """Tiles are put down at `at`, toward the centre on the player's side."""

    at: float
    bearing: float
    tiles: tuple[int, ...]  # Which physical tiles.
    halves: tuple[tuple[int, int], ...]
    face_up: bool
    out_cm: float = 11  # From the centre; a boneyard lies beyond the tray.


@dataclass(frozen=True, slots=True)
class Turn:
    """A hand turns these tiles over where they lie."""

    at: float
    bearing: float
    tiles: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Take:
    """A hand takes these tiles out of the picture."""

    at: float
    bearing: float
    tiles: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Speak:
    """A player starts to say these words at `at`."""

    at: float
    bearing: float
    voice: str
    words: str


Gesture = Throw | Lift | Nudge | Cover | Lay | Turn | Take
