"""Lays out an encoder and its decoder for the kernels, and passes rows through layers."""

from collections.abc import Sequence

import numpy as np

from fivetribes.algorithms.neural.activations import activate
from fivetribes.algorithms.neural.autoencoder.kernels import Network
from fivetribes.algorithms.neural.layers import (
    INPUTS,
    WIDTH,
    empty_gradient,
    empty_layers,
    forward,
    matrices,
    values_of,
)
from fivetribes.contract.primitives.alignment import aligned

_ROWS_PER_BLOCK = 256


def empty_network(sizes: Sequence[int], activation: str, hidden_code: bool, hidden_outputs: bool) -> Network:
    """`sizes` run from the inputs to the code. The decoder has them in reverse."""
    encoder, decoder = (empty_layers(each, activation, _ROWS_PER_BLOCK) for each in (sizes, sizes[::-1]))
    middle = len(encoder.weights)
    weights, gradient = (aligned(np.float32, middle + len(decoder.weights)) for _ in range(2))
    return Network(
        encoder._replace(weights=weights[:middle]),
        decoder._replace(weights=weights[middle:]),
        empty_gradient(encoder)._replace(weights=gradient[:middle]),
        empty_gradient(decoder)._replace(weights=gradient[middle:]),
        weights,
        gradient,
        aligned(np.float32, sizes[-2], decoder.plan[0, WIDTH]),
        hidden_code,
        hidden_outputs,
    )


def all_matrices(network: Network, flat: np.ndarray) -> list[np.ndarray]:
    """Views of anything laid out as the weights are: the encoder's matrices, then the decoder's."""
    middle = len(network.encoder.weights)
    return matrices(network.encoder, flat[:middle]) + matrices(network.decoder, flat[middle:])


def passed_through(weights: Sequence[np.ndarray], activation: str, X: np.ndarray, hidden: bool) -> np.ndarray:
    """The last layer's sums, or with `hidden` its outputs. A block at a time, to spare memory."""
    sizes = [X.shape[1], *(matrix.shape[1] for matrix in weights)]
    layers = empty_layers(sizes, activation, min(len(X), _ROWS_PER_BLOCK))
    for padded, matrix in zip(matrices(layers, layers.weights), weights, strict=True):
        padded[:] = matrix
    outputs = np.empty((len(X), sizes[-1]), np.float32)
    for first in range(0, len(X), layers.block):
        rows = X[first : first + layers.block]
        values_of(layers.plan, INPUTS, layers.values, len(rows))[:, : sizes[0]] = rows
        outputs[first : first + len(rows)] = forward(layers, len(rows))[:, : sizes[-1]]
    if hidden:
        activate(outputs.reshape(-1), layers.activation)
    return outputs
