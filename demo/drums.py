"""A drum kit. Each drum is a `synthesis.Instrument` that ignores pitch and length."""

import numpy as np

from demo.synthesis import Samples, band_pass, clock, noise, shaped


def kick(hz: float, held_s: float, rate: int) -> Samples:
    beater = _hiss(0.22, rate, 1000, 4000, decay_per_s=150)
    return shaped(_skin(0.22, rate, 50, decay_per_s=16) + 0.3 * beater, rate, 0.001, 0.05)


def snare(hz: float, held_s: float, rate: int) -> Samples:
    wires = _hiss(0.25, rate, 500, 7000, decay_per_s=18)
    return shaped(_skin(0.25, rate, 180, decay_per_s=30) + 0.7 * wires, rate, 0.001, 0.05)


def hi_hat(hz: float, held_s: float, rate: int) -> Samples:
    return shaped(_hiss(0.12, rate, 6000, 12000, decay_per_s=40), rate, 0.001, 0.03)


def tambourine(hz: float, held_s: float, rate: int) -> Samples:
    return shaped(_hiss(0.18, rate, 4000, 8000, decay_per_s=20), rate, 0.006, 0.05)


def clap(hz: float, held_s: float, rate: int) -> Samples:
    return shaped(_hiss(0.2, rate, 1000, 3500, decay_per_s=22), rate, 0.003, 0.05)


def _skin(duration_s: float, rate: int, hz: float, decay_per_s: float) -> Samples:
    """A struck head starts sharp and falls to its pitch."""
    time_s = clock(duration_s, rate)
    cycles = hz * time_s + 2.5 * (1 - np.exp(-40 * time_s))
    return np.asarray(np.sin(2 * np.pi * cycles) * np.exp(-decay_per_s * time_s), np.float32)


def _hiss(
    duration_s: float, rate: int, low_hz: float, high_hz: float, decay_per_s: float
) -> Samples:
    time_s = clock(duration_s, rate)
    band = band_pass(noise(len(time_s), seed=round(low_hz)), rate, low_hz, high_hz)
    return np.asarray(band * np.exp(-decay_per_s * time_s), np.float32)
