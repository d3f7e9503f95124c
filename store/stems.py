"""Lyric terms: words reduced to their stems, by the rules of their own language."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

from store.terms import APOSTROPHES, terms

STEMMED = frozenset(Stemmer.algorithms())
ELIDING = ("catalan", "french", "italian")  # In which "l'amour" is two words.
WORD = re.compile(r"[^\s!-&(-/:-@\[-^{-~\u00a1-\u00b3\u00b5-\u00bf\u2010-\u2015\u201c-\u2026]+")
LAST_LATIN = "\u036f"
_word_terms = lru_cache(maxsize=1 << 15)(terms)


def stemmer_for(language: str | None) -> str | None:
    """Snowball's name for a language, if it has rules for it."""
    name = (language or "").lower().partition(" ")[0]
    return name if name in STEMMED else None


def line_terms(text: str) -> tuple[str, ...]:
    """As `terms`, but quicker on accented lyrics, which repeat their words."""
    if text.isascii():
        return terms(text)
    return tuple(term for word in text.split() for term in _word_terms(word))


def stems(text: str, stemmer: str) -> tuple[str, ...]:
    """Each is marked with its language, so that one's rules never match another's words."""
    if stemmer in ELIDING:
        text = APOSTROPHES.sub(" ", text)
    return tuple(stem for word in WORD.findall(text.lower()) for stem in _stems(word, stemmer))


@lru_cache(maxsize=1 << 16)
def _stems(word: str, stemmer: str) -> tuple[str, ...]:
    stem = Stemmer.Stemmer(stemmer, 0).stemWord  # One cannot be shared between threads.
    # Latin words lose their accents first, since people search without them. Other scripts are
    # stemmed as written, because the rules know nothing of a transliteration.
    if max(APOSTROPHES.sub("'", word)) <= LAST_LATIN:
        found = tuple(map(stem, terms(word)))
    else:
        found = terms(stem(unicodedata.normalize("NFKC", word)))
    return tuple(f"{stemmer}:{term}" for term in found)
