"""What discovery and the scheduler need of a text index, whichever engine is behind it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from store.indexes.position import Position
from store.query import Order, Query
from store.record.tracks import Change


@dataclass(frozen=True)
class Hits:
    total: int
    numbers: Sequence[int]


class TextIndex(Protocol):
    def position(self) -> Position | None:
        """None if there is no index yet, or it is damaged."""

    def verify(self) -> bool:
        """Look for damage. An index that has any gives up its position, and so is rebuilt."""

    def update(self, changes: Iterable[Change], to: Position, afresh: bool) -> None:
        """Store or drop tracks by number. Readers see all of it or none."""

    def search(self, query: Query, order: Order, limit: int, offset: int = 0) -> Hits:
        """How many tracks match, and one page of them."""

    def count(self, query: Query) -> int: ...

    def facets(self, query: Query, names: Sequence[str], size: int) -> dict[str, dict[str, int]]:
        """For each facet, the commonest values among the matches, with their counts."""

    def values(self, query: Query, fields: Sequence[str]) -> Iterable[list[list[float | None]]]:
        """Every match, in batches and in no order: a list for each field, as the index holds it."""
