"""Finds a track's cover, when asked: in the file, or else beside it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mediafile import image_mime_type

from indexer.sources.folders import album_folder
from indexer.sources.tags import read_headers

NAMES = ("cover", "folder", "front", "album", "albumart")  # In order of preference.
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif")
# Not SVG, which can carry a script.
IMAGE_TYPES = ("image/jpeg", "image/png", "image/webp", "image/gif", "image/bmp")
MAX_BYTES = 32 << 20


@dataclass(frozen=True)
class Cover:
    data: bytes
    media_type: str


def find_cover(path: Path, container: str) -> Cover | None:
    for data in _candidates(path, container):
        if data and len(data) <= MAX_BYTES and (kind := image_mime_type(data)) in IMAGE_TYPES:
            return Cover(data, kind)
    return None


def _candidates(path: Path, container: str) -> Iterator[bytes | None]:
    yield read_headers(path, container).cover
    for folder in filter(Path.is_dir, dict.fromkeys([path.parent, album_folder(path)])):
        files = {file.name.lower(): file for file in folder.iterdir()}
        for name in (path.stem.lower(), *NAMES):
            for suffix in SUFFIXES:
                file = files.get(name + suffix)
                if file and file.is_file() and file.stat().st_size <= MAX_BYTES:
                    yield file.read_bytes()
