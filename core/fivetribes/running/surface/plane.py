"""A slice through the inputs, on which one or two columns vary freely."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from fivetribes.data.dataset import Dataset
from fivetribes.data.exploring.sampling import sample
from fivetribes.data.table import Table
from fivetribes.running.run import Run
from fivetribes.running.surface.columns import Columns
from fivetribes.running.surface.scales import Scale, offsets
from fivetribes.translation import tr
from fivetribes.words import counted, joined, short_number

MOST_ROWS = 800  # more could not be told apart on a plot
_LEAST_TREND = 0.1  # the share of a column's variance that the chosen ones must explain for it to follow
MOST_NAMED = 12
_LANES = (-0.06, -0.22)  # under curves of probability, where the rows of each class lie


class Plane:
    """The other columns are held at their median or commonest value.

    With `follow`, numbers that go with the chosen columns move along their least-squares trend instead.
    Held still, they would make rows unlike any of those drawn on top. `reach` fixes the ends of chosen
    columns, which otherwise follow the rows.
    """

    def __init__(
        self,
        run: Run,
        columns: Columns,
        names: Sequence[str],
        follow: bool,
        reach: Mapping[str, tuple[float, float]] | None = None,
    ) -> None:
        assert isinstance(run.source, Table)
        self.run, self.names, self._source = run, tuple(names), run.source
        self._data, self._prepared, self._columns = run.dataset, run.prepared, columns
        self._positions = [columns.positions[name] for name in names]
        data, blank = self._data, self._data.unlabelled
        parts = [data] if blank is None else [data, blank]
        self.scales = [
            Scale.of(data.features[at], np.concatenate([part.X[:, at] for part in parts]))
            for at in self._positions
        ]
        if reach is not None:
            self.scales = [Scale(scale.feature, *reach[scale.feature.name]) for scale in self.scales]
        self.across, self.up = self.scales[0], self.scales[1] if len(names) == 2 else self._answers()
        self._others = [at for at in columns.used if at not in self._positions]
        self._following: list[int] = []
        self._find_trends()
        self.can_follow = bool(self._following)
        if not follow:
            self._following = []
        self.shown = self._sample(len(self._prepared), False)
        self.shown_unlabelled = self._sample(0 if blank is None else len(blank), True)

    @property
    def is_curve(self) -> bool:
        return len(self.scales) == 1

    def places(self, rows: np.ndarray, unlabelled: bool = False) -> np.ndarray:
        """Where these rows of `run.prepared`, or of its `unlabelled`, lie: rows by 2, and NaN for a gap."""
        data: Dataset = self._data.unlabelled if unlabelled else self._data  # type: ignore[assignment]
        rows = np.asarray(rows, np.int64)
        if not len(rows):
            return np.empty((0, 2))
        assert data.rows is not None
        if not unlabelled:  # balancing may have dropped or repeated some
            rows = data.rows.searchsorted(self._prepared.rows[rows])
        places = np.empty((len(rows), 2))
        for side, (scale, at) in enumerate(zip(self.scales, self._positions, strict=True)):
            places[:, side] = scale.places(data.X[rows, at]) + scale.scatter * offsets(data.rows[rows], side)
        if self.is_curve:
            places[:, 1] = self._heights(data.y[rows], offsets(data.rows[rows], 1))
        return places

    def inputs(self, places: np.ndarray) -> np.ndarray:
        """The unprepared row that each place stands for."""
        X = np.empty((len(places), len(self._data.features)), order="F")
        X[:] = self._columns.typical
        for side, (scale, at) in enumerate(zip(self.scales, self._positions, strict=True)):
            X[:, at] = scale.values(places[:, side])
        if self._following:
            trend = self._middle + (self._terms(X) - self._mean_terms) @ self._slopes
            X[:, self._following] = trend.clip(*self._limits) * self._sizes
        return X

    def about_others(self, most: int = MOST_NAMED) -> str:
        """What becomes of the other columns, naming up to `most` of each sort."""
        features, following = self._data.features, set(self._following)
        held = [at for at in self._others if at not in following]
        sentences = []
        if following:
            names = [features[at].name for at in self._following[:most]]
            columns = _some(names, len(following))
            sentences.append(
                tr("Moving with this column as in the data: {columns}.", columns=columns)
                if self.is_curve
                else tr("Moving with these two as in the data: {columns}.", columns=columns)
            )
        if held:
            values = [f"{features[at].name} = {self._typical_text(at)}" for at in held[:most]]
            sentences.append(tr("Held at typical values: {some}.", some=_some(values, len(held))))
        return " ".join(sentences)

    def about_inputs(self) -> str:
        """Empty if there are no others."""
        return (
            tr(
                "{count} of {total:,} inputs",
                count=len(self.names),
                total=len(self.names) + len(self._others),
            )
            if self._others
            else ""
        )

    def about_rows(self) -> str:
        """Empty if all are drawn."""
        total = len(self._prepared) + len(self._data.unlabelled or ())
        shown = len(self.shown) + len(self.shown_unlabelled)
        return (
            tr("(showing {shown:,} of {rows})", shown=shown, rows=counted(total, "row"))
            if shown < total
            else ""
        )

    def _sample(self, count: int, unlabelled: bool) -> np.ndarray:
        rows = sample(count, 1, MOST_ROWS)
        if count > MOST_ROWS and self._data.classes and not unlabelled:  # no class goes unseen
            rows = np.union1d(rows, np.unique(self._prepared.y, return_index=True)[1])
        return rows[~np.isnan(self.places(rows, unlabelled)).any(axis=1)]

    def _answers(self) -> Scale:
        """The upright axis of a curve."""
        target, classes = self._data.target, self._data.classes
        if not classes:
            return replace(Scale.of(target, self._data.y), whole=False)
        name = tr("chance of {name}", name=classes[1]) if len(classes) == 2 else tr("chance")
        lanes = len(classes) != 2 or self._data.unlabelled is not None
        return Scale(target.model_copy(update={"name": name}), _LANES[1] - 0.04 if lanes else -0.08, 1.08)

    def _heights(self, y: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        classes = len(self._data.classes)
        if not classes:  # rows with no target lie along the foot
            return np.where(np.isnan(y), self.up.low + 0.015 * (self.up.high - self.up.low), y / self.up.unit)
        if classes == 2:
            return np.where(y < 0, _LANES[1] + 0.04, y) + 0.07 * offsets
        lanes = classes + (self._data.unlabelled is not None)
        return _LANES[0] + (y % lanes + 0.5 + 0.6 * offsets) / lanes * (_LANES[1] - _LANES[0])

    def _terms(self, X: np.ndarray) -> np.ndarray:
        """The chosen columns as a trend reads them."""
        terms = [
            (scale.places(X[:, [at]]) - scale.low) / (scale.high - scale.low)
            if scale.codes is None
            else X[:, [at]] == scale.codes
            for scale, at in zip(self.scales, self._positions, strict=True)
        ]
        return np.hstack(terms, dtype=np.float64)

    def _find_trends(self) -> None:
        features, typical, X = self._data.features, self._columns.typical, self._columns.X
        numbers = [at for at in self._others if features[at].categories is None and not np.isnan(typical[at])]
        terms = self._terms(X)
        complete = ~np.isnan(terms).any(axis=1)
        if not numbers or complete.sum() <= terms.shape[1] + 1:
            return
        terms, others = terms[complete], X[np.ix_(complete, numbers)]
        others = np.where(np.isnan(others), typical[numbers], others)
        sizes = np.abs(others).max(axis=0).clip(1e-300)  # in these units no square overflows
        others /= sizes
        self._mean_terms, middle = terms.mean(axis=0), others.mean(axis=0)
        terms = terms - self._mean_terms
        slopes = np.linalg.pinv(terms, 1e-9) @ (others - middle)
        by_chance = terms.shape[1] / len(terms)
        moves = (terms @ slopes).var(axis=0) > (_LEAST_TREND + by_chance) * others.var(axis=0) + 1e-24
        self._following = np.compress(moves, numbers).tolist()
        self._slopes, self._middle, self._sizes = slopes[:, moves], middle[moves], sizes[moves]
        self._limits = others.min(axis=0)[moves], others.max(axis=0)[moves]

    def _typical_text(self, position: int) -> str:
        feature, value = self._data.features[position], self._columns.typical[position]
        if np.isnan(value):
            return "empty"
        if feature.categories is not None:
            return feature.categories[int(value)]
        if feature.form == "date":
            return replace(self._source[feature.name], values=np.array([value])).cell(0)
        return short_number(value)


def _some(texts: list[str], total: int) -> str:
    if not texts:
        return counted(total, "column")
    some, more = joined(texts), total - len(texts)
    return tr("{some} and {more:,} more", some=some, more=more) if more > 0 else some
