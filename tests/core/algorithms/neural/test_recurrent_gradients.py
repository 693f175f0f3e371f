"""The recurrent kernels, against the textbook's equations in float64 and finite differences of those."""

import numpy as np
import pytest

from fivetribes.algorithms.neural.recurrent.descent import Pace, WindowDescent
from fivetribes.algorithms.neural.recurrent.sweeping import Lesson, block_loss
from fivetribes.algorithms.neural.recurrent.weights import EMBEDDING, Shape
from fivetribes.algorithms.neural.recurrent.windows import Inputs, cut, pack

STARTS, UNITS = np.array([0, 3, 4, 17, 23]), 5
CELLS = ["elman", "gru", "lstm"]


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def states_of(cell, entering, looping, inputs):
    h = c = np.zeros(looping.shape[-1])
    for x in inputs:
        a, b = x @ entering, h @ looping
        if cell == "elman":
            h = np.tanh(a[0] + b[0])
        elif cell == "gru":
            reset, update = sigmoid(a[:2] + b[:2])
            h = update * h + (1 - update) * np.tanh(a[2] + reset * b[2])
        else:
            enter, forget, _, leave = sigmoid(a + b)
            c = forget * c + enter * np.tanh(a[2] + b[2])
            h = leave * np.tanh(c)
        yield h


def textbook_loss(shape, flat, lesson, windows, kept):
    weights, source, loss = shape.laid_out(flat), lesson.inputs, 0.0
    inputs = source.numbers
    if shape.table_rows:
        rows = source.clues[source.symbols]
        inputs = (weights.table[rows] * (rows >= 0)[..., None]).sum(axis=1) * kept[: len(rows)]
    inputs = np.column_stack([inputs, np.ones(len(inputs))])
    for first, low, high, end in windows:
        read, states = inputs[first:end], []
        for entering, looping, way in zip(weights.entering, weights.looping, (1, -1), strict=False):
            states.append(list(states_of(shape.cell, entering, looping, read[::way]))[::way])
        sums = (np.hstack([*states, read]) @ weights.leaving)[low - first : high - first, : shape.outputs]
        targets = lesson.targets[low:high]
        if lesson.classes:
            losses = np.log(np.exp(sums).sum(axis=1)) - sums[np.arange(len(sums)), targets.astype(int)]
        else:
            losses = (sums[:, 0] - targets) ** 2 / 2
        loss += losses @ lesson.weights[low:high]
    return loss


def problem(cell, symbols, rng, clip=1e9):
    """Symbols are read both ways with dropout, and numbers one way."""
    tokens, sizes = STARTS[-1], (2, EMBEDDING, 7, 3) if symbols else (1, 2, 0, 1)
    named = dict(zip(("directions", "inputs", "table_rows", "outputs"), sizes, strict=True))
    shape = Shape(cell=cell, units=UNITS, **named)
    weights = shape.laid_out()
    weights.flat[:] = rng.normal(0, 0.25, shape.size)
    if symbols:
        inputs = Inputs.of_symbols(rng.integers(6, size=tokens), rng.integers(-1, 7, (6, 3)))
    else:
        inputs = Inputs.of_numbers(rng.normal(size=(tokens, 2)))
    targets, scored = rng.integers(3, size=tokens), rng.random(tokens) < 0.8
    lesson = Lesson(inputs, targets.astype(np.float32), scored.astype(np.float32), 3 * symbols)
    windows = cut(STARTS, 5, 2, both_ways=symbols)
    descent = WindowDescent(
        shape, weights, lesson, windows, Pace(len(windows), 0.01, 0.0, 0.3, clip, (1.0, 0.1, 1.0))
    )
    descent.draw_dropout(rng)
    return shape, descent


def loss_and_gradient(descent):
    weights, block, deltas, lesson, batch, _, windows = descent.state
    count = pack(block.packing, windows, np.arange(len(windows)))
    return block_loss(weights, block, deltas, lesson, batch, count, True), batch.gradient.flat


@pytest.mark.parametrize("symbols", [True, False])
@pytest.mark.parametrize("cell", CELLS)
def test_every_layers_gradient_matches_finite_differences(cell, symbols):
    rng = np.random.default_rng(0)
    shape, descent = problem(cell, symbols, rng)
    weights, _, _, lesson, batch, _, windows = descent.state
    loss, gradient = loss_and_gradient(descent)

    def loss_at(change):
        return textbook_loss(shape, weights.flat.astype(float) + change, lesson, windows, batch.kept)

    assert loss == pytest.approx(loss_at(0), rel=1e-4)
    places = shape.laid_out(np.arange(shape.size))
    gates = [gate for part in (places.entering, places.looping) for way in part for gate in way]
    for layer in filter(np.size, [*gates, places.leaving[:-1], places.leaving[-1], places.table]):
        change = np.zeros(shape.size)
        change[layer] = rng.normal(0, 1e-6, layer.shape)
        measured = (loss_at(change) - loss_at(-change)) / 2
        assert measured != 0 and gradient @ change == pytest.approx(measured, rel=2e-3, abs=1e-9)


@pytest.mark.parametrize("share", [0.01, 10])
def test_only_a_gradient_longer_than_the_limit_is_shortened(share):
    _, descent = problem("gru", True, np.random.default_rng(1))
    mean = loss_and_gradient(descent)[1] / descent.batch.tokens[0]
    _, descent = problem("gru", True, np.random.default_rng(1), clip=share * float(np.linalg.norm(mean)))
    weights, *_, optimiser, windows = descent.state
    before = weights.looping.copy()
    descent.learn(np.arange(len(windows)), 0, len(windows))
    # After one step, Adam's velocity is a tenth of the gradient that it was given.
    assert 10 * optimiser.velocity == pytest.approx(mean * min(share, 1), rel=1e-3, abs=1e-7)
    assert np.abs(weights.looping - before).max() == pytest.approx(0.01 * 0.1, rel=0.01)
    assert not descent.batch.gradient.flat.any()


@pytest.mark.parametrize("seed", range(5))
def test_windows_answer_for_each_token_once_and_stay_in_their_sequence(seed):
    rng = np.random.default_rng(seed)
    starts, (stretch, lead) = np.append(0, rng.integers(1, 40, 9).cumsum()), rng.integers(1, 12, 2)
    first, low, high, end = cut(starts, stretch, lead, both_ways=True).T
    assert low.tolist() == [0, *high[:-1]] and high[-1] == starts[-1] and (high - low).max() <= stretch
    own = starts.searchsorted(low, "right")
    assert (first == np.maximum(starts[own - 1], low - lead)).all()
    assert (end == np.minimum(starts[own], high + lead)).all()
