"""The last stage: filling gaps, turning categories into numbers, and scaling."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from fivetribes.contract.algorithm import Algorithm
from fivetribes.contract.model import Feature
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.representation import Representer
from fivetribes.contract.soundness import finite, is_array, within
from fivetribes.data.dataset import Dataset
from fivetribes.data.matching import UNSEEN_BITS
from fivetribes.data.pixels import PixelLayout, pixel_layout
from fivetribes.data.preparation.derived import Derived, blocks, known_values
from fivetribes.data.preparation.recipe import Recipe
from fivetribes.data.texts import Texts
from fivetribes.translation import tr

_ROWS_COMPARED = 2000
_WIDEST_PIXEL = 2  # times the usual range
_FURTHEST = 1e100  # in spreads, of a new value; models can then multiply and square it
_LARGEST, _TINIEST = np.finfo(np.float64).max, np.finfo(np.float64).tiny


class Output(Derived):
    """With gaps filled: `(input - centre) / spread`, whether it is `category`, or its `lookup` entry."""

    fill: float | None = None
    centre: float = 0.0
    spread: float = 1.0
    category: int | None = None
    of_two: bool = False  # 0 then names the other category, so an unseen one can only be a gap
    lookup: np.ndarray | None = None  # by category code, then one entry for gaps; a lone entry is for all

    def suits(self, source: Feature) -> bool:
        codes, lookup = max(1, len(source.categories or ())), self.lookup
        if source.categories is not None and not within(self.fill, 0, codes):
            return False
        if source.form == "text" and self.fill is not None:
            return False
        if self.feature.categories is not None or source.form == "text":
            unchanged = (self.centre, self.spread, self.category) == (0, 1, None) and lookup is None
            return unchanged and self.feature == source
        if lookup is None:
            return self.spread > 0 and within(self.category, 0, codes) and finite(self.fill, self.centre)
        size = 1 if source.categories is None else codes + 1
        return self.spread > 0 and is_array(lookup, np.float64, size) and finite(lookup)

    def values(self, column: np.ndarray, texts: Texts | None) -> np.ndarray:
        self.convert([self], block := np.array([column]), {})
        return block[0]

    @classmethod
    def convert(cls, records: Sequence[Self], block: np.ndarray, texts: Mapping[int, Texts]) -> None:
        if (gaps := np.isnan(block)).any():
            fills = np.array([record.fill for record in records], np.float64)  # NaN for None
            if indicators := [at for at, r in enumerate(records) if r.category is not None and not r.of_two]:
                gaps[indicators] &= block[indicators].view(np.uint64) != UNSEEN_BITS  # it is none of them
            np.copyto(block, fills[:, None], where=gaps)
        for position, record in enumerate(records):
            if record.category is not None:
                block[position] = block[position] == record.category
            elif (lookup := record.lookup) is not None:
                block[position] = lookup[
                    np.fmax(block[position], -1).astype(np.int64) if len(lookup) > 1 else 0
                ]
        centres, spreads = np.array([r.centre for r in records]), np.array([r.spread for r in records])
        if centres.any() or (spreads != 1).any():
            with np.errstate(over="ignore"):
                block -= centres[:, None]
                block *= 1 / spreads[:, None]
            block.clip(-_FURTHEST, _FURTHEST, out=block)


@dataclass(frozen=True)
class Encoding:
    """The recipe with each "auto" settled for one algorithm; "none" where there is nothing to do."""

    impute: str
    scale: str
    encode: str
    max_indicators: int
    pixels: bool = False  # whether those of a picture share one scale, from 0 to 1
    picture_width: int | None = None
    own_units: bool = False  # that scale is the file's, so that errors in rebuilding pixels are in its units

    @classmethod
    def settle(cls, recipe: Recipe, algorithm: Algorithm) -> "Encoding":
        accepts = algorithm.accepts
        switch = getattr(algorithm, "scale", None)  # unless it is a tick, it means something else
        scaled = not accepts.unscaled and switch is not False
        automatic = {
            "impute": "none" if accepts.missing else "mean",
            "scale": "standard" if scaled else "none",
            "encode": "none" if accepts.categories else "indicators",
        }
        chosen = {name: value for name in automatic if (value := getattr(recipe, name)) != "auto"}
        rebuilds = isinstance(algorithm, Representer)
        pixels = (accepts.pixels or rebuilds) and switch is not False and recipe.scale == "auto"
        width = algorithm.picture_width
        return cls(
            **automatic | chosen,
            max_indicators=recipe.max_indicators,
            pixels=pixels,
            picture_width=width,
            own_units=rebuilds,
        )

    @property
    def needed(self) -> bool:
        return self.pixels or {self.impute, self.scale, self.encode} != {"none"}

    def outputs(self, data: Dataset, notes: list[str]) -> Pauses[list[Output]]:
        outputs = {source: [Output(feature=data.features[source], source=source)] for source in data.texts}
        numbers = [
            at for at, each in enumerate(data.features) if each.categories is None and at not in outputs
        ]
        shared = yield from self._pixel_scales(data)
        for sources in blocks(numbers, len(data)):
            figures = self._numbers(data.X.T[sources], data.weights)
            for source, fill, centre, spread, constant in zip(sources, *figures, strict=True):
                # What never varied taught nothing, so new values must not meet, say, untrained weights.
                lookup = np.array([fill]) if constant and fill is not None else None
                if source in shared:
                    (centre, spread), lookup = shared[source], None
                feature = data.features[source]
                if feature.form and self.scale != "none":  # it is no longer a count or a year
                    feature = Feature(name=feature.name)
                outputs[source] = [
                    Output(
                        feature=feature, source=source, fill=fill, centre=centre, spread=spread, lookup=lookup
                    )
                ]
            yield
        for source, feature in enumerate(data.features):
            if feature.categories is not None:
                values, weights = known_values(data, source)
                counts = np.bincount(values.astype(np.int64), weights, max(1, len(feature.categories)))
                outputs[source] = self._category(feature, source, counts, notes)
                yield
        return list(chain.from_iterable(outputs[source] for source in range(len(outputs))))

    def _pixel_scales(self, data: Dataset) -> Pauses[dict[int, tuple[float, float]]]:
        """The centre and spread of each input that is a pixel. They are all the same."""
        if not self.pixels or (layout := pixel_layout(data.features, self.picture_width)) is None:
            return {}
        if self.own_units:
            return dict.fromkeys(layout.columns.tolist(), (0.0, 1.0)) if in_one_unit(layout, data.X) else {}
        low = high = np.nan
        for sources in blocks(layout.columns, len(data)):
            block = data.X.T[sources]
            low, high = np.fmin.reduce(block, None, initial=low), np.fmax.reduce(block, None, initial=high)
            yield
        scale = (float(low), min(float(high) - float(low), float(_LARGEST))) if high > low else (0.0, 1.0)
        return dict.fromkeys(layout.columns.tolist(), scale)

    def _numbers(self, block: np.ndarray, weights: np.ndarray | None) -> tuple[list, list, list, list]:
        """Each column's fill, centre and spread, and whether it is constant. `block` is used up."""
        low, high = block.min(axis=1), block.max(axis=1)
        if np.isnan(low).any():
            block[np.isnan(block).all(axis=1)] = 0
            low, high, gaps = np.fmin.reduce(block, axis=1), np.fmax.reduce(block, axis=1), np.isnan(block)
            weights = ~gaps if weights is None else ~gaps * weights
            np.copyto(block, low[:, None], where=gaps)
        medians = _medians(block, weights) if self.impute == "median" else None
        # In these units no sum or square overflows. As powers of two, they lose no digits.
        units = np.ldexp(1.0, np.frexp(np.maximum(-low, high))[1].clip(-1000, 1000))
        block *= 1 / units[:, None]
        middles = _means(block, weights)
        means = (middles * units).clip(low, high)
        centres, spreads = np.zeros(len(block)), np.ones(len(block))
        if self.scale == "standard":
            block -= middles[:, None]
            centres, spreads = means, np.sqrt(_means(np.square(block, out=block), weights)) * units
        elif self.scale == "range":
            centres, spreads = low, 2 * np.minimum(high / 2 - low / 2, _LARGEST / 2)
        if self.scale != "none":
            centres = np.where(high / 2 - low / 2 < _LARGEST / 2, centres, 0)  # or differences would overflow
        # Rounding leaves a constant column a tiny spread, which scaling would blow up.
        flat = spreads <= np.maximum(1e-13 * np.abs(centres), _TINIEST)
        spreads[flat] = np.where(low == high, 1, np.maximum(spreads, 1))[flat]
        fills = (
            [None] * len(block) if self.impute == "none" else (means if medians is None else medians).tolist()
        )
        return fills, centres.tolist(), spreads.tolist(), (low == high).tolist()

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
                tr(
                    "“{feature}” has {count:,} values; the commonest {chosen} are told apart.",
                    feature=feature.name,
                    count=len(present),
                    chosen=len(chosen),
                )
            )
        # Among very many values a gap is more likely a new one than the commonest one.
        fill = None if overflows else fill
        of_two = len(present) == len(chosen) == 2
        indicators = [
            Output(
                feature=Feature(name=f"{feature.name}={feature.categories[c]}"),
                source=source,
                fill=fill,
                category=c,
                of_two=of_two,
            )
            for c in (chosen[1:] if of_two else chosen)  # of two, one says it all
        ]
        return [*indicators, frequency] if overflows else indicators


def in_one_unit(layout: PixelLayout, X: np.ndarray) -> bool:
    """Columns that are merely numbered may be measurements of very different sizes."""
    if layout.named:
        return True
    some = X[:: len(X) // _ROWS_COMPARED + 1, layout.columns]
    spans = np.fmax.reduce(some) - np.fmin.reduce(some)
    spans = spans[spans > 0]
    return bool(len(spans) and spans.max() <= _WIDEST_PIXEL * np.median(spans))


def _means(block: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    return block.mean(axis=1) if weights is None else (block * weights).sum(axis=1) / weights.sum(axis=-1)


def _medians(block: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """A weight counts as that many rows."""
    if weights is None:
        return np.median(block, axis=1)
    order, columns = block.argsort(), np.arange(len(block))
    below = np.take_along_axis(np.broadcast_to(weights, block.shape), order, axis=1).cumsum(axis=1)
    half = below[:, -1:] / 2
    lower, upper = (
        block[columns, order[columns, past.argmax(axis=1)]] for past in (below >= half, below > half)
    )
    return lower / 2 + upper / 2
