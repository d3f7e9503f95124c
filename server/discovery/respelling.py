""" "Did you mean": a query in the spelling of the tracks that it nearly matches."""

import re
from collections import Counter
from collections.abc import Sequence

from server.discovery.matching import Matches
from server.discovery.naming import likely_typos, named, possible_typos
from server.discovery.vocabulary import MEANINGS
from store.fields import TEXT_FIELDS, WORDS
from store.library import Library
from store.query import Query, Ranking, Text, all_of, rewrite
from store.record import tracks
from store.terms import terms, whole
from store.track import Track

TRACKS_ASKED = 10
WORD = re.compile(r"(?:(?![:])[\w'’])++(?!:\S)")  # But not the name of a field.
SPELT = (WORDS, *(name for name, field in TEXT_FIELDS.items() if field.plain))


def did_you_mean(library: Library, matches: Matches, page: Sequence[Track]) -> str | None:
    text = matches.text
    near = page[:TRACKS_ASKED] if matches.misspelt else []
    if not matches.tiers.total:
        near = _near_fields(library, matches)
    if not near and (matches.tiers.total or not matches.words):
        return None
    from rapidfuzz.distance import OSA  # Most searches never come this far.

    for name in _names_of(near[0]) if near and matches.words == [text.strip()] else ():
        if OSA.distance(whole(name), whole(text)) <= 1:
            return name
    # With no track near, a word of a description may be what is misspelt.
    known = Counter(word for track in near for word in _words_of(track)) or Counter(list(MEANINGS))
    typos_in = possible_typos if near else likely_typos

    def respell(found: re.Match[str]) -> str:
        typed = "".join(terms(found[0]))
        if found[0] in ("OR", "AND", "NOT") or any(word.startswith(typed) for word in known):
            return found[0]
        best = min(known, key=lambda word: (OSA.distance(word, typed), -known[word]), default="")
        return best if OSA.distance(best, typed) <= typos_in(typed) else found[0]

    respelt = WORD.sub(respell, text)
    return respelt if respelt != text else None


def _near_fields(library: Library, matches: Matches) -> list[Track]:
    """A field or a phrase is never loosened in the results, since programs filter by them."""

    def loosened(leaf: Query) -> Query:
        if not isinstance(leaf, Text) or leaf.field not in SPELT or leaf.prefix:
            return leaf
        return all_of(*(Text(leaf.field, (t,), typos=possible_typos(t)) for t in leaf.terms))

    strict = matches.senses.reading(matches.query, named)
    if (loose := rewrite(strict, loosened, lambda leaf: leaf)) == strict:
        return []
    numbers = library.text.search(loose, Ranking(), TRACKS_ASKED).numbers
    with library.record.read() as db:
        return list(tracks.load(db, numbers).values())


def _names_of(track: Track) -> list[str]:
    if not track.artist:
        return [track.title]
    return [
        f"{track.artist} {track.title}",
        f"{track.title} {track.artist}",
        track.title,
        track.artist,
    ]


def _words_of(track: Track) -> list[str]:
    names = [name for field in TEXT_FIELDS.values() if field.plain for name in field.values(track)]
    return [word for name in [*names, *track.columns.values()] if name for word in terms(name)]
