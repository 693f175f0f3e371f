"""The kernels that train, against NumPy in float64 and against finite differences."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, log_softmax

from fivetribes.algorithms.neural.activations import ACTIVATIONS, activate
from fivetribes.algorithms.neural.backpropagation import sweep
from fivetribes.algorithms.neural.descent import l2_penalties
from fivetribes.algorithms.neural.examples import Examples
from fivetribes.algorithms.neural.layers import empty_gradient, empty_layers, matrices, randomise
from fivetribes.algorithms.neural.optimisers import optimiser_for
from fivetribes.algorithms.neural.products import ADD, LANES, REPLACE, multiply
from fivetribes.algorithms.neural.shuffling import shuffling

FUNCTIONS = {"relu": lambda z: np.maximum(z, 0), "tanh": np.tanh, "sigmoid": expit}
ROWS = 23


@given(st.integers(1, 20), st.integers(1, 300), st.integers(1, 9), st.booleans(), st.booleans())
def test_product_matches_numpy_and_stays_inside_its_result(rows, depth, lanes, transposed, add):
    rng, width = np.random.default_rng(depth), lanes * LANES
    a = rng.standard_normal((depth, rows + 2) if transposed else (rows, depth + 2), np.float32)[:, :-2]
    a = a.T if transposed else a
    b = rng.standard_normal((depth, width + 3), np.float32)[:, :width]
    around = rng.standard_normal((rows + 8, width + 5), np.float32)
    expected = around.astype(float)
    expected[:rows, :width] = a.astype(float) @ b + add * around[:rows, :width]
    multiply(a, b, around[:rows, :width], ADD if add else REPLACE)
    np.testing.assert_allclose(around, expected, atol=2e-4)


def test_many_rows_are_shuffled_evenly_and_with_pauses():
    rows = np.arange(600_000)
    assert len(list(shuffling(rows, np.random.default_rng(0)))) == 1
    assert (np.bincount(rows) == 1).all()
    moves = np.bincount(rows // 20_000 * 30 + np.arange(len(rows)) // 20_000)
    assert moves == pytest.approx(len(rows) / 900, rel=0.2)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_activations_are_accurate_at_any_size(name):
    values = np.append(np.linspace(-50, 50, 5001), [-1e30, 1e30]).astype(np.float32)
    expected = FUNCTIONS[name](values.astype(float))
    activate(values, ACTIVATIONS[name])
    np.testing.assert_allclose(values, expected, atol=5e-7)


def set_up(hidden, activation, classes, solver="sgd", momentum=0.0, alpha=0.0, block=8):
    rng = np.random.default_rng(1)
    targets = rng.integers(0, classes, ROWS) if classes else rng.standard_normal(ROWS)
    row_weights = rng.uniform(0.2, 2, ROWS).astype(np.float32)
    inputs = rng.standard_normal((ROWS, 5), np.float32)
    layers = empty_layers([5, *hidden, classes or 1], activation, block)
    randomise(layers, rng)
    optimiser = optimiser_for(solver, momentum, l2_penalties(layers, alpha))
    return (
        layers,
        empty_gradient(layers),
        optimiser,
        Examples(inputs, targets.astype(np.float32), row_weights, classes),
    )


def weights_of(layers):
    return [matrix.astype(float) for matrix in matrices(layers, layers.weights)]


def plain_loss(weights, activation, examples):
    values = examples.inputs.astype(float)
    for matrix in weights:
        sums = values @ matrix[:-1] + matrix[-1]
        values = FUNCTIONS[activation](sums)
    if examples.classes:
        return -log_softmax(sums, axis=1)[np.arange(ROWS), examples.targets.astype(int)] @ examples.weights
    return 0.5 * (sums[:, 0] - examples.targets) ** 2 @ examples.weights


def numerical_gradient(weights, activation, examples, alpha):
    def objective():
        penalty = alpha / 2 * sum((matrix[:-1] ** 2).sum() for matrix in weights)
        return (plain_loss(weights, activation, examples) + penalty) / ROWS

    gradient = [np.zeros_like(matrix) for matrix in weights]
    for matrix, slopes in zip(weights, gradient, strict=True):
        for index, weight in np.ndenumerate(matrix.copy()):
            matrix[index] = weight + 1e-6
            above = objective()
            matrix[index] = weight - 1e-6
            slopes[index] = (above - objective()) / 2e-6
            matrix[index] = weight
    return gradient


@pytest.mark.parametrize("classes", [0, 2, 17])
@pytest.mark.parametrize("activation", FUNCTIONS)
@pytest.mark.parametrize("hidden", [(), (7,), (16, 19, 3)])
def test_gradient_check(hidden, activation, classes):
    """One step of plain descent at a rate of 1 moves each weight by exactly its gradient."""
    layers, *_, examples = state = set_up(hidden, activation, classes, alpha=0.3)
    before = weights_of(layers)
    loss = sweep(*state, ROWS, 1.0, np.arange(ROWS), 0, ROWS)
    assert loss == pytest.approx(plain_loss(before, activation, examples), rel=1e-5)
    expected = numerical_gradient(before, activation, examples, alpha=0.3)
    for old, new, slopes in zip(before, weights_of(layers), expected, strict=True):
        np.testing.assert_allclose(old - new, slopes, rtol=1e-4, atol=2e-6)


@pytest.mark.parametrize("solver", ["sgd", "adam"])
def test_batches_may_be_cut_anywhere_by_blocks_and_calls(solver):
    whole, cut = (set_up((20, 6), "tanh", 3, solver, 0.9, 0.1, block) for block in (ROWS, 4))
    sweep(*whole, 10, 0.05, np.arange(ROWS), 0, ROWS)
    for start in range(0, ROWS, 7):
        sweep(*cut, 10, 0.05, np.arange(ROWS), start, min(start + 7, ROWS))
    assert whole[2].steps[0] == 3
    np.testing.assert_array_equal(whole[0].weights, cut[0].weights)


def test_measuring_changes_nothing_and_padding_stays_zero():
    layers, *_ = state = set_up((20, 6), "sigmoid", 3, "adam", alpha=0.1)
    before = layers.weights.copy()
    sweep(*state, 5, 0.0, np.arange(ROWS), 0, ROWS)
    np.testing.assert_array_equal(layers.weights, before)
    sweep(*state, 5, 0.1, np.arange(ROWS), 0, ROWS)
    assert np.count_nonzero(layers.weights) == 6 * 20 + 21 * 6 + 7 * 3
