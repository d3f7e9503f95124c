"""Makes large libraries of short files, named from a catalogue of real songs."""

import csv
import shutil
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from mediafile import MediaFile
from rich.progress import track

from demo.encoding import write_audio
from demo.library import PIECES, render

RATE = 44_100
FORMATS = ("mp3", "flac", "ogg", "m4a")
ALBUM_TRACKS = 12


def read_songs(data: Path) -> list[dict[str, str]]:
    (table,) = (data / "catalogue-spotify").glob("*.csv")
    with table.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def make_library(folder: Path, songs: list[dict[str, str]], count: int, length_s: float) -> None:
    """Albums of twelve, each in one of four formats. A finished folder is used again."""
    finished = folder / ".finished"
    if finished.exists():
        return
    with TemporaryDirectory() as scratch:
        blanks: list[Path] = []
        for piece, extension in zip(PIECES, cycle(FORMATS)):
            blanks.append(Path(scratch) / f"{len(blanks)}.{extension}")
            write_audio(blanks[-1], render(piece, RATE)[: int(length_s * RATE)], RATE)
        numbered = enumerate(islice(cycle(songs), count))
        for number, song in track(numbered, f"making {count:,} files", count, transient=True):
            album, place = divmod(number, ALBUM_TRACKS)
            blank = blanks[album % len(blanks)]
            path = folder / f"{album // 10}" / f"{album}" / f"{place + 1:02}{blank.suffix}"
            path.parent.mkdir(parents=True, exist_ok=True)
            media = MediaFile(shutil.copyfile(blank, path))
            media.update(
                {
                    "title": song["track_name"],
                    "artist": song["track_artist"],
                    "album": songs[album * ALBUM_TRACKS % len(songs)]["track_album_name"],
                    "genre": song["playlist_subgenre"],
                    "year": int(song["track_album_release_date"][:4]),
                    "track": place + 1,
                }
            )
            media.save()
    finished.touch()
