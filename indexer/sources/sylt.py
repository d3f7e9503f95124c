"""Turns ID3's synchronised lyrics, the SYLT frame, into LRC."""

import re
from collections.abc import Iterator
from typing import Any

from indexer.sources.lyrics import Line, format_lyrics

# "Other", which some taggers leave in place, lyrics and transcription. Not chords or trivia.
SUNG_TYPES = (0, 1, 2)
IN_MPEG_FRAMES = 1
# Entries that average no more letters than this are syllables or words, not lines.
SYLLABLE_LETTERS = 6
BREAK = re.compile(r"[\r\n]+")


def sylt_text(frame: Any, stream: Any) -> str:
    """`frame` and `stream` are mutagen's SYLT and stream information."""
    if frame.type not in SUNG_TYPES:
        return ""
    tick_s = _mpeg_frame_s(stream) if frame.format == IN_MPEG_FRAMES else 0.001
    entries = [Line(text, ticks * tick_s if tick_s else None) for text, ticks in frame.text]
    if _are_syllables(entries):
        return format_lyrics(list(_joined(entries)))
    return format_lyrics([Line(entry.text.strip(), entry.time_s) for entry in entries])


def _mpeg_frame_s(stream: Any) -> float | None:
    if not hasattr(stream, "layer"):
        return None
    samples = {1: 384, 2: 1152, 3: 1152 if stream.version == 1 else 576}[stream.layer]
    return float(samples / stream.sample_rate)


def _are_syllables(entries: list[Line]) -> bool:
    short = sum(len(entry.text.strip()) for entry in entries) <= SYLLABLE_LETTERS * len(entries)
    return short and any(BREAK.search(entry.text) for entry in entries)


def _joined(syllables: list[Line]) -> Iterator[Line]:
    """The lines between the breaks, each at the time of its first syllable."""
    text, time_s = "", None
    for syllable in syllables:
        for breaks_before, part in enumerate(BREAK.split(syllable.text)):
            if breaks_before:
                yield Line(text, time_s)
                text = ""
            if not text.strip():
                time_s = syllable.time_s
            text += part
    yield Line(text, time_s)
