"""Averaged one-dependence estimators (Webb, Boughton and Wang, 2005)."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from fivetribes.algorithms.bayes.dependent.aode_model import AodeModel
from fivetribes.algorithms.bayes.dependent.base import OneDependence
from fivetribes.algorithms.bayes.dependent.coding import Coding
from fivetribes.algorithms.bayes.dependent.model import PairedModel
from fivetribes.contract.algorithm import Field, Progress, Steps
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.memory import require_memory
from fivetribes.contract.pauses import Pauses, quietly
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.translation import tr

_MOST_CELLS = 100_000_000  # 800 MB
_STAGE = "Counting pairs"
_MOST_RACED_INPUTS = 300
_CELLS_PER_PAUSE = 500_000


class Aode(OneDependence):
    min_count: int = Field(
        1,
        ge=1,
        le=10**9,
        title="Fewest rows to vote",
        description="An input votes on a row only if its value there was seen this often. If none was, "
        "naive Bayes answers.",
        search=[1, 3, 10, 30],
    )

    @classmethod
    def candidates(cls, data: Traits) -> Iterator[Candidate]:
        if data.columns <= _MOST_RACED_INPUTS:
            yield Candidate(cost=0.5 + data.columns * data.classes / 50, complexity=4, growth=1)

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[AodeModel]:
        """Each input in turn is the parent of all the others: P(class, parent) ∏ P(input | class, parent)."""
        coding, crowded = yield from quietly(self._coding(data, rng), Progress(stage=_STAGE))
        # A parent's part of these holds counts until its turn is over.
        tables = yield from quietly(_room_for(coding, len(data.classes)), Progress(stage=_STAGE))
        counter, fields = yield from quietly(self._counting(data, coding, crowded), Progress(stage=_STAGE))
        naive, bases = PairedModel(**fields()), np.zeros(tables.shape[:2])

        def model(parents: int) -> AodeModel:
            done = coding.widths[:parents].sum()
            return AodeModel(
                **fields(),
                min_count=self.min_count,
                usual=counter.usual,
                bases=bases[:done],
                shifts=tables[:done],
            )

        for parent in range(len(coding)):
            before = Progress(parent, len(coding), model=partial(model, parent), stage=_STAGE)
            later = np.arange(parent + 1, len(coding))  # the earlier ones have counted their pairs with it
            yield from quietly(
                counter.measuring(parent, later, partial(_keep, tables, coding, parent)), before
            )
            yield from quietly(_estimating(naive, parent, counter.usual, tables, bases), before)
            yield Progress(parent + 1, len(coding), model=partial(model, parent + 1), stage=_STAGE)
        return model(len(coding))


def _room_for(coding: Coding, classes: int) -> Pauses[np.ndarray]:
    shape = len(coding.tops), classes, int(coding.starts[-1])
    job = tr(
        "Every pair among {inputs:,} inputs with {values:,} values, in {classes:,} classes,",
        inputs=len(coding),
        values=len(coding.tops),
        classes=classes,
    )
    instead = tr("Use TAN or naive Bayes, or fewer inputs or ranges.")
    if (cells := shape[0] * shape[1] * shape[2]) > _MOST_CELLS:
        raise InputError(
            tr(
                "{job} would take {cells:,} counts, and the limit is {most_cells:,}. {instead}",
                job=job,
                cells=cells,
                most_cells=_MOST_CELLS,
                instead=instead,
            )
        )
    require_memory(8.0 * cells, job, instead)
    tables = np.empty(cells)
    for first in range(0, cells, _CELLS_PER_PAUSE):  # or the first parent would wait for every page at once
        tables[first : first + _CELLS_PER_PAUSE] = 0
        yield
    return tables.reshape(shape)


def _keep(tables: np.ndarray, coding: Coding, parent: int, slots: np.ndarray, counts: np.ndarray) -> None:
    """File the counts of a run of later inputs under both of each pair."""
    first, last = coding.starts.searchsorted(slots[[0, -1]], "right") - 1
    known = np.ones(len(slots), bool)
    known[coding.starts[first + 1 : last + 2] - 1 - slots[0]] = False
    counts, values = counts[:, :-1], slice(coding.values(first).start, coding.values(last).stop)
    tables[coding.values(parent), :, slots[0] : slots[-1] + 1] = counts.transpose(1, 2, 0) * known
    tables[values, :, coding.slots(parent)] = counts[known].transpose(0, 2, 1)


def _estimating(
    naive: PairedModel, parent: int, usual: np.ndarray, tables: np.ndarray, bases: np.ndarray
) -> Pauses[None]:
    """Turn one parent's counts into its estimator, as `AodeModel` holds that."""
    coding, sizes = naive.coding, naive.coding.widths + 1
    joint = (naive.singles[coding.slots(parent)] + naive.added) * (naive.sizes > 0)
    bases[coding.values(parent)] = np.log(np.where(joint > 0, joint / joint.sum(), 1))
    values, size = coding.values(parent), max(1, _CELLS_PER_PAUSE // tables[0].size)
    for first in range(values.start, values.stop, size):
        part = slice(first, min(first + size, values.stop))
        totals = np.add.reduceat(tables[part], coding.starts[:-1], axis=2).repeat(sizes, axis=2)
        logs = np.log(naive.conditional(tables[part], totals, naive.naive.T, coding.widths.repeat(sizes)))
        logs[..., coding.starts[1:] - 1] = logs[..., coding.slots(parent)] = 0  # gaps, and the parent itself
        common = logs[..., coding.starts[:-1] + usual]
        bases[part] += common.sum(axis=2)
        tables[part] = logs - common.repeat(sizes, axis=2)
        yield
