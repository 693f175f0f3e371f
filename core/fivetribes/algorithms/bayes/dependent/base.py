"""The parameters and the first steps that TAN and AODE share."""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar, Literal

import numpy as np

from fivetribes.algorithms.bayes.dependent.coding import Coding
from fivetribes.algorithms.bayes.dependent.counting import Counter
from fivetribes.algorithms.bayes.dependent.cutting import Cutter
from fivetribes.algorithms.bayes.likelihoods import CategoryTally
from fivetribes.contract.algorithm import Accepts, Classifier, Field
from fivetribes.contract.pauses import Pauses
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.translation import tr, tr_in

_MOST_INPUTS = 10_000
_ALWAYS_PAIRED, _NEVER_PAIRED = 30, 100  # values of a category
_CELLS_PER_PAUSE = 5_000_000

Fields = Callable[[], dict[str, Any]]


class OneDependence(Classifier):
    accepts: ClassVar[Accepts] = Accepts(missing=True, categories=True, unscaled=True, weights=True)

    shrink: float = Field(
        5.0,
        ge=0,
        le=1e6,
        title="Pull to naive Bayes",
        description="Each line of a table starts with this many rows, spread as naive Bayes would have "
        "them. So a parent's value matters only once it has been seen often enough.",
        search=[0.0, 2.0, 5.0, 20.0],
    )
    bins: int | None = Field(
        None,
        ge=2,
        le=100,
        title="Ranges",
        description="How many ranges of equal rows each number is cut into. Automatic takes more as there "
        "are more rows to fill them.",
        shown_when={"cuts": ["refined", "frequency"]},
        search=[None, 2, 4, 6, 10],
    )
    cuts: Literal["refined", "frequency", "mdl"] = Field(
        "refined",
        title="Cut numbers by",
        description="Refining adds cuts where classes split, if that tells clearly more. By themselves such "
        "cuts drop an input that matters only beside another.",
        labels={"refined": "Equal rows, refined", "frequency": "Equal rows", "mdl": "Where classes split"},
        search=["refined", "frequency", "mdl"],
        advanced=True,
    )
    alpha: float = Field(
        0.2,
        ge=0,
        le=1e6,
        title=tr_in("amount", "Smoothing"),
        description="Added to every count, so that a value which a class never had does not rule it out. "
        "1, with no pull to naive Bayes, is Laplace's rule.",
        search=[0.05, 0.2, 0.5, 1.0],
        advanced=True,
    )

    def plugins_used(self) -> Iterable[str]:
        return ("naive-bayes",)

    def _coding(self, data: Dataset, rng: np.random.Generator) -> Pauses[tuple[Coding, list[int]]]:
        """The inputs that take part in pairs, and the columns with too many values for that."""
        if len(data.features) > _MOST_INPUTS:
            raise InputError(
                tr(
                    "There are {count:,} inputs, and pairs can be counted among {most_inputs:,}. "
                    "Set “Inputs to keep” (select), or use naive Bayes.",
                    count=len(data.features),
                    most_inputs=_MOST_INPUTS,
                )
            )
        cutter = Cutter(data, self.cuts, self.bins, rng)
        most = np.clip(cutter.rows_per_class**0.5, _ALWAYS_PAIRED, _NEVER_PAIRED)
        paired, crowded = {}, []
        for column, feature in enumerate(data.features):
            if feature.categories is None:
                tops = np.append(cutter.cuts(column), np.inf)
            else:
                tops = np.flatnonzero(data.extent(column))
            if feature.categories is not None and len(tops) > most:
                crowded.append(column)
            elif len(tops) > 1:
                paired[column] = tops
            yield
        return Coding.of(paired), crowded

    def _counting(self, data: Dataset, coding: Coding, crowded: list[int]) -> Pauses[tuple[Counter, Fields]]:
        """What counts the pairs, and the fields that every such model has, as they stand."""
        counter, alone = Counter(data, coding), None
        yield from counter.preparing()
        if crowded:
            tally = CategoryTally(data, np.array(crowded), max(self.alpha, 1))
            size = max(1, _CELLS_PER_PAUSE // len(crowded))
            y, weights = np.require(data.y, np.int64, ["C", "W"]), data.repeats()
            for rows in (slice(first, first + size) for first in range(0, len(data), size)):
                tally.add(data.X[rows], y[rows], weights[rows])
                yield
            alone = tally.likelihood()
        return counter, lambda: {
            "features": data.features,
            "target": data.target,
            "coding": coding,
            "sizes": counter.sizes,
            "singles": counter.singles,
            "alone": alone,
            "alpha": self.alpha,
            "shrink": self.shrink,
            "pairs": counter.pairs,
            "pair_bits": counter.bits,
        }
