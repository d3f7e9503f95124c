"""Sound vectors in FAISS, in one file that is replaced by rename.

The file is a line of JSON that gives its position, and then FAISS's own serialisation.
"""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import faiss
import numpy as np

from indexer.errors import RebuildingError
from store.indexes.position import Position

# The layout of the file, and the space that the vectors lie in.
VERSION = 1
DIMENSIONS = 96
MAX_HEADER_BYTES = 1024


class VectorIndex:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._opened: tuple[Position, Any] | None = None

    def position(self) -> Position | None:
        """None if there is no index yet, or it is damaged."""
        opened = self._open()
        return opened[0] if opened else None

    def update(
        self, changes: Iterable[Sequence[tuple[int, bytes | None]]], to: Position, afresh: bool
    ) -> None:
        """Store batches of vectors by track number. None takes a track out."""
        opened = None if afresh else self._open()
        # A copy, since searches may be running on the one that is open.
        index: Any = faiss.clone_index(opened[1]) if opened else _empty()
        for batch in changes:
            if opened:
                index.remove_ids(np.array([number for number, _ in batch], np.int64))
            kept = {number: vector for number, vector in batch if vector}
            index.add_with_ids(_matrix(b"".join(kept.values())), np.array(list(kept), np.int64))
        self._path.parent.mkdir(parents=True, exist_ok=True)
        draft = self._path.with_suffix(".new")
        with draft.open("wb") as file:
            file.write(to.encode())
            faiss.write_index(index, faiss.PyCallbackIOWriter(file.write))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._path)
        self._opened = to, index

    def nearest(
        self, vector: bytes, count: int, among: Sequence[int] | None = None
    ) -> dict[int, float]:
        """Track numbers with their cosines, nearest first."""
        if not (opened := self._open()):
            raise RebuildingError
        only = None if among is None else faiss.IDSelectorBatch(np.array(among, np.int64))
        faiss.omp_set_num_threads(
            1
        )  # Requests already run side by side. The setting is per thread.
        cosines, numbers = opened[1].search(
            _matrix(vector), count, params=faiss.SearchParameters(sel=only)
        )
        found = zip(numbers[0].tolist(), cosines[0].tolist(), strict=True)
        return {number: cosine for number, cosine in found if number >= 0}

    def _open(self) -> tuple[Position, Any] | None:
        with suppress(OSError, RuntimeError, MemoryError), self._path.open("rb") as file:
            position = Position.decode(file.readline(MAX_HEADER_BYTES))
            if position and position.version == VERSION:
                if self._opened is None or self._opened[0] != position:
                    self._opened = position, faiss.read_index(faiss.PyCallbackIOReader(file.read))
                return self._opened
        return None


def _empty() -> Any:
    return faiss.index_factory(DIMENSIONS, "IDMap,Flat", faiss.METRIC_INNER_PRODUCT)


def _matrix(vectors: bytes) -> np.ndarray:
    return np.frombuffer(vectors, "<f4").reshape(-1, DIMENSIONS)
