"""Mini-batch gradient descent on windows, many batches to a call."""

import math
from typing import Any, NamedTuple

import numpy as np

from fivetribes.algorithms.neural.losses import cross_entropy, squared_error
from fivetribes.algorithms.neural.optimisers import Optimiser, update
from fivetribes.algorithms.neural.recurrent.through_time import Deltas, backward
from fivetribes.algorithms.neural.recurrent.unrolling import Block, fetch, forward
from fivetribes.algorithms.neural.recurrent.weights import EMBEDDING, Weights
from fivetribes.algorithms.neural.recurrent.windows import Inputs, pack
from fivetribes.contract.kernels import kernel


class Lesson(NamedTuple):
    """What there is to learn."""

    inputs: Inputs
    targets: np.ndarray  # float32, for each token: a class code, or a standardised number
    weights: np.ndarray  # float32, for each token: 1, or 0 where there is nothing to learn
    classes: int  # 0 for a number


class Batch(NamedTuple):
    """The gradient so far. A batch uses few rows of the table, and only those are updated."""

    gradient: Weights
    used: np.ndarray  # how many rows of the table, and then which
    is_used: np.ndarray
    row_steps: np.ndarray  # the updates that each row has had
    rate_shares: np.ndarray  # of the learning rate, for the entering, looping and leaving weights
    tokens: np.ndarray  # one number: how many were scored
    kept: np.ndarray  # dropout's factors, in a ring of rows; empty for no dropout


@kernel
def block_loss(
    weights: Weights, block: Block, deltas: Deltas, lesson: Lesson, batch: Batch, count: int, learning: bool
) -> float:
    """Of the windows that are packed in the block. If `learning`, its gradient is added to the batch's."""
    rows, tokens, answered = block.packing.steps[count], block.packing.tokens, block.packing.answered
    fetch(weights, block, lesson.inputs, rows)
    if learning:
        _drop_out(block.inputs, batch.kept, tokens, rows)
    forward(weights, block, count)

    targets, shares = np.empty(rows, np.float32), np.empty(rows, np.float32)
    for row in range(rows):
        targets[row], shares[row] = lesson.targets[tokens[row]], lesson.weights[tokens[row]] * answered[row]
        batch.tokens[0] += shares[row] * learning
    if lesson.classes:
        loss = cross_entropy(block.outputs[:rows], lesson.classes, targets, shares, deltas.outputs[:rows])
    else:
        loss = squared_error(block.outputs[:rows], targets, shares, deltas.outputs[:rows])

    if learning:
        backward(weights, batch.gradient, block, deltas, count)
        _drop_out(deltas.inputs, batch.kept, tokens, rows)
        _add_to_table(batch, lesson.inputs, tokens, deltas.inputs[:rows])
    return loss


@kernel
def _drop_out(values: np.ndarray, kept: np.ndarray, tokens: np.ndarray, rows: int) -> None:
    for row in range(rows if len(kept) else 0):
        own, factors = values[row], kept[tokens[row] % len(kept)]
        for column in range(len(factors)):
            own[column] *= factors[column]


@kernel
def _add_to_table(batch: Batch, source: Inputs, tokens: np.ndarray, deltas: np.ndarray) -> None:
    table, used, is_used, clues = batch.gradient.table, batch.used, batch.is_used, source.clues
    for row in range(len(deltas)):
        for kind in range(clues.shape[1]):
            clue = clues[source.symbols[tokens[row]], kind]
            if clue >= 0:
                total, part = table[clue], deltas[row]
                for column in range(len(part)):
                    total[column] += part[column]
                if not is_used[clue]:
                    used[0] += 1
                    used[used[0]], is_used[clue] = clue, True


@kernel(fastmath={"reassoc", "contract"})
def _sum_of_squares(values: np.ndarray) -> float:
    total = 0.0
    for i in range(len(values)):
        total += values[i] * values[i]
    return total


@kernel
def _update_part(
    whole: Optimiser,
    weights: np.ndarray,
    gradient: np.ndarray,
    first: int,
    size: int,
    steps: np.ndarray,
    divisor: Any,
    rate: float,
) -> None:
    part = slice(first, first + size)
    penalties, velocity, squares = whole.penalties[part], whole.velocity[part], whole.squares[part]
    own = Optimiser(whole.adam, whole.momentum, penalties, velocity, squares, steps)
    update(own, weights[part], gradient[part], divisor, rate)


@kernel
def clipped_update(optimiser: Optimiser, weights: Weights, batch: Batch, limit: float, rate: float) -> None:
    """A mean gradient longer than `limit` is shortened to it (Pascanu, Mikolov and Bengio, 2013)."""
    flat, used = batch.gradient.flat, batch.used[1 : batch.used[0] + 1]
    dense = len(flat) - weights.table.size
    squares = _sum_of_squares(flat[:dense])
    for row in used:
        squares += _sum_of_squares(batch.gradient.table[row])
    divisor = max(1.0, batch.tokens[0], math.sqrt(squares) / limit)

    first = 0
    for part, size in enumerate((weights.entering.size, weights.looping.size, weights.leaving.size)):
        own_rate = rate * batch.rate_shares[part]
        _update_part(optimiser, weights.flat, flat, first, size, optimiser.steps[part:], divisor, own_rate)
        first += size
    for row in used:
        first, steps = dense + row * EMBEDDING, batch.row_steps[row:]
        _update_part(optimiser, weights.flat, flat, first, weights.table.shape[1], steps, divisor, rate)
        batch.is_used[row] = False
    batch.used[0] = batch.tokens[0] = 0


@kernel
def sweep(
    weights: Weights,
    block: Block,
    deltas: Deltas,
    lesson: Lesson,
    batch: Batch,
    optimiser: Optimiser,
    windows: np.ndarray,
    batch_size: int,
    limit: float,
    rate: float,
    chosen: np.ndarray,
    start: int,
    stop: int,
) -> float:
    """Learn from the windows `chosen[start:stop]` and return their loss. A `rate` of 0 only measures."""
    loss = 0.0
    while start < stop:
        batch_stop = min(start - start % batch_size + batch_size, len(chosen))
        end = min(start + len(block.packing.order), stop, batch_stop)
        count = pack(block.packing, windows, chosen[start:end])
        loss += block_loss(weights, block, deltas, lesson, batch, count, rate > 0)
        if rate > 0 and end == batch_stop:
            clipped_update(optimiser, weights, batch, limit, rate)
        start = end
    return loss
