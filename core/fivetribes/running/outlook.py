"""What a picture of a forecaster shows: the series, and its forecasts along it and beyond."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.contract.model import Model
from fivetribes.data.readings import Readings
from fivetribes.data.timeline import Course
from fivetribes.evaluation.series import next_values, one_step_forecasts
from fivetribes.running.series_answers import usual_ahead, whole_course

if TYPE_CHECKING:
    from fivetribes.running.run import Run

MOST_SHOWN = 1000  # the latest values; more would be a blur


@dataclass(frozen=True, eq=False)
class Outlook:
    shown: Readings
    total: int  # of which those are the latest
    ahead_times: np.ndarray
    ahead: np.ndarray
    # For each shown reading, or NaN: the forecast of a model that learnt from it, and of one that did not.
    learnt: np.ndarray
    unseen: np.ndarray
    kept_back_from: float | None = None  # a time

    @classmethod
    def beyond(cls, course: Course, ahead: np.ndarray) -> "Outlook":
        """Only the series and its next values."""
        known = course.readings
        shown = known.take(np.arange(len(known.rows))[-MOST_SHOWN:])
        none, times = np.full(len(shown.rows), np.nan), course.spacing.following(known.times, len(ahead))
        return cls(shown, len(known.rows), times, ahead, none, none.copy())


def outlook_of(run: "Run", model: Model) -> Steps[Outlook]:
    """`model` has learnt from the stretch that a check keeps back, so there the check's forecasts stand."""
    course = whole_course(run)
    beyond = Outlook.beyond(course, (yield from next_values(model, course.values, usual_ahead(course))))
    forecasts = np.append(np.nan, (yield from one_step_forecasts(model, course.values)))[course.places]
    held = len(run.test_rows or ()) or sum(len(split.held) for split in run.splits)
    unseen, first = np.full(len(forecasts), np.nan), len(forecasts) - held
    if (evaluation := run.evaluations.get(run.leading)) is not None and evaluation.complete:
        unseen[first:], forecasts[first:] = evaluation.predictions.predicted, np.nan
    lines = forecasts[-MOST_SHOWN:], unseen[-MOST_SHOWN:]
    since = float(course.readings.times[first]) if held else None
    return Outlook(beyond.shown, beyond.total, beyond.ahead_times, beyond.ahead, *lines, since)
