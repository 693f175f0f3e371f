"""The directions through a run's prepared rows that can be an axis of its map."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from fivetribes.contract.model import Feature
from fivetribes.data.exploring.components import main_directions
from fivetribes.data.exploring.sampling import sample
from fivetribes.data.preparation.encoding import Output
from fivetribes.running.run import Run
from fivetribes.translation import tr

COMPONENTS = (tr("Component 1"), tr("Component 2"))
_ROWS_LOOKED_AT = 20_000


@dataclass(frozen=True, eq=False)
class Direction:
    """A prepared row lies at `(row[columns] - centre) @ weights + offset`, in the feature's own units."""

    feature: Feature
    columns: np.ndarray
    weights: np.ndarray
    offset: float = 0.0
    centre: np.ndarray | float = 0.0
    share: float | None = None  # of the variance, for a principal component

    def of(self, X: np.ndarray) -> np.ndarray:
        centred = X[:, self.columns] - self.centre
        if self.share is not None:
            centred[np.isnan(centred)] = 0
        return centred @ self.weights + self.offset


def directions_of(run: Run) -> dict[str, Direction]:
    """By name: the principal components where over two columns vary, then the columns in the file's order."""
    prepared, outputs = run.prepared, run.preparation.outputs
    outputs = outputs or tuple(Output(feature=f, source=at) for at, f in enumerate(prepared.features))
    stages = [stage for stage in run.preparation.stages if stage]
    inputs = codes.features if (codes := run.preparation.codes) else run.dataset.features
    sources = [derived.feature for derived in stages[-1]] if stages else inputs
    columns = []
    for source, alike in groupby(enumerate(outputs), lambda each: each[1].source):
        made = dict(alike)
        if indicators := {at: output for at, output in made.items() if output.category is not None}:
            columns.append(_category(sources[source], indicators, len(indicators) < len(made)))
        else:
            ((at, output),) = made.items()
            columns.append(
                Direction(output.feature, np.array([at]), np.array([output.spread]), output.centre)
            )
    X = prepared.X[sample(len(prepared), len(outputs), _ROWS_LOOKED_AT)]
    known, varying = ~np.isnan(X).all(axis=0), np.fmin.reduce(X) < np.fmax.reduce(X)
    order = {column.name: at for at, column in enumerate(run.source.columns)}  # type: ignore[union-attr]
    columns.sort(key=lambda each: (not varying[each.columns].any(), order.get(each.feature.name, len(order))))
    if sum(varying[each.columns].any() for each in columns) > 2:
        columns[:0] = _components(X, np.flatnonzero(varying), run.algorithm.accepts.unscaled)
    return {each.feature.name: each for each in columns if known[each.columns].all()}


def _category(feature: Feature, indicators: dict[int, Output], with_others: bool) -> Direction:
    """Its 0/1 columns as one axis again. Rows that have a 0 in them all lie first."""
    categories, first = feature.categories or (), next(iter(indicators.values()))
    names = [categories[output.category or 0] for output in indicators.values()]
    rest = [categories[0] if len(categories) == 2 else tr("others")] * (first.of_two or with_others)
    places = np.arange(len(names), dtype=np.float64) + len(rest)
    return Direction(Feature(name=feature.name, categories=(*rest, *names)), np.array([*indicators]), places)


def _components(X: np.ndarray, columns: np.ndarray, standardise: bool) -> list[Direction]:
    """In the space that the algorithm measures in, unless it has its own way with units."""
    X = X[:, columns]
    sizes = np.nanmax(np.abs(X), axis=0 if standardise else None)  # so that no square overflows
    middles = np.nanmean(X / sizes, axis=0)
    centred = np.nan_to_num(X / sizes - middles)
    spreads = centred.std(axis=0) if standardise else 1.0
    shares, loadings = main_directions((centred / spreads).T, len(COMPONENTS))
    weights = loadings / (spreads * sizes) if standardise else loadings
    return [
        Direction(Feature(name=name), columns, each, centre=middles * sizes, share=share)
        for name, each, share in zip(COMPONENTS, weights, shares.tolist(), strict=False)
    ]
