"""What people might ask of a catalogue: each kind of query, made from one of its tracks."""

import random
import string
from collections.abc import Callable

Song = dict[str, str]
MOODS = ("happy", "angry", "sad", "relaxed")


def with_typo(text: str, draw: random.Random) -> str:
    """One character dropped, added, replaced or swapped with the next. It may be a space."""
    while True:
        place, letter = draw.randrange(len(text)), draw.choice(string.ascii_lowercase)
        before, this, rest = text[:place], text[place], text[place + 1 :]
        middle = draw.choice(["", letter + this, letter, None])
        typed = before + (rest[:1] + this + rest[1:] if middle is None else middle + rest)
        if typed.lower() != text.lower():
            return typed


def _genre(song: Song, draw: random.Random) -> str:
    return draw.choice(song["genres"].split("; "))


def _years(song: Song, draw: random.Random) -> str:
    return f"year:{int(song['year']) - draw.randrange(12)}..{int(song['year']) + draw.randrange(3)}"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', " ") + '"'


SEARCHES: dict[str, Callable[[Song, random.Random], str]] = {
    "artist and title": lambda song, _: f"{song['artist']} {song['title']}",
    "a title": lambda song, _: song["title"],
    "one word of a title": lambda song, draw: draw.choice(song["title"].split()),
    "an artist, half typed": lambda song, draw: song["artist"][: draw.randrange(3, 9)],
    "artist: and a range": lambda song, draw: (
        f"artist:{_quoted(song['artist'])} {_years(song, draw)}"
    ),
    "genre:, mood: and a range": lambda song, draw: (
        f"genre:{_quoted(_genre(song, draw))} mood:{draw.choice(MOODS)} {_years(song, draw)}"
    ),
    "a description": lambda song, draw: (
        f"{draw.choice(['calm', 'upbeat', 'sad', 'mellow'])} {_genre(song, draw)} "
        f"{draw.choice(['before', 'after', 'since'])} {song['year']}"
    ),
}
# These match a tenth of the library or more, and are never the same twice.
BROAD: Callable[[Song, random.Random], str] = lambda _, draw: (  # noqa: E731
    f"valence:{draw.uniform(0.3, 0.7):.4f}.."
)

FILTERS: dict[str, Callable[[Song, random.Random], str]] = {
    "no filter": lambda *_: "",
    "a mood": lambda _, draw: f"mood:{draw.choice(MOODS)}",
    "a genre and years": lambda song, draw: (
        f"genre:{_quoted(_genre(song, draw))} {_years(song, draw)}"
    ),
    "0.1% of the tracks": lambda song, _: (
        f"length:{song['duration_s']}..{float(song['duration_s']) + 0.15:.3f}"
    ),
}
