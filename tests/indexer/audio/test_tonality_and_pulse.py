import numpy as np
import pytest

from indexer.audio.pulse import pulse
from indexer.audio.spectra import PATCH_SAMPLES, SAMPLE_RATE, log_mel
from indexer.audio.tonality import tonality

IN_TUNE, MAJOR_OVER_MINOR_TRIAD = 0, 3
REGULARITY = slice(4, 8)
TIME_S = np.arange(PATCH_SAMPLES) / SAMPLE_RATE


def chord(*semitones):
    notes = (np.sin(2 * np.pi * 220 * 2 ** (step / 12) * TIME_S) for step in semitones)
    return 0.1 * sum(notes).astype(np.float32)[None]


def noise():
    return np.random.default_rng(0).normal(0, 0.1, (1, PATCH_SAMPLES)).astype(np.float32)


def test_major_and_minor_chords_lean_opposite_ways():
    assert tonality(chord(0, 4, 7))[MAJOR_OVER_MINOR_TRIAD] > 0.3
    assert tonality(chord(0, 3, 7))[MAJOR_OVER_MINOR_TRIAD] < -0.3


def test_key_and_tuning_make_no_difference():
    assert tonality(chord(5.4, 9.4, 12.4)) == pytest.approx(tonality(chord(0, 4, 7)), abs=0.1)


def test_noise_keeps_to_no_tuning():
    assert tonality(noise())[IN_TUNE] < 0.1 < 0.9 < tonality(chord(0, 4, 7))[IN_TUNE]


def test_a_beat_is_more_regular_than_noise():
    beat = noise()[0] * (TIME_S % 0.4 < 0.05)
    steady, aimless = (pulse(log_mel(each)[None])[REGULARITY] for each in (beat, noise()[0]))
    assert aimless.max() < 0.4 < 0.7 < steady.min()
