"""Judging a forecaster of numbers: always on later values, beside repeating earlier ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import quietly
from fivetribes.contract.series import SeriesForecaster
from fivetribes.data.dataset import Dataset
from fivetribes.data.table import ROW_ORDER, Table
from fivetribes.data.timeline import FEWEST_TAUGHT, Timeline
from fivetribes.errors import BadAnswer, InputError, PluginFault
from fivetribes.evaluation.check import MOST_FOLDS, Check, Dealer
from fivetribes.evaluation.predictions import Predictions
from fivetribes.evaluation.splits import Split
from fivetribes.translation import tr
from fivetribes.words import counted

_FORECASTING = Progress(stage="Forecasting")
_MOST_ASKED_AGAIN = 500
_ROUNDING = 1e-4  # of the values' range


def series_predictions(model: Model, rows: Timeline) -> Steps[Predictions]:
    """Each row is forecast from the true values before it."""
    values, places = rows.course.values, rows.places
    forecasts = yield from one_step_forecasts(model, values[: places.max()])
    return beside_baselines(rows, forecasts[places - 1])


def beside_baselines(rows: Timeline, forecasts: np.ndarray) -> Predictions:
    values, places, period = rows.course.values, rows.places, rows.course.period
    earlier = [places - 1, np.where(places >= period, places - period, places - 1)][: 2 if period else 1]
    return Predictions(rows.y, forecasts, rows=rows.rows, repeated=values[np.transpose(earlier)])


def one_step_forecasts(model: Model, values: np.ndarray) -> Steps[np.ndarray]:
    """Of the value after each. The first are asked for again alone, to catch a model that looks ahead."""
    forecasts = yield from _asking(model, values)
    if early := min(len(values) // 2, _MOST_ASKED_AGAIN):
        again = yield from _asking(model, values[:early])
        if not np.allclose(again, forecasts[:early], rtol=1e-6, atol=_ROUNDING * np.ptp(values)):
            raise PluginFault(
                tr("{name}.forecasting must not look at later values", name=type(model).__name__)
            )
    return forecasts


def next_values(model: Model, values: np.ndarray, count: int) -> Steps[np.ndarray]:
    found = yield from quietly(_forecaster(model).continuing(values.copy(), count), _FORECASTING)
    return _checked(model, found, count)


def _asking(model: Model, values: np.ndarray) -> Steps[np.ndarray]:
    found = yield from quietly(_forecaster(model).forecasting(values.copy()), _FORECASTING)
    return _checked(model, found, len(values))


def _forecaster(model: Model) -> SeriesForecaster:
    if not isinstance(model, SeriesForecaster):
        raise PluginFault(tr("For a numeric series, `fit` must return a SeriesForecaster"))
    return model


def _checked(model: Model, forecasts: Any, count: int) -> np.ndarray:
    if np.shape(forecasts) != (count,):
        raise PluginFault(
            tr(
                "{name} gave {size} forecasts in place of {count}",
                name=type(model).__name__,
                size=np.size(forecasts),
                count=count,
            )
        )
    if not np.isfinite(forecasts).all():
        raise BadAnswer(
            tr("The model's forecasts are not finite numbers. Try other settings, or fewer steps.")
        )
    return np.asarray(forecasts, np.float64)


@dataclass(frozen=True, eq=False)
class RollingOrigin(Dealer):
    """Folds share out the later half, so that even the first has enough to learn from."""

    def can_split(self, data: Dataset) -> bool:
        return len(data) >= FEWEST_TAUGHT

    def splits(self, data: Dataset, rng: np.random.Generator, notes: list[str]) -> list[Split]:
        if not self.can_split(data):
            raise InputError(tr("The series is too short to keep later values back from it."))
        once = self.check.method == "hold-out"
        share = self.check.held_out if once else 0.5
        held = min(max(1, round(share * (len(data) + 1))), len(data) + 1 - FEWEST_TAUGHT)
        folds = 1 if once else min(self.check.folds, held, MOST_FOLDS)
        if not once and folds < self.check.folds:
            notes.append(tr("The series is long enough for only {folds}.", folds=counted(folds, "fold")))
        deal = np.zeros(len(data), np.int32)
        deal[-held:] = 1 + np.arange(held) * folds // held
        return [Split(deal, fold, ordered=True) for fold in range(1, folds + 1)]


def series_dealer(check: Check, data: Timeline, table: Table) -> Dealer:
    if check.group is not None or check.method == "leave-one-out" or check.repeats > 1:
        raise InputError(
            tr(
                "A series is checked by forecasting its later values from earlier ones. "
                "Choose folds or a hold-out, with no repeats and no groups."
            )
        )
    keys = np.full(len(table), np.nan)
    keys[data.rows] = data.places
    return RollingOrigin(check.model_copy(update={"time": data.course.readings.clock or ROW_ORDER}), keys)
