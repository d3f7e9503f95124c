"""Stores what the `sound` stage has heard, and gives the vectors back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from store.record import state
from store.record.schema import sounds, tracks

if TYPE_CHECKING:
    from indexer.sound import Sound

# Decoders pad and trim. A header is taken to be wrong only when it is further out than this.
LENGTH_TOLERANCE_S = 0.5
ROWS_AT_ONCE = 20_000


class Recording(NamedTuple):
    number: int
    audio_hash: str
    duration_s: float


def recording_in(db: Connection, file_id: int) -> Recording | None:
    columns = (tracks.c[name] for name in Recording._fields)
    row = db.execute(select(*columns).where(tracks.c.file_id == file_id)).first()
    return Recording(*row) if row else None


def save_sound(db: Connection, recording: Recording, sound: Sound, version: int) -> None:
    row: dict[str, object] = {
        "track": recording.number,
        "version": version,
        "audio_hash": recording.audio_hash,
        "predicted_genres": [],
        "words": [],
    }
    if sound.measured_s and abs(sound.measured_s - recording.duration_s) > LENGTH_TOLERANCE_S:
        row["measured_s"] = round(sound.measured_s, 3)
    if sound.features and (heard := sound.description):
        row |= {
            "valence": heard.valence,
            "arousal": heard.arousal,
            "predicted_genres": heard.genres,
            "words": heard.words,
            "vector": heard.vector.astype("<f4").tobytes(),
            "features": sound.features.flat().astype("<f2").tobytes(),
        }
    db.execute(delete(sounds).where(sounds.c.track == recording.number))
    db.execute(insert(sounds), row)
    stamp = update(tracks).where(tracks.c.number == recording.number)
    db.execute(stamp.values(sequence=state.advance(db)))


def vector_of(db: Connection, number: int) -> bytes | None:
    vector: bytes | None = db.scalar(select(sounds.c.vector).where(sounds.c.track == number))
    return vector


def vectors_since(db: Connection, sequence: int) -> Iterator[Sequence[tuple[int, bytes | None]]]:
    """Batches of changed tracks that have been heard. None for one that must be no neighbour."""
    changed = (
        select(tracks.c.number, tracks.c.missing, sounds.c.vector)
        .join(sounds)
        .where(tracks.c.sequence > sequence)
    )
    for rows in db.execute(changed).partitions(ROWS_AT_ONCE):
        yield [(number, None if missing else vector) for number, missing, vector in rows]
