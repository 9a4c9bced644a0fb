"""What makes a call right."""

from dataclasses import dataclass
from typing import Literal

Op = Literal["*", "+", "-", "/"]
Verdict = Literal["right", "wrong", "unsure"]
Faces = tuple[int, ...]  # Empty for dice that are rolled unseen.
# Seconds until an answer started: unknown after a try that we may have missed, None if untimed.
Thought = float | Literal["unknown"] | None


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
        if self.op == "/":
            return self.b != 0 and self.b * self.answer == self.a
        return work_out(self.a, self.op, self.b) == self.answer

    def same_as(self, other: "Sum") -> bool:
        turned = self.op in ("*", "+") and self == Sum(other.b, other.op, other.a, other.answer)
        return self == other or turned


@dataclass(frozen=True, slots=True)
class Level:
    operation: Op = "*"
    table: tuple[int, ...] = ()
    short_answers: bool = False
    up_to: int = 12
    asked: bool = False  # For a roll of the referee's, which is one question.

    @property
    def has_choices(self) -> bool:
        """Whether right calls for one roll may differ in more than their order."""
        return bool(self.table) or self.operation == "/"

    def right_sums(self, faces: Faces) -> list[Sum]:
        """Every right call for two faces, the most natural first."""
        if self.table:
            operands = [(table, face) for table in self.table for face in faces]
        else:
            operands = [(faces[0], faces[1])]
        sums = [
            made_of(a, self.operation, b)
            for one, other in operands
            for a, b in ((one, other), (other, one))
        ]
        if self.asked and self.operation == "/":
            return sums[:1]
        return sorted(sums, key=lambda right: right.answer < 0)

    def names(self, called: Sum, faces: Faces) -> bool:
        """Whether the operands are these faces, or the player's table and one of them."""
        ways = [(called.a, called.b)]
        if called.op == "/" and called.a is not None and called.b:  # Either end may be the slip.
            ways = [(called.b, called.answer)]
            ways += [(called.b, called.a // called.b)] * (called.a % called.b == 0)
        return any(
            (a, b) == faces or (a in self.table and b in faces)
            for way in ways
            for a, b in (way, way[::-1])
        )

    def judge(self, called: Sum, faces: Faces, faces_sure: bool = True) -> Verdict:
        if not called.bare and (called.op != self.operation or not called.true):
            return "wrong"
        if not faces_sure or (called.bare and not faces):
            return "unsure"
        if not faces:
            right = not self.table or any(number in self.table for number in operands(called))
        elif called.bare:
            # With real dice, what has to be worked out in a division is its dividend.
            dividend = self.operation == "/" and not self.asked
            right = any(
                called.answer in (each.answer, each.a if dividend else None)
                for each in self.right_sums(faces)
            )
        else:
            right = called in self.right_sums(faces)
        return "right" if right else "wrong"


def work_out(a: int, op: Op, b: int) -> int:
    return a // b if op == "/" else {"*": a * b, "+": a + b, "-": a - b}[op]


def made_of(first: int, op: Op, second: int) -> Sum:
    """The true sum for two faces. In a division they are the divisor and the answer."""
    if op == "/":
        return Sum(first * second, op, first, second)
    return Sum(first, op, second, work_out(first, op, second))


def operands(called: Sum) -> Faces:
    """The faces that a call is about, the smaller first."""
    numbers = (called.b, called.answer) if called.op == "/" else (called.a, called.b)
    return tuple(sorted(number for number in numbers if number is not None))
