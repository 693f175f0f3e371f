"""Rows that sum up other rows: totals, subtotals, means and the like.

A word such as "Total" or "Max" may also be a name, so it counts only where the row's figures bear it out.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.readers import numbers
from fivetribes.data.readers.cells import Cells
from fivetribes.data.readers.job import Job
from fivetribes.data.table import Column
from fivetribes.translation import tr
from fivetribes.words import counted, listed


def _label(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{words})\.?(?: ?[(（].*[)）])? *[:：]?", re.IGNORECASE)


_SUMS = (
    "grand totals?|sub-? ?totals?|(gesamt|zwischen)summe|insgesamt|итого|всего|"
    "[合总總小共] *[计計]|[总總]和|합계"
)
_SURE = _label(
    f"{_SUMS}|mean|median|st(andar)?d?\\.? ?dev(iation)?|variance|mittelwert|"
    "平均[值分数數]?|均[值分]|最[高低大小][分值]|中位[数數]|[标標][准準]差|方差|[及合]格率|优秀率"
)
_TOTAL = _label(f"{_SUMS}|totals?|sum|summe|gesamt|totale|totaal")
_GROUP_TOTAL = re.compile(r".* (sub-?)?total|(sub-?)?total\b.*|.*([合总總小][计計]|汇总)", re.IGNORECASE)
_PARTS_OF_TOTALS = ("tota", "sum", "gesamt", "го", "계", *"计計和总")  # far quicker to look for
_STATISTICS: dict[re.Pattern[str], Callable[[np.ndarray], Any]] = {
    _label("average|avg"): np.mean,
    _label("max|maximum|highest|最[高大]"): np.max,
    _label("min|minimum|lowest|最[低小]"): np.min,
    _label(r"s\.?d|std"): partial(np.std, ddof=1),
    _label("count|n|人数|计数"): len,
}
_LABEL_COLUMNS = 3  # a subtotal is named in one of the first
_CHECKED_COLUMNS = 8
_FEWEST_TELLING = 4  # the sum of this many rows is not matched by chance


class Labelled(NamedTuple):
    row: int
    text: str
    stands_out: bool  # by more than its word, as after an empty row


def names_summary(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in (_SURE, _TOTAL, *_STATISTICS))


def drop_summaries(columns: list[Cells], closing: list[Labelled], keep: np.ndarray, job: Job) -> Steps[None]:
    """Clear `keep` for totals anywhere, and for other summaries among the `closing` rows."""
    last = {row: text for row, text, _ in closing}
    labels = dict(sorted(((yield from _named_totals(columns, keep, job)) | last).items()))
    if not labels:
        return
    figures = yield from _figures(columns, list(labels), job)
    for tried in (labels, last):  # the word may be a category above, and still name a total at the end
        body = keep.copy()
        body[list(tried)] = False
        totals = [row for row, text in tried.items() if row not in last or _TOTAL.fullmatch(text)]
        if found := _adding_up(figures, np.array(totals, np.intp), body):
            break
    if job.like is None and 3 * len(labels) <= keep.sum():
        found |= {row for row, text in labels.items() if _SURE.fullmatch(text)}
    for at, (row, text, stands_out) in enumerate(closing):
        if row in found or stands_out or _SURE.fullmatch(text) or _is_statistic(figures, row, text, body):
            found.update(later.row for later in closing[at:])
            break
    if aside := sorted(found):
        keep[aside] = False
        job.notes.append(
            tr("Set aside {rows}, as summing up other rows.", rows=_described(aside, labels, job))
        )
    if kept := [row for row, text in labels.items() if row not in found and _TOTAL.fullmatch(text)]:
        job.notes.append(
            tr(
                "Kept {rows}, as data: the figures are not sums of others.",
                rows=_described(kept, labels, job),
            )
        )


def _described(rows: list[int], labels: dict[int, str], job: Job) -> str:
    where = job.some(rows, counted(len(rows), "row")) if len(rows) > 1 else job.place(rows[0])
    return tr(
        "{rows}, {their_labels}", rows=where, their_labels=listed(dict.fromkeys(labels[row] for row in rows))
    )


def _name_totals(texts: Sequence[str]) -> list[bool]:
    joined = "".join(texts).lower()
    if not any(part in joined for part in _PARTS_OF_TOTALS):
        return [False] * len(texts)
    return [len(text) < 60 and bool(_TOTAL.fullmatch(text) or _GROUP_TOTAL.fullmatch(text)) for text in texts]


def _named_totals(columns: list[Cells], keep: np.ndarray, job: Job) -> Steps[dict[int, str]]:
    found: dict[int, str] = {}
    for cells in columns[: min(_LABEL_COLUMNS, len(columns) - 1)]:
        marked = yield from job.in_slices(_name_totals, cells.texts)
        if any(marked):
            rows = np.flatnonzero(np.array([*marked, False])[cells.codes] & keep)
            found |= {row: cells.text(row) for row in rows.tolist()}
    if job.like is not None:  # what was a value in training is one here
        known = {
            text for column in job.like.columns if column.kind == "category" for text in column.categories
        }
        return {row: text for row, text in found.items() if text not in known}
    return found


def _figures(columns: list[Cells], rows: list[int], job: Job) -> Steps[list[np.ndarray]]:
    """As numbers, the first few columns in which these rows have some."""
    figures: list[np.ndarray] = []
    for cells in columns:
        if len(figures) < _CHECKED_COLUMNS and any(numbers.is_number(cells.text(row)) for row in rows[-20:]):
            mark = "," if numbers.shows(",", cells.texts[:200]) else "."
            of_texts = yield from job.in_slices(partial(numbers.numbers, mark=mark), cells.texts)
            values = np.array([*of_texts, np.nan])[cells.codes]
            values = values if cells.numbers is None else np.where(cells.codes < 0, cells.numbers, values)
            figures.append(np.where(np.abs(values) < 1e100, values, np.nan))
            yield job.progress
    return figures


def _adding_up(figures: list[np.ndarray], rows: np.ndarray, body: np.ndarray) -> set[int]:
    """The `rows` that sum the body since the one before, or all above, or all of it. None unless most do."""

    def sums(values: np.ndarray) -> np.ndarray:
        running = np.cumsum(np.where(body, values, 0))
        return np.array([np.diff(running[rows], prepend=0), running[rows], np.full(len(rows), running[-1])])

    lead, longest = np.zeros((2, 3, len(rows)))  # agreeing less differing columns; the most terms in a match
    for values in figures:
        known = np.nan_to_num(values)
        agrees = np.isclose(sums(known), values[rows], rtol=2e-3, atol=0)
        lead += np.where(agrees, known[rows] != 0, -1 * ~np.isnan(values[rows]))
        longest = np.maximum(longest, agrees * sums(known != 0))
    # Some columns of a true total hold rates or means, so one long sum is enough.
    adds_up = (lead > 0) | (longest >= _FEWEST_TELLING)
    found = rows[adds_up.any(axis=0)]
    return set(found.tolist()) if 2 * len(found) >= len(rows) and (longest[adds_up] > 1).any() else set()


def _is_statistic(figures: list[np.ndarray], row: int, text: str, body: np.ndarray) -> bool:
    statistic = next((function for pattern, function in _STATISTICS.items() if pattern.fullmatch(text)), None)
    agreeing = []
    for values in figures:
        above, figure = values[body & ~np.isnan(values)], values[row]
        if statistic and len(above) > 2 and not np.isnan(figure):
            rounding = 0.5 * 10.0 ** -len(f"{figure:g}".partition(".")[2])
            agreeing.append(abs(statistic(above) - figure) <= rounding * 1.001)
    return 2 * sum(agreeing) > len(agreeing)


def without_sums(columns: list[Column], job: Job) -> list[Column]:
    """Set aside a last row that has no label, but holds nothing other than the sums of its columns."""
    last = len(columns[0].values) - 1
    filled = [column for column in columns if column.cell(last)]
    if job.every_row or last < 3 or any(column.kind != "number" for column in filled):
        return columns
    telling = 0  # sums of several values, which are unlikely to be chance
    for column in filled:
        above = column.values[:last]
        if not np.isclose(np.nansum(above), column.values[last], rtol=1e-6, atol=0):
            return columns
        telling += bool(np.count_nonzero(above > 0) >= 3 and column.values[last] > np.nanmax(above))
    if telling < (2 if len(filled) == len(columns) else 1):
        return columns
    job.notes.append(tr("Set aside {place} as a row of totals.", place=job.place(last)))
    return [replace(column, values=column.values[:last]) for column in columns]
