"""What the instruments are built from: partials, noise, filters and envelopes."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Samples = NDArray[np.float32]
# Plays one note, given its frequency in Hz, the seconds that it is held, and the sample rate.
Instrument = Callable[[float, float, int], Samples]


def clock(duration_s: float, rate: int) -> Samples:
    """The time of each sample, in seconds."""
    return np.arange(round(duration_s * rate), dtype=np.float32) / np.float32(rate)


def partials(
    time_s: Samples,
    rate: int,
    hz: ArrayLike,
    levels: ArrayLike,
    decays_per_s: ArrayLike | None = None,
) -> Samples:
    """A sum of sines, less those that would alias."""
    frequencies = np.asarray(hz, np.float32)
    kept = frequencies < 0.45 * rate
    waves = np.sin(np.outer(2 * np.pi * frequencies[kept], time_s))
    if decays_per_s is not None:
        waves *= np.exp(np.outer(-np.asarray(decays_per_s, np.float32)[kept], time_s))
    return np.asarray(np.asarray(levels, np.float32)[kept] @ waves, np.float32)


def with_vibrato(time_s: Samples, depth: float, vibrato_hz: float) -> Samples:
    """A clock that wavers, and with it the frequency, by the fraction `depth`."""
    speed = 2 * np.pi * vibrato_hz
    onset = np.minimum(time_s / 0.3, 1)  # Players start a note straight.
    return np.asarray(time_s + depth / speed * onset * np.sin(speed * time_s), np.float32)


def noise(count: int, seed: int) -> Samples:
    return np.random.default_rng(seed).standard_normal(count, np.float32)


def band_pass(samples: Samples, rate: int, low_hz: float, high_hz: float) -> Samples:
    """Falls by 12 dB an octave below the band and 24 dB above it."""
    size = 1 << len(samples).bit_length()
    hz = np.fft.rfftfreq(size, 1 / rate).astype(np.float32)
    gain = hz**2 / np.sqrt(hz**4 + low_hz**4) / np.sqrt(1 + (hz / high_hz) ** 8)
    return np.fft.irfft(np.fft.rfft(samples, size) * gain)[: len(samples)].astype(np.float32)


def highs(samples: Samples, rate: int) -> Samples:
    """What lies above about 2 kHz, in phase: the sound less its average over half a millisecond."""
    window = np.hanning(2 * round(rate / 4000) + 1).astype(np.float32)
    return np.asarray(samples - np.convolve(samples, window / window.sum(), "same"), np.float32)


def shaped(samples: Samples, rate: int, attack_s: float, release_s: float) -> Samples:
    """Fades in and out, so that a note cannot click, and brings its peak to 1."""
    time_s = clock(len(samples) / rate, rate)
    envelope = np.minimum(time_s / attack_s, 1) * np.minimum(time_s[::-1] / release_s, 1) ** 2
    faded = samples * envelope
    return np.asarray(faded / np.abs(faded).max(), np.float32)


def reverberation(samples: Samples, rate: int, decay_s: float) -> Samples:
    """The echo alone, at about the level of the sound. It falls by 60 dB in `decay_s`."""
    time_s = clock(decay_s, rate)
    response = band_pass(noise(len(time_s), seed=0), rate, 250, 3500)
    response = shaped(response * 10 ** (-3 * time_s / decay_s), rate, 0.03, 0.1)
    size = 2 << len(response).bit_length()
    spectrum = np.fft.rfft(response / np.linalg.norm(response), size)
    hop = size - len(response)
    echo = np.zeros(len(samples) + size, np.float32)
    for start in range(0, len(samples), hop):
        block = np.fft.rfft(samples[start : start + hop], size)
        echo[start : start + size] += np.fft.irfft(block * spectrum)
    return echo[: len(samples)]
