"""Thayer's four moods: the quadrants of the valence-arousal plane."""

from typing import Literal, get_args

Mood = Literal["happy", "angry", "sad", "relaxed"]
MOODS: tuple[Mood, ...] = get_args(Mood)


def quadrant(valence: float, arousal: float) -> Mood:
    """Both run from 0 to 1. The middle is fixed, not the library's own."""
    if arousal >= 0.5:
        return "happy" if valence >= 0.5 else "angry"
    return "relaxed" if valence >= 0.5 else "sad"
