"""The last stage: filling gaps, turning categories into numbers, and scaling."""

from dataclasses import dataclass

import numpy as np

from fivetribes.contract.algorithm import Algorithm
from fivetribes.contract.model import Feature
from fivetribes.contract.pauses import Pauses
from fivetribes.data.dataset import Dataset
from fivetribes.data.preparation.derived import Derived, known_values
from fivetribes.data.preparation.recipe import Recipe
from fivetribes.data.texts import Texts


class Output(Derived):
    """With gaps filled: `(input - centre) / spread`, whether it is `category`, or its `lookup` entry."""

    fill: float | None = None
    centre: float = 0.0
    spread: float = 1.0
    category: int | None = None
    lookup: np.ndarray | None = None  # by category code, then one entry for gaps

    def values(self, column: np.ndarray, texts: Texts | None) -> np.ndarray:
        if self.fill is not None and (gaps := np.isnan(column)).any():
            column = np.where(gaps, self.fill, column)
        if self.category is not None:
            return column == self.category
        if self.lookup is not None:
            return self.lookup[np.nan_to_num(column, nan=-1).astype(np.int64)]
        if self.centre or self.spread != 1:
            column = column - self.centre
            column *= 1 / self.spread
        return column


@dataclass(frozen=True)
class Encoding:
    """The recipe with each "auto" settled for one algorithm; "none" where there is nothing to do."""

    impute: str
    scale: str
    encode: str
    max_indicators: int

    @classmethod
    def settle(cls, recipe: Recipe, algorithm: Algorithm) -> "Encoding":
        accepts = algorithm.accepts
        automatic = {
            "impute": "none" if accepts.missing else "mean",
            "scale": "standard" if getattr(algorithm, "scale", not accepts.unscaled) else "none",
            "encode": "none" if accepts.categories else "indicators",
        }
        chosen = {name: value for name in automatic if (value := getattr(recipe, name)) != "auto"}
        return cls(**automatic | chosen, max_indicators=recipe.max_indicators)

    @property
    def needed(self) -> bool:
        return {self.impute, self.scale, self.encode} != {"none"}

    def outputs(self, data: Dataset, notes: list[str]) -> Pauses[list[Output]]:
        outputs: list[Output] = []
        for source, feature in enumerate(data.features):
            values, weights = known_values(data, source)
            if feature.categories is None:
                outputs.append(self._number(feature, source, values if len(values) else np.zeros(1), weights))
            else:
                counts = np.bincount(values.astype(np.int64), weights, max(1, len(feature.categories)))
                outputs += self._category(feature, source, counts, notes)
            yield
        return outputs

    def _number(
        self, feature: Feature, source: int, values: np.ndarray, weights: np.ndarray | None
    ) -> Output:
        weights = weights if weights is not None and len(weights) else None
        mean = float(np.average(values, weights=weights))
        fill = None if self.impute == "none" else mean
        if self.impute == "median":
            weighted = {} if weights is None else {"weights": weights, "method": "inverted_cdf"}
            fill = float(np.quantile(values, 0.5, **weighted))  # type: ignore[call-overload]
        centre, spread = 0.0, 1.0
        if self.scale == "standard":
            deviations = values - mean
            centre, spread = (
                mean,
                float(np.average(np.square(deviations, out=deviations), weights=weights)) ** 0.5,
            )
        elif self.scale == "range":
            centre, spread = float(values.min()), float(np.ptp(values))
        # Rounding leaves a constant column a tiny spread, which scaling would blow up.
        spread = spread if spread > 1e-13 * abs(centre) else 1.0
        return Output(feature=feature, source=source, fill=fill, centre=centre, spread=spread)

    def _category(self, feature: Feature, source: int, counts: np.ndarray, notes: list[str]) -> list[Output]:
        assert feature.categories is not None
        fill = None if self.impute == "none" else float(counts.argmax())
        if self.encode == "none":
            return [Output(feature=feature, source=source, fill=fill)]
        # A gap or an unseen value is as rare as a value can be.
        shares = np.append(counts, 0) / (counts.max() or 1)
        frequency = Output(feature=Feature(name=f"{feature.name} (how common)"), source=source, lookup=shares)
        present = np.flatnonzero(counts)
        if self.encode == "frequency" or not len(present):
            return [frequency]
        chosen = np.sort(present[np.argsort(-counts[present], kind="stable")[: self.max_indicators]]).tolist()
        overflows = len(chosen) < len(present)
        if overflows:
            notes.append(
                f"“{feature.name}” has {len(present):,} values; the commonest {len(chosen)} are told apart."
            )
        # Among very many values a gap is more likely a new one than the commonest one.
        fill = None if overflows else fill
        indicators = [
            Output(
                feature=Feature(name=f"{feature.name}={feature.categories[c]}"),
                source=source,
                fill=fill,
                category=c,
            )
            for c in (chosen[1:] if len(present) == len(chosen) == 2 else chosen)  # of two, one says it all
        ]
        return [*indicators, frequency] if overflows else indicators
