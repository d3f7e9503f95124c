"""A compact notation for a song: lines of notes, each over its words.

    [G]G- B/ ~G/ | B- A
    ma-zing grace, how

    C to B    the octave from middle C; c to b is the one above, and C, to B, the one below
    F#        sharp
    G         one beat. Each - adds a beat, / halves the note and . adds half to it
    ~G        sung to the syllable before; a tie if the pitch is the same
    [Am]      the chord from this note on
    |         a bar line. What comes before the first, if less than a bar, is the upbeat

In the words, - parts syllables, and = parts them with a hyphen that is printed.
"""

import re
from dataclasses import dataclass, replace

from demo.harmony import Triad, pitch_class

NOTE = re.compile(
    r"(?:\[(?P<chord>[A-G][#b]?m?)\])?(?P<slur>~?)(?P<name>[A-Ga-g]#?)(?P<low>,?)(?P<length>[-/.]*)"
)
SYLLABLE = re.compile(r"[^-= ]+[-= ]?")
MIDDLE_C = 60


@dataclass(frozen=True)
class WrittenNote:
    pitch: int
    beats: float
    chord: Triad | None  # Only where one is written.
    syllable: str  # With the space or hyphen that follows it; empty under a slur.


Line = tuple[WrittenNote, ...]


@dataclass(frozen=True)
class Tune:
    title: str
    composer: str
    year: int
    key: Triad
    beats_per_bar: int
    upbeat_beats: float
    lines: tuple[Line, ...]


def parse_tune(
    title: str, composer: str, year: int, key: str, beats_per_bar: int, text: str
) -> Tune:
    """Raises ValueError if a bar does not add up or the words do not fit the notes."""
    rows = [row.strip() for row in text.strip().splitlines()]
    music, words = rows[::2], rows[1::2]
    bars = [bar.split() for bar in " ".join(music).split("|")]
    first, *middle, last = [sum(_beats(_match(note)) for note in bar) for bar in bars]
    # The last bar and the upbeat make one bar between them, so that a verse can be repeated.
    for beats in [*middle, first + last]:
        if beats != beats_per_bar:
            raise ValueError(f"{title}: a bar has {beats:g} beats, not {beats_per_bar}")
    lines = tuple(_line(*pair) for pair in zip(music, words, strict=True))
    upbeat_beats = first % beats_per_bar
    return Tune(title, composer, year, Triad.parse(key), beats_per_bar, upbeat_beats, lines)


def _line(music: str, words: str) -> Line:
    matches = [_match(note) for note in music.replace("|", " ").split()]
    syllables = [part.replace("-", "").replace("=", "-") for part in SYLLABLE.findall(words)]
    if len(syllables) != sum(not match["slur"] for match in matches):
        raise ValueError(f"the syllables do not fit the notes: {words}")
    unsung = iter(syllables)
    notes: list[WrittenNote] = []
    for match in matches:
        octave = match["name"].islower() - len(match["low"])
        pitch = MIDDLE_C + 12 * octave + pitch_class(match["name"])
        chord = Triad.parse(match["chord"]) if match["chord"] else None
        if match["slur"] and pitch == notes[-1].pitch and chord is None:
            notes[-1] = replace(notes[-1], beats=notes[-1].beats + _beats(match))
        else:
            syllable = "" if match["slur"] else next(unsung)
            notes.append(WrittenNote(pitch, _beats(match), chord, syllable))
    return tuple(notes)


def _match(note: str) -> re.Match[str]:
    if match := NOTE.fullmatch(note):
        return match
    raise ValueError(f"not a note: {note}")


def _beats(match: re.Match[str]) -> float:
    length = match["length"]
    return (1 + length.count("-")) * 0.5 ** length.count("/") * 1.5 ** length.count(".")
