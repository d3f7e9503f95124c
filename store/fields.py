"""What can be searched, counted and sorted. The text index and the parser follow from these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from indexer.models.moods import MOODS
from store.terms import folded
from store.track import Track

# Raise this when a declaration or the text analysis changes, and indexes rebuild themselves.
VERSION = 1


@dataclass(frozen=True)
class TextField:
    values: Callable[[Track], Sequence[str | None]]
    weight: float = 0  # In a search for plain words. With none, only `name:` reaches the field.
    choices: tuple[str, ...] = ()  # The only values that it takes, if they are few.


TEXT_FIELDS = {
    "title": TextField(lambda track: [track.title], weight=3),
    "artist": TextField(lambda track: [track.artist, *track.artists, track.album_artist], weight=3),
    "album": TextField(lambda track: [track.album], weight=1.5),
    "composer": TextField(lambda track: [track.composer], weight=1),
    "genre": TextField(Track.filed_under, weight=0.5),
    "mood": TextField(lambda track: [track.mood], choices=MOODS),
}

NUMBER_FIELDS: dict[str, Callable[[Track], float | None]] = {
    "year": lambda track: track.year,
    "valence": lambda track: track.valence,
    "arousal": lambda track: track.arousal,
}

FACETS: dict[str, Callable[[Track], Sequence[str | None]]] = {
    "genre": Track.filed_under,
    "mood": lambda track: [track.mood],
    "decade": lambda track: [f"{track.year // 10}0s"] if track.year else [],
}


def _in_album(track: Track) -> str:
    place = f"{track.disc_number or 1:05} {track.track_number or 0:05} {folded(track.title)}"
    return f"{folded(track.album or '')}\t{track.album_id or ''}\t{place}"


def _mood_strength(track: Track) -> float | None:
    """How far inside its quadrant a track lies."""
    if track.valence is None or track.arousal is None:
        return None
    return min(abs(track.valence - 0.5), abs(track.arousal - 0.5))


# A track with no value comes last in either direction.
TEXT_SORTS: dict[str, Callable[[Track], str | None]] = {
    "title": lambda track: folded(track.title),
    "artist": lambda track: track.artist and f"{folded(track.artist)}\t{_in_album(track)}",
    "album": lambda track: track.album and _in_album(track),
}
NUMBER_SORTS: dict[str, Callable[[Track], float | None]] = {
    **NUMBER_FIELDS,
    "length": lambda track: track.duration_s,
    "added": lambda track: datetime.fromisoformat(track.added).timestamp(),
    "mood": _mood_strength,
}
SORTS = (*TEXT_SORTS, *NUMBER_SORTS)
