"""Opens the record, brings it to the current format, and hands out transactions."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from sqlite3 import Connection as SqliteConnection
from sqlite3 import Error as SqliteError
from sqlite3 import connect
from tempfile import TemporaryDirectory

import orjson
from sqlalchemy import URL, Connection, create_engine, event, insert, inspect, select
from sqlalchemy.exc import DatabaseError, IntegrityError, ProgrammingError

from indexer.errors import RecordError
from store.ids import new_id
from store.record.schema import REVISION, alembic_version, library, metadata

__all__ = ["Connection", "Record"]

BUSY_TIMEOUT_S = 60
LOG_LIMIT = f"journal_size_limit={256 << 20}"  # What an import may leave of its log.
BULK_CACHE_KIB = 160 << 10


class Record:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            # The driver's own transactions start late and leave out DDL, so we begin our own.
            connect_args={"timeout": BUSY_TIMEOUT_S, "isolation_level": None},
            max_overflow=-1,
            hide_parameters=True,
            json_deserializer=orjson.loads,
        )
        event.listen(self._engine, "connect", _configure)
        if not path.exists() or self._revision() != REVISION:
            self._upgrade()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent view."""
        with self._transaction("BEGIN") as db:
            yield db

    @contextmanager
    def write(self, bulk: bool = False) -> Iterator[Connection]:
        """Takes the write lock first: a reader that tried to upgrade would fail, not wait."""
        with self._transaction("BEGIN IMMEDIATE") as db:
            if bulk:  # Or else the indexes' pages would be written out many times over.
                db.exec_driver_sql(f"PRAGMA cache_size=-{BULK_CACHE_KIB}")
            yield db

    @contextmanager
    def scratch_copy(self) -> Iterator["Record"]:
        """A record to try changes on, which leaves this one unlocked and as it is."""
        with TemporaryDirectory(prefix="scratch-", dir=self.path.parent) as folder:
            path = Path(folder) / self.path.name
            try:
                with closing(connect(self.path)) as source, closing(connect(path)) as copy:
                    source.backup(copy)
            except SqliteError as error:
                raise RecordError(f"Cannot copy the database to {folder}: {error}.") from error
            with closing(Record(path)) as record:
                yield record

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as db:
                db.exec_driver_sql(begin)
                yield db
        except (IntegrityError, ProgrammingError):
            raise  # Our mistakes, not the database's.
        except DatabaseError as error:
            raise RecordError(f"Cannot use the database {self.path}: {error.orig}.") from error

    def _revision(self) -> str | None:
        with self.read() as db:
            if not inspect(db).has_table(alembic_version.name):
                return None
            return db.execute(select(alembic_version)).scalar()

    def _upgrade(self) -> None:
        from filelock import FileLock

        # Two commands may meet a new record at once, and SQLite will not wait to switch to WAL.
        with FileLock(self.path.with_suffix(".lock")), self.write() as db:
            if inspect(db).get_table_names():
                from store.record.migrations.upgrade import upgrade

                upgrade(db)
            else:
                _create(db)


def _create(db: Connection) -> None:
    """What the migrations would give, without the third of a second that Alembic takes to load."""
    metadata.create_all(db)
    db.execute(insert(alembic_version).values(version_num=REVISION))
    db.execute(insert(library).values(id=new_id(), sequence=0, paused=False, unreadable={}))


def _configure(connection: SqliteConnection, _: object) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", LOG_LIMIT):
        connection.execute(f"PRAGMA {pragma}")
