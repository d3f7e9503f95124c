"""Turns text into index terms. Documents and queries both go through here, and nowhere else."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

# Scripts written without spaces, or in syllable blocks: Chinese, Japanese, Korean, and Thai with
# its neighbours. Each character is a term, matched in phrases, and is kept as it is, since
# transliteration would merge different ones.
UNSPACED = (
    "\u3005\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff"
    "\U00020000-\U000323af\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3"
)
RUNS = re.compile(f"([{UNSPACED}])|([^{UNSPACED}]+)")
# Accents, and the vowel points that Hebrew and Arabic are written with or without.
OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670]")
AS_HIRAGANA = {katakana: katakana - 0x60 for katakana in range(0x30A1, 0x30F7)}
APOSTROPHES = re.compile("['`´‘’ʼ]")
DOLLAR_AS_LETTER = re.compile(r"(?<=[A-Za-z])\$|\$(?=[A-Za-z])")
# A hyphen where a query would read it as "not".
LEADING_HYPHEN = re.compile(r"(?<!\S)-(?=\w)")
_LOWER_OR_SPACE = bytes(code if bytes([code]).isalnum() else 32 for code in range(256)).lower()


def terms(text: str) -> tuple[str, ...]:
    """Lower-case words with no accents or punctuation."""
    if text.isascii():
        return tuple(_latin_terms(text))
    # Apostrophes go first: normalising turns the acute accent that some type for one into a space.
    bare = OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", APOSTROPHES.sub("", text)))
    found: list[str] = []
    for character, run in RUNS.findall(
        unicodedata.normalize("NFC", bare.casefold().translate(AS_HIRAGANA))
    ):
        found += [character] if character else _latin_terms(anyascii(run))
    return tuple(found)


def name_terms(name: str) -> tuple[str, ...]:
    """Like `terms`, but a name of punctuation alone, such as "!!!", is its own term."""
    return terms(name) or tuple(name.split())


# An album repeats its names, and a document needs each in several forms. A larger cache is slower.
@lru_cache(maxsize=2048)
def folded(name: str) -> str:
    """One spelling for names that differ only in case, accents or punctuation."""
    return " ".join((name.isascii() and _latin_terms(name)) or name_terms(name))


def spellings(name: str) -> list[str]:
    """Each way that a name may be typed: "L'amour" is found by "lamour" and by "amour"."""
    if APOSTROPHES.search(name):
        return [folded(name), folded(APOSTROPHES.sub(" ", name))]
    return [folded(name)]


def whole(name: str) -> str:
    """A name as one term, in which neither spaces nor "and" matter: "AC/DC" is "acdc"."""
    if "-" in name and len(pieces := LEADING_HYPHEN.split(name)) > 1:
        # So that the query `love -live` is never taken for the title "Love (Live)".
        return "-".join("".join(terms(piece)) for piece in pieces)
    return folded(name).replace(" and ", "").replace(" n ", "").replace(" ", "")


def _latin_terms(text: str) -> list[str]:
    if "$" in text:
        text = DOLLAR_AS_LETTER.sub("s", text)
    return text.replace("&", " and ").encode().translate(_LOWER_OR_SPACE, b"'`").decode().split()
