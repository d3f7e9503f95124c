"""The embedded text index."""

import json
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import cast

import tantivy

from indexer.errors import RebuildingError
from store.fields import FACETS, VERSION
from store.indexes.position import Position
from store.indexes.tantivy_queries import SCHEMA, document, translate
from store.indexes.text import Hits
from store.query import Query, Sort
from store.track import Track

WRITER_BYTES = 64_000_000


class TantivyIndex:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._marker = folder / "position.json"
        self._opened: tuple[Position, tantivy.Searcher] | None = None

    def position(self) -> Position | None:
        opened = self._open()
        return opened[0] if opened else None

    def update(self, changes: Iterable[tuple[int, Track]], to: Position, afresh: bool) -> None:
        self._opened = None
        if afresh:
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder.mkdir(parents=True)
        writer = tantivy.Index(SCHEMA, str(self._folder)).writer(WRITER_BYTES, num_threads=1)
        for number, track in changes:
            if not afresh:
                writer.delete_documents_by_query(tantivy.Query.term_query(SCHEMA, "number", number))
            if not track.missing:
                writer.add_json(json.dumps(document(number, track)))
        writer.commit()
        # A crash just here leaves the marker behind the index, and replaying changes is harmless.
        draft = self._marker.with_suffix(".new")
        draft.write_bytes(to.encode())
        draft.replace(self._marker)
        writer.wait_merging_threads()

    def verify(self) -> bool:
        try:
            segments = json.loads((self._folder / "meta.json").read_bytes())["segments"]
            prefixes = tuple(segment["segment_id"].replace("-", "") for segment in segments)
            intact = all(
                _passes_checksum(file)
                for file in self._folder.iterdir()
                if file.name.startswith(prefixes)
            )
        except (OSError, ValueError, KeyError):
            intact = False
        if not intact:
            self._marker.unlink(missing_ok=True)
        return intact

    def search(self, query: Query, limit: int, offset: int = 0, sort: Sort | None = None) -> Hits:
        with self._searcher() as searcher:
            found = searcher.search(
                translate(query),
                limit=max(limit, 1),
                offset=min(offset, searcher.num_docs),  # Tantivy sets aside room for all it skips.
                order_by_field=f"by_{sort.field}" if sort else None,
                order=tantivy.Order.Asc if sort and not sort.descending else tantivy.Order.Desc,
            )
            addresses = [address for _, address in found.hits[:limit]]
            numbers = cast("list[int]", searcher.fast_field_values("number", addresses))
        return Hits(found.count, numbers)  # type: ignore[attr-defined]

    def facets(self, query: Query, size: int) -> dict[str, dict[str, int]]:
        wanted = {name: {"terms": {"field": f"facet_{name}", "size": size}} for name in FACETS}
        with self._searcher() as searcher:
            counted = searcher.aggregate(translate(query), wanted)
        return {
            name: {bucket["key"]: bucket["doc_count"] for bucket in counted[name]["buckets"]}
            for name in FACETS
        }

    @contextmanager
    def _searcher(self) -> Iterator[tantivy.Searcher]:
        if not (opened := self._open()):
            raise RebuildingError
        try:
            yield opened[1]
        except BaseException as error:  # A panic in Rust is not an Exception.
            if self.verify():
                raise
            self._opened = None
            raise RebuildingError from error

    def _open(self) -> tuple[Position, tantivy.Searcher] | None:
        """The newest index, opened again only when it has moved."""
        with suppress(OSError, ValueError):  # It is absent or damaged, and will be rebuilt.
            position = Position.decode(self._marker.read_bytes())
            if position and position.version == VERSION:
                if self._opened is None or self._opened[0] != position:
                    self._opened = position, tantivy.Index.open(str(self._folder)).searcher()
                return self._opened
        return None


def _passes_checksum(file: Path) -> bool:
    """Each segment file ends in JSON with a CRC of all before it, the JSON's length, and a mark."""
    content = memoryview(file.read_bytes())
    start = len(content) - 8 - int.from_bytes(content[-8:-4], "little")
    return bool(json.loads(bytes(content[start:-8]))["crc"] == zlib.crc32(content[:start]))
