"""Turns a musicnn checkpoint into the few arrays that matter.

Most first-layer filters are numerically zero, so each gives a constant. One channel of ones stands
in for all of them. Batch normalisation is reduced to a scale and a shift.
"""

import numpy as np

from indexer.arrays import Floats

FRONT_LAYERS = range(5)  # Two timbral branches, then three temporal ones.
MIDDLE_LAYERS = range(5, 8)
NORM_EPSILON = 0.001


def prune(tensors: dict[str, Floats], dead_below: float) -> dict[str, Floats]:
    """The network without the first-layer filters whose norm is under `dead_below`."""
    weights = {"input.affine": _affine(tensors, 0)}
    alive, constants = [], []
    for layer in FRONT_LAYERS:
        kernel, bias = _layer(tensors, "conv2d", layer)
        affine = _affine(tensors, layer + 1)
        keep = np.sqrt((kernel**2).sum(axis=(0, 1, 2))) >= dead_below
        weights[f"{layer}.kernel"] = kernel[:, :, 0, keep]
        weights[f"{layer}.bias"] = bias[keep]
        weights[f"{layer}.affine"] = affine[:, keep]
        alive.append(keep)
        constants.append(affine[0] * np.maximum(bias, 0) + affine[1])
    live = np.concatenate(alive)
    constant = np.concatenate(constants)[~live]

    for layer in MIDDLE_LAYERS:
        kernel, bias = _layer(tensors, "conv2d", layer)
        kernel = kernel[:, :, 0]
        if layer == MIDDLE_LAYERS[0]:
            # A channel, not a bias: it must be zero-padded at the patch's edges like the others.
            stand_in = constant @ kernel[:, ~live]
            kernel = np.concatenate([kernel[:, live], stand_in[:, None]], axis=1)
        weights[f"{layer}.kernel"] = kernel
        weights[f"{layer}.bias"] = bias
        weights[f"{layer}.affine"] = _affine(tensors, layer + 1)

    weights["dense.kernel"], weights["dense.bias"] = _dense(tensors, live, constant)
    weights["dense.affine"] = _affine(tensors, 10)
    weights["output.kernel"], weights["output.bias"] = _layer(tensors, "dense", 1)
    return {name: array.astype(np.float32) for name, array in weights.items()}


def _dense(tensors: dict[str, Floats], live: np.ndarray, constant: Floats) -> tuple[Floats, Floats]:
    """The dense layer for inputs laid out as every live maximum, then every live mean."""
    kernel, bias = _layer(tensors, "dense", 0)
    scale, shift = _affine(tensors, 9)
    bias = bias + shift @ kernel
    by_channel = (scale[:, None] * kernel).reshape(-1, 2, len(bias))  # Maximum, mean, interleaved.
    kept = np.concatenate([live, np.ones(len(by_channel) - len(live), bool)])
    bias = bias + constant @ by_channel[~kept].sum(axis=1)
    return by_channel[kept].swapaxes(0, 1).reshape(-1, len(bias)), bias


def _layer(tensors: dict[str, Floats], kind: str, number: int) -> tuple[Floats, Floats]:
    prefix = _prefix(kind, number)
    return tensors[f"{prefix}/kernel"], tensors[f"{prefix}/bias"]


def _affine(tensors: dict[str, Floats], number: int) -> Floats:
    prefix = _prefix("batch_normalization", number)
    scale = tensors[f"{prefix}/gamma"] / np.sqrt(
        tensors[f"{prefix}/moving_variance"] + NORM_EPSILON
    )
    return np.stack([scale, tensors[f"{prefix}/beta"] - scale * tensors[f"{prefix}/moving_mean"]])


def _prefix(kind: str, number: int) -> str:
    return f"{kind}_{number}" if number else kind
