"""Makes catalogues of any size: real names recombined, and vectors that spread like real ones."""

import csv
import random
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from benchmarks.libraries import read_songs
from indexer.models.heads import Heads
from training.clips import load_clips
from training.fit_heads import feature_extractor

ALBUM_TRACKS = 12
TRACKS_AN_ARTIST = 15
LANGUAGES = {"English": 30, "Spanish": 6, "French": 2, "German": 2, None: 60}
NEIGHBOURS = 10
COLUMNS = ("title", "artist", "album", "year", "genres", "duration_s", "energy", "valence")


def real_sounds(data: Path, scratch: Path) -> dict[str, np.ndarray]:
    """The development sets' clips as the product hears them."""
    if not (path := scratch / "sounds.npz").exists():
        heads = Heads.shipped()
        heard = [heads.describe(clip.features) for clip in load_clips(data, feature_extractor())]
        moods = [(each.valence, each.arousal) for each in heard]
        np.savez(path, vectors=[each.vector for each in heard], moods=moods)
    return dict(np.load(path))


def tracks(data: Path, scratch: Path, count: int) -> Iterator[dict[str, Any]]:
    """Albums of twelve. A few artists have thousands of tracks, and most have one album."""
    songs, draw = (
        [song for song in read_songs(data) if song["track_name"] != "NA"],
        random.Random(0),
    )

    def recombined(column: str) -> str:
        """A real name, or more often the start of one and the end of another."""
        first, second = (draw.choice(songs)[column].split() for _ in range(2))
        if draw.random() < 0.3:
            return " ".join(first)
        return " ".join(first[: (len(first) + 1) // 2] + second[len(second) // 2 :])

    artists = [recombined("track_artist") for _ in range(count // TRACKS_AN_ARTIST)]
    fame = list(accumulate((rank + 10) ** -0.7 for rank in range(len(artists))))
    sounds = _sounds(real_sounds(data, scratch))
    for number in range(count):
        if number % ALBUM_TRACKS == 0:
            model = draw.choice(songs)
            album = {
                "artist": draw.choices(artists, cum_weights=fame)[0],
                "album": recombined("track_album_name"),
                "year": int(model["track_album_release_date"][:4]),
                "genres": [model["playlist_genre"], model["playlist_subgenre"]],
                "language": draw.choices(list(LANGUAGES), list(LANGUAGES.values()))[0],
            }
        length_s = int(draw.choice(songs)["duration_ms"]) / 1000
        yield {"title": recombined("track_name"), **album, "duration_s": length_s, **next(sounds)}


def _sounds(real: dict[str, np.ndarray]) -> Iterator[dict[str, Any]]:
    """Each lies between a real clip and one of its neighbours, with noise as real ones vary.

    Its mood is theirs too, so a filter by mood picks a region of the space, as it really does.
    """
    vectors, moods, draw = real["vectors"], real["moods"], np.random.default_rng(0)
    neighbours = np.argsort(-vectors @ vectors.T)[:, 1 : NEIGHBOURS + 1]
    spread = (vectors - vectors.mean(axis=0)) / np.sqrt(len(vectors))
    while True:
        ones = draw.integers(len(vectors), size=1000)
        others = neighbours[ones, draw.integers(NEIGHBOURS, size=1000)]
        share = draw.random((1000, 1))
        mixed = share * vectors[ones] + (1 - share) * vectors[others]
        mixed += 0.4 * draw.standard_normal((1000, len(vectors))) @ spread
        mixed = (mixed / np.linalg.norm(mixed, axis=1, keepdims=True)).astype(np.float32)
        felt = (share * moods[ones] + (1 - share) * moods[others]).round(3).tolist()
        for vector, (valence, arousal) in zip(mixed, felt, strict=True):
            yield {"energy": arousal, "valence": valence, "vector": vector}


def write_catalogues(data: Path, scratch: Path, count: int) -> tuple[Path, Path, Path]:
    """The same tracks as CSV and as JSON Lines with vectors, and the vectors alone as a matrix."""
    paths = table, lines, matrix = tuple(scratch / f"{count}.{s}" for s in ("csv", "jsonl", "npy"))
    if not matrix.exists():
        vectors = []
        with table.open("w", encoding="utf-8", newline="") as text, lines.open("wb") as binary:
            rows = csv.writer(text)
            rows.writerow([*COLUMNS, "language"])
            for number, track in enumerate(tracks(data, scratch, count)):
                cells = track | {"genres": "; ".join(track["genres"])}
                rows.writerow(map(cells.get, [*COLUMNS, "language"]))
                line = {"id": f"t{number:011}", "arousal": track.pop("energy"), **track}
                binary.write(orjson.dumps(line, option=orjson.OPT_SERIALIZE_NUMPY) + b"\n")
                vectors.append(track["vector"])
        np.save(matrix, vectors)
    return paths[0], paths[1], paths[2]
