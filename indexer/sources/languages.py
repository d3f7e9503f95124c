"""Languages under one English name each: as tags and people write them, or as lyrics show."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from indexer.sources import cldr

CODE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,4})*")  # Such as fr, fre and fr-CA.
NO_LANGUAGE = ("und", "mul", "zxx")
# Written standards that listeners count as one language, and names that CLDR lacks.
SAME = {"nb": "no", "nn": "no", "fil": "tl"}
CODES = {"mandarin": "zh", "farsi": "fa", "castellano": "es"}

# Sung in every language, and so evidence of none.
VOCABLES = re.compile(r"\b(?:(?:[lnh]a+)+|[aou]+h+|oo+|(?:wh?o+a?h?|ye+a*h|hey|mm+|hm+))\b")
MIN_BYTES = 14  # Of different words, in UTF-8, so that it asks for fewer Chinese characters.
MAX_CHARACTERS = 3000  # More only takes longer.
MIN_CONFIDENCE = 0.7
# The detector takes all languages to be equally likely. In a music library they are not.
WEIGHTS = {
    **dict.fromkeys(cldr.LOCALES, 1),
    **dict.fromkeys(("bg", "ca", "et", "fa", "hr", "is", "lt", "lv", "sk", "sl", "sr", "tl"), 1),
    "en": 5,
}
OTHERS_WEIGHT = 0.03


@lru_cache(maxsize=1024)
def language_name(text: str) -> str | None:
    """From an ISO 639 code, a locale, or a name in a widely used language."""
    code = _code(text)
    return cldr.names("languages").get(code) if code else None


def first_language(tags: Iterable[str]) -> str | None:
    """The first that makes sense in tags such as "und" and "fra; eng"."""
    parts = (part for tag in tags for part in re.split(r"[;,/]", tag))
    return next(filter(None, map(language_name, parts)), None)


def detect_language(text: str) -> str | None:
    """None when the words are too few, or leave it in doubt."""
    if not text:
        return None
    # Each word once, so that a refrain counts for no more than a verse.
    words = " ".join(dict.fromkeys(VOCABLES.sub("", text[:MAX_CHARACTERS].lower()).split()))
    if len("".join(filter(str.isalpha, words)).encode()) < MIN_BYTES:
        return None
    odds = {
        code: probability * WEIGHTS.get(code, OTHERS_WEIGHT)
        for code, probability in _detector().rank(words)
    }
    best = max(odds, key=odds.__getitem__)
    return language_name(best) if odds[best] >= MIN_CONFIDENCE * sum(odds.values()) else None


@lru_cache(maxsize=1024)
def _code(text: str) -> str | None:
    from babel.core import get_global

    bare = text.partition("(")[0].strip().lower()
    if found := CODE.fullmatch(bare):
        code = found[1]
    elif not (code := bare and (CODES.get(bare) or cldr.code_named("languages", bare))):
        return None
    code = get_global("language_aliases").get(code, code).partition("_")[0]
    return None if code in NO_LANGUAGE else str(SAME.get(code, code))


@cache
def _detector() -> Any:
    """Takes most of a second and 100 MB, so it waits for lyrics that need it."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
