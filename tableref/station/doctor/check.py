"""What the doctor finds."""

from dataclasses import dataclass
from typing import Literal

# Every part is optional, so one that is absent is not at fault.
State = Literal["ok", "absent", "warning", "fault"]


@dataclass(frozen=True, slots=True)
class Check:
    part: str
    state: State
    found: str
    mend: str | None = None


def absent(part: str, chosen: str | None, mend: str) -> Check:
    if chosen == "none":
        mend = f"To use one, start the referee again after: tableref settings {part}=null"
    return Check(part, "absent", "switched off" if chosen else "none was found", mend)


def failed(part: str, error: object) -> Check:
    mend = f"Stop any other referee, or choose another with: tableref settings {part}=NAME"
    return Check(part, "fault", str(error), mend)
