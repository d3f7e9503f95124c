"""How consonant, how clearly in a key, and how major a few patches are.

The networks are nearly deaf to harmony, and valence depends on it. Every measure here is the same
in any key and at any tuning.
"""

import numpy as np

from indexer.arrays import Floats
from indexer.audio.spectra import SAMPLE_RATE, power_spectra

FFT_SIZE = 4096  # Resolves semitones down to about 100 Hz.
HOP = 2048
LOWEST_HZ, HIGHEST_HZ = 100, 2200  # Where the partials that carry pitch are.
# Krumhansl and Kessler's (1982) ratings of how well each step fits a key.
MAJOR_KEY = (6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88)
MINOR_KEY = (6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17)
MAJOR_TRIAD = (1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0)
MINOR_TRIAD = (1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0)
HALF_SECOND = 4  # In frames.
TINY = 1e-9


def tonality(patches: Floats) -> Floats:
    chroma, in_tune = _chroma(patches)
    by_patch = chroma.mean(axis=1)
    overall = by_patch.mean(axis=0)
    return np.hstack(
        [
            in_tune,
            _major_and_minor(chroma[:, 1:] + chroma[:, :-1], MAJOR_TRIAD, MINOR_TRIAD),
            _major_and_minor(by_patch, MAJOR_KEY, MINOR_KEY),
            _major_and_minor(overall, MAJOR_KEY, MINOR_KEY),
            # The DFT of a chroma vector tells how chromatic, triadic or diatonic it is.
            np.abs(np.fft.rfft(chroma)).mean(axis=(0, 1))[1:],
            np.abs(np.fft.rfft(overall))[1:],
            (chroma[:, HALF_SECOND:] * chroma[:, :-HALF_SECOND]).sum(axis=-1).mean(),
            by_patch.std(axis=0).mean(),
        ],
        dtype=np.float32,
    )


def _chroma(patches: Floats) -> tuple[Floats, float]:
    """Unit (patch, frame, pitch class) vectors, and how closely partials keep to one tuning."""
    first, last = (hz * FFT_SIZE // SAMPLE_RATE for hz in (LOWEST_HZ, HIGHEST_HZ))
    power = np.vstack([power_spectra(patch, FFT_SIZE, HOP)[:, first:last] for patch in patches])
    levels = np.log(power + TINY)
    is_peak = (levels[:, 1:-1] > levels[:, :-2]) & (levels[:, 1:-1] > levels[:, 2:])
    frames, bins = np.nonzero(is_peak)
    left, peak, right = (levels[frames, bins + step] for step in range(3))
    exact_bins = first + bins + 1 + (left - right) / (2 * (left - peak + right - peak))
    semitones = 12 * np.log2(exact_bins * SAMPLE_RATE / FFT_SIZE / 440)
    amplitudes = np.exp(peak / 2)

    tuning = amplitudes @ np.exp(2j * np.pi * semitones) / (amplitudes.sum() + TINY)
    classes = np.rint(semitones - np.angle(tuning) / (2 * np.pi)).astype(int) % 12
    chroma = np.bincount(12 * frames + classes, amplitudes, minlength=12 * len(levels))
    return _unit(chroma.reshape(len(patches), -1, 12)), float(abs(tuning))


def _major_and_minor(chroma: Floats, *templates: tuple[float, ...]) -> list[float]:
    """The mean correlation with each template in its best key, and the difference."""
    centred = _unit(chroma - chroma.mean(axis=-1, keepdims=True))
    major, minor = (
        float((centred @ _transpositions(template).T).max(axis=-1).mean()) for template in templates
    )
    return [major, minor, major - minor]


def _transpositions(template: tuple[float, ...]) -> Floats:
    centred = np.array(template) - np.mean(template)
    return _unit(np.stack([np.roll(centred, step) for step in range(12)]))


def _unit(vectors: np.ndarray) -> Floats:
    return np.asarray(
        vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + TINY), np.float32
    )
