"""The names of languages and countries in many languages, from Unicode's CLDR by way of Babel.

Babel and each of its locales load only when first asked for.
"""

import unicodedata
from collections.abc import Mapping
from functools import cache
from typing import Literal

Kind = Literal["languages", "territories"]

# Names are understood in these, and the first to have a name decides.
LOCALES = (
    *("en", "es", "pt", "fr", "de", "it", "nl", "ru", "ja", "zh", "zh_Hant", "ko", "pl", "tr"),
    *("sv", "no", "da", "fi", "cs", "hu", "ro", "el", "uk", "ar", "he", "hi", "id", "vi", "th"),
)


@cache
def names(kind: Kind, locale: str = "en") -> Mapping[str, str]:
    """By code."""
    from babel import Locale

    return dict(getattr(Locale.parse(locale), kind))


def code_named(kind: Kind, name: str) -> str | None:
    key = folded(name)
    return next(filter(None, (_codes(kind, locale).get(key) for locale in LOCALES)), None)


def folded(name: str) -> str:
    """Without case, accents, spaces or punctuation."""
    spelled = name.casefold().replace("&", "and").replace("st. ", "saint ")
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", spelled)))


@cache
def _codes(kind: Kind, locale: str) -> dict[str, str]:
    return {folded(name): code for code, name in names(kind, locale).items()}
