"""Works out which files lack a stage's current result, and queues them with the reason."""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    Text,
    case,
    cast,
    delete,
    exists,
    insert,
    literal,
    or_,
    select,
    true,
)

from store.record.schema import files, sounds, tasks, tracks
from store.record.tasks import RERUN


def plan_tags(db: Connection, version: int) -> None:
    done = files.c.tags_version
    lacking = select(files.c.id).where(done.is_distinct_from(version))
    _queue(db, "tags", version, lacking, done, is_fresh=done.is_(None))


def plan_sound(db: Connection, version: int, file_ids: Sequence[int] | None = None) -> None:
    is_fresh = sounds.c.audio_hash.is_distinct_from(tracks.c.audio_hash)
    lacking = (
        select(files.c.id)
        .select_from(files.join(tracks).outerjoin(sounds))
        .where(files.c.tags_version.is_not(None), or_(is_fresh, sounds.c.version != version))
        .where(true() if file_ids is None else files.c.id.in_(file_ids))
    )
    _queue(db, "sound", version, lacking, sounds.c.version, is_fresh)


def drop_other_versions(db: Connection, stage: str, version: int) -> None:
    """A new version gets its own try at the files that the old one failed."""
    db.execute(delete(tasks).where(tasks.c.stage == stage, tasks.c.version != version))


def _queue(
    db: Connection,
    stage: str,
    version: int,
    lacking: Select[Any],
    done: ColumnElement[int],
    is_fresh: ColumnElement[bool],
) -> None:
    upgrade = literal("upgrade from version ") + cast(done, Text) + f" to {version}"
    columns: dict[str, ColumnElement[Any]] = {
        "stage": literal(stage),
        "version": literal(version),
        "reason": case((is_fresh, "new or changed files"), else_=upgrade),
        # The newest arrivals go first, and reruns last.
        "place": case((is_fresh, -time.time()), else_=RERUN),
        "attempts": literal(0),
        "lease_until": literal(0.0),
    }
    queued = exists().where(tasks.c.file_id == files.c.id, tasks.c.stage == stage)
    rows = lacking.add_columns(*columns.values()).where(~files.c.missing, ~queued)
    db.execute(insert(tasks).from_select(["file_id", *columns], rows.order_by(files.c.id)))
