"""Who plays what in each style.

A pattern is a bar of four beats in equal steps; a tune in three uses the first three beats.

    1 3 5 8   the chord's root, third, fifth or octave (for a drum, 1 is a stroke)
    x         the whole chord
    -         hold
    .         rest
"""

from dataclasses import dataclass

from demo.drums import cymbal, hi_hat, kick, snare
from demo.instruments import (
    bass,
    guitar,
    horn,
    lead_guitar,
    music_box,
    organ,
    piano,
    power_chord,
    strings,
    synth,
)
from demo.synthesis import Instrument


@dataclass(frozen=True)
class Part:
    instrument: Instrument
    level: float
    pattern: str = ""  # The lead has none: it plays the tune.
    pitch: int = 60  # The middle of the octave that it plays in.
    strum_s: float = 0  # Between one note of a chord and the next.


@dataclass(frozen=True)
class Style:
    lead: Part
    backing: tuple[Part, ...]
    reverb: float  # Its level, beside a direct sound of 1.
    reverb_s: float


MUSIC_BOX = Style(
    lead=Part(music_box, 1, pitch=79),
    backing=(Part(music_box, 0.45, "1.5.8.5.", 60), Part(music_box, 0.3, ".3.3.3.3", 64)),
    reverb=0.3,
    reverb_s=1.4,
)
FOLK = Style(
    lead=Part(guitar, 1, pitch=68),
    backing=(
        Part(guitar, 0.25, "x-x-xxx-", 59, strum_s=0.012),
        Part(guitar, 0.55, "1-5-", 46),
    ),
    reverb=0.2,
    reverb_s=1.0,
)
STRINGS = Style(
    lead=Part(strings, 1, pitch=69),
    backing=(Part(strings, 0.3, "x---", 57), Part(strings, 0.55, "1---", 43)),
    reverb=0.45,
    reverb_s=1.8,
)
PIANO = Style(
    lead=Part(piano, 1, pitch=69),
    backing=(Part(piano, 0.3, ".x-x", 57, strum_s=0.01), Part(piano, 0.6, "1---", 43)),
    reverb=0.4,
    reverb_s=1.8,
)
SKA = Style(
    lead=Part(horn, 0.8, pitch=69),
    backing=(
        Part(organ, 0.3, ".x.x.x.x", 66),
        Part(bass, 0.8, "1353", 40),
        Part(kick, 0.9, "1.1."),
        Part(snare, 0.8, ".1.1"),
        Part(hi_hat, 0.3, "11111111"),
    ),
    reverb=0.15,
    reverb_s=0.7,
)
DANCE = Style(
    lead=Part(synth, 0.9, pitch=73),
    backing=(
        Part(synth, 0.3, "x-.x-.x-..x-.x-.", 62),
        Part(bass, 0.7, "18181818", 38),
        Part(kick, 1.2, "1111"),
        Part(snare, 0.6, ".1.1"),
        Part(hi_hat, 0.4, ".1.1.1.1"),
    ),
    reverb=0.15,
    reverb_s=0.9,
)
METAL = Style(
    lead=Part(lead_guitar, 0.55, pitch=67),
    backing=(
        Part(power_chord, 0.9, "1-111-111-111-11", 43),
        Part(bass, 0.4, "11111111", 34),
        Part(kick, 0.7, "1111111111111111"),
        Part(snare, 1, ".1.1"),
        Part(cymbal, 0.35, "1111"),
    ),
    reverb=0.15,
    reverb_s=0.8,
)
