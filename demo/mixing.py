"""Plays every part of a piece and mixes them."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from demo.arrangement import accompaniment
from demo.harmony import frequency_hz
from demo.piece import TAIL_S, Note, Piece
from demo.styles import Part
from demo.synthesis import Samples, highs, reverberation, shaped

# Leaves room for the overshoot of a lossy codec.
PEAK = 0.8
# Notes vary in strength by this fraction, as a player's do. Their timing stays exact.
UNEVENNESS = 0.12


def render(piece: Piece, rate: int = 22050) -> Samples:
    """Mono, within [-1, 1], and the same every time."""
    mix = np.zeros(round(piece.duration_s * rate), np.float32)
    _play(piece.style.lead, piece.melody(), mix, rate)
    for part in piece.style.backing:
        _play(part, accompaniment(piece, part), mix, rate)
    mix += piece.style.reverb * reverberation(mix, rate, piece.style.reverb_s)
    if piece.style.treble:
        mix += piece.style.treble * highs(mix, rate)
    return shaped(mix, rate, attack_s=0.001, release_s=TAIL_S) * np.float32(PEAK)


def _play(part: Part, notes: Iterable[Note], mix: Samples, rate: int) -> None:
    instrument = cache(part.instrument)  # A part has few different notes.
    random = np.random.default_rng(part.pitch)
    for note in notes:
        sound = instrument(frequency_hz(note.pitch), round(note.end_s - note.start_s, 3), rate)
        span = mix[round(note.start_s * rate) :][: len(sound)]
        span += part.level * (1 + random.uniform(-UNEVENNESS, UNEVENNESS)) * sound[: len(span)]
