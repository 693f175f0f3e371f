"""Filling gaps, encoding categories and scaling where an algorithm needs it, fitted on training rows."""

from dataclasses import replace

import numpy as np

from fivetribes.contract.algorithm import Algorithm
from fivetribes.contract.model import Feature, Record
from fivetribes.data.dataset import Dataset

MOST_INDICATORS = 50  # per category column, commonest values first; bounds memory


class Output(Record):
    """One prepared column: `(input - centre) / spread`, or whether the input equals `category`."""

    feature: Feature
    source: int
    fill: float | None = None
    category: int | None = None
    centre: float = 0.0
    spread: float = 1.0


class Preparation(Record):
    outputs: tuple[Output, ...] | None = None  # None: the algorithm takes the data as it is

    def transform(self, X: np.ndarray) -> np.ndarray:
        if self.outputs is None:
            return X
        prepared = np.empty((len(X), len(self.outputs)), order="F")
        for output, column in zip(self.outputs, prepared.T, strict=True):
            values = X[:, output.source]
            if output.fill is not None and (gaps := np.isnan(values)).any():
                values = np.where(gaps, output.fill, values)
            if output.category is None:
                np.subtract(values, output.centre, out=column)
                column *= 1 / output.spread
            else:
                column[:] = values == output.category
        return prepared

    def apply(self, data: Dataset) -> Dataset:
        if self.outputs is None:
            return data
        return replace(data, X=self.transform(data.X), features=tuple(out.feature for out in self.outputs))


def fit_preparation(data: Dataset, algorithm: Algorithm) -> Preparation:
    accepts = algorithm.accepts
    scale = bool(getattr(algorithm, "scale", not accepts.unscaled))
    if accepts.missing and accepts.categories and not scale:
        return Preparation()
    outputs: list[Output] = []
    for source, feature in enumerate(data.features):
        values, weights = data.X[:, source], data.weights
        if (gaps := np.isnan(values)).any():
            values, weights = values[~gaps], None if weights is None else weights[~gaps]
        if feature.categories is None:
            mean, spread = _mean_and_spread(values, weights)
            fill = None if accepts.missing else mean
            centre, spread = (mean, spread) if scale else (0.0, 1.0)
            outputs.append(Output(feature=feature, source=source, fill=fill, centre=centre, spread=spread))
            continue
        counts = np.bincount(values.astype(np.int64), weights, minlength=1)
        fill = None if accepts.missing else float(counts.argmax())
        if accepts.categories:
            outputs.append(Output(feature=feature, source=source, fill=fill))
            continue
        for code in _indicated(counts):
            indicator = Feature(name=f"{feature.name}={feature.categories[code]}")
            outputs.append(Output(feature=indicator, source=source, fill=fill, category=code))
    return Preparation(outputs=tuple(outputs))


def _mean_and_spread(values: np.ndarray, weights: np.ndarray | None) -> tuple[float, float]:
    if not len(values):
        return 0.0, 1.0
    mean = float(values.mean() if weights is None else np.average(values, weights=weights))
    squares = np.square(values - mean)
    spread = float(np.sqrt(squares.mean() if weights is None else np.average(squares, weights=weights)))
    # Rounding leaves a constant column a tiny spread, which scaling would blow up.
    return mean, spread if spread > 1e-13 * abs(mean) else 1.0


def _indicated(counts: np.ndarray) -> list[int]:
    """The values that get a 0/1 column. Of two values, one says it all."""
    commonest = np.argsort(-counts, kind="stable")[:MOST_INDICATORS]
    present = sorted(commonest[counts[commonest] > 0].tolist())
    return present[1:] if len(present) == 2 else present
