"""More like this: the nearest tracks by sound that pass a filter."""

import time
from dataclasses import dataclass

from indexer.errors import InvalidInputError, NotFoundError, NotReadyError
from server.discovery.arranging import arrange
from server.discovery.lookup import get_track, number_of
from server.discovery.parser import parse
from store.library import Library
from store.query import All, Among
from store.record import sounds, state, tasks, tracks
from store.track import Track
from workers import lock

DEFAULT_LIMIT, MAX_LIMIT = 20, 200
DEFAULT_VARIETY = 0.25
# Up to this many matches, listing them for FAISS is quicker than checking neighbours afterwards.
NARROW_FILTER = 10_000
WIDENING = 4
# How long a request waits for its track, which has just gone to the front of the queue.
PATIENCE_S, POLL_S = 5.0, 0.1


@dataclass(frozen=True)
class Similar:
    tracks: list[Track]
    notes: list[str]


def similar(
    library: Library,
    track_id: str,
    limit: int = DEFAULT_LIMIT,
    text: str = "",
    variety: float = DEFAULT_VARIETY,
) -> Similar:
    if not (1 <= limit <= MAX_LIMIT and 0 <= variety <= 1):
        raise InvalidInputError(f"limit runs from 1 to {MAX_LIMIT}, and variety from 0 to 1.")
    parsed = parse(text)
    seed = _once_heard(library, track_id)
    with library.record.read() as db:
        number = number_of(db, track_id)
        vector = sounds.vector_of(db, number)
    if vector is None:
        return Similar([], ["This track is silent or too short to compare with others."])

    wanted = (WIDENING * limit if variety else limit) + 1
    while True:
        cosines = _nearest(library, vector, wanted, parsed.query)
        with library.record.read() as db:
            found = tracks.load(db, list(cosines))
        candidates = [
            (track, cosines[other])
            for other, track in found.items()
            if other != number and not track.missing
        ]
        chosen = arrange(seed, candidates, limit, variety)
        if len(chosen) == limit or len(cosines) < wanted or wanted > NARROW_FILTER / WIDENING:
            return Similar(chosen, parsed.notes)
        wanted *= WIDENING


def _nearest(library: Library, vector: bytes, count: int, only: All) -> dict[int, float]:
    """Fewer than `count` only if no more pass the filter."""
    if not only.clauses:
        return library.vectors.nearest(vector, count)
    matches = library.text.search(only, limit=0).total
    if matches <= NARROW_FILTER:
        return library.vectors.nearest(vector, count, library.text.search(only, matches).numbers)
    fetched = count
    while True:
        fetched *= WIDENING
        cosines = library.vectors.nearest(vector, fetched)
        passing = set(library.text.search(All((only, Among(tuple(cosines)))), fetched).numbers)
        if len(passing) >= count or len(cosines) < fetched:
            return dict([item for item in cosines.items() if item[0] in passing][:count])


def _once_heard(library: Library, track_id: str) -> Track:
    deadline = time.monotonic() + PATIENCE_S
    while "sound" not in (track := get_track(library, track_id)).stages:
        with library.record.read() as db:
            now, source = state.read(db), tracks.source(db, number_of(db, track_id))
            failures = tasks.failures(db, source.file_id) if source else None
        if failures is None or failures:
            cause = "`audiowords status` says why" if failures else "its file is missing"
            raise NotFoundError(f"This track could not be listened to: {cause}.")
        if now.problem:
            cause = "The sound model is not available; `audiowords status` says how to supply it."
        elif now.paused:
            cause = "Indexing is paused."
        elif not lock.is_held(library):
            cause = "Run `audiowords index` or `audiowords serve`."
        elif time.monotonic() > deadline:
            cause = "It is next in line; try again in a moment."
        else:
            time.sleep(POLL_S)
            continue
        raise NotReadyError(f"This track has not been listened to yet. {cause}")
    return track
