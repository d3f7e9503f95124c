"""Stores what the `tags` stage has read."""

import time
from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, insert, update

from indexer.sources.tagged import Tags
from store.ids import new_id
from store.record import albums, identity, state
from store.record.files import forget_if_unused
from store.record.schema import files, tracks
from store.record.tasks import Task
from store.terms import folded

_ADD = insert(tracks)
_CHANGE = update(tracks).where(tracks.c.number == bindparam("track"))


def save_tags(db: Connection, readings: Sequence[tuple[Task, Tags]], version: int) -> None:
    sequence = state.advance(db)
    touched = {album for reading in readings for album in _save(db, *reading, sequence) if album}
    for album_id in touched:
        albums.settle_artist(db, album_id, sequence)
    read = files.c.id.in_([task.file_id for task, _ in readings])
    db.execute(update(files).where(read).values(tags_version=version))


def _save(db: Connection, task: Task, tags: Tags, sequence: int) -> list[str | None]:
    """Gives the albums that the track has joined and left."""
    own = identity.own_track(db, task.file_id)
    match = identity.find_track(db, own, task.path, tags)
    album_id = albums.album_for(db, task.path, tags, match)
    row = vars(tags) | {
        "sequence": sequence,
        "file_id": task.file_id,
        "missing": False,
        "album_id": album_id,
        "lead_artist": folded(tags.artists[0]) if tags.artists else None,
        "names": identity.names(task.path, tags),
    }
    if match is None:
        db.execute(_ADD, row | {"id": new_id(), "added_at": time.time()})
        return [album_id]
    db.execute(_CHANGE, row | {"track": match.number})
    if own and own.number != match.number:
        displaced = {"track": own.number, "file_id": None, "missing": True, "sequence": sequence}
        db.execute(_CHANGE, displaced)
    if match.file_id is not None and match.file_id != task.file_id:
        forget_if_unused(db, [match.file_id])
    return [album_id, match.album_id]
