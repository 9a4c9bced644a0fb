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
