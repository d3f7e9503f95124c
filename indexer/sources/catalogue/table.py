"""Opens a catalogue table. Its format is told from its content, since uploads have no name."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from indexer.errors import InvalidInputError
from indexer.sources.catalogue.delimited import read_delimited
from indexer.sources.catalogue.grids import Grid, plan_grid
from indexer.sources.catalogue.headers import Choices, check_headers, parse_mapping
from indexer.sources.catalogue.limits import MAX_LINE
from indexer.sources.catalogue.lines import open_text
from indexer.sources.catalogue.objects import in_array, in_lines
from indexer.sources.catalogue.rows import Fault, Row
from indexer.sources.catalogue.shapes import read_objects

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
JSON_ARRAY = re.compile(r"\s*(\[\s*(\{|\]\s*$)|\{ *\n)")  # "[Title]" may be a CSV's first header.
# The first line may be damaged, or be a comment.
JSON_LINES = re.compile(r'\s*(\{|[^\n]*\n\s*\{\s*"[^"\n]+"\s*:)')


@dataclass(frozen=True)
class Table:
    rows: Iterator[Row | Fault]
    # Each header's field, or "" for an archive's own column, or "ignore". JSON may add more later.
    columns: dict[str, str]


def read_table(path: Path, mapping: Mapping[str, str]) -> Table:
    """`mapping` gives a header a field, "own" or "ignore". An unreadable file is refused here."""
    columns: dict[str, str] = {}
    rows = _read(path, parse_mapping(mapping), columns)
    try:
        first = list(islice(rows, 1))
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror or error}.") from error
    return Table(chain(first, rows), columns)


def _read(path: Path, choices: Choices, columns: dict[str, str]) -> Iterator[Row | Fault]:
    with path.open("rb") as raw:
        if not raw.seekable():
            raise InvalidInputError("A table cannot be read from a pipe. Save it to a file.")
        magic = raw.read(4)
    if magic == OLD_OFFICE:
        raise InvalidInputError("The file is .xls or has a password. Save it as plain xlsx or CSV.")
    if magic == ZIP:
        from indexer.sources.catalogue.workbooks import read_workbook

        yield from _read_grids(read_workbook(path, choices), choices, columns)
        return
    with open_text(path) as file:
        start = file.read(MAX_LINE)
        file.seek(0)
        if not start.strip():
            raise InvalidInputError("The file is empty.")
        if JSON_ARRAY.match(start):
            yield from read_objects(in_array(file), choices, columns)
        elif JSON_LINES.match(start.lstrip()):
            yield from read_objects(in_lines(file), choices, columns)
        else:
            yield from _read_grids({"": read_delimited(file, choices)}, choices, columns)


def _read_grids(
    grids: dict[str, Grid], choices: Choices, columns: dict[str, str]
) -> Iterator[Row | Fault]:
    sheets = {}
    for name, grid in grids.items():
        plan, sheets[name] = plan_grid(grid, choices)
        columns.update(plan.columns)
    check_headers(columns, choices)
    for name, rows in sheets.items():
        for row in rows:
            if len(sheets) > 1 and isinstance(row, Fault):
                row = replace(row, reason=f"sheet {name!r}: {row.reason}")
            yield row
