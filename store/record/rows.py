"""A catalogue's row, made ready for the record before any lock is held."""

from dataclasses import dataclass
from typing import Any

import orjson

from indexer.sources.catalogue.rows import Row
from indexer.sources.countries import country_name
from indexer.sources.languages import detect_language, language_name
from indexer.sources.lyrics import format_lyrics, parse_lyrics
from store.clues import Clues, clues_in, mark, marks_of
from store.record.ledger import Entry
from store.record.sounds import Imported

# What an export says of a track's place in its library.
OF_THE_TRACK = ("exported", "id", "added", "missing", "catalogued", "stages")
LISTS = ("genres", "instruments", "voices")


@dataclass(slots=True, eq=False)
class Incoming:
    line: int
    entry: Entry
    clues: Clues
    marks: list[int]  # The names first, and the digest last.
    track: dict[str, Any]  # From an export.
    heard: Imported | None  # Likewise.

    @property
    def digest(self) -> int:
        return self.marks[-1]


def prepare(row: Row) -> Incoming:
    given, track, heard = row.values, {}, None
    vector = given.pop("vector", None)
    # Of the values and not the cells, so that a table saved another way has not changed.
    digest = mark("row", orjson.dumps(given, option=orjson.OPT_SORT_KEYS) + (vector or b""))
    catalogued = True
    if "exported" in given:
        track = {name: given.pop(name) for name in OF_THE_TRACK if name in given}
        genres, words = given.pop("predicted_genres", []), given.pop("sound_tags", [])
        catalogued = track.get("catalogued", True) or "codec" not in given
        if vector or "sound" in track.get("stages", ()):
            heard = Imported(given.get("valence"), given.get("arousal"), genres, words, vector)
        if "valence" in given and "arousal" in given:
            given.pop("mood", None)  # It follows from them.
    lyrics = None
    if "lyrics" in given and (lines := parse_lyrics(given.pop("lyrics"))):
        lyrics = format_lyrics(lines)
        if "language" not in given and not track:
            sung_in = detect_language("\n".join(line.text for line in lines))
            given |= {"language": sung_in} if sung_in else {}
    for name, spell in (("language", language_name), ("country", country_name)):
        if name in given:
            given[name] = spell(given[name]) or given[name]
    clues = clues_in(given)
    entry = Entry(given, lyrics, [digest], catalogued)
    return Incoming(row.line, entry, clues, [*marks_of(clues), digest], track, heard)


def overlay(entry: Entry, newer: Entry) -> bool:
    """A later import outranks an earlier one, and erases nothing. Says whether a value changed."""
    before = entry.given, entry.lyrics, entry.catalogued
    entry.given = entry.given | newer.given | _joined_columns(entry.given, newer.given)
    entry.lyrics = newer.lyrics or entry.lyrics
    entry.catalogued |= newer.catalogued
    changed = before != (entry.given, entry.lyrics, entry.catalogued)
    entry.digests = newer.digests + ([] if changed else entry.digests)
    return changed


def add_to(entry: Entry, repeat: Entry) -> bool:
    """A track's later rows in one table add to its first. Says whether they had anything new."""
    before, given, more = (entry.given, entry.lyrics), entry.given, repeat.given
    entry.given = more | given
    for name in LISTS:
        if name in given and name in more:
            entry.given[name] = list(dict.fromkeys(given[name] + more[name]))
    if "columns" in given and "columns" in more:
        columns = entry.given["columns"] = dict(given["columns"])
        for name, cell in more["columns"].items():
            known = columns.setdefault(name, cell)
            if f"; {cell}; " not in f"; {known}; ":
                columns[name] = f"{known}; {cell}"
    entry.lyrics = entry.lyrics or repeat.lyrics
    entry.digests += repeat.digests
    return before != (entry.given, entry.lyrics)


def _joined_columns(older: dict[str, Any], newer: dict[str, Any]) -> dict[str, Any]:
    both = "columns" in older and "columns" in newer
    return {"columns": older["columns"] | newer["columns"]} if both else {}
