"""Writes a table to a real file and reads it back."""

from indexer.sources.catalogue.rows import Fault, Row
from indexer.sources.catalogue.table import read_table


class Tables:
    def __init__(self, folder):
        self.path = folder / "upload"

    def open(self, content, mapping=None):
        self.path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(self.path, mapping or {})

    def read(self, content, mapping=None):
        """The rows' values, and the faults' reasons by line."""
        rows = list(self.open(content, mapping).rows)
        faults = {row.line: row.reason for row in rows if isinstance(row, Fault)}
        return [row.values for row in rows if isinstance(row, Row)], faults

    def sound(self, content, mapping=None):
        rows, faults = self.read(content, mapping)
        assert faults == {}
        return rows

    def titles(self, content):
        rows, faults = self.read(content)
        return [row["title"] for row in rows], faults

    def column(self, header, cells, mapping=None):
        """What the cells give beside a title."""
        lines = "".join(f"Song\t{cell}\n" for cell in cells)
        rows = self.sound(f"Title\t{header}\n{lines}", mapping)
        return [{name: row[name] for name in row if name != "title"} for row in rows]
