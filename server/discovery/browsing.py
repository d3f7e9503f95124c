"""The library by mood and by genre. Each entry gives the query that lists its tracks."""

from dataclasses import dataclass

from indexer.models.moods import MOODS
from server.discovery.parser import parse
from server.discovery.search import merge_spellings
from store.library import Library
from store.query import All

MAX_GENRES = 1000


@dataclass(frozen=True)
class Shelf:
    name: str
    count: int
    query: str


@dataclass(frozen=True)
class Moods:
    moods: list[Shelf]


@dataclass(frozen=True)
class Genres:
    genres: list[Shelf]


def moods(library: Library) -> Moods:
    return Moods([_shelf(library, "mood", mood) for mood in MOODS])


def genres(library: Library) -> Genres:
    """Largest first. "Rock" counts "Hard Rock" too, since its query finds both."""
    counts = merge_spellings(library.text.facets(All(), MAX_GENRES)["genre"])
    shelves = [_shelf(library, "genre", count.value) for count in counts]
    return Genres(sorted(shelves, key=lambda shelf: -shelf.count))


def _shelf(library: Library, field: str, name: str) -> Shelf:
    value = name[:200].translate(str.maketrans('"“”', "   "))
    query = f"{field}:{value}" if value.isalnum() else f'{field}:"{value}"'
    return Shelf(name, library.text.search(parse(query).query, limit=0).total, query)
