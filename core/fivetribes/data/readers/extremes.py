"""Numbers that stand for a gap: infinity, the user's marks, and fill values such as 1e30 or -3.4e38."""

import re

import numpy as np

from fivetribes.data.readers import numbers
from fivetribes.data.readers.job import Job
from fivetribes.data.table import Column
from fivetribes.translation import tr
from fivetribes.words import counted, exact_number, quoted

ENORMOUS = 1e12  # a column of smaller numbers needs no second look
_FAR = 1e9  # times the others, which are then all alike to whatever takes a mean or a spread
_LEAST_FILL, _LEAP, _MOST_FILLS = 1e20, 1e12, 2
# To six figures: a power of ten, all nines, the ends of both kinds of float, netCDF's, Surfer's and Stata's.
_FILL = re.compile(
    r"(1|9\.9+)e\+\d+|3\.4(0\d*)?e\+38|1\.(79\d*|8)e\+308|9\.969\d*e\+36|1\.70141e\+38|8\.988\d*e\+307"
)


def measurements(name: str, values: np.ndarray, job: Job) -> Column:
    """A column of these numbers, with gaps for those that are no measurement. They are not written to."""
    for mark in job.options.missing or ():
        values = _without(values, values == numbers.number(mark, "."))
    modest = np.einsum("i,i", values, values) < ENORMOUS**2  # one pass settles it, unless there are gaps
    if modest or not _size(values) >= ENORMOUS:
        return Column(name, "number", values)
    if (infinite := np.isinf(values)).any():
        total, first = counted(infinite.sum(), "infinite value"), job.place(int(infinite.argmax()))
        job.remark(quoted(name), tr("counted {values} as missing, from {place}.", values=total, place=first))
        values = _without(values, infinite)
    if job.options.missing is not None:
        return Column(name, "number", values)
    trained = job.trained(name)
    for fill in _fills(values) if trained is None else _fills_beside(trained, values):
        said = tr(
            "counted the fill value {value} as missing, from {place}. To keep it, set the missing marks.",
            value=exact_number(fill),
            place=job.place(int((gaps := values == fill).argmax())),
        )
        job.remark(quoted(name), said)
        values = _without(values, gaps)
    if trained is None:
        _note_far_values(name, values, job)
    return Column(name, "number", values)


def _fills(values: np.ndarray) -> list[float]:
    """Size alone proves nothing, since real columns have long tails. The digits must be a fill's too."""
    large = np.abs(values) >= _LEAST_FILL
    if not _stand_apart(values, large, _LEAP):
        return []
    found = np.unique(values[large]).tolist()
    return found if len(found) <= _MOST_FILLS and all(map(_is_spelt_as_fill, found)) else []


def _fills_beside(trained: Column, values: np.ndarray) -> list[float]:
    """A new row is judged by the training rows, so that it is read alike whatever rows come with it."""
    large = np.unique(values[np.abs(values) >= _LEAST_FILL])
    if trained.is_coded or not len(large):
        return []
    return list(filter(_is_spelt_as_fill, large[np.abs(large) / _LEAP > _size(trained.values)].tolist()))


def _is_spelt_as_fill(value: float) -> bool:
    return bool(_FILL.fullmatch(f"{abs(value):.6g}"))


def _note_far_values(name: str, values: np.ndarray, job: Job) -> None:
    sizes, largest = np.abs(values), _size(values)
    far = sizes > largest / _FAR
    if (
        largest >= ENORMOUS
        and far.sum() < (sizes <= largest / _FAR).sum()
        and _stand_apart(values, far, _FAR)
    ):
        said = tr(
            "kept {value}, at {place}, which is over a billion times most others. If it means “no value”, "
            "add it to the missing marks.",
            value=exact_number(values[far.argmax()]),
            place=job.place(int(far.argmax())),
        )
        job.remark(quoted(name), said)


def _stand_apart(values: np.ndarray, large: np.ndarray, times: float) -> bool:
    """Whether these are so many times all the others, which differ among themselves."""
    others = values[~large]
    varied = np.fmin.reduce(others, initial=np.nan) < np.fmax.reduce(others, initial=np.nan)
    return bool(varied and large.any() and np.abs(values[large]).min() / times > _size(others))


def _size(values: np.ndarray) -> float:
    """The largest, whatever its sign; NaN where there is no number."""
    return float(np.fmax(np.fmax.reduce(values, initial=np.nan), -np.fmin.reduce(values, initial=np.nan)))


def _without(values: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    return np.where(gaps, np.nan, values) if gaps.any() else values
