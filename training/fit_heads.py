"""Fits the shipped heads: python -m training.fit_heads DATA

After running it, raise the `sound` stage's version in workers/stages.py.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import typer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from indexer.arrays import Floats
from indexer.audio.features import FeatureExtractor
from indexer.audio.musicnn.weights import ensure_weights
from indexer.models.descriptors import MSD_WORDS, WORDS, word_matrix
from indexer.models.heads import SHIPPED, Heads, head_inputs
from indexer.models.moods import MOODS
from indexer.models.space import DIMENSIONS
from server.settings import load_settings
from training.clips import Clip, load_clips
from training.genres import GENRES, genre_shares

# What each group of features counts for in each head, chosen in folds grouped by artist.
TIMBRE = {"msd": 1, "mtt": 0.4, "msd_tags": 1, "mtt_tags": 0.4}
MOOD = {"msd": 1, "mtt": 0.5, "msd_tags": 0.6, "mtt_tags": 0.3, "tonality": 0.6, "pulse": 0.45}
GENRE = {"msd": 1, "mtt": 0.5, "tonality": 0.3, "pulse": 0.3}
MOOD_C, GENRE_C = 4, 8
# Tags differ a hundredfold in scale, so a word goes to the tenth of all music that scores highest.
# The floors keep a word that fits far less than a tenth, such as "sitar", off the rest.
WORD_PERCENTILE = 90
MSD_FLOOR, MTT_FLOOR = 0.03, 0.2
# Far more than a tenth of all music has each kind of voice, and people filter by them.
VOICE_PERCENTILES = {"instrumental": 72, "female vocals": 85, "male vocals": 62}


def fit_heads(clips: list[Clip], extractor: FeatureExtractor) -> Heads:
    rows = np.stack([head_inputs(clip.features) for clip in clips])
    groups = [name for name, values in vars(clips[0].features).items() for _ in values]
    inputs = _Inputs(rows - rows.mean(axis=0), np.array(groups))
    moods = np.array([[clip.mood == mood for mood in MOODS] for clip in clips], np.float32)
    genres = np.stack([genre_shares(clip, extractor.msd_labels) for clip in clips])
    return Heads(
        centre=rows.mean(axis=0),
        timbre=inputs.principal_axes(TIMBRE, DIMENSIONS - len(GENRES) - len(MOODS)),
        mood=inputs.classifier(MOOD, moods, MOOD_C),
        genre=inputs.classifier(GENRE, genres, GENRE_C),
        genre_names=np.array(GENRES),
        word_scores=_word_scores(clips, extractor),
        word_names=np.array(WORDS),
    )


@dataclass(frozen=True)
class _Inputs:
    centred: Floats  # (clip, input)
    groups: np.ndarray  # The feature group of each input.

    def principal_axes(self, weights: dict[str, float], count: int) -> Floats:
        scale = self._balance(weights, np.ones(len(self.groups)))
        axes = np.linalg.svd(self.centred * scale, full_matrices=False).Vh[:count]
        return np.asarray((axes * scale).T, np.float32)

    def classifier(self, weights: dict[str, float], shares: Floats, c: float) -> Floats:
        """Multinomial regression in which a clip counts toward each class by its share."""
        scale = self._balance(weights, 1 / (self.centred.std(axis=0) + 1e-3))
        clips, classes = np.nonzero(shares)
        model = LogisticRegression(C=c, max_iter=1000)
        model.fit(self.centred[clips] * scale, classes, sample_weight=shares[clips, classes])
        return np.vstack([(model.coef_ * scale).T, model.intercept_], dtype=np.float32)

    def _balance(self, weights: dict[str, float], scale: np.ndarray) -> np.ndarray:
        """Rescale each group to a spread in proportion to its weight, and the whole to 1."""
        variances = (self.centred * scale).var(axis=0)
        factors = [
            weights.get(group, 0) / np.sqrt(variances[self.groups == group].sum())
            for group in self.groups
        ]
        return np.asarray(scale * factors / np.linalg.norm(list(weights.values())))


def _word_scores(clips: list[Clip], extractor: FeatureExtractor) -> Floats:
    matrix = word_matrix(extractor.msd_labels, extractor.mtt_labels)
    tags = np.stack([np.hstack([clip.features.msd_tags, clip.features.mtt_tags]) for clip in clips])
    floors = [MSD_FLOOR if word in MSD_WORDS else MTT_FLOOR for word in WORDS]
    thresholds = np.maximum(np.percentile(tags @ matrix, WORD_PERCENTILE, axis=0), floors)
    for word, percentile in VOICE_PERCENTILES.items():
        place = WORDS.index(word)
        thresholds[place] = np.percentile(tags @ matrix[:, place], percentile)
    return np.asarray(matrix / thresholds, np.float32)


def feature_extractor() -> FeatureExtractor:
    models = load_settings().models
    ensure_weights(models)
    threadpool_limits(1)  # As in a worker. The matrices are too small to share out.
    return FeatureExtractor(models)


def main(data: Path) -> None:
    extractor = feature_extractor()
    heads = fit_heads(load_clips(data, extractor), extractor)
    np.savez_compressed(str(SHIPPED), **vars(heads))


if __name__ == "__main__":
    typer.run(main)
