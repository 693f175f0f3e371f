"""How wrong a block of outputs is. Each loss returns its weighted sum over the rows and writes the deltas."""

import numpy as np

from fivetribes.algorithms.neural.activations import ZERO, exp
from fivetribes.contract.kernels import kernel


@kernel
def squared_error(sums: np.ndarray, targets: np.ndarray, weights: np.ndarray, deltas: np.ndarray) -> float:
    """½ (output - target)², whose slope is output - target."""
    loss = 0.0
    for row in range(len(sums)):
        miss = sums[row, 0] - targets[row]
        deltas[row, 0] = weights[row] * miss
        loss += 0.5 * weights[row] * miss * miss
    return loss


@kernel(fastmath={"reassoc", "contract"})
def cross_entropy(
    sums: np.ndarray, classes: int, targets: np.ndarray, weights: np.ndarray, deltas: np.ndarray
) -> float:
    """-ln p(target), where p = softmax(sums). Its slope is p, less 1 for the target. `sums` is used up."""
    loss = 0.0
    # Packed at the front of `sums`, even two classes fill whole vectors for the exponential.
    odds = sums.reshape(sums.size)[: len(sums) * classes].reshape((len(sums), classes))
    for row in range(len(sums)):
        largest = sums[row, 0]
        for code in range(classes):
            largest = sums[row, code] if sums[row, code] > largest else largest
        loss += weights[row] * (largest - sums[row, int(targets[row])])
        for code in range(classes):
            odds[row, code] = sums[row, code] - largest
    packed = odds.reshape(odds.size)
    for i in range(len(packed)):
        packed[i] = exp(packed[i])
    for row in range(len(sums)):
        total = ZERO
        for code in range(classes):
            total += odds[row, code]
        loss += weights[row] * np.log(total)
        share = weights[row] / total
        for code in range(classes):
            deltas[row, code] = share * odds[row, code]
        deltas[row, int(targets[row])] -= weights[row]
    return loss
