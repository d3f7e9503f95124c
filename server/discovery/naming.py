"""Plain words as a name: which tracks they match, and which of those a person meant."""

from collections.abc import Callable
from itertools import groupby

from store.fields import CREDITED, WORDS, whole_of
from store.query import Query, Text, all_of, any_of
from store.terms import name_terms, terms, whole

# A shorter word is the start of too many others, unless it is the last and still being typed.
SHORTEST_PREFIX = 3
# Nor are these ever cut short in mid-query, and trying them so would be most of a search's work.
COMMON_WORDS = frozenset({"the", "you", "for", "feat", "love", "mix", "remix", "los", "les", "die"})
SHORTEST_NEAR_NAME, LONGEST_NEAR_NAME = 3, 120
WORDS_RANKED = 12
# A whole word outweighs all that the start of one can earn.
EXACT_POINTS = 5
WORD_POINTS = {"title": 3, "artist": 3, "album": 1}
NAME_POINTS = {CREDITED: 8, whole_of("title"): 5, whole_of("artist"): 5, whole_of("album"): 1}

Points = list[tuple[Query, int]]


def units(text: str) -> list[tuple[str, ...]]:
    """Each word, and each run of characters that mean nothing apart, as in Chinese."""
    found: list[tuple[str, ...]] = []
    for chunk in text.split():
        for spaced, run in groupby(terms(chunk), str.isascii):
            together = tuple(run)
            found += zip(together) if spaced else [together]
    return found or ([marks] if (marks := name_terms(text)) else [])


def named(text: str, prefixes: bool = True) -> Query:
    """Every word, in any order. "And" may be "&", "+", "n" or "feat.", so it is not needed."""
    every = _without(units(text), "and")
    words = all_of(*_as_typed(every, prefixes))
    return any_of(words, whole_name(text)) if len(every) > 1 or len(every[0]) > 1 else words


def misspelt(text: str, typos_in: Callable[[str], int], prefixes: bool = True) -> Query:
    """Every word, give or take some letters."""
    every = _without(units(text), "and", "the")
    typos = [typos_in(unit[0]) if len(unit) == 1 and unit[0].isascii() else 0 for unit in every]
    return all_of(
        *(
            any_of(word, Text(WORDS, word.terms, typos=allowed)) if allowed else word
            for word, allowed in zip(_as_typed(every, prefixes), typos, strict=True)
        )
    )


def whole_name(text: str) -> Query:
    """The text is all of a title, an artist, an album, or an artist and a title together."""
    return any_of(*(Text(field, (whole(text),)) for field in NAME_POINTS))


def near_name(text: str) -> Query:
    """The same, but for one character. As spaces do not count, it may be a space."""
    if not SHORTEST_NEAR_NAME <= len(key := whole(text)) <= LONGEST_NEAR_NAME:
        return whole_name(text)
    return any_of(*(Text(field, (key,), typos=1) for field in NAME_POINTS))


def points(text: str) -> Points:
    every, key, chunks = units(text)[:WORDS_RANKED], whole(text), text.split()
    earned: Points = [(Text(field, (key,)), worth) for field, worth in NAME_POINTS.items()]
    for unit in every:
        earned.append((Text(WORDS, unit), EXACT_POINTS))
        earned += [(Text(field, unit), worth) for field, worth in WORD_POINTS.items()]
    if len(key) > SHORTEST_PREFIX:  # A name that starts so.
        earned += [(Text(whole_of(field), (key,), prefix=True), 1) for field in ("title", "artist")]
    if len(every) > 1:
        earned.append((Text("title", terms(text)), 2))
    # The text may be an artist and then a title, or the other way round.
    for cut in range(1, min(len(chunks), WORDS_RANKED)):
        for part in (" ".join(chunks[:cut]), " ".join(chunks[cut:])):
            fields = ("title", "artist") if terms(part) else WORD_POINTS
            earned += [(Text(whole_of(field), (whole(part),)), 2) for field in fields]
    return earned


def misspelt_points(text: str, typos_in: Callable[[str], int]) -> Points:
    """A word that is cut short ranks between a whole one and a typo."""
    earned = points(text)
    for unit in units(text)[:WORDS_RANKED]:
        if len(unit) == 1 and (typos := typos_in(unit[0])):
            earned.append((Text(WORDS, unit, prefix=True), 3))
            earned += [(Text(field, unit, typos=typos), 1) for field in ("title", "artist")]
    return earned


def near_name_points(text: str) -> Points:
    """Both names together before one, and the fewer words wrong the better."""
    key = (whole(text),)
    near = [(Text(field, key, typos=1), NAME_POINTS[field]) for field in list(NAME_POINTS)[:3]]
    return [*near, *points(text)] if len(key[0]) <= LONGEST_NEAR_NAME else points(text)


def _without(every: list[tuple[str, ...]], *words: str) -> list[tuple[str, ...]]:
    return [unit for unit in every if unit[0] not in words] or every


def _as_typed(every: list[tuple[str, ...]], prefixes: bool) -> list[Text]:
    def may_be_cut_short(word: str, last: bool) -> bool:
        return word.isascii() and (
            last or (len(word) >= SHORTEST_PREFIX and word not in COMMON_WORDS)
        )

    return [
        Text(
            WORDS, unit, prefixes and len(unit) == 1 and may_be_cut_short(unit[0], n == len(every))
        )
        for n, unit in enumerate(every, 1)
    ]
