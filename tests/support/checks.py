"""Every installed way to predict, and an invented table with every kind of column."""

import numpy as np
import pandas as pd
import pytest

from fivetribes.contract.discovery import installed
from support.samples import needs_pictures

TASKS = ("classification", "regression")


def predictors(*tasks):
    """Each plugin's id with each of these tasks that it does, as pytest parameters."""
    return [
        pytest.param(plugin.id, task, id=f"{plugin.id}-{task}")
        for plugin in installed().plugins.values()
        for task in tasks or TASKS
        if task in plugin.tasks and not needs_pictures(plugin.id)
    ]


def mixed_frame(task, rows=90):
    """Numbers with gaps, a column's twin, a category, a date and text. The target is `y`."""
    rng = np.random.default_rng(0)
    size, colour, mood = rng.normal(size=rows), rng.integers(0, 3, rows), rng.integers(0, 2, rows)
    outcome = size + colour + mood + rng.normal(0, 0.5, rows)
    size[rng.random(rows) < 0.1] = np.nan
    frame = {
        "size": size,
        "twin": size,  # so that there are ties to settle
        "noise": rng.normal(size=rows),
        "colour": pd.Categorical.from_codes(np.where(rng.random(rows) < 0.1, -1, colour), [*"rgb"]),
        "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 400, rows), "D"),
        "review": [f"it was {('rather dull', 'very good')[m]} on visit {n}" for n, m in enumerate(mood)],
        "y": outcome if task == "regression" else np.array([*"abc"])[np.digitize(outcome, [0.8, 2.2])],
    }
    return pd.DataFrame(frame)
