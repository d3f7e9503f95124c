"""The fields for which taggers agree on no one name: lyrics, language, country, archive number.

One pass over the names that a file has is quicker than asking it for every name there might be.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

from mutagen.apev2 import APETextValue
from mutagen.id3 import SYLT, USLT, TextFrame

from indexer.sources.sylt import sylt_text

# ID3 and MP4 put these before a name that their standards lack.
PREFIX = re.compile(r"^(?:txxx|----:[^:]*):")
SYNCED = re.compile(r"\b(?:sylt|synced)", re.IGNORECASE)
NAMES = {
    # A description or a language may follow, as in USLT::eng and lyrics-eng.
    "lyrics": r"(?:(?:(?:un)?synced[ _]?)?lyrics|sylt|uslt|©lyr|wm/lyrics)(?:[-:].*)?",
    "language": r"language|tlan|wm/language",
    "country": r"country|icnt",
    "release_country": r"(?:musicbrainz[ /]album )?release[ _]?country",
    "archive_number": r"originator[ _]?reference",
}


def from_mutagen(file: Any) -> dict[str, list[str]]:
    return _collect(file.tags.keys(), lambda name: _texts(file.tags[name], file.info))


def from_ffmpeg(metadata: Mapping[str, str]) -> dict[str, list[str]]:
    return _collect(metadata, lambda name: [metadata[name]])


def _collect(names: Iterable[str], texts: Callable[[str], list[str]]) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    # The order decides between lyrics. Tags made for times lead, and mutagen's own order varies.
    for name in sorted(filter(_field, names), key=lambda name: (not SYNCED.search(name), name)):
        fields.setdefault(_field(name), []).extend(texts(name))
    return fields


@lru_cache(maxsize=1024)
def _field(name: str) -> str:
    bare = PREFIX.sub("", name.lower())
    return next((field for field, names in NAMES.items() if re.fullmatch(names, bare)), "")


def _texts(tag: Any, stream: Any) -> list[str]:
    if isinstance(tag, SYLT):
        return [sylt_text(tag, stream)]
    if isinstance(tag, USLT):
        return [str(tag)]
    if not isinstance(tag, list | TextFrame | APETextValue):  # APE's binary values.
        return []
    return [item.decode(errors="replace") if isinstance(item, bytes) else str(item) for item in tag]
