"""Tells which field a header names, from its spelling or from the user's mapping."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from indexer.errors import InvalidInputError
from indexer.sources import values
from indexer.sources.catalogue.exports import EXPORT_FIELDS, OWN_PREFIX
from indexer.sources.catalogue.limits import MAX_COLUMNS
from indexer.sources.catalogue.spellings import SPELLINGS

OWN, IGNORE = "", "ignore"
MEASURES = ("duration_s", "valence", "arousal", "bpm")
UNIT = re.compile(
    r"[(\[（].*|[\s_]*(in[\s_])?(m?s|m?secs?|(milli)?seconds|millis|mins?|minutes|-?\d+[-_]\d+)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Choice:
    """One entry of the user's mapping, such as Length=duration_s:ms."""

    header: str
    field: str
    unit: str


Choices = Mapping[str, Choice]  # By folded header.


@lru_cache(maxsize=4096)
def folded(header: str) -> str:
    """Without case, accents, spaces or punctuation. "Track #" is "Track No", and not "Track"."""
    letters = unicodedata.normalize("NFKD", header[:200].replace("#", "no").replace("°", "o"))
    return "".join(filter(str.isalnum, letters.casefold())).replace("ı", "i") or header.strip()


def words(listed: str) -> list[str]:
    return [folded(word) for word in listed.split(",")]


# Each spelling's field, and its rank among that field's spellings.
KNOWN = {
    word: (field, rank)
    for field, listed in SPELLINGS.items()
    for rank, word in enumerate(words(f"{field},{listed}"))
}


@lru_cache(maxsize=4096)
def recognised(header: str) -> tuple[str, int] | None:
    """The field and the rank. A measure's header may end in its unit, as "Length (ms)" does."""
    if known := KNOWN.get(folded(header)):
        return known
    known = KNOWN.get(folded(UNIT.sub("", header.strip()[:200], count=1)))
    return known if known and known[0] in MEASURES else None


def field_of(header: str, choices: Choices) -> str | None:
    if choice := choices.get(folded(header)):
        return choice.field
    return known[0] if (known := recognised(header)) else None


def is_reserved(name: str) -> bool:
    """Whether an export must write `columns.` before an own column's name."""
    exported = folded(name) in map(folded, EXPORT_FIELDS)
    return exported or recognised(name) is not None or name.startswith(OWN_PREFIX)


def parse_mapping(mapping: Mapping[str, str]) -> Choices:
    choices = {}
    for header, target in mapping.items():
        name, _, unit = target.partition(":")
        field = {"own": OWN, "ignore": IGNORE}.get(folded(name), field_of(name, {}))
        if field is None or (unit and field not in ("duration_s", "valence", "arousal")):
            raise InvalidInputError(
                f"Cannot map {header!r} to {target!r}. Choose own, ignore or a field: "
                f"{', '.join(SPELLINGS)}."
            )
        choices[folded(header)] = Choice(header, field, unit)
    return choices


def distinct(headers: Sequence[str]) -> list[str]:
    """A name for every column, even if its header is blank or repeats another."""
    if len(headers) > MAX_COLUMNS:
        raise InvalidInputError(f"The table has more than {MAX_COLUMNS:,} columns.")
    names: dict[str, None] = {}
    for number, header in enumerate(headers, 1):
        name = values.text(header) or f"column {number}"
        while name in names:
            name += f" ({number})"
        names[name] = None
    return list(names)


def check_headers(columns: Mapping[str, str], choices: Choices) -> None:
    seen = ", ".join(repr(name[:60]) for name in list(columns)[:60]) or "none"
    present = set(map(folded, columns))
    for word, choice in choices.items():
        if word not in present:
            raise InvalidInputError(f"No column is headed {choice.header!r}. Headers seen: {seen}.")
    if "title" not in columns.values():
        raise InvalidInputError(
            f"No title column was found. Headers seen: {seen}. "
            "Name the one that holds titles with --map 'HEADER=title'."
        )
