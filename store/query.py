"""The query tree. It names fields and terms, and knows no backend."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Text:
    """Terms next to each other, in one field or in any that plain words reach.

    A single term may also match as the start of a word, or as that and with a typo. Those matches
    rank below exact ones.
    """

    terms: tuple[str, ...]
    field: str | None = None
    leeway: Literal["none", "prefix", "typo"] = "none"


@dataclass(frozen=True)
class Range:
    """Both ends are included. One may be open."""

    field: str
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Among:
    """Tracks by number."""

    numbers: tuple[int, ...]


@dataclass(frozen=True)
class All:
    """Every clause holds. With none, every track matches."""

    clauses: tuple["Query", ...] = ()


Query = Text | Range | Among | All


@dataclass(frozen=True)
class Sort:
    field: str
    descending: bool = False
