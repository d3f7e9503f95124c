"""Imports that were asked for over HTTP, so that whoever asked can see how they stand."""

import time
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection, delete, insert, select, update

from store.ids import new_id
from store.record.jobs import KEPT_S
from store.record.schema import imports

ImportState = Literal["importing", "done", "failed"]
# A running import touches its row with each batch, so one that is silent for this long has died.
SILENT_S = 900
INTERRUPTED = "The import was interrupted. Send the file again: rows that are there are skipped."


@dataclass(frozen=True)
class Import:
    id: str
    state: ImportState
    report: dict[str, Any] | None
    error: str | None


def begin(db: Connection) -> Import:
    db.execute(delete(imports).where(imports.c.touched_at < time.time() - KEPT_S))
    begun = Import(new_id(), "importing", None, None)
    db.execute(insert(imports).values(id=begun.id, state=begun.state, touched_at=time.time()))
    return begun


def advance(db: Connection, import_id: str, state: ImportState, **values: object) -> None:
    running = update(imports).where(imports.c.id == import_id, imports.c.state == "importing")
    db.execute(running.values(state=state, touched_at=time.time(), **values))


def find(db: Connection, import_id: str) -> Import | None:
    row = db.execute(select(imports).where(imports.c.id == import_id)).first()
    if row and row.state == "importing" and row.touched_at < time.time() - SILENT_S:
        return Import(row.id, "failed", row.report, INTERRUPTED)
    return Import(row.id, row.state, row.report, row.error) if row else None
