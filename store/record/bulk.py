"""Statements over thousands of rows, where SQLAlchemy's handling of each would be the main cost."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import orjson
from sqlalchemy import Connection, Table

IDS_AT_ONCE = 1000  # Well within every database's limit on parameters, and the processor's cache.

T = TypeVar("T")


def batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + IDS_AT_ONCE] for start in range(0, len(items), IDS_AT_ONCE))


def rows_among(db: Connection, query: str, values: Sequence[object]) -> list[Any]:
    """`query` ends in a column's name, and gives the rows in which that is one of the values."""
    return [
        row
        for some in batches(values)
        for row in db.exec_driver_sql(f"{query} IN ({_places(len(some))})", tuple(some))
    ]


def json_text(value: object) -> str:
    return orjson.dumps(value).decode()


def insert_rows(
    db: Connection,
    table: Table,
    columns: Sequence[str],
    rows: list[tuple[Any, ...]],
    skip_known: bool = False,
) -> None:
    """The values go to the driver as they are, so JSON must already be text."""
    if rows:
        names = ", ".join(columns)
        statement = f"INSERT INTO {table.name} ({names}) VALUES ({_places(len(columns))})"
        db.exec_driver_sql(statement + " ON CONFLICT DO NOTHING" * skip_known, rows)


def _places(count: int) -> str:
    return ",".join("?" * count)
