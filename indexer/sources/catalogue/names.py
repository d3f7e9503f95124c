"""Reads cells that hold names: a title, an artist's credit, or a list."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from indexer.sources import values
from indexer.sources.catalogue.cells import (
    NULLS,
    PLACEHOLDERS,
    Aside,
    BadCellError,
    Reader,
    spelled,
)
from indexer.sources.catalogue.limits import MAX_CELL
from indexer.sources.credits import people

NOT_TEXT = "is not text or a list of texts"
# A list as Python prints it, which is how data frames end up in CSV.
PRINTED_ITEM = re.compile(r"""'([^']*)'|"([^"]*)\"""")
PRINTED_LIST = re.compile(rf"\[(?:(?:{PRINTED_ITEM.pattern})(?:, ?)?)*\]")


def verbatim(cell: str) -> str | None:
    return values.text(cell) or None


def name(cell: str) -> str | None:
    cell = values.text(cell)
    return None if cell in NULLS else cell


def name_or_na(cell: str) -> str | None:
    """NA is also a band, and Namibia."""
    return "NA" if cell.strip() == "NA" else name(cell)


@lru_cache(maxsize=4096)
def credited(artist: str) -> tuple[str, ...]:
    return tuple(people([artist])) or (artist,)


def exportify_artists(separator: str) -> Reader:
    """One tool joins artists with ", " and escapes the commas in names. The other uses ";"."""

    def read(cell: str) -> Aside | None:
        parts = re.split(";" if ";" in cell else separator, values.text(cell))
        names = [part.strip().replace("\\,", ",") for part in parts if part.strip()]
        return Aside({"artist": ", ".join(names), "artists": names}, False) if names else None

    return read


def exportify_credit(cell: str) -> str | None:
    return name(cell.replace("\\,", ","))


def listing(split: Callable[[Iterable[str]], list[str]]) -> Reader:
    """A reader of lists. Those that come as lists are not split further."""

    @lru_cache(maxsize=4096)
    def from_text(cell: str) -> list[str]:
        cell = values.text(cell, MAX_CELL)
        if PRINTED_LIST.fullmatch(cell):
            return _items(one or other for one, other in PRINTED_ITEM.findall(cell))
        return _items(split([cell]))

    @lru_cache(maxsize=4096, typed=True)
    def from_list(*items: object) -> list[str]:
        return _items(items)

    def read(cell: Any) -> list[str] | None:
        if isinstance(cell, list):
            try:
                return from_list(*cell).copy() or None
            except TypeError as error:  # Only lists and objects cannot be cached.
                raise BadCellError(NOT_TEXT) from error
        if isinstance(cell, dict):
            raise BadCellError(NOT_TEXT)
        return from_text(spelled(cell)).copy() or None

    return read


def _items(items: Iterable[object]) -> list[str]:
    return [name for item in items if (name := values.text(spelled(item)))]


def _terms(cells: Iterable[str]) -> list[str]:
    return [term for term in values.genres(cells) if term.lower() not in PLACEHOLDERS]


def _musicbrainz_ids(cells: Iterable[str]) -> list[str]:
    ids = values.musicbrainz_ids(cells)
    if not ids and _terms(cells):
        raise BadCellError("is not a MusicBrainz id")
    return ids


terms = listing(_terms)
artists = listing(lambda cells: people(filter(name_or_na, cells)))
joined = listing(lambda cells: [part for cell in cells for part in cell.split("; ")])
musicbrainz_ids = listing(_musicbrainz_ids)


@lru_cache(maxsize=4096)
def merged(*genres: str) -> tuple[str, ...]:
    """The genres of several columns, each once."""
    first = {genre.casefold(): genre for genre in reversed(genres)}
    return tuple(dict.fromkeys(first[genre.casefold()] for genre in genres))
