"""Gradient boosting with Newton steps, on histograms."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pydantic

from fivetribes.algorithms.ensembles.boosting.binning import Bins, binning
from fivetribes.algorithms.ensembles.boosting.losses import Targets
from fivetribes.algorithms.ensembles.boosting.outputs import Outputs, set_aside, targets_for
from fivetribes.algorithms.ensembles.boosting.splits import Rules
from fivetribes.algorithms.ensembles.boosting.training import Training
from fivetribes.algorithms.ensembles.boosting.workspace import Limits, Workspace, workspace_for
from fivetribes.contract.algorithm import Accepts, Field, Progress, Steps, Supervised
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.model import Model
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.translation import tr

MOST_ROUNDS, MOST_LEAVES = 100_000, 10_000
_LARGE_TABLE = 10_000  # rows; a smaller one cannot spare any for validation
_SLOW_TO_PREPARE = 300_000  # rows
_LEAST_CURVATURE = 1e-3  # in a leaf, where the average row weighs 1
_CATEGORY_ROWS = 10
_LONGEST_STEP = 2.0  # in a class's score: Newton's method overshoots wildly where a class is rare
_VALIDATING = {"early_stopping": ["auto", "on"]}


class GradientBoosting(Supervised):
    accepts: ClassVar[Accepts] = Accepts(missing=True, categories=True, unscaled=True, weights=True)

    max_iter: int = Field(
        100,
        ge=1,
        le=MOST_ROUNDS,
        title="Rounds",
        description="Each round adds a tree, or with more than two classes a tree for each.",
        search=[25, 50, 100, 300],
    )
    learning_rate: float = Field(
        0.1,
        gt=0,
        le=1,
        title="Learning rate",
        description="How much of each tree's correction is applied. Less is safer, but needs more rounds.",
        search=[0.02, 0.05, 0.1, 0.2],
    )
    max_leaf_nodes: int | None = Field(
        31,
        ge=2,
        le=MOST_LEAVES,
        title="Most leaves in a tree",
        description="Larger trees can combine more columns, and overfit sooner.",
        if_none="As many as fit",
        search=[4, 8, 31, 63],
    )
    early_stopping: Literal["auto", "on", "off"] = Field(
        "auto",
        title="Early stopping",
        description="Set some rows aside, stop when their loss no longer falls, and keep the best round.",
        labels={
            "auto": tr("Above {large_table:,} rows", large_table=_LARGE_TABLE),
            "on": "Always",
            "off": "Never",
        },
    )
    validation_fraction: float = Field(
        0.1,
        ge=0,
        le=0.9,
        title="Share of rows for validation",
        description="These rows are not learnt from. 0 turns early stopping off.",
        shown_when=_VALIDATING,
        advanced=True,
    )
    n_iter_no_change: int = Field(
        10,
        ge=1,
        le=MOST_ROUNDS,
        title="Patience",
        description="Stop after this many rounds with no improvement.",
        shown_when=_VALIDATING,
        advanced=True,
    )
    tol: float = Field(
        1e-7,
        ge=0,
        title="Least improvement",
        description="The validation loss must fall by this much to count as improving.",
        shown_when=_VALIDATING,
        advanced=True,
    )
    max_depth: int | None = Field(
        None,
        ge=1,
        le=MOST_LEAVES,
        title="Greatest depth",
        description="The most questions from the top of a tree to a leaf.",
        if_none="No limit",
        advanced=True,
    )
    min_samples_leaf: int | None = Field(
        None,
        ge=1,
        le=10**9,
        title="Fewest rows in a leaf",
        description="More gives a smoother model. Automatic is 20, or a tenth of the rows if that is fewer.",
        search=[5, 10, 20, 50],
        advanced=True,
    )
    l2_regularization: float = Field(
        0.0,
        ge=0,
        le=1e12,
        title="L2 penalty",
        description="Pulls each leaf's correction towards zero, most where it rests on few rows.",
        search=[0.0, 0.1, 1.0, 10.0],
        advanced=True,
    )
    max_features: float = Field(
        1.0,
        gt=0,
        le=1,
        title="Share of columns for a split",
        description="Each split chooses among this share of the columns, drawn at random.",
        search=[0.2, 0.4, 0.7, 1.0],
        advanced=True,
    )
    max_bins: int = Field(
        255,
        ge=2,
        le=255,
        title="Bins",
        description="Each column's values are sorted into this many bins at most. Splits fall between bins.",
        advanced=True,
    )

    @classmethod
    def configured(cls, parameters: Mapping[str, Any]) -> Self:
        if "n_estimators" in parameters:
            raise InputError(
                tr("Gradient boosting has no “n_estimators”. Its number of rounds is “max_iter”.")
            )
        return super().configured(parameters)

    @pydantic.field_validator("early_stopping", mode="before")
    @classmethod
    def _as_scikit_learn_writes_it(cls, choice: Any) -> Any:
        return ("on" if choice else "off") if isinstance(choice, bool | np.bool_) else choice

    @classmethod
    def candidates(cls, data: Traits) -> Iterator[Candidate]:
        varied = {"max_features": 0.3, "min_samples_leaf": 5}
        tried: list[dict[str, Any]] = [
            {"max_iter": 150, "learning_rate": 0.05, "max_leaf_nodes": 12, "l2_regularization": 1, **varied},
            {"max_leaf_nodes": 4, **varied},
            {},
        ]
        if data.rows >= 2000:  # enough to tell when to stop
            long = {"max_iter": 1000, "early_stopping": "on", "l2_regularization": 1}
            deep = {**long, "learning_rate": 0.05, "max_leaf_nodes": 63, "max_features": 0.5}
            tried = [{}, long, deep, {**long, "max_leaf_nodes": 6}, tried[0]]
        for settings in tried:
            growth = 1.25 if "early_stopping" in settings else 1  # more rows keep it going for more rounds
            yield Candidate(settings, cost=2 * max(2, data.classes), complexity=5, growth=growth)

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Model]:
        """Friedman (2001), with the Newton steps of Friedman, Hastie and Tibshirani (2000).

        Start every row at the best constant score F. Then in each round, for each output:

        derivatives   g = ∂loss/∂F and h = ∂²loss/∂F² for each row
        tree          keep splitting the leaf that gains most in Σ G² / (H + λ), where G = Σ g and H = Σ h
        step          add -learning_rate × G / (H + λ) to the scores of each leaf's rows
        """
        validating = self.early_stopping == "on" or (
            self.early_stopping == "auto" and len(data) > _LARGE_TABLE
        )
        rows, learnt = set_aside(data, self.validation_fraction if validating else 0, rng)
        pause = [Progress(stage="Preparing")] if len(data) > _SLOW_TO_PREPARE else []
        yield from pause
        outputs, targets = targets_for(data, rows, learnt)
        yield from pause
        bins = yield from binning(data, rows, learnt, self.max_bins, rng)
        space = self._workspace(bins, outputs, targets, learnt)
        space.tree.state["seed"] = rng.integers(2**32)
        training = Training(data, outputs, space, self.max_iter)
        yield from pause

        with training.team.assembled():
            yield from training.measuring(self.tol)
            for _ in range(self.max_iter):
                has_split = False
                for output in range(len(outputs.baseline)):
                    has_split |= yield from training.adding_tree(output)
                    if training.too_large:
                        return training.model("too large")
                if not has_split and self.max_features == 1:
                    return training.model("nothing left to learn")
                yield from training.measuring(self.tol)
                if training.idle_rounds >= self.n_iter_no_change:
                    return training.model("no longer improving")
        return training.model("out of rounds")

    def _workspace(self, bins: Bins, outputs: Outputs, targets: Targets, learnt: int) -> Workspace:
        rows = int(targets.counts.sum())
        fewest_rows = self.min_samples_leaf or min(20, max(1, rows // 10))
        rules = Rules(
            targets.count_mask,
            fewest_rows,
            least_curvature=int(_LEAST_CURVATURE * targets.unit),
            penalty=min(self.l2_regularization / outputs.mean_weight, 1e100) * targets.unit,
            category_rows=min(_CATEGORY_ROWS, max(1, rows // 20)),
            category_penalty=_CATEGORY_ROWS * targets.unit,
        )
        limits = Limits(
            leaves=max(1, min(self.max_leaf_nodes or MOST_LEAVES, learnt, rows // fewest_rows)),
            depth=self.max_depth or MOST_LEAVES,
            columns=math.ceil(self.max_features * len(bins.columns)),
            learning_rate=self.learning_rate,
            longest_step=_LONGEST_STEP if targets.classify else math.inf,
        )
        return workspace_for(bins, targets, learnt, rules, limits)
