"""ID3, C4.5 and CART: one recipe, with three ways to judge a split."""

from collections.abc import Iterator
from typing import Any, ClassVar, Literal

import numpy as np

from fivetribes.algorithms.trees.cost_complexity import (
    best_on_path,
    cost_complexity_cuts,
    cross_validate,
    pruning_path,
)
from fivetribes.algorithms.trees.error_based import ErrorBasedPruner
from fivetribes.algorithms.trees.growing import Grower
from fivetribes.algorithms.trees.layout import Arrays
from fivetribes.algorithms.trees.model import Criterion, Growth, Tree
from fivetribes.algorithms.trees.pruning import (
    description_length_cuts,
    losses_at_nodes,
    pessimistic_cuts,
    reduced_error_cuts,
)
from fivetribes.algorithms.trees.reporting import CROSS_VALIDATING, GROWING, PRUNING, Reporter
from fivetribes.algorithms.trees.sorting import Sample, reweighted, sort_columns, unsorted_sample
from fivetribes.contract.algorithm import Accepts, Classifier, Field, Steps, Supervised
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.evaluation.splits import copy_groups, hold_out
from fivetribes.translation import tr, tr_in

Pruning = Literal["none", "cost-complexity", "error-based", "pessimistic", "reduced-error", "mdl"]

_PRUNING_NAMES = {
    "none": tr_in("pruning", "None"),
    "cost-complexity": tr("Cost-complexity"),
    "error-based": tr("Error-based"),
    "pessimistic": tr("Pessimistic"),
    "reduced-error": tr("Reduced-error"),
    "mdl": tr("Description length"),
}
_FOR_CLASSES_ONLY = ("error-based", "pessimistic", "mdl")
_MOST = 10**9


def _pruning(default: Pruning) -> Any:
    description = tr("How the grown tree is cut back, so that it learns the pattern and not the noise.")
    search = ["none", "cost-complexity"]
    return Field(default, title="Pruning", description=description, labels=_PRUNING_NAMES, search=search)


def _least_in_leaf(default: int) -> Any:
    description = tr("A split must send at least this many rows down each of two branches.")
    search = [1, 2, 5, 10, 20, 50]
    return Field(
        default, title="Fewest rows in a leaf", description=description, search=search, ge=1, le=_MOST
    )


def _of_pruning(method: Pruning, default: Any, **options: Any) -> Any:
    return Field(default, advanced=True, shown_when={"pruning": [method]}, **options)


class TreeLearner(Supervised):
    accepts: ClassVar[Accepts] = Accepts(missing=True, categories=True, unscaled=True, weights=True)

    pruning: Pruning = _pruning("none")
    max_depth: int | None = Field(
        None,
        title="Greatest depth",
        description="The most questions on the way from the root to a leaf.",
        if_none="No limit",
        search=[1, 2, 3, 4, 6, 8, 12, 20],
        ge=1,
        le=_MOST,
    )
    min_samples_leaf: int = _least_in_leaf(1)
    min_samples_split: int = Field(
        2,
        title="Fewest rows to split",
        description="A node with fewer rows than this stays a leaf.",
        advanced=True,
        ge=2,
        le=_MOST,
    )
    min_impurity_decrease: float = Field(
        0.0,
        title="Least gain",
        description="A split's gain, times the fraction of all rows that reach it, must be at least this.",
        advanced=True,
        ge=0,
    )
    max_features: int | None = Field(
        None,
        title="Columns tried per split",
        description="Each node chooses among this many columns, drawn at random.",
        if_none="All",
        advanced=True,
        ge=1,
        le=_MOST,
    )
    ccp_alpha: float | None = _of_pruning(
        "cost-complexity",
        None,
        title=tr("Price of a leaf (alpha)"),
        description=tr(
            "A leaf is kept only if it lowers the error rate, or the mean squared error, by more."
        ),
        if_none=tr("Cross-validate"),
        ge=0,
    )
    pruning_folds: int = _of_pruning(
        "cost-complexity",
        10,
        title=tr("Folds for the price"),
        description=tr("The folds of the cross-validation that chooses the price of a leaf."),
        ge=2,
        le=100,
    )
    one_standard_error: bool = _of_pruning(
        "cost-complexity",
        False,
        title=tr("Prefer a smaller tree"),
        description=tr("Take the smallest tree within one standard error of the best, instead of the best."),
    )
    confidence: float = _of_pruning(
        "error-based",
        0.25,
        title=tr_in("of pruning", "Confidence"),
        description=tr("The chance that a leaf is worse than pruning assumes. Lower values prune more."),
        ge=1e-6,
        le=0.5,
    )
    subtree_raising: bool = _of_pruning(
        "error-based",
        True,
        title=tr("Raise subtrees"),
        description=tr("Let a node's largest branch take its place."),
    )
    validation_fraction: float = _of_pruning(
        "reduced-error",
        0.33,
        title=tr("Rows kept for pruning"),
        description=tr("The fraction of the rows that the tree is pruned on and not grown on."),
        gt=0,
        lt=1,
    )

    def criterion(self, data: Dataset) -> Criterion:
        raise NotImplementedError

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Tree]:
        """Split each node on its best test until its rows agree or are too few, then prune."""
        if not data.classes and self.pruning in _FOR_CLASSES_ONLY:
            raise InputError(
                tr(
                    "{method} pruning works on classes, and “{name}” is a number. "
                    "Choose cost-complexity or reduced-error pruning, or none.",
                    method=_PRUNING_NAMES[self.pruning],
                    name=data.target.name,
                )
            )
        limits = self.model_dump(include=set(Growth.model_fields))
        growth = Growth(criterion=self.criterion(data), **limits)
        weights, held_out = data.repeats(), None
        if self.pruning == "reduced-error" and len(data) > 1:
            distinct, groups = copy_groups(data)
            held = hold_out(data.y[distinct], self.validation_fraction, rng)[1]
            held_out = np.flatnonzero(np.isin(groups, held))
        sample = unsorted_sample(data, weights, held_out)
        report = Reporter(sample, growth, held_out)
        yield report.start()

        yield from report.meanwhile(sort_columns(sample), GROWING)
        cross_validating = self.pruning == "cost-complexity" and self.ccp_alpha is None
        expendable = sample
        if cross_validating:  # the folds will need the sorted lists too
            expendable = yield from report.meanwhile(reweighted(sample, sample.weights), GROWING)
        tree = yield from report.growing(Grower(expendable, growth, int(rng.integers(2**62))))
        del expendable
        if not tree.nodes["branches"][0]:
            return report.model()

        if self.pruning == "cost-complexity":
            alpha = self.ccp_alpha
            if alpha is None:
                alpha = yield from self._best_alpha(tree, sample, growth, report, rng)
            report.note_alpha(alpha)
            yield from report.cutting(cost_complexity_cuts(tree, alpha))
        elif self.pruning == "error-based":
            yield from report.changing(ErrorBasedPruner(tree, sample, self.confidence, self.subtree_raising))
        elif self.pruning == "pessimistic":
            yield from report.cutting(pessimistic_cuts(tree))
        elif self.pruning == "mdl":
            cuts = description_length_cuts(tree, len(data.features), len(data.classes), growth.multiway)
            yield from report.cutting(cuts)
        elif held_out is not None:
            losses, _ = yield from report.meanwhile(losses_at_nodes(tree, data, held_out, weights), PRUNING)
            yield from report.cutting(reduced_error_cuts(tree, losses), losses / weights[held_out].sum())
        return report.model()

    def _best_alpha(
        self, tree: Arrays, sample: Sample, growth: Growth, report: Reporter, rng: np.random.Generator
    ) -> Steps[float]:
        path = pruning_path(tree)
        folds = cross_validate(sample, growth, path, self.pruning_folds, rng)
        losses, standard_errors = yield from report.meanwhile(folds, CROSS_VALIDATING)
        best = best_on_path(losses, standard_errors, self.one_standard_error)
        report.note_unseen(path.leaves, losses, best)
        return float(path.alphas[best])


class ID3(TreeLearner, Classifier):
    """Tests the column with the highest information gain, H(rows) - Σ (|branch| / |rows|) H(branch).

    A category gets a branch per value. Numbers and gaps, which the paper leaves open, are handled as in C4.5.
    Quinlan, "Induction of decision trees" (1986).
    """

    @classmethod
    def candidates(cls, data: Traits) -> Iterator[Candidate]:
        yield from ()  # C4.5 is the same with pruning

    def criterion(self, data: Dataset) -> Criterion:
        return "gain"


class C45(TreeLearner, Classifier):
    """Of the tests with at least average gain, takes that with the highest ratio of gain to H(branch sizes).

    A threshold's gain is charged log2(thresholds possible) / rows. A row with a gap goes down every branch in
    part. Quinlan, "C4.5: Programs for Machine Learning" (1993) and, for release 8, "Improved use of
    continuous attributes in C4.5" (1996).
    """

    pruning: Pruning = _pruning("error-based")
    min_samples_leaf: int = _least_in_leaf(2)

    @classmethod
    def candidates(cls, data: Traits) -> Iterator[Candidate]:
        yield Candidate(cost=1, complexity=2, growth=1.2)

    def criterion(self, data: Dataset) -> Criterion:
        return "gain-ratio"


class CART(TreeLearner):
    """Splits in two, by threshold or subset of values, to lower Gini impurity, 1 - Σ p², or squared error.

    A row with a gap follows a surrogate test on another column. Breiman, Friedman, Olshen and Stone,
    "Classification and Regression Trees" (1984).
    """

    pruning: Pruning = _pruning("cost-complexity")

    @classmethod
    def candidates(cls, data: Traits) -> Iterator[Candidate]:
        yield Candidate({"pruning": "none", "max_depth": 3}, cost=0.5, complexity=1, growth=1.1)
        yield Candidate(cost=8, complexity=2, growth=1.2)

    def criterion(self, data: Dataset) -> Criterion:
        return "gini" if data.classes else "squared-error"
