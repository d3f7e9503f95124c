"""The demo library, as a list of pieces and as a folder of tagged files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from mediafile import MediaFile

from demo.albums import ALBUMS, Album
from demo.cover import cover_png
from demo.encoding import write_audio
from demo.mixing import render
from demo.piece import Piece
from demo.sheets import chordpro, lrc

__all__ = ["PIECES", "Piece", "render", "write_library"]

PIECES: tuple[Piece, ...] = tuple(piece for album in ALBUMS for piece in album.pieces())
# The instruments have little above 10 kHz, and twice the rate would take twice as long.
FILE_RATE = 22050


def write_library(folder: Path) -> None:
    """Writes whatever is missing from `folder`. A file appears whole or not at all."""
    for album in ALBUMS:
        (folder / album.folder).mkdir(parents=True, exist_ok=True)
        _create(folder / album.folder / "cover.png", partial(_write_cover, album))
    for piece in PIECES:
        path = folder / piece.path
        # Sidecars first, so that a scan never finds a track without them.
        _create(path.with_suffix(".lrc"), partial(_write_text, lrc(piece)))
        _create(path.with_suffix(".cho"), partial(_write_text, chordpro(piece)))
        _create(path, partial(_write_track, piece))


def _create(path: Path, write: Callable[[Path], None]) -> None:
    if not path.exists():
        # Hidden from scans, and always the same, so that a later run replaces what was left.
        unfinished = path.with_name(f".{path.name}")
        write(unfinished)
        unfinished.replace(path)


def _write_cover(album: Album, path: Path) -> None:
    path.write_bytes(cover_png(*album.colours))


def _write_text(text: str, path: Path) -> None:
    path.write_text(text, encoding="utf-8")


def _write_track(piece: Piece, path: Path) -> None:
    write_audio(path, render(piece, FILE_RATE), FILE_RATE)
    tags = MediaFile(path)
    tags.update(
        {
            "title": piece.title,
            "artist": piece.artist,
            "album": piece.album,
            "albumartist": piece.artist,
            "genre": piece.genre,
            "composer": piece.composer,
            "year": piece.year,
            "track": piece.track_number,
        }
    )
    tags.save()
