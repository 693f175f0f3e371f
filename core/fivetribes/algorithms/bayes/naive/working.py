"""The terms of Bayes' rule for one row, by the counts so far."""

from math import floor, log, pi

import numpy as np

from fivetribes.algorithms.bayes.naive.evidence import evidence_for
from fivetribes.algorithms.bayes.naive.likelihoods import Bells
from fivetribes.algorithms.bayes.naive.model import NaiveBayesModel
from fivetribes.contract.working import MOST_LINES, Working, figure, summed
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr
from fivetribes.words import counted, quoted, short_number

_MOST_CLASSES = 6
_LARGEST_LOG = 700  # past this, a float cannot hold the product


def bayes_working(model: NaiveBayesModel, data: Dataset, counted_rows: int) -> Working:
    """For the row that was counted last."""
    so_far, row = counted(counted_rows, "row"), data.X[counted_rows - 1 : counted_rows]
    if np.count_nonzero(model.sizes) < 2:
        return Working(
            tr("After {rows} it has met only one class, so it would always answer that.", rows=so_far)
        )
    evidence, chances = evidence_for(model, row), model.predict_proba(row)[0]
    logs = evidence.logs + np.array([_constant(model, column) for column in evidence.columns])[:, None]
    products, best = evidence.log_priors + logs.sum(axis=0), evidence.answer
    shown = np.sort(np.argsort(-products, kind="stable")[: min(_MOST_CLASSES, np.count_nonzero(model.sizes))])
    terms = [(name, *np.exp(each[shown])) for name, each in zip(evidence.names, logs, strict=True)]
    rows = [
        (tr("Prior"), *model.priors[shown]),
        *terms[: MOST_LINES - 3],
        (tr("Product"), *map(_from_log, products[shown])),
        (tr("Probability"), *chances[shown]),
    ]
    sentence = tr(
        "With {rows} counted, it tries row {number:,}. For each class it multiplies the prior by the "
        "likelihood of each input, and {name} comes out highest.",
        rows=so_far,
        number=1 + int(counted_rows - 1 if data.rows is None else data.rows[counted_rows - 1]),
        name=quoted(model.classes[best]),
    )
    factors = summed([figure(model.priors[best]), *map(figure, np.exp(logs[:, best]))], 7, " × ")
    own, every = _spelt(products[best]), summed([_spelt(each) for each in products[model.sizes > 0]], 4)
    formulas = [
        f"{model.classes[best]}: {factors} = {own}",
        f"P({model.classes[best]}) = {own} / ({every}) = {figure(chances[best])}",
    ]
    return Working(sentence, formulas, (tr("Term"), *(model.classes[code] for code in shown)), rows)


def _constant(model: NaiveBayesModel, column: int) -> float:
    """What the model leaves out of a bell curve's log density, since it is the same for every class."""
    part, at = model.place_of(column)
    return log(part.scales[at]) - log(2 * pi) / 2 if isinstance(part, Bells) else 0.0


def _from_log(value: float) -> str | float:
    if abs(value) < _LARGEST_LOG or not np.isfinite(value):
        return float(np.exp(value))
    power = floor(digits := value / log(10))
    return f"{10 ** (digits - power):.3g}e{power}"


def _spelt(value: float) -> str:
    number = _from_log(value)
    return number if isinstance(number, str) else short_number(number)
