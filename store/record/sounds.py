"""Stores what the `sound` stage has heard, and gives the vectors back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from store.record import state
from store.record.bulk import batches, insert_rows, json_text
from store.record.schema import sounds, tracks

if TYPE_CHECKING:
    from indexer.sound import Sound

# Decoders pad and trim. A header is taken to be wrong only when it is further out than this.
LENGTH_TOLERANCE_S = 0.5
_IMPORTED = ("valence", "arousal", "predicted_genres", "words", "vector")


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


def save_imported(db: Connection, heard: Mapping[int, Mapping[str, Any]], version: int) -> None:
    """What an export says of how tracks sound. It never replaces what was heard here."""
    new = {
        number: (
            *(sound["valence"], sound["arousal"]),
            *(list(map(list, sound.get("predicted_genres", ()))), sound.get("sound_tags", [])),
            sound["vector"],
        )
        for number, sound in heard.items()
    }
    before = select(sounds.c.track, sounds.c.audio_hash, *(sounds.c[name] for name in _IMPORTED))
    for some in batches(list(new)):
        for number, audio_hash, *values in db.execute(before.where(sounds.c.track.in_(some))):
            if audio_hash or tuple(values) == new[number] or new[number][-1] is None:
                del new[number]
    if not new:
        return
    sequence = state.advance(db)
    for some in batches(list(new)):
        db.execute(delete(sounds).where(sounds.c.track.in_(some)))
        db.execute(update(tracks).where(tracks.c.number.in_(some)).values(sequence=sequence))
    rows = [
        (number, version, "", valence, arousal, json_text(genres), json_text(words), vector)
        for number, (valence, arousal, genres, words, vector) in new.items()
    ]
    insert_rows(db, sounds, ("track", "version", "audio_hash", *_IMPORTED), rows)


def vector_of(db: Connection, number: int) -> bytes | None:
    vector: bytes | None = db.scalar(select(sounds.c.vector).where(sounds.c.track == number))
    return vector


def vectors(db: Connection, numbers: Sequence[int]) -> list[tuple[int, bytes | None]]:
    """Of those that have been heard. None for a track that must be no neighbour."""
    heard = select(tracks.c.number, tracks.c.missing, sounds.c.vector).join(sounds)
    rows = db.execute(heard.where(tracks.c.number.in_(numbers)))
    return [(number, None if missing else vector) for number, missing, vector in rows]
