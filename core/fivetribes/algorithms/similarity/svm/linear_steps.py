"""The linear solver's passes over the rows. Their sums do not depend on the number of threads."""

import numpy as np

from fivetribes.contract.kernels import kernel

_summing = kernel(_nrt=False, fastmath={"contract", "reassoc"})


@_summing
def project(points: np.ndarray, rows: np.ndarray, line: np.ndarray, out: np.ndarray) -> None:
    """out = w·x + b, where `line` is w and then b."""
    for i in range(len(rows)):
        point, total = points[rows[i]], line[-1]
        for column in range(len(point)):
            total += point[column] * line[column]
        out[i] = total


@_summing
def gather(points: np.ndarray, rows: np.ndarray, amounts: np.ndarray, line: np.ndarray) -> None:
    """line += Σ amount × (x, 1)."""
    for i in range(len(rows)):
        amount = amounts[i]
        if amount != 0:
            point = points[rows[i]]
            for column in range(len(point)):
                line[column] += amount * point[column]
            line[-1] += amount


@_summing
def respond(
    anchor: np.ndarray,
    errors: np.ndarray,
    changes: np.ndarray,
    step: float,
    lower: np.ndarray,
    upper: np.ndarray,
    epsilon: float,
    sharpness: float,
    beta: np.ndarray,
) -> tuple[float, float]:
    """Each row's β if f moved by `step × changes`. Gives Σ β × change, and how fast that falls."""
    pull = stiffness = 0.0
    for i in range(len(beta)):
        rate, change = sharpness * (upper[i] - lower[i]), changes[i]
        wanted = anchor[i] + rate * (errors[i] - step * change)
        wanted -= min(max(wanted, -rate * epsilon), rate * epsilon)
        beta[i] = min(max(wanted, lower[i]), upper[i])
        pull += beta[i] * change
        stiffness += (
            rate * change * change if (lower[i] < wanted) & (wanted < upper[i]) & (wanted != 0) else 0.0
        )
    return pull, stiffness
