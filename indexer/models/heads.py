"""The small linear heads that turn features into a mood, genres, words and a sound vector.

`python -m training.fit_heads` fits the ones that ship. They are fixed, so a track's description
does not depend on what else is in the library.
"""

from dataclasses import dataclass
from importlib.resources import files
from math import sqrt
from typing import Self

import numpy as np

from indexer.arrays import Floats
from indexer.audio.features import Features
from indexer.models.moods import MOODS

SHIPPED = files("indexer.models") / "heads.npz"
# What genre and mood count for in the vector, beside a timbre of 1. Tuned on neighbour precision.
GENRE_WEIGHT, MOOD_WEIGHT = 0.8, 0.5
GENRES_KEPT = 3
WORDS_KEPT = 6


@dataclass(frozen=True)
class Description:
    vector: Floats  # Of unit length, so that a dot product is a cosine.
    valence: float
    arousal: float
    genres: list[tuple[str, float]]  # With probabilities, likeliest first.
    words: list[str]  # The most marked first.


@dataclass(frozen=True)
class Heads:
    centre: Floats
    timbre: Floats  # (input, dimension): the principal axes of the networks' outputs.
    mood: Floats  # (input, mood), and in the last row the bias.
    genre: Floats
    genre_names: np.ndarray
    word_scores: Floats  # (tag, word), scaled so that a word applies from 1 upward.
    word_names: np.ndarray

    @classmethod
    def shipped(cls) -> Self:
        with SHIPPED.open("rb") as file, np.load(file) as arrays:
            return cls(**arrays)

    def describe(self, features: Features) -> Description:
        centred = head_inputs(features) - self.centre
        moods, genres = _softmax(centred, self.mood), _softmax(centred, self.genre)
        mood = dict(zip(MOODS, moods.tolist(), strict=True))
        scores = np.concatenate([features.msd_tags, features.mtt_tags]) @ self.word_scores
        parts: list[np.ndarray] = [
            _unit(centred @ self.timbre),
            GENRE_WEIGHT * np.sqrt(genres),
            MOOD_WEIGHT * np.sqrt(moods),
        ]
        return Description(
            vector=_unit(np.concatenate(parts)),
            valence=_degree(mood["happy"] + mood["relaxed"], mood["angry"] + mood["sad"]),
            arousal=_degree(mood["happy"] + mood["angry"], mood["relaxed"] + mood["sad"]),
            genres=[
                (str(self.genre_names[index]), round(float(genres[index]), 3))
                for index in np.argsort(-genres)[:GENRES_KEPT]
            ],
            words=[
                str(self.word_names[index])
                for index in np.argsort(-scores)[:WORDS_KEPT]
                if scores[index] >= 1
            ],
        )


def head_inputs(features: Features) -> Floats:
    """The features in one row. The root keeps a few common tags from drowning the rest."""
    roots = {"msd_tags": np.sqrt(features.msd_tags), "mtt_tags": np.sqrt(features.mtt_tags)}
    return np.concatenate(list((vars(features) | roots).values()))


def _degree(high: float, low: float) -> float:
    """A place between two poles. Plain probabilities would crowd most tracks at the ends."""
    return round(sqrt(high) / (sqrt(high) + sqrt(low)), 3)


def _softmax(centred: Floats, head: Floats) -> Floats:
    logits = centred @ head[:-1] + head[-1]
    odds: Floats = np.exp(logits - logits.max())
    return odds / float(odds.sum())


def _unit(vector: Floats) -> Floats:
    return vector / float(np.linalg.norm(vector))
