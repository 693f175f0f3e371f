"""Tree-augmented naive Bayes (Friedman, Geiger and Goldszmidt, 1997)."""

from collections.abc import Iterator

import numpy as np

from fivetribes.algorithms.bayes.dependent.base import OneDependence
from fivetribes.algorithms.bayes.dependent.model import PairedModel
from fivetribes.algorithms.bayes.dependent.tan_model import TanModel
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.memory import require_memory
from fivetribes.contract.pauses import quietly
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr

_STAGE = "Growing the tree"
_COPIES = 5  # of the tables, while they are joined and smoothed


class Tan(OneDependence):
    @classmethod
    def candidates(cls, data: Traits) -> Iterator[Candidate]:
        yield Candidate(cost=0.5 + data.columns / 100, complexity=3, growth=1)

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[TanModel]:
        """The spanning tree with the most I(input; parent | class), grown by Prim's method.

        An input is measured against the others as it joins, so the pairs are never all held at once.
        """
        coding, crowded = yield from quietly(self._coding(data, rng), Progress(stage=_STAGE))
        require_memory(
            8.0 * _COPIES * len(data.classes) * coding.widths.sum() * coding.widths.max(initial=0),
            tr(
                "A tree of {inputs:,} inputs in {classes:,} classes",
                inputs=len(coding),
                classes=len(data.classes),
            ),
            tr("Use fewer inputs, ranges or classes, or use naive Bayes."),
        )
        counter, fields = yield from quietly(self._counting(data, coding, crowded), Progress(stage=_STAGE))
        order: list[int] = []
        tables = [np.empty((0, len(data.classes)))]
        outside = np.arange(len(coding))
        nearest, bits = np.full(len(coding), -1), np.zeros(len(coding))  # each one's best link to the tree

        def model() -> TanModel:
            return TanModel(
                **fields(),
                order=np.array(order, np.int64),
                parents=nearest[order],
                bits=bits[order],
                counts=np.concatenate(tables),
            )

        while len(outside):
            # The root is the input that tells most about the class.
            joining = outside[(bits[outside] if order else PairedModel(**fields()).class_bits).argmax()]
            if order:
                tables.append(counter.table(nearest[joining], joining).reshape(-1, len(data.classes)))
            order.append(joining)
            outside = outside[outside != joining]
            step = Progress(len(order), len(coding), model=model, stage=_STAGE)
            found = yield from quietly(counter.measuring(joining, outside), step)
            better = (found > bits[outside]) | (nearest[outside] < 0)
            nearest[outside[better]], bits[outside[better]] = joining, found[better]
            yield step
        return model()
