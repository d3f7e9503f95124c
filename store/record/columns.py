"""The headers of catalogues' own columns, which queries may name and exports must list."""

from collections.abc import Collection

from sqlalchemy import Connection, insert, select

from indexer.errors import InvalidInputError
from store.record.schema import own_columns

MAX_COLUMNS = 2000


def headers(db: Connection) -> list[str]:
    """In the order that they were first met."""
    return list(db.scalars(select(own_columns.c.header).order_by(own_columns.c.place)))


def add(db: Connection, met: Collection[str]) -> None:
    known = set(headers(db))
    new = [header for header in met if header not in known]
    if len(known) + len(new) > MAX_COLUMNS:
        raise InvalidInputError(f"A library can have {MAX_COLUMNS:,} columns of its own at most.")
    for place, header in enumerate(new, len(known)):
        db.execute(insert(own_columns).values(header=header, place=place))
