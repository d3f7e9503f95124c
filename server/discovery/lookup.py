"""Finds one track, its audio and its cover."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from indexer.errors import NotFoundError, UnreadableAudioError
from server.discovery.search import search
from store.library import Library
from store.record import tasks, tracks
from store.record.database import Connection
from store.record.tracks import Source
from store.track import Track

if TYPE_CHECKING:
    from indexer.sources.covers import Cover


def number_of(db: Connection, track_id: str) -> int:
    number = tracks.number_by_id(db, track_id) if track_id.isalnum() else None
    if number is None:
        raise NotFoundError(f"There is no track with the id {track_id!r}.")
    return number


def get_track(library: Library, track_id: str) -> Track:
    """A track that someone asks about goes to the front of the queue."""
    with library.record.read() as db:
        number = number_of(db, track_id)
        track, source = tracks.load(db, [number])[number], tracks.source(db, number)
    if source and "sound" not in track.stages:
        with library.record.write() as db:
            tasks.hurry(db, source.file_id)
    return track


def resolve(library: Library, name: str) -> str:
    """The id of the track that an id, a path or a query names."""
    path = Path(os.path.abspath(name))
    with library.record.read() as db:
        if name.isalnum() and tracks.number_by_id(db, name) is not None:
            return name
        for spelling in (path, Path(os.path.realpath(path))):
            if (number := tracks.number_by_path(db, spelling)) is not None:
                return tracks.load(db, [number])[number].id
    if os.path.isfile(path):
        raise NotFoundError(f"{path} is not in the library. Index its folder first.")
    if name.strip() and (found := search(library, name, limit=1).tracks):
        return found[0].id
    raise NotFoundError(f"No track has the id or path {name!r}, or matches it as a query.")


def every_track(library: Library) -> Iterator[Track]:
    """Missing ones too."""
    with library.record.read() as db:
        yield from tracks.every_track(db)


def audio_source(library: Library, track_id: str) -> Source:
    with library.record.read() as db:
        source = tracks.source(db, number_of(db, track_id))
    if source is None or not (os.path.isfile(source.path) and os.access(source.path, os.R_OK)):
        raise NotFoundError("The track's file is missing or unreadable. Is its drive connected?")
    return source


def cover(library: Library, track_id: str) -> Cover:
    from indexer.sources.covers import find_cover  # It brings the decoders with it.

    source = audio_source(library, track_id)
    try:
        found = find_cover(source.path, source.container)
    except (OSError, UnreadableAudioError) as error:
        raise NotFoundError("The track's cover cannot be read.") from error
    if found is None:
        raise NotFoundError("The track has no cover.")
    return found
