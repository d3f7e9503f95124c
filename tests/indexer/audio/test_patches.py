import tracemalloc

import numpy as np
import pytest

from demo.encoding import write_audio
from indexer.audio.decoding import open_audio
from indexer.audio.patches import PATCHES, TARGET_RMS, sample_patches
from indexer.audio.spectra import SAMPLE_RATE
from indexer.errors import UnreadableAudioError
from tests.support.music import RATE, silence, song, tune


def pitch_hz(patch):
    return np.abs(np.fft.rfft(patch)).argmax() * SAMPLE_RATE / len(patch)


@pytest.mark.parametrize("extension", ["mp3", "flac", "ogg", "opus", "m4a", "wav", "wma", "wv"])
def test_seeking_spreads_patches_over_the_whole_track(tmp_path, extension):
    steps_hz = 300 + 100 * np.arange(PATCHES)
    staircase = 0.3 * np.sin(2 * np.pi * np.cumsum(steps_hz.repeat(6 * RATE)) / RATE)
    write_audio(path := tmp_path / f"a.{extension}", staircase.astype(np.float32), RATE)
    excerpt = sample_patches(path, 60)
    assert excerpt.measured_s is None
    assert [pitch_hz(patch) for patch in excerpt.patches] == pytest.approx(steps_hz, abs=2)


@pytest.mark.parametrize("codec", ["pcm_u8", "pcm_s16le", "pcm_s24le", "pcm_f32le", "pcm_f64le"])
@pytest.mark.parametrize("channels", [1, 2, 8])
def test_sample_formats_and_channels_give_the_same_samples(tmp_path, codec, channels):
    gains = np.linspace(1, 0, channels, endpoint=False, dtype=np.float32)[:, None]
    write_audio(tmp_path / "a.wav", gains * tune(), RATE, codec=codec)
    with open_audio(tmp_path / "a.wav") as decoder:
        samples = np.concatenate([block.samples for block in decoder.blocks(1)])
    assert np.abs(samples - gains.mean() * tune()).max() < 0.01


def test_a_quiet_copy_is_brought_to_the_same_level(tmp_path):
    write_audio(tmp_path / "quiet.flac", tune() / 30, RATE)
    assert sample_patches(tmp_path / "quiet.flac", 4).patches.std() == pytest.approx(
        TARGET_RMS, 1e-3
    )


def test_a_hidden_track_after_long_silence_is_found_in_flat_memory(tmp_path):
    write_audio(path := tmp_path / "a.flac", np.concatenate([silence(1200), tune(0, 20)]), RATE)
    tracemalloc.start()
    excerpt = sample_patches(path, 1220)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(excerpt.patches) >= 6
    assert excerpt.patches.std(axis=1).min() > TARGET_RMS / 10
    assert peak < 10e6  # The samples take over 100 MB.


@pytest.mark.parametrize("samples", [silence(30), tune(0, 0.2), tune(0, 2.5), silence(9) + 0.2])
def test_silence_and_jingles_give_no_patches(tmp_path, samples):
    write_audio(tmp_path / "a.flac", samples, RATE)
    assert len(sample_patches(tmp_path / "a.flac", len(samples) / RATE).patches) == 0


def test_samples_that_are_not_numbers_do_not_spread(tmp_path):
    samples = tune().copy()
    samples[[100, 20_000]] = np.nan, np.inf
    write_audio(tmp_path / "a.wav", samples, RATE, codec="pcm_f32le")
    assert sample_patches(tmp_path / "a.wav", 4).patches.std() == pytest.approx(TARGET_RMS, 1e-3)


def test_a_file_cut_short_keeps_what_it_has_and_tells_its_true_length(tmp_path):
    path = song(tmp_path / "a.flac", seconds=120)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 3])
    excerpt = sample_patches(path, 120)
    assert len(excerpt.patches) == PATCHES
    assert excerpt.measured_s == pytest.approx(40, abs=4)


def test_a_playlist_dressed_as_audio_cannot_pull_in_another_file(tmp_path):
    song(tmp_path / "private.wav")
    (tmp_path / "a.mp3").write_text("ffconcat version 1.0\nfile private.wav\n")
    with pytest.raises(UnreadableAudioError):
        sample_patches(tmp_path / "a.mp3", 4)
