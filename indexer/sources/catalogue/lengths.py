"""Reads durations, and undoes what spreadsheets do to them: 3:20 becomes 03:20:00 AM."""

import re
from statistics import median
from typing import Any

from indexer.errors import InvalidInputError
from indexer.sources.catalogue.cells import BadCellError, Reader, number, typed

DAY_S = 86_400
LONGEST_S = 7 * DAY_S
UNITS = {
    0.001: re.compile(r"(?<![a-z])(ms|msecs?|milli\w*)$|ミリ秒|مللي"),
    60.0: re.compile(r"(?<![a-z])(mins?|minut\w+)$"),
    1.0: re.compile(r"(?<![a-z])(s|secs?|se[ck][ou]nd\w*|segundos)$"),
}
CLOCK = re.compile(
    r"(?:1899-12-3[01][ T])?(?:(\d{1,3}):(?=\d\d?:))?(\d{0,4}):([0-5]\d(?:[.,]\d+)?) ?([AP]M)?",
    re.I,
)
PART = r"(\d+(?:[.,]\d+)?) ?"
WORDS = re.compile(
    rf"(?:PT)?(?:{PART}h[a-z]*\.? ?)?(?:{PART}(?:m|mn|min[a-z]*\.?|['′’]) ?)?"
    rf"""(?:{PART}(?:s|se[ck][a-z]*\.?|["″”]|'')?)?""",
    re.IGNORECASE,
)
GROUPED = re.compile(r"[1-9]\d{0,2}([,. '’]\d{3})+")
# Bare numbers are milliseconds if a typical one is above this, and in doubt below that.
MILLISECONDS_FROM, SECONDS_FROM = 20_000, 15

Clock = tuple[int | None, int, float]  # Hours if it shows them, minutes, seconds.


def length_reader(header: str, unit: str, samples: list[str]) -> Reader:
    stated = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unit or header).lower().rstrip(")]） ")
    factor = next((factor for factor, word in UNITS.items() if word.search(stated)), None)
    if unit and not factor and "m:ss" not in stated:
        raise InvalidInputError(f"{unit!r} is not a unit. Choose s, ms, min, m:ss or h:mm:ss.")
    factor = factor or _settled_unit(header, samples)
    clocks = [clock for cell in samples if (clock := _clock(cell.strip(), factor))]
    if "m:ss" in stated and (unit or "h:m" in stated):
        misread_from = 24 if "h:m" in stated else 0
    else:
        misread_from = _settled_clock(header, clocks)

    @typed
    def read(cell: str) -> float | None:
        if clock := _clock(cell, factor):
            hours, minutes, seconds = clock
            if hours is not None and hours >= misread_from and not seconds:
                return float(hours * 60 + minutes) or None
            length_s: float | None = (hours or 0) * 3600 + minutes * 60 + seconds
        else:
            length_s = _counted(cell, factor)
        if length_s is None or not 0 <= length_s <= LONGEST_S:
            raise BadCellError("is not a duration")
        return round(float(length_s), 3) or None

    def read_quickly(cell: str) -> Any:
        """Durations seldom repeat, so the usual plain number goes past the cache."""
        if factor < DAY_S and cell.replace(".", "", factor >= 1).isdecimal():
            length_s = round(float(cell) * factor, 3)
            if 0 < length_s <= LONGEST_S:
                return length_s
        return read(cell)

    return read_quickly


def _clock(cell: str, factor: float) -> Clock | None:
    if factor == DAY_S and (days := number(cell)) and 0 < days < 7:
        total_s = round(days * DAY_S)
        return total_s // 3600, total_s // 60 % 60, total_s % 60
    if ":" not in cell or not (found := CLOCK.fullmatch(cell)):
        return None
    hours, minutes, seconds = found[1], int(found[2] or 0), number(found[3]) or 0
    if not found[4]:
        return int(hours) if hours else None, minutes, seconds
    noon = 12 * (found[4].upper() == "PM")
    return (
        (int(hours) % 12 + noon, minutes, seconds)
        if hours
        else (None, minutes % 12 + noon, seconds)
    )


def _counted(cell: str, factor: float) -> float | None:
    if not cell.isdigit() and GROUPED.fullmatch(cell):
        if factor < 1:
            cell = re.sub(r"\D", "", cell)
        elif factor == 1 and cell[1] == ",":
            raise BadCellError("may be thousands or a decimal: write it without the comma")
    if (count := number(cell)) is not None:
        return count * factor
    if cell.endswith("ms") and (count := number(cell[:-2])) is not None:
        return count / 1000
    if (found := WORDS.fullmatch(cell)) and any(found.groups()):
        hours, minutes, rest = (number(part or "0") or 0 for part in found.groups())
        bare_minutes = found[1] and not found[2] and cell[-1].isdigit()  # As in 1h30.
        return hours * 3600 + minutes * 60 + rest * (60 if bare_minutes else 1)
    return None


def _settled_unit(header: str, samples: list[str]) -> float:
    """Seconds in one unit of the column's bare numbers."""
    counts = [count for count in map(number, samples) if count and count > 0]
    typical = median(counts) if counts else SECONDS_FROM
    if typical < 0.5:
        return DAY_S  # A spreadsheet's time that has lost its format.
    if typical < SECONDS_FROM:
        raise _in_doubt(header, f"{typical:g}", "min", "s")
    return 0.001 if typical > MILLISECONDS_FROM else 1


def _settled_clock(header: str, clocks: list[Clock]) -> int:
    """From how many hours a time of H:MM:00 is taken for minutes and seconds."""
    clocks = [clock for clock in clocks if (clock[0] or 0) < 24]  # From there, always.
    even = [(hours, minutes) for hours, minutes, s in clocks if hours is not None and not s]
    if len(even) > len(clocks) / 2 and any(hours for hours, _ in even):
        if all(hours < 3 and minutes % 15 == 0 for hours, minutes in even):  # Programmes, perhaps.
            raise _in_doubt(header, "{}:{:02}:00".format(*even[0]), "h:mm:ss", "m:ss")
        if median(hours for hours, _ in even) >= 1:
            return 0
    songs = sum(not hours and minutes < 20 for hours, minutes, _ in clocks)
    return 2 if songs >= len(clocks) / 2 else 24


def _in_doubt(header: str, example: str, one: str, other: str) -> InvalidInputError:
    return InvalidInputError(
        f"The column {header!r} holds durations such as {example}, which can be read in two ways. "
        f"Choose --map '{header}=duration_s:{one}' or --map '{header}=duration_s:{other}'."
    )
