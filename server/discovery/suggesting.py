"""Type-ahead: the artists, genres, albums and titles that a half-typed query may become."""

from dataclasses import dataclass
from typing import Literal

from indexer.errors import InvalidInputError
from server.discovery import facets, naming
from server.discovery.clauses import spelled
from server.discovery.interpreting import Interpreter
from server.discovery.matching import possible_typos
from store.library import Library
from store.query import Ranking, Text, all_of
from store.record import tracks
from store.terms import spellings, whole
from store.track import Track

DEFAULT_LIMIT, MAX_LIMIT = 8, 50
MAX_CHARACTERS = 200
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
    text = text.encode(errors="replace").decode()
    if not (units := naming.units(text)):
        return Suggestions([])
    started = all_of(*(Text("artist", unit, prefix=len(unit) == 1) for unit in units))
    artists = facets.merge_spellings(library.text.facets(started, ["artist"], 30)["artist"])
    genres = reversed(Interpreter(library).genres.values())
    best = _best_tracks(library, text, 3 * limit)
    groups = [
        [_named("artist", name) for name, _ in artists if _starts(name, units)],
        [_named("genre", name) for name in genres if _starts(name, units)],
        [
            Suggestion(
                "album", track.album, track.album_artist, facets.clause("album", track.album)
            )
            for track in best
            if track.album
            and _starts(track.album, units)
            and whole(track.album) != whole(track.title)
        ],
    ]
    share = min(OF_EACH_KIND, max(limit // 4, 1))
    found = [each for group in groups for each in list(dict.fromkeys(group))[:share]]
    titled = sorted(best, key=lambda track: not _starts(track.title, units))
    return Suggestions(list(dict.fromkeys(found + [_titled(track) for track in titled]))[:limit])


def _best_tracks(library: Library, text: str, count: int) -> list[Track]:
    ranking = Ranking(tuple(naming.points(text)))
    hits = library.text.search(naming.named(text), ranking, count)
    if not hits.total:
        hits = library.text.search(naming.misspelt(text, possible_typos), ranking, count)
    with library.record.read() as db:
        return list(tracks.load(db, hits.numbers).values())


def _starts(name: str, units: list[tuple[str, ...]]) -> bool:
    """Whether each typed word starts a word of the name."""
    words = " " + " ".join(spellings(name))
    return all(" " + " ".join(unit) in words for unit in units)


def _named(kind: Literal["artist", "genre"], name: str) -> Suggestion:
    return Suggestion(kind, name, None, facets.clause(kind, name))


def _titled(track: Track) -> Suggestion:
    by = [spelled("artist", track.artist, exact=True)] if track.artist else []
    query = " ".join([spelled("title", track.title, exact=True), *by])
    return Suggestion("title", track.title, track.artist, query)
