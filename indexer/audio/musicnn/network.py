"""The forward pass, arranged so that nearly all the time goes into matrix products.

Every first-layer filter is followed by a maximum over frequency. We take that maximum before the
bias, the ReLU and the normalisation, which then see a fraction of the values. Where normalisation
flips the sign a minimum is needed, so those kernels are negated going in and coming out.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from indexer.arrays import Floats
from indexer.audio.musicnn.pruning import FRONT_LAYERS, MIDDLE_LAYERS
from indexer.audio.spectra import MEL_BANDS, PATCH_FRAMES

# Frames that one product of a temporal filter yields. More wastes work on the matrix's zeros.
BLOCK_FRAMES = 16
BLOCKS = -(-PATCH_FRAMES // BLOCK_FRAMES)


@dataclass(frozen=True)
class Activations:
    """What a network makes of some patches, one row each."""

    embedding: Floats  # The 200 values of the penultimate layer.
    tags: Floats  # A probability for each of the network's labels.


class Network:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.labels: list[str] = weights["labels"].tolist()
        self._weights = weights
        self._branches: list[_Timbral | _Temporal] = []
        for layer in FRONT_LAYERS:
            kernel = weights[f"{layer}.kernel"] * np.sign(weights[f"{layer}.affine"][0])
            self._branches.append(_Timbral(kernel) if kernel.shape[1] > 1 else _Temporal(kernel))
        self._front_bias = np.hstack([weights[f"{layer}.bias"] for layer in FRONT_LAYERS])
        self._front_affine = np.hstack([weights[f"{layer}.affine"] for layer in FRONT_LAYERS])

    def __call__(self, log_mels: Floats) -> Activations:
        """Run patches shaped (patch, frame, mel band)."""
        weights = self._weights
        scale, shift = weights["input.affine"]
        pooled = np.stack([self._pool(scale * patch + shift) for patch in log_mels])
        embedding = _activate(
            pooled @ weights["dense.kernel"], weights["dense.bias"], weights["dense.affine"]
        )
        logits = embedding @ weights["output.kernel"] + weights["output.bias"]
        return Activations(embedding, np.exp(-np.logaddexp(0, -logits)))

    def _pool(self, patch: Floats) -> Floats:
        peaks = np.hstack([branch(patch) for branch in self._branches])
        peaks *= np.sign(self._front_affine[0])
        front = _activate(peaks, self._front_bias, self._front_affine)
        first, *residual = MIDDLE_LAYERS
        stand_in = np.ones((PATCH_FRAMES, 1), np.float32)
        layers = [front, self._convolve(first, np.hstack([front, stand_in]))]
        for layer in residual:
            layers.append(self._convolve(layer, layers[-1]) + layers[-1])
        channels = np.hstack(layers)
        return np.concatenate([channels.max(axis=0), channels.mean(axis=0)])

    def _convolve(self, layer: int, channels: Floats) -> Floats:
        kernel = self._weights[f"{layer}.kernel"]
        taps, inputs, outputs = kernel.shape
        windows = sliding_window_view(_pad(channels, taps).ravel(), taps * inputs)[::inputs]
        response = np.ascontiguousarray(windows) @ kernel.reshape(-1, outputs)
        return _activate(response, self._weights[f"{layer}.bias"], self._weights[f"{layer}.affine"])


class _Timbral:
    """Filters that are short in time and tall in frequency: a product for each bin of a DFT.

    Counted from the middle position, the responses at +n and -n are E + O and E - O, where E comes
    from the real parts alone and O from the imaginary. The larger is E + |O|, for half the work.
    """

    def __init__(self, kernel: Floats) -> None:
        self._taps, height, _ = kernel.shape
        turns = 2 * np.pi * np.fft.rfftfreq(MEL_BANDS)
        forward = np.fft.rfft(np.eye(MEL_BANDS)).T
        self._forward = np.stack([forward.real, forward.imag], axis=1, dtype=np.float32)

        middle = (MEL_BANDS - height) / 2
        spectrum = np.fft.rfft(kernel, MEL_BANDS, axis=1).conj().transpose(1, 2, 0)
        spectrum = spectrum * np.exp(1j * middle * turns)[:, None, None]
        # Complex multiplication by that spectrum, as a real matrix for each bin.
        real, imaginary = spectrum.real, spectrum.imag
        self._products = np.block([[real, -imaginary], [imaginary, real]]).astype(np.float32)

        angles = np.arange(middle, -0.5, -1)[:, None] * turns
        weights = np.r_[1, [2] * (len(turns) - 2), 1] / MEL_BANDS  # Inner bins stand for two.
        self._even, self._odd = (weights * [np.cos(angles), np.sin(angles)]).astype(np.float32)

    def __call__(self, patch: Floats) -> Floats:
        bins = len(self._forward)
        spectra = self._forward.reshape(-1, MEL_BANDS) @ _pad(patch, self._taps).T
        shifted = sliding_window_view(spectra, PATCH_FRAMES, axis=1).reshape(bins, -1, PATCH_FRAMES)
        parts = (self._products @ shifted).reshape(bins, 2, -1)
        responses = self._odd @ parts[:, 1]
        np.abs(responses, out=responses)
        responses += self._even @ parts[:, 0]
        peaks: Floats = responses.max(axis=0)
        return peaks.reshape(-1, PATCH_FRAMES).T


class _Temporal:
    """Filters that are long in time and one band tall: a banded Toeplitz matrix."""

    def __init__(self, kernel: Floats) -> None:
        self._taps, _, filters = kernel.shape
        toeplitz = np.zeros((self._taps + BLOCK_FRAMES - 1, BLOCK_FRAMES, filters), np.float32)
        for frame in range(BLOCK_FRAMES):
            toeplitz[frame : frame + self._taps, frame] = kernel[:, 0]
        self._toeplitz = toeplitz.reshape(len(toeplitz), -1)

    def __call__(self, patch: Floats) -> Floats:
        padded = _pad(patch, self._taps, frames=BLOCKS * BLOCK_FRAMES)
        span = len(self._toeplitz)
        peaks = [
            (padded[start : start + span].T @ self._toeplitz).max(axis=0)
            for start in range(0, PATCH_FRAMES, BLOCK_FRAMES)
        ]
        return np.concatenate(peaks).reshape(BLOCKS * BLOCK_FRAMES, -1)[:PATCH_FRAMES]


def _pad(channels: Floats, taps: int, frames: int = PATCH_FRAMES) -> Floats:
    """Zeros before and after in time, so that a filter of `taps` yields `frames` frames."""
    padded = np.zeros((frames + taps - 1, channels.shape[1]), np.float32)
    before = (taps - 1) // 2
    padded[before : before + PATCH_FRAMES] = channels
    return padded


def _activate(response: Floats, bias: Floats, affine: Floats) -> Floats:
    """Bias, ReLU and normalisation, in place."""
    response += bias
    np.maximum(response, 0, out=response)
    response *= affine[0]
    response += affine[1]
    return response
