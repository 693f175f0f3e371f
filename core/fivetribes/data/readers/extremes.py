"""Numbers that stand for a gap: infinity, the user's marks, and fill values such as 1e30 or -3.4e38."""

import numpy as np

from fivetribes.data.readers import numbers
from fivetribes.data.readers.job import Job
from fivetribes.data.table import Column
from fivetribes.translation import tr
from fivetribes.words import counted, exact_number, quoted

ENORMOUS = 1e12  # nothing smaller is taken for a fill value
_LEAP = 1e9  # how many times the size of every other number it must be


def measurements(name: str, values: np.ndarray, job: Job) -> Column:
    """A column of these numbers, with gaps for those that are no measurement. They are not written to."""
    for mark in job.options.missing or ():
        values = _without(values, values == numbers.number(mark, "."))
    if not _size(values) >= ENORMOUS:
        return Column(name, "number", values)
    if (infinite := np.isinf(values)).any():
        total, first = counted(infinite.sum(), "infinite value"), job.place(int(infinite.argmax()))
        job.remark(quoted(name), tr("counted {values} as missing, from {place}.", values=total, place=first))
        values = _without(values, infinite)
    fills = _fill_values(name, values, job)
    for fill in fills:
        if (gaps := values == fill).any():
            said = tr(
                "counted {value} as missing, from {place}: it is over a billion times any other number.",
                value=exact_number(fill),
                place=job.place(int(gaps.argmax())),
            )
            job.remark(quoted(name), said)
            values = _without(values, gaps)
    return Column(name, "number", values, gap_words=frozenset(map(exact_number, fills)))


def _fill_values(name: str, values: np.ndarray, job: Job) -> list[float]:
    """Beside one, all the other numbers are alike to whatever takes a mean or a spread."""
    if (trained := job.trained(name)) is not None:
        marks = (numbers.number(word, ".") for word in sorted(trained.gap_words))
        return [mark for mark in marks if abs(mark) >= ENORMOUS]
    fills: list[float] = []
    while job.options.missing is None and (size := _size(values)) >= ENORMOUS:
        largest = np.abs(values) == size
        others = values[~largest]
        if not (size > _LEAP * _size(others) and np.fmin.reduce(others) < np.fmax.reduce(others)):
            break
        fills, values = [*fills, *np.unique(values[largest]).tolist()], others
    return fills


def _size(values: np.ndarray) -> float:
    """The largest, whatever its sign; NaN where there is no number."""
    return float(np.fmax(np.fmax.reduce(values, initial=np.nan), -np.fmin.reduce(values, initial=np.nan)))


def _without(values: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    return np.where(gaps, np.nan, values) if gaps.any() else values
