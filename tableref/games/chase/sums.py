"""What makes a call right."""

from dataclasses import dataclass
from typing import Literal

Op = Literal["*", "+", "-"]
Verdict = Literal["right", "wrong", "unsure"]
Faces = tuple[int, ...]  # Empty for dice that are rolled unseen.


@dataclass(frozen=True, slots=True)
class Sum:
    """An equation as it was called. A bare answer has nothing but `answer`."""

    a: int | None
    op: Op | None
    b: int | None
    answer: int

    @property
    def bare(self) -> bool:
        return self.op is None

    @property
    def true(self) -> bool:
        if self.a is None or self.op is None or self.b is None:
            return False
        return work_out(self.a, self.op, self.b) == self.answer

    def same_as(self, other: "Sum") -> bool:
        turned = self.op != "-" and self == Sum(other.b, other.op, other.a, other.answer)
        return self == other or turned


@dataclass(frozen=True, slots=True)
class Level:
    operation: Op = "*"
    table: tuple[int, ...] = ()
    short_answers: bool = False
    up_to: int = 12

    def right_sums(self, faces: Faces) -> list[Sum]:
        """Every right call for two faces, the most natural first."""
        if self.table:
            operands = [(table, face) for table in self.table for face in faces]
        else:
            operands = [(faces[0], faces[1])]
        sums = [
            Sum(a, self.operation, b, work_out(a, self.operation, b))
            for one, other in operands
            for a, b in ((one, other), (other, one))
        ]
        return sorted(sums, key=lambda right: right.answer < 0)

    def names(self, called: Sum, faces: Faces) -> bool:
        """Whether the operands are these faces, or the player's table and one of them."""
        return any(
            (a, b) == faces or (a in self.table and b in faces)
            for a, b in ((called.a, called.b), (called.b, called.a))
        )

    def judge(self, called: Sum, faces: Faces, faces_sure: bool = True) -> Verdict:
        if not called.bare and (called.op != self.operation or not called.true):
            return "wrong"
        if not faces_sure or (called.bare and not faces):
            return "unsure"
        if not faces:
            right = not self.table or called.a in self.table or called.b in self.table
        elif called.bare:
            right = any(called.answer == each.answer for each in self.right_sums(faces))
        else:
            right = called in self.right_sums(faces)
        return "right" if right else "wrong"


def work_out(a: int, op: Op, b: int) -> int:
    return {"*": a * b, "+": a + b, "-": a - b}[op]


def operands(called: Sum) -> Faces:
    return tuple(sorted(number for number in (called.a, called.b) if number is not None))
