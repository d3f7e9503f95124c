"""Words as part of a song: which lyrics they match, and in which line."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from math import ceil

from indexer.sources.lyrics import Line, parse_lyrics
from server.discovery.naming import WORDS_RANKED, Points, units
from store.fields import LYRICS, STEMS
from store.query import AnyOf, Query, Text, any_of
from store.stems import line_terms, stemmer_for, stems
from store.terms import terms

# Of a half-remembered line with at least this many words, this share must be right.
SHORTEST_HALF_REMEMBERED, REMEMBERED_SHARE = 4, 0.75


def sung(text: str, stemmers: Iterable[str]) -> Query:
    """The words next to each other. Their language is unknown, so each in the library is tried."""
    stemmed = (Text(STEMS, found) for stemmer in stemmers if (found := stems(text, stemmer)))
    return any_of(*([Text(LYRICS, found)] if (found := terms(text)) else []), *stemmed)


def half_remembered(text: str, stemmers: Sequence[str]) -> Query:
    """Most of the words, and in a long line at least two of them side by side."""
    words = list(dict.fromkeys(chunk for chunk in text.split() if terms(chunk)))
    each = tuple(sung(word, stemmers) for word in words)
    if len(words) < SHORTEST_HALF_REMEMBERED:
        return AnyOf(each, at_least=max(len(each), 1))
    pairs = any_of(*(pair for pair, _ in _pairs(text)))
    return AnyOf((AnyOf(each, ceil(REMEMBERED_SHARE * len(each))), pairs), at_least=2)


def points(text: str) -> Points:
    """The very words before other forms of them, and the more in their order the better."""
    as_typed: Points = [(Text(LYRICS, found), 4)] if (found := terms(text)) else []
    return (
        as_typed + [(Text(LYRICS, unit), 1) for unit in units(text)[:WORDS_RANKED]] + _pairs(text)
    )


def find_line(
    lyrics: str, language: str | None, sought: Sequence[str], loosely: bool
) -> Line | None:
    """Where a phrase is first sung. Or else, `loosely`, the line with most of the words."""
    lines = parse_lyrics(lyrics)
    ways: list[Callable[[str], tuple[str, ...]]] = [line_terms]
    if stemmer := stemmer_for(language):
        ways.append(partial(stems, stemmer=stemmer))
    for analyse in ways:
        for text in sought:
            if line := _start_of(analyse(text), lines, analyse):
                return line
    if not loosely:
        return None
    wanted = {term for text in sought for term in ways[-1](text)}
    shared = [len(wanted.intersection(ways[-1](line.text))) for line in lines]
    return lines[shared.index(max(shared))] if any(shared) else None


def _start_of(
    phrase: tuple[str, ...], lines: list[Line], analyse: Callable[[str], tuple[str, ...]]
) -> Line | None:
    heard: list[str] = []
    line_of: list[Line] = []
    for line in lines:
        for term in analyse(line.text):
            heard.append(term)
            line_of.append(line)
            if phrase and term == phrase[-1] and tuple(heard[-len(phrase) :]) == phrase:
                return line_of[-len(phrase)]
    return None


def _pairs(text: str) -> Points:
    return [(Text(LYRICS, pair), 2) for pair in pairwise(terms(text)[:WORDS_RANKED])]
