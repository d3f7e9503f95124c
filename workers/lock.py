"""The right to schedule jobs and write the indexes. The system frees it when its holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager

from indexer.errors import RecordError
from store.library import Library


@contextmanager
def try_lock(library: Library) -> Iterator[bool]:
    """Yields whether the lock is now ours."""
    from filelock import FileLock, Timeout  # Slow to import, and a search rarely needs it.

    lock = FileLock(library.folder / "indexing.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        yield False
        return
    except OSError as error:
        raise RecordError(f"Cannot lock {lock.lock_file}: {error.strerror}.") from error
    try:
        yield True
    finally:
        lock.release()


def is_held(library: Library) -> bool:
    with try_lock(library) as ours:
        return not ours


def catch_up(library: Library) -> bool:
    """Bring the indexes up, unless the holder of the lock is seeing to them. Says if it did."""
    with try_lock(library) as ours:
        if ours:
            library.update_indexes()
        return ours
