"""Reads what a person typed into a query tree. What is not valid syntax is searched as text."""

import re
from dataclasses import dataclass

from indexer.errors import InvalidInputError
from store.fields import NUMBER_FIELDS, SORTS, TEXT_FIELDS
from store.query import All, Query, Range, Sort, Text
from store.terms import name_terms, terms

MAX_CHARACTERS = 1000
MAX_CLAUSES = 64
# An optional field name, then a quoted phrase or a run without spaces.
CLAUSE = re.compile(r'(?:([A-Za-z]+):)?(?:["“„]([^"“”]*)["”“]|(\S+))')
NUMBER = r"([0-9]{1,9}(?:\.[0-9]{1,9})?|\.[0-9]{1,9})"
RANGE = re.compile(rf"{NUMBER}?(?:\.\.|-|–){NUMBER}?")
DECADE = re.compile(r"([0-9]{3}0)'?s", re.IGNORECASE)


@dataclass(frozen=True)
class Parsed:
    query: All
    notes: list[str]  # Where the text was not read as its author probably meant.


def parse(text: str) -> Parsed:
    if len(text) > MAX_CHARACTERS:
        raise InvalidInputError(f"A query can have {MAX_CHARACTERS} characters at most.")
    text = text.encode(errors="replace").decode()  # A terminal can hand over lone surrogates.
    clauses: list[Query] = []
    marks: list[str] = []
    notes = []
    for found in CLAUSE.finditer(text):
        name, value = (found[1] or "").lower(), found[2] or found[3] or ""
        if name in TEXT_FIELDS or name in NUMBER_FIELDS:
            if clause := _field(name, value):
                clauses.append(clause)
                continue
            notes.append(f"{name}: takes {_expected(name)}, so {found[0]} was searched as text.")
        elif value.endswith(":") and value[:-1].lower() in TEXT_FIELDS | NUMBER_FIELDS:
            notes.append(
                f"{value} was searched as text. For the field, leave out the space after it."
            )
        if words := _words(found[0], quoted=found[2] is not None):
            clauses += words
        else:
            marks += [value] if value.strip() else []
    if not clauses:  # Punctuation alone may be a name, such as "!!!".
        clauses = [Text(name_terms(mark)) for mark in marks]
    if len(clauses) > MAX_CLAUSES:
        raise InvalidInputError(f"A query can have {MAX_CLAUSES} words and fields at most.")
    return Parsed(All(tuple(clauses)), notes)


def parse_sort(text: str) -> Sort:
    name = text.lower().removeprefix("-")
    if name not in SORTS:
        raise InvalidInputError(f"Cannot sort by {text!r}. Use {', '.join(SORTS)}; - reverses.")
    return Sort(name, descending=text.startswith("-"))


def _words(text: str, quoted: bool) -> list[Query]:
    found = terms(text)
    if found == ("and",) and "&" in text and not quoted:
        return []  # "A & B" should also find "A feat. B".
    if quoted or not "".join(found).isascii():  # CJK characters mean nothing apart.
        return [Text(found)] if found else []
    return [Text((term,), leeway="prefix") for term in found]


def _field(name: str, value: str) -> Query | None:
    if name in NUMBER_FIELDS:
        return _range(name, value.strip())
    found, choices = name_terms(value), TEXT_FIELDS[name].choices
    if not found or (choices and " ".join(found) not in choices):
        return None
    return Text(found, name)


def _range(name: str, value: str) -> Range | None:
    if re.fullmatch(NUMBER, value):
        return Range(name, float(value), float(value))
    if name == "year" and (decade := DECADE.fullmatch(value)):
        return Range(name, int(decade[1]), int(decade[1]) + 9)
    if not (found := RANGE.fullmatch(value)) or not any(found.groups()):
        return None
    low, high = (float(end) if end else None for end in found.groups())
    if low is not None and high is not None and low > high:
        low, high = high, low
    return Range(name, low, high)


def _expected(name: str) -> str:
    if name in NUMBER_FIELDS:
        return "a number or a range such as " + ("1960..1969" if name == "year" else "0.6..0.8")
    return ", ".join(TEXT_FIELDS[name].choices) or "some text"
