"""Finds the descriptions among plain words: "mellow jazz", "2:30 to 3:00", "before 1980"."""

import re
from collections.abc import Callable, Mapping

from server.discovery import clauses
from server.discovery.parser import Reading
from server.discovery.vocabulary import FILLERS, MEANINGS, NEGATIONS
from store.terms import terms, whole

LONGEST_PHRASE = 3
TOKEN = re.compile(r"[^\s,;]+")
YEAR = r"(?:1[5-9]|20)[0-9]{2}"
DECADE = r"['’]?(?:1[5-9]|20)?[0-9]0['’]?s"
WHEN = rf"(?:the )?({YEAR}|{DECADE})"
NUMBER = r"[0-9]{1,4}(?:\.[0-9]{1,2})?"
CLOCK = r"(?:[0-9]{1,2}:)?[0-9]{1,2}:[0-5][0-9]"
UNIT = r" ?(?:hours?|min(?:ute)?s?|sec(?:ond)?s?)"
LENGTH = rf"({CLOCK}|{NUMBER}{UNIT})"
TO = r"(?: to | and | ?[-–] ?|\.\.)"
FROM = r"(?:between |from )?"
ABOUT = r"(?:about |around |roughly )"
DECADES = "twenties thirties forties fifties sixties seventies eighties nineties noughties"
SPELT_OUT = {name: f"{1920 + 10 * place}s" for place, name in enumerate(DECADES.split())}
PARTS_OF_A_DECADE = {"early": (0, 3), "mid": (4, 6), "late": (7, 9)}
AROUND_BPM = 2  # Tempos are measured, and rarely the round number that was asked for.
AROUND_LENGTH = 0.1


def _about_length(*lengths: str | None) -> str:
    length_s = clauses.seconds(next(filter(None, lengths))) or 0
    return f"length:{length_s * (1 - AROUND_LENGTH):.0f}..{length_s * (1 + AROUND_LENGTH):.0f}"


def _part_of_decade(part: str, decade: str) -> str:
    first, last = ((clauses.decade(decade) or 0) + years for years in PARTS_OF_A_DECADE[part])
    return f"year:{first}..{last}"


_SPANS: dict[str, Callable[..., str]] = {
    rf"{FROM}({NUMBER}){TO}({NUMBER}) ?bpm": "bpm:{}..{}".format,
    rf"(?:under|below|slower than) ({NUMBER}) ?bpm": "bpm:<{}".format,
    rf"(?:over|above|faster than) ({NUMBER}) ?bpm": "bpm:>{}".format,
    rf"{ABOUT}?({NUMBER}) ?bpm": lambda at: (
        f"bpm:{float(at) - AROUND_BPM:g}..{float(at) + AROUND_BPM:g}"
    ),
    rf"{FROM}{LENGTH}{TO}{LENGTH}": "length:{}..{}".format,
    rf"{FROM}({NUMBER}){TO}({NUMBER})({UNIT})": "length:{0}{2}..{1}{2}".format,
    rf"(?:under|below|less than|shorter than|up to|at most) {LENGTH}": "length:..{}".format,
    rf"(?:over|above|more than|longer than|at least) {LENGTH}": "length:{}..".format,
    rf"{ABOUT}{LENGTH}|({NUMBER}{UNIT})": _about_length,
    rf"{FROM}{WHEN}{TO}{WHEN}": "year:{}..{}".format,
    rf"(?:before |older than |pre[- ]){WHEN}": "year:<{}".format,
    rf"(?:after |newer than |post[- ]){WHEN}": "year:>{}".format,
    rf"since {WHEN}": "year:{}..".format,
    rf"(?:until|up to) {WHEN}": "year:..{}".format,
    rf"(early|mid|late)[- ]({DECADE})": _part_of_decade,
    rf"({YEAR}|{DECADE})": "year:{}".format,
}


def describe(text: str, genres: Mapping[str, str]) -> list[Reading]:
    """The text in pieces. `genres` are the library's own, by their `whole` spelling."""
    tokens, place = TOKEN.findall(text), 0
    pieces: list[Reading] = []
    while place < len(tokens):
        length, query = _choice(tokens[place:], genres)
        said = " ".join(tokens[place : place + length])
        if query:
            pieces.append(Reading(said, "description", query))
        elif said.lower() not in FILLERS and terms(said):
            pieces.append(Reading(said, "words", said))
        place += length
    described = any(piece.kind == "description" for piece in pieces)
    return pieces if described else [Reading(text, "words", text)]


def _choice(tokens: list[str], genres: Mapping[str, str]) -> tuple[int, str | None]:
    """How many of the first tokens belong together, and what they ask for."""
    length, query = _meaning(tokens, genres)
    if not query and tokens[0].lower() in NEGATIONS and tokens[1:]:
        more, opposite = _meaning(tokens[1:], genres)
        return (1 + more, "-" + opposite.partition(" sort:")[0]) if opposite else (1, None)
    choices = [query] if query else []
    while choices and tokens[length + 1 :] and tokens[length] == "or":
        more, other = _meaning(tokens[length + 1 :], genres)
        if not other:
            break
        length += 1 + more
        choices.append(other)
    return length, f"({' OR '.join(choices)})" if choices[1:] else query


def _meaning(tokens: list[str], genres: Mapping[str, str]) -> tuple[int, str | None]:
    ahead = " ".join(SPELT_OUT.get(token, token) for token in map(str.lower, tokens[:8]))
    if any(map(str.isdigit, ahead)):
        for pattern, spell in _SPANS.items():
            if found := re.match(rf"(?:{pattern})[.!?]?(?!\S)", ahead):
                return found[0].count(" ") + 1, spell(*found.groups()).replace(" ", "")
    for length in range(min(LONGEST_PHRASE, len(tokens)), 0, -1):
        key = whole(" ".join(tokens[:length]))
        if query := MEANINGS.get(key) or (key in genres and clauses.spelled("genre", genres[key])):
            return length, query
    return 1, None
