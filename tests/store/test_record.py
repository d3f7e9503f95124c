import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from indexer.errors import RecordError
from store.library import Library
from store.record import state
from store.record.migrations.upgrade import upgrade
from store.record.schema import REVISION, metadata


def test_the_migrations_give_what_a_new_record_starts_as(tmp_path):
    with create_engine("sqlite://").begin() as migrated, Library(tmp_path).record.read() as new:
        upgrade(migrated)
        for db in (migrated, new):
            context = MigrationContext.configure(db)
            assert compare_metadata(context, metadata) == []
            assert context.get_current_revision() == REVISION
        assert replace(state.read(migrated), id="") == replace(state.read(new), id="")


def test_a_record_from_a_newer_version_is_refused(tmp_path):
    record = Library(tmp_path).record
    with closing(sqlite3.connect(record.path)) as raw, raw:
        raw.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(RecordError, match="newer Audiowords"):
        Library(tmp_path)


def test_a_damaged_record_is_named_and_left_alone(tmp_path):
    (tmp_path / "record.sqlite").write_bytes(junk := b"junk" * 2000)
    with pytest.raises(RecordError, match="not a database"):
        Library(tmp_path)
    assert (tmp_path / "record.sqlite").read_bytes() == junk


def test_writers_that_read_first_wait_their_turn(tmp_path):
    record = Library(tmp_path).record

    def write(_):
        with record.write() as db:
            return state.read(db).sequence, state.advance(db)

    with ThreadPoolExecutor(4) as threads:
        assert sorted(threads.map(write, range(40))) == [(n, n + 1) for n in range(40)]


def test_the_data_folder_is_private(tmp_path):
    assert Library(tmp_path / "data").folder.stat().st_mode & 0o077 == 0
