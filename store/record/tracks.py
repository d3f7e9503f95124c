"""Reads tracks, joining what the tags say with what was heard."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, bindparam, func, select

from indexer.models.moods import quadrant
from store.record.files import shown
from store.record.schema import albums, files, sounds, tracks
from store.times import iso_time
from store.track import PredictedGenre, Track


class Source(NamedTuple):
    """Where a track's audio is."""

    file_id: int
    path: Path
    container: str


_COMBINED = {
    "path": files.c.path,
    "album_artist": func.coalesce(tracks.c.album_artist, albums.c.artist),
    "compilation": func.coalesce(albums.c.compilation, tracks.c.compilation),
    "duration_s": func.coalesce(sounds.c.measured_s, tracks.c.duration_s),
    "added": tracks.c.added_at,
    "stages": sounds.c.version,
    "predicted_genres": sounds.c.predicted_genres,
    "sound_tags": sounds.c.words,
    "valence": sounds.c.valence,
    "arousal": sounds.c.arousal,
}
_COLUMNS: dict[str, ColumnElement[Any]] = {
    item.name: tracks.c[item.name] for item in fields(Track) if item.name in tracks.c
}
_COLUMNS |= _COMBINED
_TRACKS = select(tracks.c.number, *_COLUMNS.values()).select_from(
    tracks.outerjoin(files).outerjoin(albums).outerjoin(sounds)
)
_BY_NUMBER = _TRACKS.where(tracks.c.number.in_(bindparam("numbers", expanding=True)))


def load(db: Connection, numbers: Sequence[int]) -> dict[int, Track]:
    """In the order given."""
    found = dict(map(_numbered, db.execute(_BY_NUMBER, {"numbers": numbers})))
    return {number: found[number] for number in numbers if number in found}


def changed_since(db: Connection, sequence: int) -> Iterator[tuple[int, Track]]:
    return map(_numbered, db.execute(_TRACKS.where(tracks.c.sequence > sequence)))


def every_track(db: Connection) -> Iterator[Track]:
    return (_numbered(row)[1] for row in db.execute(_TRACKS.order_by(tracks.c.number)))


def number_by_id(db: Connection, track_id: str) -> int | None:
    number: int | None = db.scalar(select(tracks.c.number).where(tracks.c.id == track_id))
    return number


def number_by_path(db: Connection, path: Path) -> int | None:
    at_path = select(tracks.c.number).join(files).where(files.c.path == os.fsencode(path))
    number: int | None = db.scalar(at_path)
    return number


def source(db: Connection, number: int) -> Source | None:
    columns = select(files.c.id, files.c.path, tracks.c.container).select_from(tracks.join(files))
    row = db.execute(columns.where(tracks.c.number == number, ~tracks.c.missing)).first()
    return Source(row.id, Path(os.fsdecode(row.path)), row.container) if row else None


def count_by_missing(db: Connection) -> dict[bool, int]:
    counts = db.execute(select(tracks.c.missing, func.count()).group_by(tracks.c.missing))
    return {False: 0, True: 0} | dict(counts.all())


def _numbered(row: Row[*tuple[Any, ...]]) -> tuple[int, Track]:
    number, *values = row
    raw = dict(zip(_COLUMNS, values, strict=True))
    raw |= {
        "path": raw["path"] and shown(raw["path"]),
        "added": iso_time(raw["added"]),
        "stages": ["tags"] if raw["stages"] is None else ["tags", "sound"],
        "predicted_genres": [PredictedGenre(*genre) for genre in raw["predicted_genres"] or ()],
        "sound_tags": raw["sound_tags"] or [],
        "mood": None if raw["valence"] is None else quadrant(raw["valence"], raw["arousal"]),
    }
    return number, Track(**raw)
