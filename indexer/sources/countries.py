"""Countries under one English name each, however they were written."""

from functools import lru_cache

from indexer.sources import cldr

# What CLDR lacks, such as MusicBrainz's own codes, or words otherwise. The first is shown.
NAMES = {
    "AE": ("United Arab Emirates", "UAE"),
    "CD": ("DR Congo", "Democratic Republic of the Congo"),
    "CI": ("Côte d’Ivoire", "Ivory Coast"),
    "CZ": ("Czechia", "Czech Republic"),
    "GB": ("United Kingdom", "Great Britain", "England", "Scotland", "Wales", "Northern Ireland"),
    "HK": ("Hong Kong",),
    "KR": ("South Korea", "Korea"),
    "MM": ("Myanmar", "Burma"),
    "MO": ("Macao", "Macau"),
    "NL": ("Netherlands", "Holland"),
    "PS": ("Palestine",),
    "RU": ("Russia", "Russian Federation"),
    "SU": ("Soviet Union", "USSR"),
    "TR": ("Türkiye", "Turkey"),
    "US": ("United States", "United States of America", "America"),
    "XC": ("Czechoslovakia",),
    "XE": ("Europe",),
    "XG": ("East Germany",),
    "XW": ("Worldwide",),
    "YU": ("Yugoslavia",),
}
CODES = {cldr.folded(name): code for code, names in NAMES.items() for name in (code, *names)}
NOWHERE = ("ZZ", "XA", "XB")  # CLDR's unknown region, and two that it uses for testing.


@lru_cache(maxsize=1024)
def country_name(text: str) -> str | None:
    """From an ISO 3166 code of two or three letters, or a name in a widely used language."""
    code = _code(cldr.folded(text.casefold().strip().removeprefix("the ")))
    if code is None or code in NOWHERE:
        return None
    return NAMES[code][0] if code in NAMES else cldr.names("territories").get(code)


def _code(key: str) -> str | None:
    if not key or key.isdigit():
        return None
    if key in CODES:
        return CODES[key]
    if len(key) > 3 or not key.isascii():
        return cldr.code_named("territories", key)
    from babel.core import get_global

    code = key.upper()
    # A country that broke up has several successors, and is none of them.
    successors = get_global("territory_aliases").get(code, ())
    return str(successors[0]) if len(successors) == 1 else code
