"""A forecaster of numbers put to use: on a file's rows, and on the times that come next."""

from numbers import Integral
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.readings import Readings, readings_like
from fivetribes.data.table import Table
from fivetribes.data.timeline import Course, Timeline, continued
from fivetribes.errors import InputError
from fivetribes.evaluation.predictions import Predictions
from fivetribes.evaluation.series import beside_baselines, next_values, one_step_forecasts
from fivetribes.translation import tr
from fivetribes.words import counted

if TYPE_CHECKING:
    from fivetribes.running.run import Run

MOST_AHEAD = 10_000
_USUAL_AHEAD, _MOST_UNASKED = 12, 200
_FED_BACK = tr("Beyond the last known value each forecast builds on the one before, so errors grow.")


class RowForecasts(NamedTuple):
    answers: np.ndarray  # for each row of the table; NaN where nothing comes before it
    scored: Predictions | None
    seen: bool  # whether the model learnt from some of the scored values


def whole_course(run: "Run") -> Course:
    """All that the run knows of the series, its test file included."""
    data = run.test_rows or run.dataset
    assert isinstance(data, Timeline)
    return data.course


def usual_ahead(course: Course) -> int:
    """A season, or a dozen steps if that is more."""
    return min(max(course.period, _USUAL_AHEAD), _MOST_UNASKED)


def forecasting_rows(run: "Run", table: Table, notes: list[str]) -> Steps[RowForecasts]:
    """Each row's value as it is forecast from those before it."""
    new, course = _with_history(run, table, notes)
    known, model = course.readings, run.fitted.model
    places = _places(new, course)
    forecasts = np.append(np.nan, (yield from one_step_forecasts(model, course.values)))
    if (ahead := int(places.max()) + 1 - len(course.values)) > 1:
        _require_reach(ahead)
        forecasts = np.append(forecasts[:-1], (yield from next_values(model, course.values, ahead)))
        notes.append(_FED_BACK)
    answers = forecasts[places]
    if blank := int(np.count_nonzero(places == 0)):
        notes.append(
            tr(
                "There is no forecast for {rows} with no time, or no earlier value.",
                rows=counted(blank, "row"),
            )
        )
    if not len(rows := Timeline.of(course, known.rows >= 0)):
        return RowForecasts(answers, None, False)
    taught = run.dataset
    assert isinstance(taught, Timeline)
    if seen := bool(known.times[known.rows >= 0][0] <= taught.course.readings.times[-1]):
        notes.insert(
            0, tr("{name} begins before the training data ends, so its score flatters.", name=table.name)
        )
    return RowForecasts(answers, beside_baselines(rows, forecasts[rows.places]), seen)


def forecasting_ahead(
    run: "Run", table: Table | None, count: int, notes: list[str]
) -> Steps[tuple[Table, np.ndarray]]:
    """The next times after the run's data, or after the table, and their forecasts."""
    _require_reach(count)
    course = whole_course(run) if table is None else _with_history(run, table, notes)[1]
    times = course.readings.column_of(course.spacing.following(course.readings.times, count))
    notes += [_FED_BACK] * (count > 1)
    return Table((times,), run.source.name), (yield from next_values(run.fitted.model, course.values, count))


def _with_history(run: "Run", table: Table, notes: list[str]) -> tuple[Readings, Course]:
    assert isinstance(run.source, Table) and isinstance(run.data, Timeline)
    # With no times, a file follows the training data, as a test file does.
    known = (whole_course(run) if run.data.course.readings.clock else run.data.course).readings
    new = readings_like(table, run.source, known)
    return new, continued(known, new, notes)


def _places(new: Readings, course: Course) -> np.ndarray:
    """The step of each new row; 0 for one that has no time."""
    times, places = course.readings.times, np.zeros(len(new.rows), np.int64)
    timed = new.times >= times[0]
    before = np.searchsorted(times, new.times[timed], side="right") - 1
    further = course.spacing.steps_from(times[0], new.times[timed])
    further -= course.spacing.steps_from(times[0], times[before])
    room = np.diff(course.places, append=course.places[-1] + MOST_AHEAD + 1)[before]
    places[timed] = course.places[before] + np.rint(further).clip(new.times[timed] > times[before], room)
    return places


def _require_reach(count: int) -> None:
    if not (isinstance(count, Integral) and 1 <= count <= MOST_AHEAD):
        raise InputError(
            tr(
                "A forecast can reach from 1 to {most_ahead:,} steps past the last known value.",
                most_ahead=MOST_AHEAD,
            )
        )
