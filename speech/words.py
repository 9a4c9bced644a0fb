"""The words of the table, and numbers as people say them."""

from speech.hearings import CommandName, Op, RemarkName

Words = tuple[str, ...]

UNITS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen"),
)
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
VALUES = {word: n for n, word in enumerate(UNITS)} | {
    word: 20 + 10 * n for n, word in enumerate(TENS)
}
PLURALS = {("sixes" if n == 6 else f"{UNITS[n]}s"): n for n in range(1, 13)}

OPERATORS: dict[Op, tuple[str, ...]] = {
    "*": ("times", "multiplied by", "by"),
    "+": ("plus", "and", "add"),
    "-": ("minus", "take away"),
}
EQUALS = ("equals", "is", "makes", "are", "equal", "make", "is equal to")
UNKNOWN = "[unk]"  # Any word that is not the table's.
FILLERS = ("um", "uh", "er", "erm", "hmm")
CORRECTIONS = ("no", "no wait", "i mean", "sorry")
YES = ("yes", "yeah", "yep")
NO = ("no", "nope")
REMARKS: dict[str, RemarkName] = {
    "never mind": "never mind",
    "not yet": "not yet",
    "youre out": "you're out",
    "you are out": "you're out",
}
# Spelled as Vosk does. The spotter knows these only by their sounds.
ITS = ("it's", "no it's")
SAID_IN_PLAY = ("never mind", "not yet", "you're out", "{} you're out")
SAID_OF_A_PLAYER = ("it was {}", "{} did", "{} wins")
COMMANDS: dict[str, CommandName] = {
    "new game": "new game",
    "pause": "pause",
    "go on": "go on",
    "undo": "undo",
    "score": "score",
    "say again": "say again",
    "say that again": "say again",
    "caught": "caught",
    "why": "why",
    "help": "help",
    "how do we play": "lesson",
}


def spell(number: int) -> str:
    """144 is "one hundred and forty four". From a thousand up, digit by digit."""
    if number < 0:
        return f"minus {spell(-number)}"
    if number < 20:
        return UNITS[number]
    if number < 100:
        return TENS[number // 10 - 2] + (f" {UNITS[number % 10]}" if number % 10 else "")
    if number < 1000:
        rest = f" and {spell(number % 100)}" if number % 100 else ""
        return f"{UNITS[number // 100]} hundred{rest}"
    return " ".join(UNITS[int(digit)] for digit in str(number))
