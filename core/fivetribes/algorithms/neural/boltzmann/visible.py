"""What kind of visible unit each column gets, and in what units."""

import numpy as np

from fivetribes.algorithms.neural.codes.columns import Rescaling, Survey
from fivetribes.data.pixels import PixelLayout

# A Gaussian unit has noise of spread 1. If the column had no more, there would be little left to explain.
_COLUMN_SPREAD = 3.0
_OFTEN_BLANK = 0.2
_ALL = 1 - 1e-9


def visible_units(survey: Survey, kind: str, shades: np.ndarray) -> tuple[np.ndarray, Rescaling]:
    """Which columns are Gaussian, and the units that take the others to chances from 0 to 1."""
    low, high, variances = survey.low.copy(), survey.high.copy(), survey.variance.copy()
    binary = survey.at_low + survey.at_high > _ALL
    if len(shades):
        # One scale for all, or a pixel that is never more than faint would count as ink.
        binary[shades], variances[shades] = True, variances[shades].mean()
        low[shades], high[shades] = low[shades].min(), high[shades].max()
    if low.min() >= 0 and high.max() <= 1:  # they are chances already
        low[:], high[:] = 0, 1
    gaussian = ~binary if kind == "auto" else np.full(len(low), kind == "gaussian")
    spreads = np.where(gaussian, np.sqrt(variances) / _COLUMN_SPREAD, high - low)
    return gaussian, Rescaling.of(np.where(gaussian, survey.mean, low), spreads)


def shades_of(survey: Survey, picture: PixelLayout | None) -> np.ndarray:
    """The columns that are pixels by name, or all if they act like ink: often blank, and on one scale."""
    if picture is not None and picture.named:
        return picture.columns
    blank = survey.low.min()
    often_blank = (survey.at_low * (survey.low == blank)).mean() > _OFTEN_BLANK
    one_scale = np.quantile(survey.high, 0.75) - blank >= (survey.high.max() - blank) / 2
    return np.arange(len(survey.low) if often_blank and one_scale else 0)
