"""A numeric series as Python holds one: a list, an array, a pandas Series, or a frame indexed by dates."""

from numbers import Real
from typing import Any

import numpy as np

from fivetribes.data.table import Column


def series_frame(source: Any, name: str | None = None) -> Any:
    """As a DataFrame, with any dates in its index as the first column. Other sources are left alone.

    `name` is for values that follow a model's. Without it, a list of a few whole numbers stays symbols.
    """
    if not (hasattr(source, "iloc") or _are_values(source, known=name is not None)):
        return source
    import pandas as pd

    if not isinstance(source, pd.DataFrame):
        values = pd.Series(source)
        source = values.to_frame(name or values.name or "value")
    index = source.index.to_timestamp() if isinstance(source.index, pd.PeriodIndex) else source.index
    kinds, clock = [dtype.kind for dtype in source.dtypes], index.name or "date"
    measured = "f" in kinds or kinds in (["i"], ["u"])
    if not (isinstance(index, pd.DatetimeIndex) and measured) or "M" in kinds or clock in source.columns:
        return source
    return source.set_axis(index.rename(clock)).reset_index()


def _are_values(source: Any, known: bool) -> bool:
    if not (isinstance(source, list | tuple) or (isinstance(source, np.ndarray) and source.ndim == 1)):
        return False
    if not all(isinstance(each, Real) for each in source):
        return False
    return known or not Column("", "number", np.array(source, np.float64)).looks_like_classes
