"""Turns text into index terms. Documents and queries both go through here, and nowhere else."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

# Scripts written without spaces, or in syllable blocks. Each character is a term, matched in
# phrases, and is kept as it is: transliteration would merge different ones.
CJK = "\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U000323af"
RUNS = re.compile(f"([{CJK}])|([^{CJK}]+)")
APOSTROPHES = re.compile("['`]")
WORD = re.compile("[a-z0-9]+")


@lru_cache(maxsize=4096)  # An album's tracks repeat its title, artist and genre.
def terms(text: str) -> tuple[str, ...]:
    """Lower-case words with no accents or punctuation."""
    found: list[str] = []
    # Before normalising, which would turn the acute accent that some type for it into a space.
    plain = unicodedata.normalize("NFKC", text.replace("´", "'")).casefold()
    for character, run in RUNS.findall(plain):
        latin = APOSTROPHES.sub("", anyascii(run).lower()).replace("&", " and ")
        found += [character] if character else WORD.findall(latin)
    return tuple(found)


def name_terms(name: str) -> tuple[str, ...]:
    """Like `terms`, but a name of punctuation alone, such as "!!!", is its own term."""
    return terms(name) or tuple(name.split())


def folded(name: str) -> str:
    """One spelling for names that differ only in case, accents or punctuation."""
    return " ".join(name_terms(name))
