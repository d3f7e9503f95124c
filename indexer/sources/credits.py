"""Splits an artist credit into the people in it.

Only marks that names do not contain separate people. "&", "," and a bare "/" are left alone, for
Simon & Garfunkel, Earth, Wind & Fire and AC/DC.
"""

import re
from collections.abc import Iterable

# For Little Feat, a bare "feat" counts only in lower case. The Ft. Worth Symphony is one name too.
FEATURING = r"(?:(?i:feat\.|ft\.|featuring\s)|feat\s|ft\s)"
BRACKETED_GUEST = re.compile(rf"[(\[]{FEATURING}([^)\]]*)[)\]]", re.IGNORECASE)
SEPARATOR = re.compile(rf"[;；、]|\s/\s|\s\\\s|\\\\|(?<!\bThe)\s{FEATURING}")


def people(credits: Iterable[str]) -> list[str]:
    """Each person once, in order of credit."""
    names: dict[str, str] = {}
    for credit in credits:
        for part in SEPARATOR.split(BRACKETED_GUEST.sub(r";\1;", credit)):
            if name := part.strip():
                names.setdefault(name.casefold(), name)
    return list(names.values())
