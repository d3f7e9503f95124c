"""Times as replies show them. The record keeps seconds since 1970."""

from datetime import UTC, datetime
from functools import lru_cache


def iso_time(seconds: float) -> str:
    return _iso_time(int(seconds))


@lru_cache(maxsize=256)  # Tracks arrive by the thousand within one second.
def _iso_time(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()
