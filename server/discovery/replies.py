"""Replies as JSON, the same from the command and the API."""

import json
from typing import Any

from store.track import Track


def to_json(reply: object, with_paths: bool) -> str:
    """Strict JSON for a dataclass. Paths are hidden here, at any depth, so none slips out."""

    def fields(item: object) -> dict[str, Any]:
        hidden = isinstance(item, Track) and not with_paths
        return vars(item) | {"path": None} if hidden else vars(item)

    return json.dumps(reply, default=fields, allow_nan=False, ensure_ascii=False)
