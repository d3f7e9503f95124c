"""A data folder: the record, and the indexes that follow it."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from indexer.errors import RecordError
from store import fields
from store.indexes.position import Position
from store.indexes.tantivy_index import TantivyIndex
from store.indexes.text import TextIndex
from store.record import sounds, state, tracks
from store.record.database import Record

if TYPE_CHECKING:
    from store.indexes.vectors import VectorIndex


class Library:
    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.record = Record(folder / "record.sqlite")
        except OSError as error:
            raise RecordError(
                f"Cannot use {folder} as the data folder: {error.strerror}."
            ) from error
        self.folder = folder
        self.text: TextIndex = TantivyIndex(folder / "indexes" / "text")

    @cached_property
    def vectors(self) -> VectorIndex:
        from store.indexes.vectors import VectorIndex  # FAISS is slow to import.

        return VectorIndex(self.folder / "indexes" / "sound.faiss")

    def text_is_current(self) -> bool:
        with self.record.read() as db:
            now = state.read(db)
        return self.text.position() == Position(now.id, fields.VERSION, now.sequence)

    def update_indexes(self) -> None:
        """Bring both up to the record. Only the holder of the indexing lock may call this."""
        from store.indexes.vectors import VERSION

        with self.record.read() as db:
            now = state.read(db)
            # The text index goes last, so that when it is current both are.
            for index, version, changes_since in (
                (self.vectors, VERSION, sounds.vectors_since),
                (self.text, fields.VERSION, tracks.changed_since),
            ):
                reached, target = index.position(), Position(now.id, version, now.sequence)
                if reached != target:
                    since = reached.sequence if reached and reached.leads_to(target) else None
                    changes = changes_since(db, since or 0)
                    index.update(changes, target, afresh=since is None)  # type: ignore[arg-type]
