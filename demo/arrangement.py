"""Turns a part's pattern into notes that follow the chords of a piece."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from demo.harmony import Triad
from demo.piece import CLOSING_S, Note, Piece
from demo.styles import Part

STROKE = re.compile(r"[1358x]-*")
PATTERN_BEATS = 4


def accompaniment(piece: Piece, part: Part) -> Iterator[Note]:
    changes = piece.chord_changes()
    beats, chords = list(changes), list(changes.values())
    for symbol, start, end in _strokes(piece, part.pattern):
        # A note that is held over a change of chord moves to the new one.
        cuts = [start, *(beat for beat in beats if start < beat < end), end]
        for first, last in pairwise(cuts):
            pitches = _pitches(symbol, chords[bisect_right(beats, first) - 1], part.pitch)
            for order, pitch in enumerate(pitches):
                delay_s = order * part.strum_s
                yield Note(first * piece.beat_s + delay_s, last * piece.beat_s + delay_s, pitch)


def _strokes(piece: Piece, pattern: str) -> Iterator[tuple[str, float, float]]:
    """Each symbol that is played, with the beats at which it starts and ends."""
    bar_beats, closing = piece.tune.beats_per_bar, piece.closing_beat
    step_beats = PATTERN_BEATS / len(pattern)
    strokes = list(STROKE.finditer(pattern[: round(bar_beats / step_beats)]))
    for bar in range(0, closing, bar_beats):
        for stroke in strokes:
            yield stroke[0][0], bar + stroke.start() * step_beats, bar + stroke.end() * step_beats
    yield strokes[0][0][0], closing, closing + CLOSING_S / piece.beat_s


def _pitches(symbol: str, chord: Triad, middle: int) -> list[int]:
    lowest = middle - 6
    tones = [lowest + (tone - lowest) % 12 for tone in chord.pitch_classes]
    if symbol == "x":
        return sorted(tones)
    return [tones[0] + (*chord.intervals, 12)["1358".index(symbol)]]
