"""Type-ahead: the artists, genres, albums and titles that a half-typed query may become."""

from dataclasses import dataclass
from typing import Literal

from indexer.errors import InvalidInputError
from server.discovery import facets, naming
from server.discovery.clauses import spelled
from server.discovery.interpreting import Interpreter
from server.discovery.parser import valid
from store.fields import whole_of
from store.library import Library
from store.query import Query, Ranking, Text, all_of
from store.record import tracks
from store.terms import spellings, whole
from store.track import Track

DEFAULT_LIMIT, MAX_LIMIT = 8, 50
MAX_CHARACTERS = 200
ARTISTS_ASKED = 30
OF_EACH_KIND = 3  # But for titles, which fill the rest.


@dataclass(frozen=True)
class Suggestion:
    kind: Literal["artist", "genre", "album", "title"]
    text: str
    artist: str | None
    query: str


@dataclass(frozen=True)
class Suggestions:
    suggestions: list[Suggestion]


def suggest(library: Library, text: str, limit: int = DEFAULT_LIMIT) -> Suggestions:
    if not 1 <= limit <= MAX_LIMIT or len(text) > MAX_CHARACTERS:
        raise InvalidInputError(
            f"limit runs from 1 to {MAX_LIMIT}, and q to {MAX_CHARACTERS} long."
        )
    text = valid(text)
    if not naming.units(text):
        return Suggestions([])
    key, known = whole(text), Interpreter(library).genres
    genres = [known[each] for each in reversed(known) if key in each]
    best = _best_tracks(library, text, 3 * limit)
    groups = [
        [_named("artist", name) for name in _artists(library, text)],
        [_named("genre", name) for name in genres if _starts(name, text)],
        [
            Suggestion(
                "album", track.album, track.album_artist, facets.clause("album", track.album)
            )
            for track in best
            if track.album
            and _starts(track.album, text)
            and whole(track.album) != whole(track.title)
        ],
    ]
    share = min(OF_EACH_KIND, max(limit // 4, 1))
    found = [each for group in groups for each in list(dict.fromkeys(group))[:share]]
    titled = sorted(best, key=lambda track: not _starts(track.title, text))
    return Suggestions(list(dict.fromkeys(found + [_titled(track) for track in titled]))[:limit])


def _best_tracks(library: Library, text: str, count: int) -> list[Track]:
    ranking = Ranking(tuple(naming.points(text)))
    hits = library.text.search(naming.named(text), ranking, count)
    if not hits.total:
        hits = library.text.search(naming.misspelt(text, naming.possible_typos), ranking, count)
    with library.record.read() as db:
        return list(tracks.load(db, hits.numbers).values())


def _artists(library: Library, text: str) -> list[str]:
    """Those with the most tracks first."""

    def counted(query: Query) -> list[str]:
        return list(library.text.facets(query, ["artist"], ARTISTS_ASKED)["artist"])

    key, field = whole(text), whole_of("artist")
    words = all_of(*(Text("artist", unit, prefix=len(unit) == 1) for unit in naming.units(text)))
    # The counts include whoever shares their tracks.
    for query in (words, Text(field, (key,), prefix=True)):
        if found := [name for name in counted(query) if _starts(name, text)]:
            return found
    return counted(naming.near_name(text, [field]))[:1] if naming.likely_typos(key) else []


def _starts(name: str, text: str) -> bool:
    """Whether the text starts the name, or each of its words starts a word of the name."""
    words = " " + " ".join(spellings(name))
    starts_words = all(" " + " ".join(unit) in words for unit in naming.units(text))
    return starts_words or whole(name).startswith(whole(text))


def _named(kind: Literal["artist", "genre"], name: str) -> Suggestion:
    return Suggestion(kind, name, None, facets.clause(kind, name))


def _titled(track: Track) -> Suggestion:
    by = [spelled("artist", track.artist, exact=True)] if track.artist else []
    query = " ".join([spelled("title", track.title, exact=True), *by])
    return Suggestion("title", track.title, track.artist, query)
