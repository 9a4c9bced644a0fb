"""How often simulated children do each thing. These are guesses: no real table was watched."""

from dataclasses import dataclass
from random import Random

# Of tables.
IGNORE_THE_REFEREE = 0.25
CLOSE_UP = 0.25  # After an out, the others shuffle half way to even places.

# Of calls.
SLIP = 0.12
MEND = 0.35  # Of slips.
SPOTTED = 0.7  # Of slips.
IMAGINED = 0.015  # Of right calls, that someone challenges.
SECOND_THOUGHTS = 0.01  # "Challenge! Never mind."
SHOUT_FROM_OUTSIDE = 0.03  # Of slips, by a child who is out. The table takes no notice.
BLURT = 0.04  # Somebody else says the sum too, wrongly half the time.
CHATTER, FIDGET, GRAB = 0.08, 0.12, 0.05

# Of challenges.
CHORUS, LEAN, SHY, HASTY = 0.25, 0.08, 0.15, 0.25
WRONG_TOO, FREEZE = 0.04, 0.01
MISQUOTE = 0.4  # Of those of a right call.
FORMS = {"both": 0.45, "correction": 0.15, "answer": 0.2, "repeat, answer": 0.12, "reversed": 0.08}

# Of rulings that the table makes for itself.
SAID_ALOUD = 0.7  # "You're out", or "Ana wins".
NAMED = 0.5  # "Ben, you're out".
INSIST = 0.5  # On an out that the referee has let go.
ANY_HOLDERS = 0.5  # The dice go round again from anyone, and not from the loser's left.

# Of questions, at a table that listens.
ANSWERED, TOO_EARLY, FOR_ANOTHER = 0.9, 0.15, 0.2
PROTEST = 0.8  # A child who is falsely named as the challenger says so.
AS_ASKED = 0.8  # A challenger who is asked for both equations gives both.


@dataclass(frozen=True, slots=True)
class Child:
    thinks_s: float  # From the dice landing to the first word.
    fibs: bool  # Whenever it pays.
    holds: bool  # Lifts the dice, and keeps them until a slow neighbour is free.
    puts_down: bool  # Passes by putting the dice in front of the neighbour.

    @classmethod
    def any(cls, random: Random) -> "Child":
        fibs, holds, puts_down = (random.random() < share for share in (0.25, 0.3, 0.15))
        return cls(random.choice((1, 3, 3, 6)), fibs, holds, puts_down)
