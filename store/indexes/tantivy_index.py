"""The embedded text index."""

import json
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple, cast

import orjson
import tantivy

from indexer.errors import RebuildingError
from store.fields import VERSION
from store.indexes.documents import document
from store.indexes.position import Position
from store.indexes.tantivy_queries import SCHEMA, register_tokenizers, scored, translate
from store.indexes.text import Hits
from store.query import Order, Query, Range, Ranking, all_of
from store.record.tracks import Change

WRITER_BYTES = 128_000_000
# The most that standing adds to a score, as a share of it: less than one point in a short query.
STANDING_SHARE = 0.015
COUNTS_REMEMBERED = 256  # The broadest queries, which cost the most, are also the commonest.
VALUES_AT_ONCE = 100_000


class _Opened(NamedTuple):
    position: Position
    searcher: tantivy.Searcher
    facet: Callable[[Query, tuple[str, ...], int], dict[str, dict[str, int]]]


class TantivyIndex:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._marker = folder / "position.json"
        self._opened: _Opened | None = None

    def position(self) -> Position | None:
        opened = self._open()
        return opened.position if opened else None

    def update(self, changes: Iterable[Change], to: Position, afresh: bool) -> None:
        self._opened = None
        if afresh:
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder.mkdir(parents=True)
        index = tantivy.Index(SCHEMA, str(self._folder))
        register_tokenizers(index)
        highest = _highest_number(index.searcher())  # A track above it has nothing to replace.
        writer = index.writer(WRITER_BYTES, num_threads=1)
        for number, sequence, track, lyrics in changes:
            if number <= highest:
                writer.delete_documents_by_query(tantivy.Query.term_query(SCHEMA, "number", number))
            if track:
                values = document(number, sequence, track, lyrics)
                # Tantivy multiplies a score by log2(2 + this).
                values["standing"] = 2 ** (1 + STANDING_SHARE * values["standing"]) - 2
                writer.add_json(orjson.dumps(values).decode())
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

    def search(self, query: Query, order: Order, limit: int, offset: int = 0) -> Hits:
        options: dict[str, Any]
        if isinstance(order, Ranking):
            native, options = scored(query, order), {"weight_by_field": "standing"}
        else:
            direction = tantivy.Order.Desc if order.descending else tantivy.Order.Asc
            native = translate(query)
            options = {"order_by_field": f"by_{order.field}", "order": direction}
        with self._reading() as (_, searcher, _):
            # Tantivy sets aside room for all that it is asked for, and all that it skips.
            most, skipped = (min(each, searcher.num_docs) for each in (limit, offset))
            found = searcher.search(native, max(most, 1), offset=skipped, **options)
            addresses = [address for _, address in found.hits[:limit]]
            numbers = cast("list[int]", searcher.fast_field_values("number", addresses))
        return Hits(found.count, numbers)  # type: ignore[attr-defined]

    def count(self, query: Query) -> int:
        with self._reading() as opened:
            return _count(opened.searcher, translate(query))

    def facets(self, query: Query, names: Sequence[str], size: int) -> dict[str, dict[str, int]]:
        with self._reading() as opened:
            return opened.facet(query, tuple(names), size)

    def values(self, query: Query, fields: Sequence[str]) -> Iterator[list[list[float | None]]]:
        with self._reading() as (_, searcher, _):
            total, batches = _count(searcher, translate(query)), [query]
            if total > VALUES_AT_ONCE:  # Each hit is two Python objects.
                starts = range(0, _highest_number(searcher) + 1, VALUES_AT_ONCE)
                batches = [
                    all_of(query, Range("number", n, n + VALUES_AT_ONCE - 1)) for n in starts
                ]
            for batch in batches if total else ():
                most = min(total, VALUES_AT_ONCE)
                found = searcher.search(
                    translate(batch), most, count=False, order_by_field="number"
                )
                addresses = [address for _, address in found.hits]
                yield [searcher.fast_field_values(field, addresses) for field in fields]

    @contextmanager
    def _reading(self) -> Iterator[_Opened]:
        if not (opened := self._open()):
            raise RebuildingError
        try:
            yield opened
        except BaseException as error:  # A panic in Rust is not an Exception.
            if self.verify():
                raise
            self._opened = None
            raise RebuildingError from error

    def _open(self) -> _Opened | None:
        """The newest index, opened again only when it has moved."""
        with suppress(OSError, ValueError):  # It is absent or damaged, and will be rebuilt.
            position = Position.decode(self._marker.read_bytes())
            if position and position.version == VERSION:
                if self._opened is None or self._opened.position != position:
                    searcher = tantivy.Index.open(str(self._folder)).searcher()
                    facet = lru_cache(COUNTS_REMEMBERED)(partial(_facets, searcher))
                    self._opened = _Opened(position, searcher, facet)
                return self._opened
        return None


def _count(searcher: tantivy.Searcher, query: tantivy.Query) -> int:
    counted = searcher.aggregate(query, {"all": {"value_count": {"field": "number"}}})
    return int(counted["all"]["value"])


def _highest_number(searcher: tantivy.Searcher) -> int:
    found = searcher.aggregate(tantivy.Query.all_query(), {"top": {"max": {"field": "number"}}})
    return int(found["top"]["value"] or 0)


def _facets(
    searcher: tantivy.Searcher, query: Query, names: Sequence[str], size: int
) -> dict[str, dict[str, int]]:
    wanted = {name: {"terms": {"field": f"facet_{name}", "size": size + 1}} for name in names}
    counted = searcher.aggregate(translate(query), wanted)
    return {
        name: {each["key"]: each["doc_count"] for each in counted[name]["buckets"] if each["key"]}
        for name in names
    }


def _passes_checksum(file: Path) -> bool:
    """Each segment file ends in JSON with a CRC of all before it, the JSON's length, and a mark."""
    content = memoryview(file.read_bytes())
    start = len(content) - 8 - int.from_bytes(content[-8:-4], "little")
    return bool(json.loads(bytes(content[start:-8]))["crc"] == zlib.crc32(content[:start]))
