"""Reads valence and arousal as 0 to 1, whichever scale their column uses."""

import re

from indexer.errors import InvalidInputError
from indexer.sources.catalogue.cells import BadCellError, Reader, number, typed

RANGE = re.compile(r"((?<!\w)-)?(\d{1,3}) ?(?:-|–|_|\.\.|to) ?(\d{1,3})")
SLIPS = 0.1  # Up to this share of a column may lie off its scale without moving it.


def scale_reader(header: str, field: str, unit: str, samples: list[str]) -> Reader:
    if (stated := RANGE.search(unit or header)) and int(stated[3]):
        low, top = -int(stated[2]) if stated[1] else 0, int(stated[3])
    elif unit:
        raise InvalidInputError(f"{unit!r} is not a scale. Write one such as {field}:0-100.")
    else:
        low, top = 0, 100 if "%" in header else _settled(header, field, samples)

    @typed
    def read(cell: str) -> float:
        start, end = (0, 100) if cell.endswith("%") else (low, top)
        score = number(cell.removesuffix("%"))
        if score is None or not start <= score <= end:
            raise BadCellError(f"is not a number from {start} to {end}")
        return score if (start, end) == (0, 1) else round((score - start) / (end - start), 6)

    return read


def _settled(header: str, field: str, samples: list[str]) -> int:
    """The top of the scale that the first rows use."""
    scores = [score for score in map(number, samples) if score is not None and abs(score) <= 100]
    signed = sum(-1 < score < 0 for score in scores) > max(1, SLIPS * len(scores))
    if not signed:
        fractions = sum(0 < score < 1 for score in scores)
        if sum(score > 1 for score in scores) <= fractions:
            return 1
        if sum(score > 10 for score in scores) > SLIPS * len(scores):
            return 100
        if max(scores) > 5:
            return 10
    raise InvalidInputError(
        f"The column {header!r} runs from {min(scores):g} to {max(scores):g}, which leaves its "
        f"scale open. State it, as in --map '{header}={field}:{'-1..1' if signed else '1-5'}'."
    )
