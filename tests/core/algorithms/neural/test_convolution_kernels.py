"""The convolutional kernels against SciPy in float64, and against its finite differences."""

import numpy as np
import pytest
from scipy import ndimage
from scipy.special import log_softmax

from fivetribes.algorithms.neural.convolutional import batches, convolution, winners
from fivetribes.algorithms.neural.convolutional.design import Design
from fivetribes.algorithms.neural.convolutional.jitter import no_jitter, shake, warp
from fivetribes.algorithms.neural.convolutional.stack import empty_network, layer_of, matrices
from fivetribes.algorithms.neural.examples import Examples
from fivetribes.algorithms.neural.optimisers import optimiser_for

STEP = 1e-6
DESIGNS = {
    "convolution alone": Design.of((4, 5, 1), [3], 3, [1], [2]),
    "pooling": Design.of((6, 6, 1), [4], 3, [2], [3]),
    "overhanging windows, in colour": Design.of((7, 5, 3), [3, 5], 3, [3, 2], [6, 3]),
    "more filters than lanes": Design.of((4, 4, 1), [17, 33], 3, [1, 2], [16, 5, 4]),
    "filters wider than the picture": Design.of((3, 2, 1), [2, 16, 2], 5, [2, 2, 1], [2]),
    "many windows": Design.of((18, 17, 1), [2, 3], 3, [1, 2], [2]),
    "single pixels": Design.of((1, 9, 3), [4, 4], 1, [2, 2], [17]),
}


def convolved(picture, matrix, side):
    filters = matrix[:-1].T.reshape(matrix.shape[1], -1, side, side)
    planes = picture.transpose(2, 0, 1)
    maps = [
        sum(ndimage.correlate(*pair, mode="constant") for pair in zip(planes, each, strict=True))
        for each in filters
    ]
    return np.stack(maps, axis=2) + matrix[-1]


def pooled(maps, size):
    downs, acrosses = (range(0, length, size) for length in maps.shape[:2])
    return np.array([[maps[y : y + size, x : x + size].max(axis=(0, 1)) for x in acrosses] for y in downs])


def loss_of(design, weights, picture, target):
    for stage, matrix in zip(design.stages, weights, strict=False):
        picture = pooled(convolved(picture, matrix, stage.side), stage.pool).clip(min=0)
    values = picture.ravel()
    for matrix in weights[len(design.stages) :]:
        sums = values @ matrix[:-1] + matrix[-1]
        values = sums.clip(min=0)
    return -log_softmax(sums)[target]


def slope_along(function, point, direction):
    return (function(point + STEP * direction) - function(point - STEP * direction)) / (2 * STEP)


def random_network(design, rng, block):
    network = empty_network(design, block)
    for matrix in matrices(network, design, network.weights):
        matrix[:] = rng.normal(size=matrix.shape) / np.sqrt(len(matrix))
        matrix[-1] = np.abs(matrix[-1]) / 2
    return network, [matrix.astype(float) for matrix in matrices(network, design, network.weights)]


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_every_layers_gradient_equals_finite_differences(design):
    rng, shape = np.random.default_rng(0), design.stages[0][:3]
    network, weights = random_network(design, rng, block=2)
    inputs, targets = rng.normal(size=(3, np.prod(shape))), rng.integers(design.dense[-1], size=3)
    examples = Examples(*map(np.float32, (inputs, targets, [0.5, 1, 1.5])), design.dense[-1])
    optimiser = optimiser_for("adam", 0.9, np.zeros_like(network.weights))
    # The batch has a fourth row that is never reached, so the gradient is left and the weights stay.
    sweep = batches.Batches(network, design, optimiser, examples, no_jitter(*shape[:2], 3), 4).sweep
    loss = sweep(4, 1.0, np.arange(4), 0, 3)

    def total(weights):
        rows = zip(examples.inputs.astype(float), targets, examples.weights.astype(float), strict=True)
        return sum(share * loss_of(design, weights, x.reshape(shape), y) for x, y, share in rows)

    assert loss == pytest.approx(total(weights), rel=1e-4)
    slopes = matrices(network, design, network.slopes)
    assert np.count_nonzero(network.slopes) == sum(map(np.count_nonzero, slopes))  # none in the padding
    for layer, found in enumerate(slopes):
        assert found.any()
        for rows in slice(-1), slice(-1), slice(-1, None):  # weights twice, then biases
            direction = np.zeros(found.shape)
            direction[rows] = rng.normal(size=direction[rows].shape)
            expected = slope_along(
                lambda matrix, at=layer: total([*weights[:at], matrix, *weights[at + 1 :]]),
                weights[layer],
                direction,
            )
            assert (found * direction).sum() == pytest.approx(expected, rel=1e-3, abs=1e-5)


def test_halving_the_batches_changes_only_the_rounding_and_threads_change_nothing(monkeypatch):
    design = Design.of((20, 20, 1), [16, 32], 3, [2, 2], [8, 3])

    def learnt(threads, worth_halving):
        monkeypatch.setenv("FIVETRIBES_THREADS", str(threads))
        monkeypatch.setattr(batches, "_WORTH_HALVING", worth_halving)
        assert design.threads_for(140) == threads
        rng = np.random.default_rng(0)
        network, _ = random_network(design, rng, block=5)
        inputs, targets = rng.normal(size=(301, 400)), rng.integers(3, size=301)
        examples = Examples(*map(np.float32, (inputs, targets, np.ones(301))), 3)
        optimiser = optimiser_for("sgd", 0.9, np.zeros_like(network.weights))
        sweep = batches.Batches(network, design, optimiser, examples, no_jitter(20, 20, 301), 15).sweep
        # The first call ends within a batch, and the last batch has one row.
        losses = [sweep(15, 0.01, np.arange(301), *span) for span in [(0, 140), (140, 301)]]
        assert optimiser.steps[0] == 21
        return np.append(network.weights, losses)

    halved = learnt(1, 0)
    assert all(np.array_equal(learnt(threads, 0), halved) for threads in (2, 2, 5))
    assert halved == pytest.approx(learnt(1, np.inf), rel=1e-4, abs=1e-4)


@pytest.mark.parametrize("pool", [1, 2, 3])
def test_a_layer_passes_back_the_slope_of_each_input(pool):
    rng, design = np.random.default_rng(pool), Design.of((5, 4, 1), [2, 3], 3, [1, pool], [2])
    network, weights = random_network(design, rng, block=1)
    layer, output = layer_of(network.stack, 1), design.stages[1].output
    inputs, deltas = layer.inputs.reshape(5, 4, -1)[..., :2], layer.deltas.reshape(*output[:2], -1)[..., :3]
    inputs[:], deltas[:] = rng.normal(size=inputs.shape), rng.normal(size=output)
    convolution.convolve(layer, 0)
    convolution.pool(layer.sums, layer.outputs[0], layer.winners[0])
    winners.turn(layer)
    winners.pass_back(layer, 0)

    def loss(picture):
        return (pooled(convolved(picture, weights[1], 3), pool).clip(min=0) * deltas).sum()

    expected = [slope_along(loss, inputs.astype(float), one) for one in np.eye(40).reshape(40, 5, 4, 2)]
    assert layer.earlier.reshape(5, 4, -1)[..., :2].ravel() == pytest.approx(expected, abs=1e-4)


def test_jitter_is_an_affine_map_of_about_half_the_pictures():
    rng, jitter = np.random.default_rng(0), no_jitter(5, 8, 40)
    inputs, middle = rng.random((40, 5 * 8 * 3), np.float32), np.array([2, 3.5])
    shake(jitter, 0.3, rng)
    assert 10 < jitter.moves.any(axis=(1, 2)).sum() < 30
    for row, move in enumerate(jitter.moves):
        warp(jitter, row, inputs, picture := inputs[row].copy())
        matrix, offset = np.eye(2) + move[:, :2], move[:, 2] - move[:, :2] @ middle
        green = ndimage.affine_transform(
            inputs[row, 1::3].reshape(5, 8), matrix, offset, order=1, mode="nearest"
        )
        assert picture[1::3] == pytest.approx(green.ravel(), abs=1e-5)
