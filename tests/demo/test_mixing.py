from functools import cache

import numpy as np
import pytest

from demo.harmony import Triad
from demo.library import PIECES, render

RATE = 11025
HOP = 256  # A frame is four of these, which is long enough to resolve a cello's partials.
rendered = cache(lambda piece: render(piece, RATE))
every_piece = pytest.mark.parametrize("piece", PIECES, ids=lambda piece: str(piece.path))


def strength_by_pitch(piece, span):
    """The strongest partial at each MIDI pitch, between a note's or chord's start and end."""
    samples = rendered(piece)[round(span.start_s * RATE) : round(span.end_s * RATE)]
    spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples))))[1:]
    hz = np.fft.rfftfreq(len(samples), 1 / RATE)[1:]
    pitches = np.rint(69 + 12 * np.log2(hz / 440)).astype(int).clip(0)
    strengths = np.zeros(128)
    np.maximum.at(strengths, pitches, spectrum)
    return strengths


@every_piece
def test_it_is_loud_enough_unclipped_and_fades_to_silence(piece):
    samples = rendered(piece)
    assert samples.dtype == np.float32
    assert 25 <= len(samples) / RATE <= 50
    assert np.abs(samples).max() < 0.9
    assert samples.std() > 0.05
    assert np.abs(samples[[0, -1]]).max() < 1e-3


@every_piece
def test_onsets_recur_at_the_declared_tempo(piece):
    frames = np.lib.stride_tricks.sliding_window_view(rendered(piece), 4 * HOP)[::HOP]
    levels = np.log1p(np.abs(np.fft.rfft(frames * np.hanning(4 * HOP).astype(np.float32))))
    onsets = np.diff(levels, axis=0).clip(0).sum(axis=1)
    size = 1 << 16
    strengths = np.abs(np.fft.rfft(onsets - onsets.mean(), size))
    bpms = 60 * np.fft.rfftfreq(size, HOP / RATE)
    # Which multiple of the beat is "the" tempo is a matter of taste, so look within an octave.
    strengths[(bpms < 0.72 * piece.bpm) | (bpms > 1.3 * piece.bpm)] = 0
    assert bpms[strengths.argmax()] == pytest.approx(piece.bpm, abs=0.5)


@every_piece
def test_the_declared_chords_are_what_sounds(piece):
    shares = []
    for chord in piece.chords():
        chroma = (strength_by_pitch(piece, chord)[48:96] ** 2).reshape(-1, 12).sum(axis=0)
        shares.append(chroma[list(Triad.parse(chord.name).pitch_classes)].sum() / chroma.sum())
    assert np.mean(shares) > 0.5  # Twice what chance would give.


@every_piece
def test_the_melody_stands_out(piece):
    heard = []
    for note in piece.melody():
        around = strength_by_pitch(piece, note)[note.pitch - 4 : note.pitch + 5]
        heard.append(around.argmax() == 4)
    assert np.mean(heard) > 0.85


def test_rendering_is_repeatable():
    assert np.array_equal(render(PIECES[-1], RATE), rendered(PIECES[-1]))
