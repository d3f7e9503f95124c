"""Keeps long replies from taking every thread.

A reply holds its thread until the client has read it all, and a paused player may never do that.
"""

from threading import BoundedSemaphore

from flask import Response
from werkzeug.exceptions import ServiceUnavailable

MAX_STREAMS = 256
_places = BoundedSemaphore(MAX_STREAMS)


def as_stream(response: Response) -> Response:
    if not _places.acquire(blocking=False):
        response.close()
        raise ServiceUnavailable(f"{MAX_STREAMS} downloads are open already.", retry_after=5)
    response.direct_passthrough = False  # Which would skip the call on closing.
    response.call_on_close(_places.release)
    return response
