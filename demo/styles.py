"""Who plays what in each style.

A pattern is a bar of four beats in equal steps; a tune in three uses the first three beats.

    1 3 5 8   the chord's root, third, fifth or octave (for a drum, 1 is a stroke)
    x         the whole chord
    -         hold
    .         rest
"""

from dataclasses import dataclass

from demo.drums import clap, hi_hat, kick, snare, tambourine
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
    treble: float = 0  # How much more of the highs is mixed in.


# Levels and registers are tuned so that the mood model hears each album's mood. Treble and a light
# bass raise its arousal; a low tune and long chords lower its valence.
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
    lead=Part(strings, 1.2, pitch=57),
    backing=(
        Part(strings, 0.15, "x---", 67),
        Part(strings, 0.8, "1-1-", 41),
        Part(guitar, 0.45, "1111", 65),  # Pizzicato, since bowing alone hardly marks the beat.
    ),
    reverb=0.3,
    reverb_s=1.8,
    treble=2,
)
PIANO = Style(
    lead=Part(piano, 1, pitch=69),
    backing=(
        Part(piano, 0.45, "x---", 60),
        Part(piano, 0.9, "1---", 45),
        Part(strings, 0.35, "1---", 57),
    ),
    reverb=0.45,
    reverb_s=1.3,
    treble=3,
)
SKA = Style(
    lead=Part(horn, 1, pitch=69),
    backing=(
        Part(organ, 0.45, ".x.x.x.x", 72),
        Part(guitar, 0.45, "1353", 40),
        Part(kick, 0.9, "1111"),
        Part(clap, 1, ".1.1"),
        Part(tambourine, 0.35, "1.111.111.111.11"),
    ),
    reverb=0.1,
    reverb_s=0.6,
    treble=2.5,
)
DANCE = Style(
    lead=Part(synth, 0.9, pitch=73),
    backing=(
        Part(synth, 0.3, ".x.x.x.x", 62),
        Part(bass, 0.25, "18181818", 43),
        Part(kick, 1.2, "1111"),
        Part(snare, 1, ".1.1"),
        Part(hi_hat, 0.35, ".1.1.1.1"),
    ),
    reverb=0.1,
    reverb_s=0.8,
    treble=2,
)
METAL = Style(
    lead=Part(lead_guitar, 0.6, pitch=60),
    backing=(
        Part(power_chord, 0.7, "11111111", 38),
        Part(bass, 0.2, "1111", 34),
        Part(kick, 1, "1111111111111111"),
        Part(snare, 0.7, ".1.1"),
        Part(hi_hat, 0.2, "1111"),
    ),
    reverb=0.15,
    reverb_s=0.8,
    treble=2,
)
