"""Reads one cell. A reader gives None for a placeholder and raises BadCellError for nonsense."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache, wraps
from typing import Any
from urllib.parse import unquote

import orjson

from indexer.models.moods import MOODS
from indexer.sources import values
from indexer.sources.catalogue.limits import MAX_CELL

Reader = Callable[[Any], Any]

# What programs write for nothing. Case counts, for there are bands called Null and Nan.
NULLS = frozenset(["", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan", "\\N", "-", "–"])
PLACEHOLDERS = frozenset(
    {null.lower() for null in NULLS}
    | {"none", "nil", "unknown", "undated", "n.a.", "n.d.", "s.d.", "tbd", "--", "---", "—"}
    | {"?", "??", "???", "????", "0000", "0000-00-00", "0000-00-00 00:00:00"}
    | {"#div/0!", "#value!", "#ref!", "#name?", "#num!"}  # In a workbook these read as empty.
)
NESTED = (list, dict)
TRUE = ("true", "yes", "y", "1", "x", "wahr", "ja", "vrai", "oui", "sí", "si", "sì", "sim")
FALSE = ("false", "no", "n", "0", "falsch", "nein", "faux", "non", "não", "nee", "nej", "nei")
EXCEL_EPOCH = date(1899, 12, 30)
EXCEL_DAYS = range(2100, 73_000)  # From 1905, below which a number is a year, until 2099.
MODES = {
    "1": "major",
    "1.0": "major",
    "major": "major",
    "0": "minor",
    "0.0": "minor",
    "minor": "minor",
}
SIDE_AND_TRACK = re.compile(r"[A-Za-z]{1,2}[ -]?[0-9]{0,2}|[0-9]{1,2}[-.][0-9]*[1-9][0-9]*")
SPOTIFY_ID = re.compile(
    r"(?:spotify:track:|(?:https?://)?open\.spotify\.com/(?:intl-[\w-]+/)?track/)?"
    r"([0-9A-Za-z]{22})(?:\?.*)?"
)
FILE_NAME = re.compile(r"[^\s.]\.[A-Za-z][A-Za-z0-9]{1,3}$|^(?:file://|/\S|\\\\|[A-Za-z]:[\\/])")


class BadCellError(ValueError):
    """Its message ends the sentence "year 'soon' ...", as in "is not a year"."""


@dataclass(frozen=True)
class Aside:
    """A cell that says more, or something else, than its column's field can hold."""

    values: dict[str, Any] = field(default_factory=dict)
    kept: bool = True  # As one of the archive's own columns.


def typed(read: Callable[[str], Any]) -> Reader:
    """The reader gets clean text and no placeholders, and each distinct cell only once."""

    @lru_cache(maxsize=4096)
    @wraps(read)
    def reader(cell: str) -> Any:
        cell = values.text(cell)
        return None if cell.lower() in PLACEHOLDERS else read(cell)

    return reader


def spelled(value: object) -> str:
    """A value from JSON or a workbook, as a CSV would have it."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0") if math.isfinite(value) else ""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, NESTED):
        return str(value)
    if isinstance(value, list) and not any(isinstance(item, NESTED) for item in value):
        return "; ".join(filter(None, map(spelled, value)))
    try:
        return orjson.dumps(value).decode()
    except orjson.JSONEncodeError as error:
        raise BadCellError(f"cannot be kept ({error})") from error


def whole(cell: str) -> str:
    """An own column's text, which is never cut short."""
    if len(cell) > MAX_CELL:
        raise BadCellError(f"is longer than {MAX_CELL:,} characters")
    return values.text(cell, MAX_CELL)


def verse(cell: str) -> str | None:
    whole(cell)
    lyrics = "\n".join(map(whole, cell.splitlines())).strip()
    return None if lyrics in NULLS else lyrics


def number(cell: str) -> float | None:
    """With a decimal point or a decimal comma."""
    try:
        found = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return found if math.isfinite(found) else None


def sure(found: Any, what: str) -> Any:
    if found is None:
        raise BadCellError(f"is not {what}")
    return found


@typed
def flag(cell: str) -> bool:
    if cell.lower() not in TRUE + FALSE:
        raise BadCellError("is not yes or no")
    return cell.lower() in TRUE


@typed
def position(cell: str) -> int | Aside | None:
    if SIDE_AND_TRACK.fullmatch(cell):
        return Aside()  # A record's "B2", or "1-03" in a box.
    if re.fullmatch(r"0+([.,]0+|/\d+)?", cell):
        return None
    whole_number = re.fullmatch(r"[0-9]+([.,]0*| ?(/|of) ?[0-9]+)?", cell)
    return int(sure(whole_number and values.position(cell), "a track or disc number"))


@typed
def year(cell: str) -> int | Aside | None:
    if found := re.fullmatch(r"([12])[,. ']?([0-9]{3})(?:[.,]0+)?", cell):
        return int(sure(values.year(found[1] + found[2]), "a year"))
    if cell in ("0", "0.0"):
        return None
    if found_year := values.year(cell):
        return Aside({"year": found_year})
    if re.fullmatch(r"'?\d\d|(\d\d?[-/. ])?\w+[-/. ]\d\d( \d\d?:.*)?", cell):
        raise BadCellError("does not give the century: write the year with four digits")
    raise BadCellError("is not a year or a date")


@typed
def dated(cell: str) -> Any:
    """Under a date's header, a number that is no year is a spreadsheet's count of days."""
    if (days := number(cell)) and int(days) in EXCEL_DAYS:
        return Aside({"year": (EXCEL_EPOCH + timedelta(days)).year})
    return year(cell)


@typed
def bpm(cell: str) -> float | None:
    tempo = number(cell.lower().removesuffix("bpm"))
    if tempo is None or (tempo and not values.SLOWEST_BPM <= tempo <= values.FASTEST_BPM):
        raise BadCellError(f"is not a tempo from {values.SLOWEST_BPM} to {values.FASTEST_BPM}")
    return round(tempo, 2) or None


@typed
def key(cell: str) -> str | Aside | None:
    """A table's mode, if it has that column, follows after " / "."""
    note, _, mode = (part.strip() for part in f" {cell}".partition(" /"))
    if note.lower() in PLACEHOLDERS or number(note) == -1:
        return None
    mode = MODES.get(mode.lower(), "")
    if (pitch := number(note)) is not None and pitch in range(12):  # Spotify counts from C.
        return f"{values.NOTES[int(pitch)]} {mode}" if mode else Aside()
    note = re.sub(r"(?i)[ -]flat", "b", re.sub(r"(?i)[ -]sharp", "#", note))
    return str(sure(values.key(f"{note} {mode}") or values.key(note), "a musical key"))


@typed
def mood(cell: str) -> str | Aside:
    return cell.lower() if cell.lower() in MOODS else Aside()


@typed
def popularity(cell: str) -> int:
    score = number(cell.removesuffix("%"))
    if score is None or not (score == 0 or 1 <= score <= 100):
        raise BadCellError("is not a whole number from 0 to 100")
    return round(score)


@typed
def isrc(cell: str) -> Any:
    return sure(values.isrc(cell), "an ISRC")


@typed
def musicbrainz_id(cell: str) -> Any:
    return sure(next(iter(values.musicbrainz_ids([cell])), None), "a MusicBrainz id")


def identifier(cell: str) -> str | None:
    cell = values.text(cell)
    return None if cell.lower() in PLACEHOLDERS else cell


def spotify_id(cell: str) -> str | Aside | None:
    if found := SPOTIFY_ID.fullmatch(cell.strip()):
        return found[1]
    return Aside() if identifier(cell) else None  # Such as a playlist's local files.


def track_id(cell: str) -> str | Aside | None:
    found = spotify_id(cell)
    return (
        Aside({"archive_number": values.text(cell)}, False) if isinstance(found, Aside) else found
    )


def as_path(cell: str) -> str | None:
    """Spaces and the form of accents are kept, since they tell one file from another."""
    cell = cell.strip()
    if cell.startswith("file://"):
        cell = re.sub(
            r"^/(?=[A-Za-z]:)", "", unquote(re.sub(r"^file://(localhost|(?=/))|^file:", "", cell))
        )
    return values.CONTROLS.sub(" ", cell[:MAX_CELL]) or None


def path(cell: str) -> str | Aside | None:
    if FILE_NAME.search(cell.strip()):
        return as_path(cell)
    return Aside() if identifier(cell) else None  # A location may be a shelf.
