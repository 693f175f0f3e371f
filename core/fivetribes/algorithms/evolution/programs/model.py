"""The formulas that genetic programming found, and the one that predicts."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from fivetribes.algorithms.evolution.programs.expression import Expression
from fivetribes.algorithms.evolution.programs.weighting import softmax
from fivetribes.contract.model import ColumnModel, Feature, Record
from fivetribes.contract.soundness import finite, is_array, require, within
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, exact_number, flush_right, percent, short_number

_MOST_CLASSES_WRITTEN = 12


class Formula(Record):
    expressions: tuple[Expression, ...]  # one for a number; for classes, each one's score
    error: float  # on the training rows

    @property
    def size(self) -> int:
        """The nodes of its tree. Classes share their terms, so only the largest counts."""
        return max(each.size for each in self.expressions)


@np.errstate(all="ignore")
def values_of(expressions: Sequence[Expression], columns: np.ndarray) -> np.ndarray:
    """Expressions by rows."""
    values = np.empty((len(expressions), columns.shape[1]))
    for row, expression in zip(values, expressions, strict=True):
        row[:] = expression.values(columns)
    return values


class Formulas(ColumnModel):
    front: tuple[Formula, ...]  # a constant, and then ever larger and more accurate formulas
    suggested: int
    chosen: int
    measure: Literal["rmse", "relative", "log-loss"]
    exact: bool  # the last of the front fits every row
    generations: int
    sampled: int  # the rows that it learnt from, or 0 for all

    @property
    def formula(self) -> Formula:
        return self.front[self.chosen]

    def labelled(self, formula: Formula, typeset: bool = False) -> list[tuple[str, Expression]]:
        """The expressions worth showing, and what each gives."""
        return [(self.target.name, formula.expressions[0])]

    def lines(self, formula: Formula, typeset: bool = False) -> list[str]:
        names = [feature.name for feature in self.features]
        return [
            f"{label} = {each.written(names, typeset)}" for label, each in self.labelled(formula, typeset)
        ]

    def written(self, formula: Formula) -> str:
        """On one line. A single expression needs no label."""
        shown, names = self.labelled(formula), [feature.name for feature in self.features]
        return "; ".join(self.lines(formula)) if len(shown) > 1 else shown[0][1].written(names)

    @property
    def error_title(self) -> str:
        return {"rmse": "RMSE", "relative": tr("Error in %"), "log-loss": tr("Log-loss")}[self.measure]

    def error_text(self, formula: Formula) -> str:
        if self.exact and formula is self.front[-1]:
            return tr_in("fit", "exact")
        if self.measure == "relative":
            return percent(formula.error) if formula.error > 1e-4 else f"{100 * formula.error:.1g}%"
        return short_number(formula.error)

    def remark(self) -> str:
        """What the formula leaves unsaid."""
        if not self._may_be_undefined():
            return ""
        return tr(
            "Where this has no finite value, it predicts {value}.",
            value=exact_number(self.front[0].expressions[0].value),
        )

    def _may_be_undefined(self) -> bool:
        nodes = self.formula.expressions[-1].nodes()
        return any(n.kind in ("quotient", "log", "exp") or (n.kind == "power" and n.value % 1) for n in nodes)

    def _values(self, X: np.ndarray) -> np.ndarray:
        values = values_of(self.formula.expressions, np.asarray(X).T)
        constants = np.array([[each.value] for each in self.front[0].expressions])
        return np.where(np.isfinite(values).all(axis=0), values, constants)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self._values(X)[0]

    def work_per_row(self) -> int:
        return 20 * self.formula.size * len(self.formula.expressions)

    def verify(self) -> None:
        require(within(np.array([self.chosen, self.suggested]), 0, len(self.front)), "it has no formula")
        count = len(self.front[0].expressions)
        require(count and all(len(each.expressions) == count for each in self.front), "a formula is missing")
        require(finite(*(each.error for each in self.front)), "its errors are garbled")
        nodes = (node for formula in self.front for each in formula.expressions for node in each.nodes())
        columns = np.array([node.value for node in nodes if node.kind == "column"])
        require(within(columns, 0, len(self.features)), "its formula names a column that does not exist")

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        super().verify_for(features, target)
        require(self.has_probabilities == bool(self.classes), "its model is for another kind of target")

    def caption(self) -> str:
        return counted(self.formula.size, "node")

    def summary(self) -> dict[str, Any]:
        front = [
            {"formula": self.written(each), "size": each.size, "error": each.error} for each in self.front
        ]
        return front[self.chosen] | {
            "otherwise": self.written(self.front[0]),
            "measure": self.measure,
            "generations": self.generations,
            "front": front,
        }

    def notes(self) -> list[str]:
        notes = [
            tr("It learnt from a random {sampled:,} rows. “Most rows” changes that.", sampled=self.sampled)
        ] * bool(self.sampled)
        if self.suggested == self.chosen == 0 and self.generations:
            notes.append(
                tr("No formula that was found explains more than chance would, so it uses a constant.")
            )
        return notes

    def text(self) -> str:
        lines = self.lines(self.formula)
        if (more := len(lines) - _MOST_CLASSES_WRITTEN) > 0:
            lines[_MOST_CLASSES_WRITTEN:] = [tr("… and {count:,} more", count=more)]
        lines += [
            *filter(None, [self.remark()]),
            "",
            flush_right([tr("Size"), self.error_title], (6, 12)) + "  " + tr("Best formula of that size"),
        ]
        for formula in self.front:
            mark, written = "*" if formula is self.formula else " ", self.written(formula)
            written = written if len(written) <= 78 else written[:77] + "…"
            figures = flush_right([str(formula.size), self.error_text(formula)], (5, 12))
            lines.append(f"{mark}{figures}  {written}")
        return "\n".join(lines)


class ClassFormulas(Formulas):
    present: np.ndarray  # the class of each expression; the first one's score is 0

    def labelled(self, formula: Formula, typeset: bool = False) -> list[tuple[str, Expression]]:
        shown = [
            (self.classes[code], each) for code, each in zip(self.present, formula.expressions, strict=True)
        ]
        label = tr("score({name})") if typeset else "score({name})"  # plain formulas are for programs too
        return [(label.format(name=name), each) for name, each in shown[1:] or shown]

    def remark(self) -> str:
        remark = tr("“{name}” scores 0, and the highest score wins.", name=self.classes[self.present[0]])
        return remark + tr(" With no finite score, the commonest class does.") * self._may_be_undefined()

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.present[self._values(X).argmax(axis=0)]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        chances = np.zeros((len(X), len(self.classes)))
        with np.errstate(over="ignore"):
            chances[:, self.present] = softmax(self._values(X)).T
        return chances

    def verify(self) -> None:
        super().verify()
        sound = is_array(self.present, np.int64, len(self.formula.expressions))
        require(sound and within(self.present, 0, len(self.classes)), "it names a class that does not exist")
