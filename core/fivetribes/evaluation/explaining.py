"""What any model makes of the user's own columns: permutation importance and partial dependence.

Every prepared column derives from one input, row by row. So the rows are prepared once, and an input is
changed by changing its prepared columns.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from fivetribes.contract.algorithm import Progress, Result, Steps
from fivetribes.contract.model import Feature
from fivetribes.contract.pauses import relayed
from fivetribes.contract.sampling import sample_of
from fivetribes.data.dataset import Dataset
from fivetribes.data.preparation import Preparation
from fivetribes.errors import InputError
from fivetribes.evaluation.checking import spread
from fivetribes.evaluation.learner import Fitted
from fivetribes.evaluation.predictions import Predictions
from fivetribes.evaluation.scores import Metric
from fivetribes.translation import marked, tr
from fivetribes.words import quoted

MOST_MEASURED = 200  # columns; of more, those that move the answers least are screened out
MOST_ROWS = 10_000
FEWEST_ROWS = 200
GRID_POINTS = 40
MOST_CATEGORIES = 25

_SCREENED_GROUPS = 2 * MOST_MEASURED
_WORK = 2e9  # prepared cells that may be predicted in all
_HELD_CELLS = 10_000_000
_MULTIPLICATIONS_PER_CELL = 30  # that take as long as handling one
_TAILS = (0.01, 0.99)

Answers = tuple[np.ndarray, np.ndarray | None]


@dataclass(frozen=True, eq=False)
class Importance:
    """How much worse the score gets when one column's values are shuffled among the rows (Breiman, 2001)."""

    columns: tuple[str, ...]  # most important first
    losses: np.ndarray  # columns by repeats; NaN for those that were screened out
    metric: str
    score: float  # before any shuffling
    rows: int
    method: str = ""  # which rows, in words
    notes: tuple[str, ...] = ()

    @property
    def means(self) -> np.ndarray:
        return self.losses.mean(axis=1)

    @property
    def spreads(self) -> np.ndarray:
        """Standard deviations over the repeats."""
        return np.array([spread(losses) for losses in self.losses])


@dataclass(frozen=True, eq=False)
class Dependence:
    """The average answer when every row is given the same value in one column (Friedman, 2001)."""

    feature: Feature
    values: np.ndarray  # numbers, days since 1970 or category codes
    averages: np.ndarray  # values by classes, or by the one target
    measure: str  # "probability", "share predicted" or the target's name
    rows: int
    notes: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        """Of the categories, in the order of `values`."""
        categories = self.feature.categories
        return [] if categories is None else [categories[int(code)] for code in self.values]


def origins(preparation: Preparation, inputs: int) -> np.ndarray:
    """The input that each prepared column derives from, before any codes mix them."""
    found, preparation = np.arange(inputs), preparation.by_column
    for stage in filter(None, (*preparation.stages, preparation.outputs)):
        found = found[[derived.source for derived in stage]]
    return found


def affordable_rows(fitted: Fitted, data: Dataset, passes: int, copies: int = 1) -> int:
    """The rows that can be predicted `passes` times in some seconds, with `copies` of them in memory."""
    width = max(len(origins(fitted.preparation, len(data.features))), len(data.classes))
    coding = codes.model.work_per_row() if (codes := fitted.preparation.codes) else 0
    cost = max(width, (coding + fitted.model.work_per_row()) / _MULTIPLICATIONS_PER_CELL)
    return int(np.clip(min(_WORK / (passes * cost), _HELD_CELLS / (copies * width)), FEWEST_ROWS, MOST_ROWS))


def importance_passes(fitted: Fitted, data: Dataset, repeats: int) -> int:
    """Roughly how often `shuffling` predicts each row."""
    used = len(np.unique(origins(fitted.preparation, len(data.features))))
    return repeats * min(used, MOST_MEASURED) + (3 * _SCREENED_GROUPS if used > MOST_MEASURED else 0)


class _Bench:
    """One model's rows, prepared, with inputs that can be swapped for others."""

    def __init__(self, fitted: Fitted, data: Dataset, rows: np.ndarray, donors: np.ndarray) -> None:
        self.origins = origins(fitted.preparation, len(data.features))
        self._model, self._classes = Fitted(fitted.preparation.mixing, fitted.model), len(data.classes)
        self._rows, self._donors = rows, donors

    def answering(self, inputs: np.ndarray, picks: np.ndarray, probabilities: bool) -> Steps[Answers]:
        """The answers when, in these inputs, each row has the values of the donor that `picks` names."""
        columns = np.flatnonzero(np.isin(self.origins, inputs))
        own = self._rows[:, columns]
        self._rows[:, columns] = self._donors[:, columns][picks]
        answers = yield from self._model.answering(self._rows, {}, self._classes, probabilities)
        self._rows[:, columns] = own
        return answers


class _Shuffler:
    """Each row is predicted by its own model, and takes its shuffled values from any row."""

    def __init__(self, data: Dataset, orders: np.ndarray, probabilities: bool) -> None:
        self._data, self._orders, self._probabilities = data, orders, probabilities
        self._parts: list[tuple[_Bench, np.ndarray, Answers]] = []

    def adding(self, fitted: Fitted, own: np.ndarray) -> Steps[None]:
        prepared = yield from fitted.preparation.by_column.transforming(self._data.X, self._data.texts)
        stacked = np.asanyarray(prepared[np.tile(own, len(self._orders))], order="F")
        bench, picks = _Bench(fitted, self._data, stacked, prepared), self._orders[:, own].ravel()
        untouched = yield from bench.answering(np.empty(0, np.int64), picks, self._probabilities)
        self._parts.append((bench, picks, untouched))

    @property
    def used(self) -> np.ndarray:
        return np.unique(np.concatenate([bench.origins for bench, _, _ in self._parts]))

    def answering(self, inputs: np.ndarray) -> Steps[Answers]:
        """Repeats by rows, with these inputs shuffled."""
        found = []
        for bench, picks, answers in self._parts:
            if np.isin(inputs, bench.origins).any():
                answers = yield from bench.answering(inputs, picks, self._probabilities)
            found.append(answers)
        repeats = len(self._orders)
        predicted = np.hstack([part.reshape(repeats, -1) for part, _ in found])
        chances = [part.reshape(repeats, -1, part.shape[1]) for _, part in found if part is not None]
        return predicted, np.hstack(chances) if len(chances) == len(found) else None


def shuffling(
    models: Sequence[tuple[Fitted, int]], data: Dataset, orders: np.ndarray, metric: Metric
) -> Steps[Importance]:
    """Each model predicts its count of the next rows of `data`. `orders` has a shuffle for each repeat."""
    shuffler = yield from _shuffler(models, data, orders, metric.needs_probabilities)

    def scores(inputs: np.ndarray) -> Steps[np.ndarray]:
        predicted, chances = yield from shuffler.answering(inputs)
        by_repeat = zip(predicted, [None] * len(orders) if chances is None else chances, strict=True)
        said = (Predictions(data.y, each, len(data.classes), p, data.weights) for each, p in by_repeat)
        return np.array([metric.measure(predictions) for predictions in said])

    before = yield from scores(np.empty(0, np.int64))
    if np.isnan(before).any():
        raise InputError(
            tr("This model has no {title} on these rows. Choose another score.", title=metric.title)
        )
    losses, measured, notes = np.zeros((len(data.features), len(orders))), shuffler.used, []
    if len(measured) > MOST_MEASURED:
        measured, skipped = yield from _screening((yield from _shuffler(models, data, orders[:1])), data)
        losses[skipped] = np.nan
        notes += [
            tr("Only the {count} columns that move the answers most were measured.", count=len(measured))
        ] * any(skipped)
    for done, position in enumerate(measured):
        after = yield from _counted(
            scores(np.array([position])), done, len(measured), marked("Shuffling columns")
        )
        losses[position] = metric.sign * (before - after) + 0.0
    order = np.argsort(-losses.mean(axis=1), kind="stable")
    names = tuple(data.features[position].name for position in order)
    return Importance(names, losses[order], metric.key, float(before[0]), len(data), notes=tuple(notes))


def _shuffler(
    models: Sequence[tuple[Fitted, int]], data: Dataset, orders: np.ndarray, probabilities: bool = True
) -> Steps[_Shuffler]:
    shuffler, first = _Shuffler(data, orders, probabilities), 0
    for fitted, count in models:
        yield from shuffler.adding(fitted, np.arange(first, first + count))
        first += count
    return shuffler


def _screening(shuffler: _Shuffler, data: Dataset) -> Steps[tuple[np.ndarray, np.ndarray]]:
    """Shuffle columns in ever smaller groups, keeping those that move the answers most.

    Gives the columns to measure, and whether each was given up though its group did move them. It never
    looks at the target, so it favours no column that was merely lucky.
    """
    before = yield from shuffler.answering(np.empty(0, np.int64))
    candidates, skipped = shuffler.used, np.zeros(len(data.features), bool)
    while len(candidates) > MOST_MEASURED:
        groups, moves = np.array_split(candidates, min(len(candidates), _SCREENED_GROUPS)), []
        for done, group in enumerate(groups):
            after = yield from _counted(
                shuffler.answering(group), done, len(groups), marked("Screening columns")
            )
            moves.append(_moved(before, after, bool(data.classes)))
        moving = [groups[at] for at in np.argsort(np.negative(moves), kind="stable") if moves[at]]
        ranked = np.concatenate([candidates[:0], *moving])
        kept = max(MOST_MEASURED, len(candidates) // 4)
        candidates, skipped[ranked[kept:]] = np.sort(ranked[:kept]), True
    return candidates, skipped


def _moved(before: Answers, after: Answers, classify: bool) -> float:
    if before[1] is not None and after[1] is not None:
        return float(np.abs(after[1] - before[1]).sum())
    return float((after[0] != before[0]).sum() if classify else np.abs(after[0] - before[0]).sum())


def _counted(work: Steps[Result], done: int, total: int, stage: str) -> Steps[Result]:
    yield (progress := Progress(done, total, stage=stage))
    return (yield from relayed(work, lambda _: progress))


def varying(fitted: Fitted, data: Dataset, position: int, rng: np.random.Generator) -> Steps[Dependence]:
    """The partial dependence on one input, averaged over a sample of these rows."""
    feature, classes = data.features[position], len(data.classes)
    values, notes = _grid(data, position)
    rows = data.take(sample_of(len(data), affordable_rows(fitted, data, 50 * GRID_POINTS), rng))
    donors = rows.take(np.zeros(len(values), np.int64)).X
    donors[:, position] = values
    preparing = partial(fitted.preparation.by_column.transforming, texts=data.texts)
    bench = _Bench(fitted, data, (yield from preparing(rows.X)), (yield from preparing(donors)))
    if position not in bench.origins:
        notes.append(tr("Preparation leaves this column out, so the model never sees it."))
    averages = []
    for at in range(len(values)):
        work = bench.answering(np.array([position]), np.full(len(rows), at), True)
        predicted, chances = yield from _counted(work, at, len(values), marked("Varying the column"))
        if chances is None:
            chances = predicted[:, None] == np.arange(classes) if classes else predicted[:, None]
        averages.append(np.average(chances, axis=0, weights=rows.weights))
    measure = marked("probability") if fitted.model.has_probabilities else marked("share predicted")
    return Dependence(
        feature, values, np.array(averages), measure if classes else data.target.name, len(rows), tuple(notes)
    )


def _grid(data: Dataset, position: int) -> tuple[np.ndarray, list[str]]:
    """The commonest categories; a few distinct values as they are; otherwise even steps, less the tails."""
    feature, column = data.features[position], data.X[:, position]
    if feature.form == "text":
        raise InputError(
            tr("{name} is free text, which has no range of values to go through.", name=quoted(feature.name))
        )
    if not len(known := column[~np.isnan(column)]):
        raise InputError(tr("{name} has no values.", name=quoted(feature.name)))
    if feature.categories is not None:
        counts = data.extent(position)
        present = np.count_nonzero(counts)
        codes = np.sort(np.argsort(-counts, kind="stable")[: min(present, MOST_CATEGORIES)])
        note = tr(
            "These are the commonest {count} of its {present:,} values.", count=len(codes), present=present
        )
        return codes.astype(np.float64), [note] if len(codes) < present else []
    if len(distinct := np.unique(known)) <= GRID_POINTS:
        return distinct, []
    low, high = np.quantile(known, _TAILS)
    low, high = (low, high) if low < high else distinct[[0, -1]]
    steps = np.linspace(low, high, GRID_POINTS)
    return steps if (distinct % 1).any() else np.unique(steps.round()), []
