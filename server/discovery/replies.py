"""Replies as JSON, the same from the command and the API."""

from typing import Any

import orjson

from store.track import Track


def to_json(reply: object, with_paths: bool) -> bytes:
    """Strict JSON for a dataclass. Paths are hidden here, at any depth, so none slips out."""

    def fields(item: object) -> dict[str, Any]:
        hidden = isinstance(item, Track) and not with_paths
        return vars(item) | {"path": None} if hidden else vars(item)

    return orjson.dumps(reply, default=fields, option=orjson.OPT_PASSTHROUGH_DATACLASS)
