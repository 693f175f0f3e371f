"""How one column's values are spread, counted for each group of rows."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from fivetribes.data.exploring.groups import Grouping, commonest, grouping, positions_among
from fivetribes.data.exploring.sampling import need_rows, numbers_of, sample
from fivetribes.data.exploring.steps import date_steps, number_steps
from fivetribes.data.table import Column, Table
from fivetribes.translation import tr, tr_in
from fivetribes.words import exact_number

MOST_CATEGORIES = 24
_MOST_BINS = 50
_FEWEST_BINS = 8
_MOST_SINGLE_NUMBERS = 40
_TAIL = 0.01
_FAR = 3  # outliers lie more than this many times the width of the rest beyond it


@dataclass(frozen=True, eq=False)
class Bars:
    """Bar `i` stands at `places[i]` and is one unit wide. Gaps and far outliers stand apart."""

    names: list[str]
    places: list[float]
    ticks: list[tuple[float, str]]  # evenly spaced, so some can be skipped
    apart: list[tuple[float, str]]  # the ticks of the bars that stand apart
    of_row: np.ndarray  # -1 for a row with no bar
    left_out: int = 0  # categories too rare to have a bar


@dataclass(frozen=True, eq=False)
class Distribution:
    column: Column
    bars: Bars
    grouping: Grouping

    def counts(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """(groups, bars): how many of these rows each holds."""
        width = len(self.bars.names) + 1
        cells = self.grouping.of_row[rows].astype(np.int64) * width + self.bars.of_row[rows] + 1
        return np.bincount(cells, minlength=len(self.grouping.groups) * width).reshape(-1, width)[:, 1:]


def distribution(table: Table, name: str) -> Distribution:
    """A histogram of numbers or dates, or a bar for each of the commonest categories, over all rows."""
    need_rows(table, 1)
    column = table[name]
    values = numbers_of(column)
    gaps = np.isnan(values)
    if gaps.all():
        bars = Bars([], [], [], [], np.full(len(table), -1))
    elif column.is_coded:
        bars = _category_bars(column)
    else:
        bars = _histogram(values, values[~gaps], column.kind == "date")
    _set_apart(bars, gaps, tr("missing"), tr("Missing"))
    return Distribution(column, bars, grouping(table))


def _set_apart(bars: Bars, rows: np.ndarray, tick: str, name: str, before: bool = False) -> None:
    if not rows.any():
        return
    distance = 1.5 + len(bars.ticks) // 25  # room for the tick's name among many narrow bars
    place = min(bars.places) - distance if before else max(bars.places, default=0) + distance
    bars.of_row[rows] = len(bars.names)
    bars.names.append(name)
    bars.places.append(place)
    bars.apart.append((place, tick))


def _one_bar_each(names: list[str], of_row: np.ndarray, left_out: int = 0) -> Bars:
    places = [float(place) for place in range(len(names))]
    return Bars(names, places, list(zip(places, names, strict=True)), [], of_row, left_out)


def _category_bars(column: Column) -> Bars:
    codes, present = commonest(column, MOST_CATEGORIES)
    if present == len(codes):
        codes.sort()  # the column's own order, which may mean something
    names = [column.categories[code] for code in codes]
    return _one_bar_each(names, positions_among(codes, column, -1), present - len(codes))


def _histogram(values: np.ndarray, known: np.ndarray, is_date: bool) -> Bars:
    low, high = _range_without_outliers(known)
    whole = not (known != np.floor(known)).any()
    if not is_date and (low == high or (whole and high - low < _MOST_SINGLE_NUMBERS and abs(high) < 1e15)):
        names = [exact_number(low + step) for step in range(int(high - low) + 1)]
        below, above = values < low, values > high
        bars = _one_bar_each(names, np.nan_to_num(np.clip(values, low, high) - low).astype(np.int32))
        beyond = tr("Above {names}", names=names[-1])
    else:
        most = int(np.clip(2.5 * np.sqrt(len(known)), _FEWEST_BINS, _MOST_BINS))
        edges, names = (date_steps if is_date else number_steps)(low, high, most, whole)
        below, above = values < edges[0], values >= edges[-1]
        span = tr("From {low} to before {high}") if is_date else tr("{low} to under {high}")
        ranges = [span.format(low=start, high=end) for start, end in pairwise(names)]
        ticks = [(place - 0.5, name) for place, name in enumerate(names)]
        places = [float(place) for place in range(len(ranges))]
        bars = Bars(ranges, places, ticks, [], np.searchsorted(edges, values, "right") - 1)
        last = names[-1]
        beyond = tr("{date} or later", date=last) if is_date else tr("{number} or more", number=last)
    if is_date:
        _set_apart(bars, below, tr("earlier"), tr("Before {date}", date=names[0]), True)
    else:
        _set_apart(bars, below, tr_in("values", "less"), tr("Below {number}", number=names[0]), True)
    _set_apart(bars, above, tr("later") if is_date else tr_in("values", "more"), beyond)
    return bars


def _range_without_outliers(known: np.ndarray) -> tuple[float, float]:
    """One stray 99999 would otherwise squeeze all other rows into a single bar."""
    some = known[sample(len(known), 1)]
    low, high = np.quantile(some, _TAIL, method="higher"), np.quantile(some, 1 - _TAIL, method="lower")
    if low < high:
        reach = _FAR * (high - low)
        known = known[(known >= low - reach) & (known <= high + reach)]
    return float(known.min()), float(known.max())
