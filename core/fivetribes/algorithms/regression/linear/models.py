"""What least squares, logistic regression and stepwise selection learn."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

import numpy as np

from fivetribes.algorithms.regression.linear import wording
from fivetribes.algorithms.regression.linear.blocks import Layout, by_column
from fivetribes.algorithms.regression.linear.design import Design
from fivetribes.algorithms.regression.linear.inference import Coefficients, coefficients_of, plain
from fivetribes.algorithms.regression.linear.records import Moves, Path
from fivetribes.algorithms.regression.linear.surveying import Omissions
from fivetribes.contract.model import Feature, Model
from fivetribes.contract.soundness import finite, is_array, require, within
from fivetribes.translation import tr
from fivetribes.words import counted, short_number

_CELLS_PER_BLOCK = 60_000

Ending = Literal[
    "unfinished", "fitted", "exact", "wide", "separated", "partly separated", "large", "unsettled"
]


class LinearModel(Model):
    target: Feature
    design: Design
    weights: np.ndarray  # equations by terms, for the design's z
    means: np.ndarray  # of the terms; they stand in for gaps
    errors: np.ndarray | None = None  # as `weights`, in the columns' own units; NaN where there is none
    rows: int
    omissions: Omissions
    ending: Ending = "unfinished"
    penalty: Literal["none", "ridge", "lasso"] = "none"
    strength: float = 0.0  # alpha or C
    figures: dict[str, float] = {}  # noqa: RUF012 (pydantic copies it)
    moves: Moves | None = None  # of stepwise selection

    def verify(self) -> None:
        shape = (len(self.equations), len(self.design))
        sound = is_array(self.weights, np.float64, *shape) and is_array(self.errors, np.float64, *shape)
        sound = sound and is_array(self.means, np.float64, shape[1])
        require(sound and finite(self.weights, self.means), "its coefficients are garbled")

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        require((self.design.features, self.target) == (tuple(features), target), "it is for other columns")

    @property
    def equations(self) -> list[str]:
        """What each row of `weights` predicts."""
        return [self.target.name]

    def table(self) -> Coefficients:
        raise NotImplementedError

    def _scores(self, X: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        layout = Layout(self.design, self.means)
        size = max(64, _CELLS_PER_BLOCK // (X.shape[1] + len(layout.dense) // 4 + len(self.weights)))
        for first in range(0, len(X), size):
            columns = by_column(X[first : first + size])
            yield (
                slice(first, first + size),
                layout.block(columns, slice(0, columns.shape[1])).scores(self.weights),
            )

    def work_per_row(self) -> int:
        return self.weights.size

    def summary(self) -> dict[str, Any]:
        return {
            **self.table().summary(),
            "aic": None,
            **{key: plain(value) for key, value in self.figures.items()},
            "n": self.rows,
            "rows_left_out": self.omissions.rows,
            "columns_left_out": list(self.omissions.sparse),
            "collinear": [*self.omissions.constant, *self.omissions.collinear],
            **(self.moves.summary() if self.moves else {}),
        }

    def caption(self) -> str:
        if self.moves:
            return tr(
                "{chosen:,} of {columns}",
                chosen=len(self.moves.selected),
                columns=counted(len(self.design.features), "column"),
            )
        terms = counted(int(self.weights[:, 1:].any(axis=0).sum()), "term")
        return (
            terms
            if self.penalty == "none"
            else tr("{penalty}, {terms}", penalty=wording.PENALTIES[self.penalty], terms=terms)
        )

    def text(self) -> str:
        return wording.written_out(self)

    def notes(self) -> list[str]:
        return wording.notes_on(self)


class LeastSquaresModel(LinearModel):
    """The prediction is `centre` + `spread` × the weighted sum."""

    centre: float
    spread: float
    path: Path | None = None

    def verify(self) -> None:
        super().verify()
        require(self.target.categories is None and finite(self.centre, self.spread), "its target is garbled")
        require(not self.path or within(self.path.terms, 1, len(self.design)), "its path names other terms")

    def predict(self, X: np.ndarray) -> np.ndarray:
        answers = np.empty(len(X))
        for part, scores in self._scores(X):
            answers[part] = self.centre + self.spread * scores[0]
        return answers

    def table(self) -> Coefficients:
        estimates = self.design.in_units(self.weights) * self.spread
        estimates[0, 0] += self.centre
        return coefficients_of(self, estimates, self.rows - len(self.design))

    def summary(self) -> dict[str, Any]:
        return super().summary() | ({} if self.penalty == "none" else {"alpha": self.strength})

    def caption(self) -> str:
        share = self.figures.get("r_squared", np.nan)
        return super().caption() + (
            tr(", R² {share}", share=short_number(share, 3)) if np.isfinite(share) else ""
        )


class LogisticModel(LinearModel):
    """With one equation fewer than `classes`, the first class scores 0 and the others are set against it."""

    classes: np.ndarray  # those that had rows
    separating: tuple[str, ...] = ()  # the terms whose estimates would be infinite

    def verify(self) -> None:
        classes, count = self.classes, self.classes.size
        known = count and is_array(classes, np.int64, count)
        require(known and within(classes, 0, len(self.target.categories or ())), "its classes are garbled")
        require(self.weights.shape[:1] in ((count,), (count - 1,)), "it has too few equations")
        super().verify()

    @property
    def equations(self) -> list[str]:
        return self.class_names[len(self.classes) - len(self.weights) :]

    @property
    def class_names(self) -> list[str]:
        return [(self.target.categories or ())[code] for code in self.classes]

    @property
    def reference(self) -> str | None:
        return self.class_names[0] if len(self.weights) < len(self.classes) else None

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        chances = np.zeros((len(self.target.categories or ()), len(X)))
        for part, scores in self._scores(X):
            if len(scores) < len(self.classes):
                scores = np.vstack([np.zeros(scores.shape[1]), scores])
            odds = np.exp(scores - scores.max(axis=0))
            chances[self.classes, part] = odds / odds.sum(axis=0)
        return chances.T

    def table(self) -> Coefficients:
        return coefficients_of(self, self.design.in_units(self.weights), None)

    def summary(self) -> dict[str, Any]:
        return super().summary() | {
            "reference_class": self.reference,
            "positive_class": self.equations[0] if len(self.classes) == 2 else None,
            "converged": self.ending not in ("unfinished", "unsettled"),
            "separated": self.ending in ("separated", "partly separated", "wide"),
        }

    def caption(self) -> str:
        return super().caption() + tr(", separated") * ("separated" in self.ending)
