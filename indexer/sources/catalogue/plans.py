"""Turns a row's cells into a track's values, by a plan that is made once for its headers."""

from typing import Any

from indexer.sources import values
from indexer.sources.catalogue import names
from indexer.sources.catalogue.cells import NULLS, Aside, BadCellError, spelled, whole
from indexer.sources.catalogue.columns import Samples, is_export, settle
from indexer.sources.catalogue.exports import OWN_PREFIX, unguarded
from indexer.sources.catalogue.headers import IGNORE, OWN, Choices
from indexer.sources.catalogue.rows import Fault, Row

# The readers of these take JSON's lists and objects as they are.
LISTS = ("artists", "genres", "instruments", "voices", "musicbrainz_artist_ids")
STRUCTURED = (*LISTS, "stages", "sound_tags", "predicted_genres", "vector", "columns", IGNORE)


class Plan:
    def __init__(
        self, headers: list[str], samples: Samples, choices: Choices, guarded: bool = False
    ) -> None:
        """`guarded` says that an export would have put apostrophes before formulas."""
        self.exported = is_export(headers, choices)
        self._settled = settled = settle(headers, samples, choices)
        self.columns = {c.header: "key" if c.field == "mode" else c.field for c in settled}
        self._names = headers
        if self.exported:
            written = unguarded(headers) if guarded else headers
            self._names = [header.removeprefix(OWN_PREFIX) or header for header in written]
        fields = [column.field for column in settled]
        self._own = [(at, self._names[at]) for at, field in enumerate(fields) if field == OWN]
        self._fields = [
            (at, column.field, column.read)
            for at, column in enumerate(settled)
            if column.field not in (OWN, IGNORE, "mode")
        ]
        self._scalars = [at for at, field in enumerate(fields) if field not in STRUCTURED]
        self._key_and_mode = (
            (fields.index("key"), fields.index("mode")) if "mode" in fields else None
        )

    def read_json(self, line: int, cells: list[Any]) -> Row | Fault:
        try:
            for at in self._scalars:
                cell = cells[at]
                if cell is not None and not isinstance(cell, str):
                    if isinstance(cell, dict) and self._settled[at].field != OWN:
                        raise BadCellError("is an object, not a value")
                    cells[at] = spelled(cell)
        except BadCellError as error:
            return self._fault(line, at, cells, error)
        return self.read(line, cells)

    def read(self, line: int, cells: list[Any]) -> Row | Fault:
        found: dict[str, Any] = {}
        own: dict[str, str] = {}
        if self._key_and_mode:
            key, mode = self._key_and_mode
            if cells[key] and cells[mode]:
                cells[key] = f"{cells[key]} / {cells[mode]}"
        try:
            for at, field, read in self._fields:
                if not (cell := cells[at]) or (value := read(cell)) is None:
                    continue
                if type(value) is Aside:
                    found = value.values | found
                    if value.kept:
                        own[self._names[at]] = whole(cell)
                elif field == "genres" and field in found:
                    found[field] = list(names.merged(*found[field], *value))
                else:
                    found[field] = value
            for at, name in self._own:
                if (cell := cells[at]) and (cell := whole(cell)):
                    own[name] = cell
        except BadCellError as error:
            return self._fault(line, at, cells, error)
        return self._finished(line, found, own)

    def _finished(self, line: int, found: dict[str, Any], own: dict[str, str]) -> Row | Fault:
        if "artists" in found:
            if "artist" not in found:
                found["artist"] = values.text(", ".join(found["artists"]))
        elif "artist" in found:
            found["artists"] = list(names.credited(found["artist"]))
        # A song may be called NA, but then someone sings it.
        if "title" not in found or (
            found["title"] in NULLS and found.get("artist", "") in NULLS and not self.exported
        ):
            return Fault(line, "it has no title")
        if own:
            found["columns"] = own | found["columns"] if "columns" in found else own
        if self.exported:
            found["exported"] = True
        return Row(line, found)

    def _fault(self, line: int, at: int, cells: list[Any], error: BadCellError) -> Fault:
        cell = cells[at]
        shown = f" {values.text(cell, 60)!r}" if isinstance(cell, str) else ""
        return Fault(line, f"{self._settled[at].header}{shown} {error}")
