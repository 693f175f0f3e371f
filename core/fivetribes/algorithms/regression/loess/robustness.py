"""Cleveland's weights for outliers."""

import numpy as np

from fivetribes.algorithms.regression.smoothing import mean_of

_MEDIANS = 6
_FULL, _NONE = 0.001, 0.999  # shares of the limit at which R rounds a weight to one and to zero
_NEGLIGIBLE = 1e-7  # of the mean residual
_ROUNDING = 1e-13  # the target is at most one


def outlier_limit(residuals: np.ndarray, counts: np.ndarray) -> float | None:
    """Six median residuals. None where most rows are fitted exactly, which leaves no scale to judge by."""
    sizes = np.abs(residuals)
    limit = _MEDIANS * _median(sizes, counts)
    return limit if limit > max(_NEGLIGIBLE * mean_of(sizes, counts), _ROUNDING) else None


def bisquare(residuals: np.ndarray, limit: float) -> np.ndarray:
    shares = np.abs(residuals) / limit
    return np.where(shares <= _FULL, 1.0, (shares <= _NONE) * (1 - shares**2) ** 2)


def _median(values: np.ndarray, counts: np.ndarray) -> float:
    if counts.min() == counts.max():
        return float(np.median(values))
    order = values.argsort()
    upto = counts[order].cumsum()
    middle = [upto.searchsorted(upto[-1] / 2), upto.searchsorted(upto[-1] / 2, "right")]
    return float(values[order[middle]].mean())
