"""Times as replies show them. The record keeps seconds since 1970."""

from datetime import UTC, datetime


def iso_time(seconds: float) -> str:
    return datetime.fromtimestamp(int(seconds), UTC).isoformat()
