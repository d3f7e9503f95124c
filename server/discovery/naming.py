"""Plain words as a name: which tracks they match, and which of those a person meant."""

from collections.abc import Callable, Iterable
from itertools import groupby

from server.discovery.vocabulary import ASIDES
from store.fields import CREDITED, WORDS, whole_of
from store.query import Query, Text, all_of, any_of
from store.terms import name_terms, terms, whole

# A shorter word is the start of too many others, unless it is the last and still being typed.
SHORTEST_PREFIX = 3
# Nor are these ever cut short in mid-query, and trying them so would be most of a search's work.
COMMON_WORDS = frozenset({"the", "you", "for", "feat", "love", "mix", "remix", "los", "les", "die"})
SHORTEST_NEAR_NAME, LONGEST_NEAR_NAME = 3, 120
WORDS_RANKED = 10
FEW_WORDS = 3  # Among more, those that are spelt right settle the order.
CHIEF, NAMES = ("title", "artist"), ("title", "artist", "album")
WHOLE_CHIEF = (CREDITED, *map(whole_of, CHIEF))
WHOLE_NAMES = (*WHOLE_CHIEF, whole_of("album"))
# A whole word outweighs all that the start of one can earn, and a whole name all that parts can.
WORD_POINTS, NAME_POINTS = 5, 10

Unit = tuple[str, ...]
Points = list[tuple[Query, int]]


def likely_typos(word: str) -> int:
    """In a shorter word or a number, one wrong character makes something else that exists."""
    return int(len(word) >= 5 and word.isalpha())


def possible_typos(word: str) -> int:
    return 0 if len(word) < 3 or word.isdigit() else 1 if len(word) < 9 else 2


def units(text: str) -> list[Unit]:
    """Each word, and each run of characters that mean nothing apart, as in Chinese."""
    found: list[Unit] = []
    for chunk in text.split():
        for spaced, run in groupby(terms(chunk), str.isascii):
            together = tuple(run)
            found += zip(together) if spaced else [together]
    return found or ([marks] if (marks := name_terms(text)) else [])


def without_asides(text: str) -> str:
    """ "Halo by Beyoncé" without "by"."""
    return " ".join(chunk for chunk in text.split() if whole(chunk) not in ASIDES) or text


def named(text: str, prefixes: bool = True) -> Query:
    """Every word, in any order."""
    every = _needed(text)
    words = all_of(*_as_typed(every, prefixes))
    return any_of(words, whole_name(text)) if len(every) > 1 or len(every[0]) > 1 else words


def named_in(text: str, fields: Iterable[str]) -> Query:
    """Every word, whole, in some of these fields."""
    every = _needed(text.replace(" by ", " "))
    words = all_of(*(_in(fields, unit) for unit in every))
    return any_of(words, whole_name(text)) if len(every) > 1 else words


def misspelt(text: str, typos_in: Callable[[str], int], prefixes: bool = True) -> Query:
    """Every word, give or take some letters. Among several, the very shortest may be anything."""
    every = _needed(without_asides(text))
    if len(telling := [u for u in every if len(u[0]) > 2 or not _is_word(u) or u[0].isdigit()]) > 1:
        every = telling
    return all_of(
        *(
            any_of(word, Text(WORDS, word.terms, typos=typos)) if typos else word
            for word in _as_typed(every, prefixes)
            for typos in [_is_word(word.terms) and typos_in(word.terms[0])]
        )
    )


def whole_name(text: str) -> Query:
    """The text is all of a title, an artist, an album, or an artist and a title together."""
    return _in(WHOLE_NAMES, (whole(text),))


def near_name(text: str, fields: Iterable[str] = WHOLE_NAMES) -> Query:
    """The same, but for one character. As spaces do not count, it may be a space."""
    key = whole(text)
    return _in(fields, (key,), typos=int(SHORTEST_NEAR_NAME <= len(key) <= LONGEST_NEAR_NAME))


def points(text: str) -> Points:
    """A word earns what its best field is worth, however many have it."""
    every, key, chunks = list(dict.fromkeys(units(text)))[:WORDS_RANKED], whole(text), text.split()
    earned: Points = [(_in(WHOLE_CHIEF, (key,)), NAME_POINTS), (whole_name(text), 1)]
    for unit in every:
        earned += [(Text(WORDS, unit), WORD_POINTS), (_in(CHIEF, unit), 2), (_in(NAMES, unit), 1)]
    if " by " in text:
        earned.append((Text(CREDITED, (whole(" ".join(text.rsplit(" by ", 1))),)), NAME_POINTS))
    if len(key) > SHORTEST_PREFIX:  # A name that starts so.
        earned.append((_in(WHOLE_CHIEF, (key,), prefix=True), 1))
    if len(every) > 1:
        earned.append((_in(CHIEF, terms(text)), 2))
        if _is_word(every[-1]) and len(every[-1][0]) >= SHORTEST_PREFIX:
            earned.append((_in(CHIEF, every[-1], prefix=True), 1))
    # The text may be an artist and then a title, or the other way round.
    for cut in range(1, min(len(chunks), WORDS_RANKED)):
        for part in (" ".join(chunks[:cut]), " ".join(chunks[cut:])):
            fields = map(whole_of, CHIEF if terms(part) else NAMES)
            earned += [(Text(field, (whole(part),)), 2) for field in fields]
    return earned


def misspelt_points(text: str, typos_in: Callable[[str], int]) -> Points:
    """A word that is cut short ranks between a whole one and a typo."""
    earned, every = points(text), units(text)
    for unit in every if len(every) <= FEW_WORDS else ():
        if _is_word(unit) and (typos := typos_in(unit[0])):
            earned += [(Text(WORDS, unit, prefix=True), 3), (_in(CHIEF, unit, typos=typos), 1)]
    return earned


def near_name_points(text: str) -> Points:
    """Titles and artists before albums, and the fewer words wrong the better."""
    chief = [(near_name(text, WHOLE_CHIEF), NAME_POINTS)] if len(units(text)) <= FEW_WORDS else []
    return chief + points(text)


def _in(fields: Iterable[str], found: Unit, prefix: bool = False, typos: int = 0) -> Query:
    return any_of(*(Text(field, found, prefix, typos) for field in fields))


def _needed(text: str) -> list[Unit]:
    """ "And" may be written "&", "+", "n" or "feat.", so it is not."""
    every = units(text)
    return [unit for unit in every if unit != ("and",)] or every


def _is_word(unit: Unit) -> bool:
    return len(unit) == 1 and unit[0].isascii()


def _as_typed(every: list[Unit], prefixes: bool) -> list[Text]:
    def may_be_cut_short(word: str, last: bool) -> bool:
        return last or (len(word) >= SHORTEST_PREFIX and word not in COMMON_WORDS)

    return [
        Text(
            WORDS, unit, prefixes and _is_word(unit) and may_be_cut_short(unit[0], n == len(every))
        )
        for n, unit in enumerate(every, 1)
    ]
