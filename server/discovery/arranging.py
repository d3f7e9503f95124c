"""Orders ranked candidates for listening: one version of a song, and no flood of one artist."""

import re
from collections import Counter
from collections.abc import Sequence

from store.terms import folded
from store.track import Track

# At full variety, each earlier track by the same person costs this much cosine. That is about the
# gap between a first and a twentieth neighbour.
REPEAT_COST = 0.2
VERSION_WORDS = r"remaster\w*|live|mono|stereo|version|edit|mix|remix|single|demo|bonus|feat|ft"
VERSION_NOTE = re.compile(
    rf"[(\[][^()\[\]]*\b(?:{VERSION_WORDS})\b[^()\[\]]*[)\]]|\s-\s[^-]*\b(?:{VERSION_WORDS})\b[^-]*$",
    re.IGNORECASE,
)


def arrange(
    seed: Track, candidates: Sequence[tuple[Track, float]], limit: int, variety: float
) -> list[Track]:
    """`candidates` come nearest first, with their scores."""
    if not variety:
        return [track for track, _ in candidates[:limit]]
    best_versions: dict[object, tuple[Track, float]] = {}
    for track, score in candidates:
        best_versions.setdefault(_song(track), (track, score))
    best_versions.pop(_song(seed), None)

    left = [(track, score, _people(track)) for track, score in best_versions.values()]
    heard = Counter(_people(seed))
    chosen: list[Track] = []
    while left and len(chosen) < limit:
        worth = [
            score - variety * REPEAT_COST * max(map(heard.__getitem__, people), default=0)
            for _, score, people in left
        ]
        track, _, people = left.pop(worth.index(max(worth)))
        chosen.append(track)
        heard.update(people)
    return chosen


def _song(track: Track) -> object:
    """Only names make two tracks one song. Sounding alike never does."""
    if not track.artists:
        return track.id
    return folded(track.artists[0]), folded(VERSION_NOTE.sub("", track.title) or track.title)


def _people(track: Track) -> list[str]:
    return [folded(name) for name in track.artists]
