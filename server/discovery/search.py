"""Specific search: words and fields in, a page of tracks out."""

from collections import Counter
from dataclasses import dataclass, replace

from indexer.errors import InvalidInputError
from server.discovery.parser import parse, parse_sort
from store.library import Library
from store.query import All, Query, Sort, Text
from store.record import tracks
from store.terms import folded
from store.track import Track

DEFAULT_LIMIT, MAX_LIMIT = 20, 1000
FACET_SIZE = 20
SHORTEST_TYPO = 4  # In a shorter word, one wrong letter makes a different word.


@dataclass(frozen=True)
class Count:
    value: str
    count: int


@dataclass(frozen=True)
class Results:
    total: int
    tracks: list[Track]
    facets: dict[str, list[Count]]
    notes: list[str]


def search(
    library: Library, text: str, limit: int = DEFAULT_LIMIT, offset: int = 0, sort: str = ""
) -> Results:
    if not 0 <= limit <= MAX_LIMIT or offset < 0:
        raise InvalidInputError(f"limit runs from 0 to {MAX_LIMIT}, and offset from 0.")
    parsed = parse(text)
    query, notes = parsed.query, parsed.notes
    order = parse_sort(sort) if sort and sort != "relevance" else _natural_order(query)
    hits = library.text.search(query, limit, offset, order)
    if not hits.total and (forgiving := All(tuple(map(_allow_typo, query.clauses)))) != query:
        query, hits = forgiving, library.text.search(forgiving, limit, offset, order)
        if hits.total:
            notes.append("Nothing matched exactly, so these are near spellings.")
    with library.record.read() as db:
        found = list(tracks.load(db, hits.numbers).values())
    facets = library.text.facets(query, size=5 * FACET_SIZE)
    merged = {name: merge_spellings(counts)[:FACET_SIZE] for name, counts in facets.items()}
    return Results(hits.total, found, merged, notes)


def merge_spellings(counts: dict[str, int]) -> list[Count]:
    """Count "Hip-Hop" and "hip hop" together, under the commoner spelling."""
    spellings: dict[str, str] = {}
    merged: Counter[str] = Counter()
    for value in sorted(counts, key=lambda value: (-counts[value], value)):
        merged[spellings.setdefault(folded(value), value)] += counts[value]
    return [Count(value, count) for value, count in merged.most_common()]


def _natural_order(query: All) -> Sort | None:
    """Relevance for words. A mood starts with its clearest examples, and the rest is shelved."""
    fields = {clause.field for clause in query.clauses if isinstance(clause, Text)}
    if fields & {None, "title"}:
        return None
    return Sort("mood", descending=True) if "mood" in fields else Sort("artist")


def _allow_typo(clause: Query) -> Query:
    match clause:
        case Text(terms=(term,), leeway="prefix") if len(term) >= SHORTEST_TYPO and term.isalpha():
            return replace(clause, leeway="typo")
    return clause
