"""Reads the sheets of an xlsx workbook as rows of text."""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from itertools import islice
from pathlib import Path
from typing import IO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from indexer.errors import InvalidInputError
from indexer.sources.catalogue.cells import spelled
from indexer.sources.catalogue.grids import Grid, Record, find_header
from indexer.sources.catalogue.headers import Choices, field_of, folded
from indexer.sources.catalogue.limits import MAX_CELLS, MAX_UNPACKED

# The place of a cell that has content. Cells that are only formatted close themselves.
PLACE = re.compile(rb"""\sr=["']([A-Za-z]{1,7})([0-9]{1,10})["'][^>/]{0,200}>""")
DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


def read_workbook(path: Path, choices: Choices) -> dict[str, Grid]:
    """The visible sheets that list tracks, by name; failing that, the likeliest one."""
    try:
        _check_size(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = [
                book.get_sheet_by_name(sheet.name, load_merged_cells=True)
                for sheet in book.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
            ]
    except DAMAGE as error:
        raise InvalidInputError(f"The file is not a sound xlsx workbook: {error}.") from error
    grids = {sheet.name: _grid(sheet, choices) for sheet in sheets if sheet.start}
    if not grids:
        raise InvalidInputError("The workbook is empty.")
    best = max(grids.values(), key=lambda grid: (bool(_titles(grid, choices)), grid.header.merit))
    # A second sheet that has only a "Name" is more likely to list artists or labels.
    titles = _titles(best, choices)
    return {
        name: grid
        for name, grid in grids.items()
        if grid is best
        or grid.header.cells == best.header.cells
        or (titles and grid.header.merit[0] > 1 and _titles(grid, choices) - {"name"})
    }


def _titles(grid: Grid, choices: Choices) -> set[str]:
    return {folded(cell) for cell in grid.header.cells if field_of(cell, choices) == "title"}


def _grid(sheet: CalamineSheet, choices: Choices) -> Grid:
    header = find_header(_records(sheet), choices)
    return Grid(header, _unmerged(islice(_records(sheet), header.line, None), sheet))


def _unmerged(records: Iterator[Record], sheet: CalamineSheet) -> Iterator[Record]:
    """A cell merged down several rows, as an album's often is, holds for each of them."""
    left = sheet.start[1] if sheet.start else 0
    spans = defaultdict(list)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        spans[top + 1].append((column - left, bottom + 1))
    held: list[tuple[int, int, str]] = []
    for line, cells in records:
        held = [span for span in held if line <= span[1]]
        held += [(at, last, cells[at]) for at, last in spans.get(line, ()) if 0 <= at < len(cells)]
        for at, _, cell in held:
            cells[at] = cell
        yield line, cells


def _records(sheet: CalamineSheet) -> Iterator[Record]:
    for number, row in enumerate(sheet.iter_rows(), 1):
        yield number, [cell if isinstance(cell, str) else _shown(cell) for cell in row]


def _shown(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # All the digits that a spreadsheet keeps.
    if isinstance(cell, time):
        cell = datetime.combine(datetime.min, cell) - datetime.min
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds(), 3), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    return spelled(cell)


def _check_size(path: Path) -> None:
    """calamine sets memory aside for the whole rectangle of a sheet, however little is in it."""
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
        if not any(part.filename.lower().endswith("workbook.xml") for part in parts):
            raise InvalidInputError("The file is a ZIP archive but not xlsx. Unpack or convert it.")
        if sum(part.file_size for part in parts) > MAX_UNPACKED:
            raise InvalidInputError(
                f"The workbook unpacks to more than {MAX_UNPACKED >> 30} GB. Save it as CSV."
            )
        cells = 0
        for part in parts:
            with archive.open(part) as file:
                cells += _extent(file)
            if cells > MAX_CELLS:
                raise InvalidInputError(
                    f"The workbook spans more than {MAX_CELLS:,} cells. "
                    "Delete stray cells far from the table, or save it as CSV."
                )


def _extent(file: IO[bytes]) -> int:
    width = height = 0
    tail = b""
    while width * height <= MAX_CELLS and (chunk := file.read(2**20)):
        if places := PLACE.findall(tail + chunk):
            columns, rows = map(set, zip(*places, strict=True))
            width = max(width, *map(_column_number, columns))
            height = max(height, *map(int, rows))
        tail = chunk[-256:]
    return width * height


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))
