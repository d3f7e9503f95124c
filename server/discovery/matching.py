"""Decides what a query matches, and in what order, by trying its senses from the likeliest down.

A name comes first, then a line of a song, then a description. Near spellings are added only to a
short query's short list, and wilder guesses only to an empty one.
"""

from collections.abc import Callable

from server.discovery import lyrics, naming
from server.discovery.clauses import parse_sort
from server.discovery.interpreting import Interpreter
from server.discovery.likeness import Likeness
from server.discovery.naming import Points
from server.discovery.parser import Reading
from server.discovery.tiers import Tiers
from store.fields import WORDS
from store.library import Library
from store.query import Among, Order, Query, Ranking, Sort, Sung, Text, Words, all_of, leaves
from store.terms import terms

FEW = 10
SHORT = 2  # Words. More of them match few tracks, and all at once by no accident.
SHORTEST_LINE = 3  # Words. Fewer are in too many songs to have been meant as lyrics.
SHELVED = Sort("artist")


def _likely_typos(word: str) -> int:
    """In a shorter word or a number, one wrong character makes something else that exists."""
    return int(len(word) >= 5 and word.isalpha())


def possible_typos(word: str) -> int:
    return 0 if len(word) < 3 or word.isdigit() else 1 if len(word) < 9 else 2


class Matches:
    """One page of track numbers, with what a reply needs to explain them."""

    def __init__(
        self,
        library: Library,
        text: str,
        limit: int,
        offset: int,
        sort: str,
        foresee: Callable[[Query], None] = lambda _: None,
    ) -> None:
        self._library, self.senses = library, Interpreter(library)
        parsed, likeness = self.senses.parse(text), Likeness(library, self.senses)
        self.query = likeness.resolve(parsed.query)
        self.notes = parsed.notes + likeness.notes
        self.tiers = Tiers(library.text, limit, offset, parse_sort(sort) or parsed.sort, foresee)
        self.words = [leaf.text for leaf in leaves(self.query) if isinstance(leaf, Words)]
        self.sung = [leaf.text for leaf in leaves(self.query) if isinstance(leaf, Sung)]
        self.lines: list[str] = []  # Plain words that were found in lyrics.
        self.loosely = self.misspelt = False

        if likeness.cosines:
            self._add_nearest(likeness.cosines)
        elif not isinstance(self.query, Words) and not parsed.reading and text.strip():
            self.tiers.add(naming.whole_name(text), SHELVED)  # "NOW OR NEVER" is a title.
        self._is_short = sum(len(naming.units(text)) for text in self.words) <= SHORT
        described_only = any(map(self.senses.only_describes, self.words))
        broad = self._is_short and not (described_only and len(" ".join(self.words).split()) > 1)
        named = self._add(self.senses.named, self._natural_order(), broad)
        described = self._add_other_senses() if self.words else 0
        if self.words and self.tiers.total < FEW:
            self._add_guesses()
        typed = [leaf.text for leaf in leaves(parsed.query) if isinstance(leaf, Words)]
        self.reading = [
            piece
            for each in typed
            for piece in self._pieces(each, bool(described or not (named or self.tiers.total)))
        ] + parsed.reading

    def _add_nearest(self, cosines: dict[int, float]) -> None:
        numbers = sorted(cosines, key=lambda number: -cosines[number])
        if not isinstance(self.query, Among):
            near = all_of(self.senses.as_filter(self.query), Among(tuple(numbers)))
            passing = set(self._library.text.search(near, SHELVED, len(numbers)).numbers)
            numbers = [number for number in numbers if number in passing]
        self.tiers.add_in_order(numbers)

    def _add_other_senses(self) -> int:
        """Gives how many tracks the words add as a description."""
        lines = [text for text in self.words if len(terms(text)) >= SHORTEST_LINE]
        if lines and self.senses.has_lyrics and not all(map(self.senses.only_describes, lines)):
            as_line = lambda text: lyrics.sung(text, self.senses.stemmers)  # noqa: E731
            if self._add(as_line, self._ranking(lyrics.points)):
                self.lines = lines
        sorts = filter(None, map(self.senses.clearest_first, self.words))
        return self._add(self.senses.described, next(sorts, Ranking()), broad=True)

    def _add_guesses(self) -> None:
        if self.tiers.total:
            self._add(naming.whole_name, Ranking())
            if self._is_short and self._add_typos(_likely_typos, prefixes=False):
                self.notes.append("Near spellings follow the exact matches.")
            return
        self._add(naming.near_name, self._ranking(naming.near_name_points))
        self._add_typos(possible_typos, prefixes=True)
        if self.tiers.total:
            self.misspelt = True
            self.notes.append("Nothing matched exactly, so these are near spellings.")
        elif self.senses.has_lyrics:
            loosely = lambda text: lyrics.half_remembered(text, self.senses.stemmers)  # noqa: E731
            if self._add(loosely, self._ranking(lyrics.points)):
                self.lines, self.loosely = self.words, True
                self.notes.append("No name matched, so these are songs with such words in them.")

    def _add_typos(self, typos_in: Callable[[str], int], prefixes: bool) -> int:
        if all(map(self.senses.only_describes, self.words)):
            return 0  # "Sad" is not a misspelling of "Bad".
        ranking = self._ranking(lambda text: naming.misspelt_points(text, typos_in))
        return self._add(lambda text: naming.misspelt(text, typos_in, prefixes), ranking)

    def _add(self, words_as: Callable[[str], Query], order: Order, broad: bool = False) -> int:
        return self.tiers.add(self.senses.reading(self.query, words_as), order, broad)

    def _ranking(self, points: Callable[[str], Points]) -> Ranking:
        return Ranking(tuple(each for text in self.words for each in points(text)))

    def _natural_order(self) -> Order:
        """Relevance for words. A mood starts with its clearest examples; the rest is shelved."""
        texts = [leaf for leaf in leaves(self.query) if isinstance(leaf, Text)]
        names = [" ".join(text.terms) for text in texts if text.field in (WORDS, "title")]
        points = [each for text in self.words + names for each in naming.points(text)]
        points += [each for text in self.sung for each in lyrics.points(text)]
        if points:
            return Ranking(tuple(points))
        return Sort("mood", True) if any(text.field == "mood" for text in texts) else SHELVED

    def _pieces(self, text: str, as_description: bool) -> list[Reading]:
        """Nobody needs to hear that the "punk" in Daft Punk was also tried as a genre."""
        if as_description or self.senses.only_describes(text) or not self.words:
            return self.senses.pieces(text)
        return [Reading(text, "words", text)]
