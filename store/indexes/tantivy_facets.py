"""Exact facet counts from Tantivy."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import tantivy

from store.fields import whole_of
from store.indexes.tantivy_queries import translate
from store.indexes.tantivy_schema import ARTIST_KEYS, ARTIST_NAMES, FACET_COLUMNS
from store.query import Text
from store.terms import whole

EVERY_VALUE = 1_000_000
FROM_EACH_COLUMN = 1000  # So that a common genre's count misses none of its columns.


def count(
    searcher: tantivy.Searcher, query: tantivy.Query, names: Sequence[str], size: int
) -> dict[str, dict[str, int]]:
    sizes = {
        column: max(size, FROM_EACH_COLUMN) for n in names for column in FACET_COLUMNS.get(n, ())
    }
    sizes |= {ARTIST_KEYS: size + 1} if "artist" in names else {}
    wanted = {
        column: {"terms": {"field": column, "size": most, "segment_size": EVERY_VALUE}}
        for column, most in sizes.items()
    }
    found, counted = searcher.aggregate(query, wanted), {}
    for name in names:
        counts: Counter[Any] = Counter()
        for column in FACET_COLUMNS.get(name, [ARTIST_KEYS]):
            counts.update({b["key"]: b["doc_count"] for b in found[column]["buckets"] if b["key"]})
        top = counts.most_common(size)
        counted[name] = (
            dict(top) if name in FACET_COLUMNS else {_name(searcher, k): n for k, n in top}
        )
    return counted


def _name(searcher: tantivy.Searcher, key: float) -> str:
    """Its commonest spelling."""
    spellings = searcher.terms_with_prefix(ARTIST_NAMES, prefix := f"{int(key):x} ")
    if len(spellings) > 1:  # Some may be those of replaced tracks, which only a filter leaves out.
        theirs = Text(whole_of("artist"), (whole(spellings[0][0].removeprefix(prefix)),))
        spellings = searcher.terms_with_prefix(ARTIST_NAMES, prefix, translate(theirs))
    return spellings[0][0].removeprefix(prefix)
