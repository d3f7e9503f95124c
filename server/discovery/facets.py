"""The commonest values among a search's matches, each with the clause that narrows to it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from server.discovery.clauses import spelled
from store.fields import FACETS, OTHER_NAMES, TEXT_FIELDS
from store.library import Library
from store.query import Query
from store.terms import whole
from store.track import Track

SHOWN = 20
FETCHED = 3 * SHOWN  # Some will be one name in several spellings.
SHARED_FROM = 20_000  # Matches. Counting this many is worth a second core.
_helper = ThreadPoolExecutor(thread_name_prefix="facets")


@dataclass(frozen=True)
class Count:
    value: str
    count: int
    query: str


Facets = dict[str, list[Count]]


def of_query(library: Library, query: Query, total: int) -> Facets:
    first, *others = FACETS
    if total < SHARED_FROM:
        return _shown(library.text.facets(query, list(FACETS), FETCHED))
    genres = _helper.submit(library.text.facets, query, [first], FETCHED)
    rest = library.text.facets(query, others, FETCHED)
    return _shown(genres.result() | rest)


def of_tracks(tracks: Iterable[Track]) -> Facets:
    """For when all the matches are on the page."""
    return _shown(
        {
            name: Counter(value for track in tracks for value in facet(track) if value)
            for name, facet in FACETS.items()
        }
    )


def merge_spellings(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    """Count "Hip-Hop" and "hip hop" together, under the commoner spelling. Largest first."""
    spellings: dict[str, str] = {}
    merged: Counter[str] = Counter()
    for value in sorted(counts, key=lambda value: (-counts[value], value)):
        merged[spellings.setdefault(whole(value), value)] += counts[value]
    return merged.most_common()


def clause(facet: str, value: str) -> str:
    field = OTHER_NAMES.get(facet, facet)
    return spelled(field, value, exact=field in TEXT_FIELDS and TEXT_FIELDS[field].whole)


def _shown(counted: Mapping[str, Mapping[str, int]]) -> Facets:
    return {
        name: [Count(value, n, clause(name, value)) for value, n in merge_spellings(counts)[:SHOWN]]
        for name, counts in counted.items()
    }
