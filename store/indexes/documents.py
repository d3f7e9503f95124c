"""A track as a text index holds it. Terms are split by spaces, so any engine reads them alike."""

import zlib
from functools import lru_cache
from typing import Any

from indexer.sources.lyrics import parse_lyrics
from store import fields
from store.fields import FACETS, NUMBER_FIELDS, NUMBER_SORTS, TEXT_FIELDS, TEXT_SORTS
from store.stems import stemmer_for, stems
from store.terms import folded, spellings, terms, whole
from store.track import Track

NUMBER_BITS = 26  # Of a sort key, for the track's number. No two keys are equal, so pages hold.
ALBUM_PLACES, ALBUMS_APART = 64, 1024

_TEXTS = [
    (name, field.values, field.plain, field.whole and fields.whole_of(name))
    for name, field in TEXT_FIELDS.items()
]
_FACETS = [(f"facet_{name}", facet) for name, facet in FACETS.items()]
_NUMBER_SORTS = [(f"by_{name}", value) for name, value in NUMBER_SORTS.items()]
_TEXT_SORTS = [(f"by_{name}", key) for name, key in TEXT_SORTS.items()]


def document(number: int, sequence: int, track: Track, lyrics: str | None) -> dict[str, Any]:
    words: list[str] = []
    values: dict[str, Any] = {"number": number, fields.SEQUENCE: sequence, fields.WORDS: words}
    for name, texts_of, plain, whole_name in _TEXTS:
        if (texts := texts_of(track)) and any(texts):
            values[name], wholes = _analysed(*texts)
            if plain:
                words += values[name]
            if whole_name:
                values[whole_name] = wholes
    # So that "acdc thunder" and "thunder rem" match, as words among others.
    words += values.get(fields.whole_of("artist"), ())
    for text in track.instruments + track.voices:
        words += spellings(text)
    if track.artist:
        title, credits = whole(track.title), {track.artist, *track.artists[:1]}
        values[fields.CREDITED] = [
            both for artist in map(whole, credits) for both in (artist + title, title + artist)
        ]
    for name, facet in _FACETS:
        values[name] = [
            value for value in facet(track) if value
        ] or ""  # Full columns count faster.
    for name, field in NUMBER_FIELDS.items():
        if (value := field.value(track)) is not None:
            values[name] = value
    for name, measure in _NUMBER_SORTS:
        if (value := measure(track)) is not None:
            values[name] = round(value * 1000) << NUMBER_BITS | number
    for name, key in _TEXT_SORTS:
        if place := key(track):
            values[name] = f"{place}\t{number:x}"
    values["standing"] = _standing(number, track)
    if track.columns:
        values["column"], values["column_number"] = _own_columns(track.columns, words)
    if lyrics:
        values |= _lyric_terms(lyrics, track.language)
    return values


@lru_cache(maxsize=1 << 14)
def _analysed(*texts: str | None) -> tuple[list[str], list[str]]:
    """Every spelling of some names, and each as one term."""
    names = [text for text in dict.fromkeys(texts) if text]
    return [each for name in names for each in spellings(name)], [whole(name) for name in names]


def _own_columns(
    columns: dict[str, str], words: list[str]
) -> tuple[dict[str, tuple[str, ...]], dict[str, float]]:
    """Their texts and their numbers. The texts are added to `words`."""
    texts, numbers = {}, {}
    for header, cell in columns.items():
        key, number = fields.column_key(header), fields.own_number(cell)
        if number is not None:
            numbers[key] = number
        if number is None or (len(cell) > 1 and cell.isdigit()):  # A measurement is not a word.
            texts[key] = spellings(cell)
            words += texts[key]
    return texts, numbers


def _lyric_terms(lyrics: str, language: str | None) -> dict[str, str]:
    """As one run, since people do not remember where the lines break."""
    lines, stemmer = [line.text for line in parse_lyrics(lyrics)], stemmer_for(language)
    found = {fields.LYRICS: " ".join(term for line in lines for term in terms(line))}
    if stemmer:
        found[fields.STEMS] = " ".join(stems(" ".join(lines), stemmer))
    return found


def _standing(number: int, track: Track) -> float:
    """From 0 to 1, to order equal matches: what can be played, what is popular, album by album."""
    album = track.album_id or f"{folded(track.album) if track.album else number} {track.artist}"
    disc, place = (track.disc_number or 1) - 1, track.track_number or number % ALBUM_PLACES
    shelf = zlib.crc32(album.encode()) % ALBUMS_APART
    rank = (shelf + 1 - min(20 * disc + place + 1, ALBUM_PLACES) / ALBUM_PLACES) / ALBUMS_APART
    if not track.has_audio and track.popularity is not None:
        rank = (track.popularity + rank) / 101
    return (track.has_audio + rank) / 2
