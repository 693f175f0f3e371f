"""Breiman's random forest."""

import math
from collections.abc import Iterator
from numbers import Integral
from typing import Any, ClassVar, Literal

import numpy as np
import pydantic

from fivetribes.algorithms.ensembles.forest.model import Forest
from fivetribes.algorithms.ensembles.forest.planting import ground_for, planting
from fivetribes.algorithms.ensembles.forest.ranking import ranking
from fivetribes.algorithms.ensembles.forest.reporting import Reporter
from fivetribes.algorithms.ensembles.forest.workspace import Bags
from fivetribes.algorithms.trees.model import Criterion, Growth
from fivetribes.algorithms.trees.sorting import ROW_MASK, Sample, unsorted_sample
from fivetribes.contract.algorithm import Accepts, Field, Steps, Supervised
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.evaluation.splits import copy_groups
from fivetribes.translation import tr, tr_in
from fivetribes.words import joined, quoted

MOST_TREES, MOST_ROWS = 10_000, 50_000_000
_MOST = 10**9


class RandomForest(Supervised):
    """Averages trees that each learn from a bootstrap of the rows, and choose each test among a few columns.

    Breiman, "Random forests" (2001).
    """

    accepts: ClassVar[Accepts] = Accepts(missing=True, categories=True, unscaled=True, weights=True)

    n_estimators: int = Field(
        100,
        title=tr_in("how many", "Trees"),
        description="More trees give steadier answers and do not overfit, but take longer.",
        ge=1,
        le=MOST_TREES,
    )
    max_features: Literal["auto", "sqrt", "log2"] | int | float | None = Field(
        "auto",
        title="Columns tried per split",
        description="A count, a share such as 0.3, or sqrt or log2 of the number of columns. Fewer makes the "
        "trees differ more. With auto it is sqrt for classes, and all of them for a number.",
        if_none="All",
        search=[0.15, 0.33, 0.6, 1.0],
    )
    max_depth: int | None = Field(
        None,
        title="Greatest depth",
        description="The most questions on the way from the root to a leaf.",
        if_none="No limit",
        ge=1,
        le=_MOST,
    )
    min_samples_leaf: int = Field(
        1,
        title="Fewest rows in a leaf",
        description="More gives a smoother and smaller forest. A row that was drawn twice counts twice.",
        search=[1, 2, 5, 10],
        ge=1,
        le=_MOST,
    )
    min_samples_split: int = Field(
        2,
        title="Fewest rows to split",
        description="A node with fewer rows than this stays a leaf.",
        advanced=True,
        ge=2,
        le=_MOST,
    )
    criterion: Literal["gini", "entropy", "squared_error"] | None = Field(
        None,
        title="Splits are judged by",
        description="Automatic is Gini impurity for classes, and squared error for a number.",
        labels={"gini": "Gini impurity", "entropy": "Entropy", "squared_error": "Squared error"},
        advanced=True,
    )
    bootstrap: bool = Field(
        True,
        title="Draw rows at random",
        description="Each tree draws its own rows, with replacement. The out-of-bag error needs this.",
        advanced=True,
    )
    max_samples: int | float | None = Field(
        None,
        title="Rows drawn per tree",
        description="A count, or a share such as 0.5. Fewer gives smaller trees, sooner.",
        if_none="As many as there are",
        shown_when={"bootstrap": [True]},
        advanced=True,
    )

    @pydantic.field_validator("max_features", "max_samples", mode="before")
    @classmethod
    def _count_or_share(cls, value: Any, info: pydantic.ValidationInfo) -> Any:
        names = ("auto", "sqrt", "log2") if info.field_name == "max_features" else ()
        if value is None or (isinstance(value, str) and value in names):
            return value
        if isinstance(value, Integral) and not isinstance(value, bool) and 1 <= int(value) <= _MOST:
            return int(value)
        if isinstance(value, float | np.floating) and 0 < value <= 1:
            return float(value)
        choices = joined([*names, ""])
        raise ValueError(
            tr("give {choices}a whole number from 1, or a share above 0 and up to 1.0", choices=choices)
        )

    @pydantic.field_validator("criterion", mode="before")
    @classmethod
    def _other_name(cls, value: Any) -> Any:
        return "entropy" if value == "log_loss" else value

    @classmethod
    def candidates(cls, data: Traits) -> Iterator[Candidate]:
        tried: list[dict[str, Any]] = [{}, {"min_samples_leaf": 3, "max_features": 0.4}]
        for settings in tried if data.classes or data.columns < 20 else tried[::-1]:
            yield Candidate(settings, cost=5, complexity=5, growth=1.2)

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Forest]:
        if len(data) > MOST_ROWS:
            raise InputError(
                tr("A forest can learn from up to {most_rows:,} rows. Use a sample.", most_rows=MOST_ROWS)
            )
        limits = self.model_dump(include={"max_depth", "min_samples_leaf", "min_samples_split"})
        growth = Growth(criterion=self._criterion(data), max_features=self._columns_tried(data), **limits)
        sample = unsorted_sample(data, data.repeats())
        report = Reporter(sample, growth, self.n_estimators)
        ranks = yield from report.meanwhile(ranking(sample))
        ground = ground_for(sample, ranks, growth, self._bags(sample), report.unit)
        del sample

        # A tree's seed decides its rows and the columns at each of its nodes. It is grown in full, and then
        # judged on the rows that it did not draw.
        for trees in planting(ground, rng.integers(2**62, size=self.n_estimators)):
            yield from report.adding(trees)
        return report.model()

    def _criterion(self, data: Dataset) -> Criterion:
        if self.criterion is not None and (self.criterion == "squared_error") == bool(data.classes):
            target, criterion = quoted(data.target.name), self.criterion
            raise InputError(
                tr(
                    "{target} holds classes, so its splits cannot be judged by {criterion}. "
                    "Choose gini or entropy, or leave it automatic.",
                    target=target,
                    criterion=criterion,
                )
                if data.classes
                else tr(
                    "{target} holds numbers, so its splits cannot be judged by {criterion}. "
                    "Choose squared_error, or leave it automatic.",
                    target=target,
                    criterion=criterion,
                )
            )
        return "entropy" if self.criterion == "entropy" else "gini" if data.classes else "squared-error"

    def _columns_tried(self, data: Dataset) -> int:
        columns, asked = len(data.features), self.max_features
        if isinstance(asked, str):
            root = math.isqrt(columns)
            asked = {"sqrt": root, "log2": int(math.log2(columns)), "auto": root if data.classes else None}[
                asked
            ]
        return min(columns, _count(asked, columns))

    def _bags(self, sample: Sample) -> Bags:
        """A tree must not be judged on the copy of a row that it drew, be that the file's or balancing's."""
        (distinct, origins), rows = copy_groups(sample.data), sample.data.rows
        if len(distinct) == len(origins) and rows is not None and not (rows[1:] > rows[:-1]).all():
            origins = rows
        origins = np.unique(origins[sample.members & ROW_MASK], return_inverse=True)[1]
        originals = int(origins.max()) + 1
        draws = min(originals, _count(self.max_samples, originals)) if self.bootstrap else 0
        weights, chances = sample.weights, np.empty(0)
        if draws and sample.data.weights is not None:  # a heavier row is drawn more often
            chances = np.cumsum(np.bincount(origins, weights) / np.bincount(origins))
            weights, chances = np.ones(len(weights)), chances / chances[-1]
        return Bags(sample.members, weights, origins.astype(np.uint32), originals, chances, draws)


def _count(asked: float | None, whole: int) -> int:
    """A whole number is a count, and 1.0 is a share."""
    return whole if asked is None else max(1, asked if isinstance(asked, int) else int(asked * whole + 1e-9))
