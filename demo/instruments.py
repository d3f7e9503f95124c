"""Pitched instruments. Each is a `synthesis.Instrument`, and its numbers are its timbre."""

import numpy as np

from demo.synthesis import Samples, band_pass, clock, noise, partials, shaped, with_vibrato


def music_box(hz: float, held_s: float, rate: int) -> Samples:
    """A steel tooth has no damper, and its overtones are not all harmonic."""
    ratios = np.array([1, 2, 3, 4, 6.27])
    tone = partials(
        clock(1.6, rate), rate, hz * ratios, [1, 0.25, 0.08, 0.1, 0.08], [2.2, 3.5, 6, 9, 18]
    )
    return shaped(tone, rate, 0.002, 0.5)


def piano(hz: float, held_s: float, rate: int) -> Samples:
    """Two stiff strings a note, a little out of tune with each other."""
    n = np.arange(1, 11)
    time_s = clock(held_s + 0.4, rate)
    stretched = hz * n * np.sqrt(1 + 0.0003 * n**2)
    levels = np.exp(-n * hz / 1100) / n**0.7
    decays = (0.8 + 0.35 * n) * (hz / 260) ** 0.5
    tone = partials(time_s, rate, stretched, levels, 2.5 * decays)
    tone += partials(time_s, rate, stretched * 1.0008, 0.7 * levels, 0.6 * decays)
    return shaped(tone, rate, 0.004, 0.4)


def strings(hz: float, held_s: float, rate: int) -> Samples:
    """Two bowed players in unison, each with a vibrato of their own."""
    n = np.arange(1, 15)
    time_s = clock(held_s + 0.25, rate)
    levels = 1 / n / np.sqrt(1 + (n * hz / 2200) ** 4)
    tone = partials(with_vibrato(time_s, 0.007, 5.6), rate, hz * n, levels)
    tone += partials(with_vibrato(time_s, 0.005, 4.9), rate, hz * n * 1.002, 0.4 * levels)
    return shaped(tone, rate, 0.16, 0.35)


def guitar(hz: float, held_s: float, rate: int) -> Samples:
    """A string plucked a fifth of the way along."""
    n = np.arange(1, 19)
    levels = np.sin(n * np.pi * 0.19) / n**1.3
    tone = partials(clock(held_s + 0.2, rate), rate, hz * n, levels, 1.5 + n * hz / 350)
    return shaped(tone, rate, 0.003, 0.2)


def bass(hz: float, held_s: float, rate: int) -> Samples:
    n = np.arange(1, 9)
    tone = partials(clock(held_s, rate), rate, hz * n, 1 / n**1.4, 1.5 * n)
    return shaped(tone, rate, 0.006, 0.05)


def horn(hz: float, held_s: float, rate: int) -> Samples:
    """Brass: the upper partials speak after the lower, and notes are tongued apart."""
    n = np.arange(1, 15)
    time_s = with_vibrato(clock(0.85 * held_s, rate), 0.006, 5.5)
    levels = 1 / n**0.5 / (1 + (n * hz / 2000) ** 3)
    tone = partials(time_s, rate, hz * n, levels, np.full(len(n), 0.8))
    tone -= partials(time_s, rate, hz * n, levels, 150 / n)
    return shaped(tone, rate, 0.01, 0.05)


def organ(hz: float, held_s: float, rate: int) -> Samples:
    """Short stabs on five drawbars."""
    ratios = np.array([1, 2, 3, 4, 8])
    tone = partials(clock(0.7 * held_s, rate), rate, hz * ratios, [1, 0.9, 0.6, 0.5, 0.3])
    return shaped(tone, rate, 0.004, 0.05)


def synth(hz: float, held_s: float, rate: int) -> Samples:
    """Two detuned saws through a closing filter."""
    n = np.arange(1, 21)
    time_s = clock(held_s, rate)
    tone = partials(time_s, rate, hz * n * 0.998, 1 / n, 1.5 + 0.7 * n)
    tone += partials(time_s, rate, hz * n * 1.003, 0.6 / n, 1.5 + 0.7 * n)
    return shaped(tone, rate, 0.004, 0.05)


def power_chord(hz: float, held_s: float, rate: int) -> Samples:
    """Root, fifth and octave, distorted together, on two guitars."""
    left, right = (
        _overdriven([hz * detune, hz * 1.498, hz * 2.004 * detune], held_s, rate)
        for detune in (0.997, 1.003)
    )
    return shaped(left + right, rate, 0.003, 0.02)


def lead_guitar(hz: float, held_s: float, rate: int) -> Samples:
    return shaped(_overdriven([hz], held_s, rate), rate, 0.004, 0.04)


def _overdriven(strings_hz: list[float], held_s: float, rate: int) -> Samples:
    """Strings and the scrape of the pick, through a clipping amplifier and its speaker."""
    n = np.tile(np.arange(1, 9), len(strings_hz))
    time_s = clock(held_s, rate)
    hz = np.repeat(strings_hz, 8) * n * np.sqrt(1 + 0.0001 * n**2)
    clean = partials(with_vibrato(time_s, 0.004, 6), rate, hz, 1 / n, 1 + 0.6 * n)
    clean += noise(len(time_s), seed=round(hz[0])) * (0.04 + 0.5 * np.exp(-50 * time_s))
    return band_pass(np.tanh(12 * clean), rate, 90, 4500)
