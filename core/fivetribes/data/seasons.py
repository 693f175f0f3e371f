"""Finding the length of a series' season."""

import numpy as np

_MOST_VALUES = 20_000  # the latest
_FEWEST_SEASONS = 3
_DIP = 0.4  # of the differences at shorter lags
_NEARLY_AS_DEEP = 0.1  # of the dip's depth


def period_of(values: np.ndarray) -> int:
    """The shortest lag at which the values plainly repeat, trend aside; 0 if there is none."""
    values = values[-_MOST_VALUES:]
    if len(values) < 4 * _FEWEST_SEASONS or values.min() == values.max():
        return 0
    apart = _mean_square_differences(values / np.abs(values).max())
    peaks = np.maximum.accumulate(apart)
    # A series that only wanders dips by chance too, but seldom to where neighbours are.
    dips = np.flatnonzero((apart < _DIP * peaks) & (apart < 1.5 * apart[0]))
    if not len(dips) or peaks[-1] < 1e-24:
        return 0
    deepest = dips[apart[dips].argmin()]
    first = dips[apart[dips] <= apart[deepest] + _NEARLY_AS_DEEP * (peaks[deepest] - apart[deepest])][0]
    return int(first + apart[first : first + first // 3 + 1].argmin()) + 1


def _mean_square_differences(values: np.ndarray) -> np.ndarray:
    """Between values 1, 2, 3… steps apart, once a straight line is taken out."""
    count, steps = len(values), np.arange(len(values))
    rest = values - np.polyval(np.polyfit(steps, values, 1), steps)
    lags, squares = np.arange(1, count // _FEWEST_SEASONS + 1), np.square(rest).cumsum()
    products = np.fft.irfft(np.abs(np.fft.rfft(rest, 2 * count)) ** 2)[lags]
    return (squares[count - lags - 1] + squares[-1] - squares[lags - 1] - 2 * products) / (count - lags)
