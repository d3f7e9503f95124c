"""What discovery and the scheduler need of a text index, whichever engine is behind it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from store.indexes.position import Position
from store.query import Query, Sort
from store.track import Track


@dataclass(frozen=True)
class Hits:
    total: int
    numbers: list[int]


class TextIndex(Protocol):
    def position(self) -> Position | None:
        """None if there is no index yet, or it is damaged."""

    def verify(self) -> bool:
        """Look for damage. An index that has any gives up its position, and so is rebuilt."""

    def update(self, changes: Iterable[tuple[int, Track]], to: Position, afresh: bool) -> None:
        """Store tracks by number and drop the missing ones. Readers see all of it or none."""

    def search(self, query: Query, limit: int, offset: int = 0, sort: Sort | None = None) -> Hits:
        """By relevance, unless sorted."""

    def facets(self, query: Query, size: int) -> dict[str, dict[str, int]]:
        """For each facet, the commonest values among the matches, with their counts."""
