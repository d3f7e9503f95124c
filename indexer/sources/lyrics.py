"""Lyrics as lines, read from LRC or plain text, and the one form in which they are stored.

A search parses the stored form of every hit, so this imports little and spares plain lines.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter

# Hours come only with a decimal fraction, since [01:02:03] is minutes, seconds and hundredths.
TIME = r" *(-)?(?:(\d\d?):(?=\d+:\d+[.,]))?(\d{1,6}):(\d\d?)(?:[.,:](\d{1,6}))? *"
LINE_TIME = re.compile(rf"\[{TIME}\]")
WORD_TIME = re.compile(rf"[<\[]{TIME}[>\]]")
OFFSET = re.compile(r"\[ *offset *: *([+-]?\d{1,7}) *(?:ms)? *\]", re.IGNORECASE)
# What stands in brackets before the words. The value of an ID tag may hold a pair of its own.
HEAD = re.compile(r"(?:\s*\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\])*+")
SECTION = re.compile(
    r"\(?(?:intro|verse|(?:pre-?)?chorus|refrain|hook|bridge|outro)[ x\d]*[):]+", re.IGNORECASE
)
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
INVISIBLE = re.compile(r"[\xad\u200b\ufeff]")
STORED = re.compile(r"(?:\[(\d{2,6}):(\d\d)\.(\d{3})\])?([^\[<]*)")


@dataclass(frozen=True)
class Line:
    text: str
    time_s: float | None


def parse_lyrics(text: str) -> list[Line]:
    """The lines in the order sung. One without a time stays behind the line above it."""
    offset = OFFSET.search(text)
    sooner_ms = int(offset[1]) if offset else 0
    placed: list[tuple[int, Line]] = []
    place_ms = 0
    for row in text.splitlines():
        times_ms, words = _split(row)
        if times_ms:
            place_ms = max(times_ms[0] - sooner_ms, 0)
        if not words or (words[-1] in "):" and SECTION.fullmatch(words)):
            continue
        placed.append((place_ms, Line(words, place_ms / 1000 if times_ms else None)))
        for time_ms in times_ms[1:]:
            again_ms = max(time_ms - sooner_ms, 0)
            placed.append((again_ms, Line(words, again_ms / 1000)))
    placed.sort(key=itemgetter(0))
    return [line for _, line in placed]


def format_lyrics(lines: Sequence[Line]) -> str:
    """LRC with at most one time a line, to the millisecond, and nothing but times and words."""
    return "\n".join(_stamp(line.time_s) + line.text for line in lines)


def _split(row: str) -> tuple[list[int], str]:
    """A row's times, earliest first, and its words."""
    if not row.isprintable():
        row = CONTROLS.sub(" ", INVISIBLE.sub("", row))
    if stored := STORED.fullmatch(row):
        minutes, seconds, thousandths, words = stored.groups()
        return [int(minutes) * 60_000 + int(seconds + thousandths)] if minutes else [], _tidy(words)
    words = HEAD.sub("", row, count=1)
    times_ms = {_milliseconds(*time) for time in LINE_TIME.findall(row.removesuffix(words))}
    words = _tidy(HEAD.sub("", WORD_TIME.sub("", words), count=1))
    # Times nested in times are damage, and what is left of them would not survive being stored.
    return sorted(times_ms), "" if WORD_TIME.search(words) or OFFSET.search(words) else words


def _tidy(words: str) -> str:
    return unicodedata.normalize("NFC", " ".join(words.split()))


def _milliseconds(sign: str, hours: str, minutes: str, seconds: str, fraction: str) -> int:
    time_s = int(hours or 0) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")
    return round(time_s * (-1000 if sign else 1000))


def _stamp(time_s: float | None) -> str:
    if time_s is None:
        return ""
    minutes, rest_ms = divmod(round(time_s * 1000), 60_000)
    return f"[{minutes:02}:{rest_ms / 1000:06.3f}]"
