"""Finds the audio files under some folders.

Paths are bytes here, as the file system has them, so a name in any encoding survives.
"""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from indexer.sources.formats import EXTENSIONS

# Where file servers and desktops keep thumbnails, snapshots and deleted files.
SKIPPED = frozenset(
    {b"#recycle", b"#snapshot", b"$RECYCLE.BIN", b"@Recycle", b"@eaDir", b"__MACOSX"}
    | {b"System Volume Information", b"lost+found"}
)
SUFFIXES = tuple(extension.encode() for extension in EXTENSIONS)
DISC_FOLDER = re.compile(r"(?:^|[\W_]+)(?:cd|dis[ck])[\W_]*\d+", re.IGNORECASE)


class FoundFile(NamedTuple):
    path: bytes
    signature: str  # Changes whenever the content may have.
    changed_at: float


def walk(roots: Iterable[bytes], on_error: Callable[[bytes, OSError], None]) -> Iterator[FoundFile]:
    """Every audio file once. Links to folders are followed, after all the real folders."""
    pending, visited = deque(sorted(roots)), set()
    while pending:
        folder = pending.popleft()
        try:
            status = os.stat(folder)
            # Some network file systems number every folder 0.
            identity = (status.st_dev, status.st_ino or os.path.realpath(folder))
            if identity in visited:
                continue
            visited.add(identity)
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            on_error(folder, error)
            continue
        subfolders: list[bytes] = []
        for entry in entries:
            if entry.name in SKIPPED or _is_hidden(entry.name):
                continue
            try:
                if entry.is_dir():
                    (pending if entry.is_symlink() else subfolders).append(entry.path)
                elif entry.name.lower().endswith(SUFFIXES) and entry.is_file():
                    yield _found(entry.path, entry.stat())
            except OSError as error:
                on_error(entry.path, error)
        pending.extendleft(reversed(subfolders))


def album_folder(path: Path) -> Path:
    """A file's folder without its disc number: "Album" for "Album/CD 2" and for "Album CD 2"."""
    disc = DISC_FOLDER.search(path.parent.name)
    return path.parent.parent / path.parent.name[: disc.start()] if disc else path.parent


def _is_hidden(name: bytes) -> bool:
    """Dot files are, but not an album called "...And Justice for All"."""
    return name.startswith(b".") and not name.startswith(b"..")


def _found(path: bytes, status: os.stat_result) -> FoundFile:
    # Taggers can keep the size and the modification time, but not the status-change time.
    signature = f"{status.st_size:x}.{status.st_mtime_ns:x}.{status.st_ctime_ns:x}"
    return FoundFile(path, signature, status.st_ctime)
