"""How strong, how regular and how sharp the onsets in a few patches are."""

import numpy as np

from indexer.arrays import Floats

# Mel bands at which the bass, the low middle, the high middle and the treble start.
REGISTERS = (0, 6, 30, 66)
# Lags of 0.2 s to 1.6 s, in frames: from 300 BPM down to half a slow bar.
BEAT_LAGS = slice(12, 100)
TINY = 1e-6


def pulse(log_mels: Floats) -> Floats:
    """Three measures for each register and two overall, from (patch, frame, band) spectra."""
    rises = np.maximum(log_mels[:, 2:] - log_mels[:, :-2], 0)
    onsets = np.stack([part.mean(axis=-1) for part in np.split(rises, REGISTERS[1:], axis=-1)])
    swings = onsets - onsets.mean(axis=-1, keepdims=True)
    autocorrelation = np.fft.irfft(np.abs(np.fft.rfft(swings, 512)) ** 2).mean(axis=1)
    squares = swings**2
    levels = log_mels.mean(axis=-1)
    return np.hstack(
        [
            np.log(onsets.mean(axis=(1, 2)) + 1e-3),
            autocorrelation[:, BEAT_LAGS].max(axis=1) / (autocorrelation[:, 0] + TINY),
            (squares * swings).mean(axis=(1, 2)) / (squares.mean(axis=(1, 2)) ** 1.5 + TINY),
            levels.std(axis=1).mean(),
            levels.mean(axis=1).std(),
        ],
        dtype=np.float32,
    )
