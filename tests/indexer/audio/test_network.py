import numpy as np
import pytest

from indexer.audio.musicnn.network import Network
from indexer.audio.musicnn.weights import load_weights
from indexer.audio.spectra import PATCH_SAMPLES, SAMPLE_RATE, log_mel


@pytest.fixture(scope="module")
def spectrogram():
    t = np.arange(PATCH_SAMPLES) / SAMPLE_RATE
    beeps = 0.2 * np.sin(2 * np.pi * 440 * t) * (2 * t % 1 < 0.5)
    return log_mel((beeps + 0.1 * np.sin(2 * np.pi * 110 * t)).astype(np.float32))


# The figures are what TensorFlow gives for this signal, running the author's whole graph.
def test_the_front_end_matches_the_authors(spectrogram):
    assert spectrogram.shape == (187, 96)
    assert (spectrogram.mean(), spectrogram.max()) == pytest.approx((0.38856, 5.29506), abs=1e-4)


def test_the_pruned_network_matches_the_whole_one(spectrogram, models):
    network = Network(load_weights(models, "MSD"))
    heard = network(spectrogram[None])
    embedding, tags = heard.embedding[0], dict(zip(network.labels, heard.tags[0], strict=True))
    assert embedding[:4] == pytest.approx([-0.17718, -0.12703, -0.28483, -0.27512], abs=1e-4)
    assert np.linalg.norm(embedding) == pytest.approx(16.656, abs=1e-3)
    assert (tags["electronic"], tags["electro"]) == pytest.approx((0.7010, 0.2786), abs=1e-3)
