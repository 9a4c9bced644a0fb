"""Says, once, what to change about the camera."""

from speech.hearings import Equation, Hearing
from tableref.referee.messages import Message
from tableref.sayings import line, listed
from vision.sightings import Hampered, Laid, Lifted, Settled

NO_DICE_S = 8  # So that it is said within ten seconds, though we run behind the microphone.


class Outlook:
    def __init__(self) -> None:
        self._lying: set[int] = set()
        self._seen_at = 0.0
        self._expected = self._told = self._greeted = False

    def expect_dice(self, now: float) -> None:
        self._seen_at, self._expected, self._told = now, True, False
        self._lying.clear()

    def take(self, message: Message, now: float, in_play: bool) -> str | None:
        match message:
            case Hampered(by=cause):
                return line(f"camera.{cause}")
            case Hearing(phrase=Equation(), sure=True):
                self._expected = True  # They are playing, so the camera may have fallen over.
            case Settled() | Lifted() | Laid():
                self._seen_at, self._expected, self._told = now, False, False
        if isinstance(message, Lifted):
            self._lying.discard(message.throw)
        elif isinstance(message, Settled):
            self._lying.add(message.throw)
            faces = [str(die.value) for die in message.dice if die.sure]
            if len(faces) == 2 and not self._greeted:
                self._greeted = True
                return None if in_play else line("camera.dice", faces=listed(faces))
        return None

    def due(self, now: float, waiting: bool) -> str | None:
        """`waiting` is whether people should be rolling just now."""
        if not waiting:
            self._seen_at = now
        if self._told or self._lying or not self._expected or now - self._seen_at < NO_DICE_S:
            return None
        self._told = True
        return line("camera.no_dice")
