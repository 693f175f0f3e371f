"""A numeric series as rows, one for each value that can be forecast, so that it is scored as any rows are."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from fivetribes.contract.model import Feature
from fivetribes.contract.series import Series
from fivetribes.data.dataset import Dataset, check_units
from fivetribes.data.readings import Readings, readings_like, training_readings
from fivetribes.data.seasons import period_of
from fivetribes.data.spacing import Spacing, spacing_of
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import counted, quoted

FEWEST_TAUGHT = 4  # values, in any fold
FEWEST_VALUES, MOST_VALUES = 8, 1_000_000


@dataclass(frozen=True, eq=False)
class Course:
    """Readings laid out at equal steps. A missing step repeats the value before it, and so tells nothing."""

    readings: Readings  # in order, with one for each time and no gaps
    spacing: Spacing
    places: np.ndarray  # the step of each reading
    values: np.ndarray  # at each step

    @classmethod
    def of(cls, readings: Readings, notes: list[str]) -> "Course":
        readings = readings.tidied(notes)
        spacing, name = spacing_of(readings.times, readings.dated), quoted(readings.name)
        places = spacing.places(readings.times)
        values = np.repeat(readings.values, np.diff(places, append=places[-1] + 1))
        if not spacing.even:
            notes.append(
                tr("The values of {name} are unevenly spaced in time. Each counts as one step.", name=name)
            )
        elif missing := len(values) - len(places):
            after = readings.spell(readings.times[np.argmax(np.diff(places) > 1)])
            notes.append(
                tr(
                    "{name} has no value at {steps}, the first after {after}. "
                    "The value before stands in for each, and they are not scored.",
                    name=name,
                    steps=counted(missing, "step"),
                    after=after,
                )
            )
        return cls(readings, spacing, places, values)

    @cached_property
    def period(self) -> int:
        return period_of(self.values)


@dataclass(frozen=True, eq=False)
class Timeline(Dataset):
    """The one column of `X` is each value's step in the `course`. The first value has no row."""

    course: Course = field(kw_only=True)

    @classmethod
    def of(cls, course: Course, wanted: np.ndarray) -> "Timeline":
        """`wanted` says which readings become rows."""
        wanted, readings = wanted & (course.places > 0), course.readings
        X, y = course.places[wanted, None].astype(np.float64), readings.values[wanted]
        features, target = (Feature(name="step"),), Feature(name=readings.name)
        return cls(X, y, features, target, rows=readings.rows[wanted], course=course)

    @property
    def places(self) -> np.ndarray:
        return self.X[:, 0].astype(np.int64)

    @property
    def in_order(self) -> Series:
        """All the values up to the last of these rows, copied so that later ones are out of reach."""
        values = self.course.values[: self.places[-1] + 1].copy()
        return Series(values, self.target.name, period_of(values))

    def sample(self, among: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        """The earliest, since a series cannot be thinned."""
        return among[: max(count, FEWEST_TAUGHT - 1)]


def training_timeline(table: Table, notes: list[str]) -> Timeline:
    if table.weights is not None:
        raise InputError(tr("A series cannot have row weights. Leave the weights out."))
    readings = training_readings(table, notes)
    course = Course.of(readings, notes)
    if not FEWEST_VALUES <= (count := len(course.places)) <= MOST_VALUES:
        raise InputError(
            tr(
                "{name} has a value at {times}, and a series needs from {fewest_values} to {most_values:,}.",
                name=quoted(readings.name),
                times=counted(count, "time"),
                fewest_values=FEWEST_VALUES,
                most_values=MOST_VALUES,
            )
        )
    check_units(readings.name, readings.values)
    first, last = course.readings.times[[0, -1]]
    if outside := int(np.count_nonzero((readings.times < first) | (readings.times > last))):
        notes.append(
            tr(
                "Left out {rows} with no value at the start or end of the series.",
                rows=counted(outside, "row"),
            )
        )
    return Timeline.of(course, np.ones(count, bool))


def timeline_like(table: Table, source: Table, training: Timeline, notes: list[str]) -> Timeline:
    """A test file's values, which go on from the training ones."""
    known = training.course.readings
    new = readings_like(table, source, known)
    if not (later := new.times > known.times[-1]).any():
        raise InputError(
            tr(
                "{name} must continue the series, and it has nothing after {spell}, where the training data "
                "ends.",
                name=table.name,
                spell=known.spell(known.times[-1]),
            )
        )
    if np.isnan(new.values[later]).all():
        raise InputError(
            tr(
                "{table} has no later values of {known} to score against.",
                table=table.name,
                known=quoted(known.name),
            )
        )
    if earlier := int(np.count_nonzero(new.times <= known.times[-1])):
        notes.append(
            tr(
                "Left out {rows} of {name} from before the training data ends.",
                rows=counted(earlier, "row"),
                name=table.name,
            )
        )
    course = continued(known, new.take(later), notes)
    return Timeline.of(course, course.readings.rows >= 0)


def continued(known: Readings, new: Readings, notes: list[str]) -> Course:
    """The new readings, after those known from before they begin. Only the new ones keep their rows."""
    begin = new.times[~np.isnan(new.values + new.times)].min(initial=np.inf)
    before = known.take(known.times < begin)
    return Course.of(replace(before, rows=np.full(len(before.rows), -1)).joined(new), notes)
