"""A list for a frozen state that grows all game long."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar, overload

T = TypeVar("T")
PAGE = 64


@dataclass(frozen=True, slots=True)
class Ledger(Sequence[T]):
    """A changed copy shares all its pages but one, so a long game's moves cost no more."""

    pages: tuple[tuple[T, ...], ...] = ()

    def __len__(self) -> int:
        return PAGE * (len(self.pages) - 1) + len(self.pages[-1]) if self.pages else 0

    def __iter__(self) -> Iterator[T]:
        return chain.from_iterable(self.pages)

    @overload
    def __getitem__(self, place: int) -> T: ...
    @overload
    def __getitem__(self, place: slice) -> list[T]: ...
    def __getitem__(self, place: int | slice) -> T | list[T]:
        found = range(len(self))[place]
        if isinstance(found, range):
            return [self[one] for one in found]
        return self.pages[found // PAGE][found % PAGE]

    def put(self, place: int, item: T) -> "Ledger[T]":
        """In place of another, or just after the last."""
        number, line = divmod(place, PAGE)
        old = self.pages[number] if number < len(self.pages) else ()
        page = (*old[:line], item, *old[line + 1 :])
        return Ledger((*self.pages[:number], page, *self.pages[number + 1 :]))

    def shared_with(self, other: "Ledger[T]") -> int:
        """Up to this place, at least, the two are the same."""
        same = [mine is theirs for mine, theirs in zip(self.pages, other.pages, strict=False)]
        return min(len(self), len(other), PAGE * [*same, False].index(False))
