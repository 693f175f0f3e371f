"""A fitted MARS model: a sum of terms, which can be read as a formula."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Literal

import numpy as np

from fivetribes.algorithms.regression.linear.design import INTERCEPT
from fivetribes.algorithms.regression.mars.inputs import MOST_CATEGORIES, Input
from fivetribes.algorithms.regression.mars.terms import Factor, Term
from fivetribes.contract.model import Feature, Model
from fivetribes.contract.soundness import finite, is_array, require, within
from fivetribes.data.preparation.discretising import category_name
from fivetribes.translation import marked, tr
from fivetribes.words import counted, listed, short_number

Ending = Literal["unfinished", "no gain", "term limit"]

_DIGITS, _KNOT_DIGITS = 6, 12
_MOST_LINES = 60


class Splines(Model):
    features: tuple[Feature, ...]
    target: str
    inputs: tuple[Input, ...]
    terms: tuple[Term, ...]  # the constant first
    coefficients: np.ndarray  # from the inputs' units to `unit`
    unit: float
    losses: np.ndarray  # the R² that would be lost without each term
    r2: float
    # Rows of a number of terms and its GCV, in `unit` squared. It is infinite where there are too few rows.
    growing: np.ndarray
    pruning: np.ndarray
    ending: Ending

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.sum_of(range(len(self.terms)), X)

    def sum_of(self, positions: Sequence[int], X: np.ndarray) -> np.ndarray:
        """What these terms add to each row's prediction."""
        column_of, total = cache(lambda line: self.inputs[line].values(X)), np.zeros(len(X))
        for position in positions:
            total += self.terms[position].values(column_of, self.coefficients[position])
        return total * self.unit

    def work_per_row(self) -> int:
        return 30 * len(self.terms)

    def sources(self, position: int) -> list[int]:
        """The columns that a term uses."""
        return [self.inputs[factor.input].source for factor in self.terms[position].factors]

    def used(self) -> list[int]:
        """The columns that any term uses, in the order that they came in."""
        return list(dict.fromkeys(each for term in range(len(self.terms)) for each in self.sources(term)))

    @property
    def gcv(self) -> float:
        """In the target's units, squared."""
        by_size = dict([*self.growing.tolist(), *self.pruning.tolist()])
        return by_size.get(len(self.terms), math.inf) * self.unit * self.unit

    def coefficient(self, position: int) -> float:
        """In the data's own units."""
        value = float(self.coefficients[position]) * self.unit
        for factor in self.terms[position].factors:
            value /= self.inputs[factor.input].unit
        return value

    def knot(self, factor: Factor) -> float:
        return factor.knot * self.inputs[factor.input].unit

    def name(self, position: int, digits: int = _KNOT_DIGITS, say: Callable[..., str] = str.format) -> str:
        """In English, as in a summary. To show it, `say` is `tr`."""
        factors = self.terms[position].factors
        return " * ".join(self._written(factor, digits, say) for factor in factors) or say(INTERCEPT)

    def _written(self, factor: Factor, digits: int, say: Callable[..., str]) -> str:
        read = self.inputs[factor.input]
        name, categories = self.features[read.source].name, self.features[read.source].categories or ()
        if read.kind == "gap":
            return say(marked("[{name} is missing]"), name=name)
        if read.kind != "number":
            return f"[{name} = {category_name(categories, read.category, say)}]"
        if factor.shape == "straight":
            return name
        knot = self.knot(factor)
        size = f"{abs(knot):.{digits if abs(knot) < 10**digits else _KNOT_DIGITS}g}"
        if factor.shape == "above":
            return f"max(0, {name} {'+' if knot < 0 else '-'} {size})"
        return f"max(0, {'-' if knot < 0 else ''}{size} - {name})"

    def formula(self) -> list[str]:
        """A line for each term."""
        lines = [f"{self.target} = {self.coefficient(0):.{_DIGITS}g}"]
        for position in range(1, len(self.terms)):
            value = self.coefficient(position)
            lines.append(f"{'-' if value < 0 else '+'} {abs(value):.{_DIGITS}g} * {self.name(position)}")
        return lines

    def fills(self) -> dict[str, float]:
        """What a gap counts as, for the numbers in use that had gaps."""
        gappy = {each.source for each in self.inputs if each.kind == "gap"}.intersection(self.used())
        numbers = (each for each in self.inputs if each.kind == "number" and each.source in gappy)
        return {self.features[each.source].name: each.fill * each.unit for each in numbers}

    def summary(self) -> dict[str, Any]:
        return {
            "terms": len(self.terms),
            "gcv": _if_finite(self.gcv),
            "r2": self.r2,
            "forward_terms": int(self.growing[-1, 0]),
            "selected": [self.features[source].name for source in self.used()],
            "coefficients": {
                self.name(at): _if_finite(self.coefficient(at)) for at in range(len(self.terms))
            },
            "formula": " ".join(self.formula()),
        }

    def caption(self) -> str:
        return counted(len(self.terms), "term")

    def text(self) -> str:
        first, *rest = self.formula()
        lines = [first, *(f"    {line}" for line in rest[:_MOST_LINES])]
        if len(rest) > _MOST_LINES:
            lines.append("    " + tr("… and {terms}", terms=counted(len(rest) - _MOST_LINES, "more term")))
        gcv = tr("GCV {gcv}, ", gcv=short_number(self.gcv)) if finite(self.gcv) else ""
        terms, grown = self.caption(), self.growing[-1, 0]
        lines += [
            "",
            tr(
                "{terms} kept of {grown:.0f}; {gcv}training R² {r2:.4f}",
                terms=terms,
                grown=grown,
                gcv=gcv,
                r2=self.r2,
            ),
        ]
        if any(self.inputs[factor.input].kind != "number" for term in self.terms for factor in term.factors):
            lines.append(tr("A statement in square brackets is 1 where it is true, and 0 elsewhere."))
        lines += [
            tr("A gap in {name} counts as {fill}.", name=name, fill=format(fill, f".{_DIGITS}g"))
            for name, fill in self.fills().items()
        ]
        return "\n".join(lines)

    def notes(self) -> list[str]:
        notes = []
        if self.ending != "unfinished" and len(self.terms) == 1:
            notes.append(tr("No term was worth its cost, so every row is given the average."))
        elif self.ending == "term limit" and len(self.terms) == self.growing[-1, 0] and len(self.pruning):
            notes.append(
                tr(
                    "All {count} terms that were allowed are in use. Allowing more may help.",
                    count=len(self.terms),
                )
            )
        marks = np.bincount([each.source for each in self.inputs if each.kind == "category"], minlength=1)
        full = (self.features[source] for source in np.flatnonzero(marks == MOST_CATEGORIES))
        if crowded := [each.name for each in full if len(each.categories or ()) > MOST_CATEGORIES]:
            notes.append(
                tr(
                    "Only the {most_categories} commonest values of {crowded} are told apart.",
                    most_categories=MOST_CATEGORIES,
                    crowded=listed(crowded),
                )
            )
        return notes

    def verify(self) -> None:
        size = len(self.terms)
        sized = size and all(is_array(each, np.float64, size) for each in (self.coefficients, self.losses))
        require(sized and finite(self.coefficients, self.losses, self.unit), "its coefficients are garbled")
        require(all(each.suits(self.features) for each in self.inputs), "its inputs are garbled")
        factors = [factor for term in self.terms for factor in term.factors]
        sound = all(within(each.input, 0, len(self.inputs)) and finite(each.knot) for each in factors)
        require(sound and not self.terms[0].factors, "its terms are garbled")
        for path in (self.growing, self.pruning):
            sound = is_array(path, np.float64, path.size // 2, 2) and within(path[:, 0], 1, 1000)
            require(sound and self.growing.size and (path[:, 1] >= 0).all(), "its history is garbled")

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        require(tuple(features) == self.features, "its inputs are not the data's")
        require(target.categories is None, "it predicts a number, not a class")


def _if_finite(value: float) -> float | None:
    return value if math.isfinite(value) else None
