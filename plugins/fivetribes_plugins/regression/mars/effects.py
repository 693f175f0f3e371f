"""What one column adds to a MARS model's prediction."""

from dataclasses import dataclass

import numpy as np

from fivetribes.algorithms.regression.mars.model import Splines

_BAND = (10, 90)  # percentiles
_POINTS = 30


@dataclass(frozen=True)
class Effect:
    """Heights are measured from the column's average effect on the rows."""

    x: np.ndarray  # positions along a number, or category codes
    mean: np.ndarray
    band: np.ndarray | None  # low and high, where the shape depends on other columns
    knots: np.ndarray
    at_rows: np.ndarray


def effect_of(model: Splines, source: int, X: np.ndarray) -> Effect:
    """Each term is this column's factor times the rest, so no prediction is made twice."""
    terms = [term for term in range(len(model.terms)) if source in model.sources(term)]
    own = [model.terms[term].factors[model.sources(term).index(source)] for term in terms]
    knots = np.unique([model.knot(factor) for factor in own if factor.shape != "straight"])
    known = np.append(X[:, source][~np.isnan(X[:, source])], knots)
    if (categories := model.features[source].categories) is not None:
        x = np.arange(len(categories), dtype=np.float64)
    else:
        x = np.union1d(np.linspace(known.min(), known.max(), _POINTS) if len(known) else [0.0], knots)
    along = np.broadcast_to(x[:, None], (len(x), X.shape[1]))
    shapes, rests, at_rows = [], [], np.zeros(len(X))
    for term, factor in zip(terms, own, strict=True):
        rest = np.full(len(X), model.coefficients[term] * model.unit)
        for other in model.terms[term].factors:
            rest *= 1 if other is factor else other.of(model.inputs[other.input].values(X))
        here = factor.of(model.inputs[factor.input].values(X))
        shapes.append(factor.of(model.inputs[factor.input].values(along)) - here.mean())
        rests.append(rest)
        at_rows += (here - here.mean()) * rest.mean()
    mean, band = np.mean(rests, axis=1) @ np.array(shapes), None
    if categories is None and any(len(model.sources(term)) > 1 for term in terms):
        band = np.percentile(np.transpose(rests) @ np.array(shapes), _BAND, axis=0)
    return Effect(x, mean, band, knots, at_rows)
