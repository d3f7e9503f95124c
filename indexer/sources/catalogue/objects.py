"""Finds the objects in JSON Lines or in a JSON array, one at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

import orjson

from indexer.sources.catalogue.limits import MAX_LINE
from indexer.sources.catalogue.lines import UNDECODED, UNDECODED_REASON, numbered
from indexer.sources.catalogue.rows import Fault

Object = tuple[int, dict[str, Any]]

BETWEEN = re.compile(r"[\s,\[\]\ufeff]*")
FIRST_KEY = re.compile(r'\{\s*("[^"\n]*")')
DECODER = json.JSONDecoder(strict=False)


def in_lines(file: TextIO) -> Iterator[Object | Fault]:
    for line in numbered(file):
        if isinstance(line, Fault):
            yield line
            continue
        number, text = line
        try:
            yield _found(number, orjson.loads(text), text)
        except orjson.JSONDecodeError:
            # Python's own parser is slower, but takes the NaN that Python itself writes.
            if text := text.strip().strip("\ufeff,"):
                try:
                    yield _found(number, DECODER.decode(text), text)
                except (ValueError, RecursionError) as error:
                    yield _broken(number, error)


def in_array(file: TextIO) -> Iterator[Object | Fault]:
    """Also reads indented objects that follow one another with no array around them."""
    text, at, line, resume = "", 0, 1, None
    while True:
        if len(text) - at < MAX_LINE and (more := file.read(2 * MAX_LINE)):
            text, at = text[at:] + more, 0
        if at == len(text):
            return
        if resume:
            found = resume.search(text, at)
            end, resume = (found.start(), None) if found else (len(text), resume)
        elif (between := BETWEEN.match(text, at)) and between[0]:
            end = between.end()
        else:
            try:
                value, end = DECODER.raw_decode(text, at)
                yield _found(line, value, text[at:end])
            except (ValueError, RecursionError) as error:
                yield _broken(line, error)
                # An object that opens with the same key is a row, and not a part of this one.
                key = FIRST_KEY.match(text, at)
                end, resume = at + 1, re.compile(r"\{\s*" + re.escape(key[1] if key else '"'))
        line += text.count("\n", at, end)
        at = end


def _found(line: int, value: object, text: str) -> Object | Fault:
    if UNDECODED in text:
        return Fault(line, UNDECODED_REASON)
    return (line, value) if isinstance(value, dict) else Fault(line, "it is not a JSON object")


def _broken(line: int, error: Exception) -> Fault:
    cause = error.msg if isinstance(error, json.JSONDecodeError) else "too deep or too long"
    return Fault(line, f"it is not valid JSON ({cause.removesuffix(' at')})")
