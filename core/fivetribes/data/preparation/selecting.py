"""Keeping the inputs that tell most about the target."""

import numpy as np

from fivetribes.contract.pauses import Pauses
from fivetribes.data.dataset import Dataset
from fivetribes.data.preparation.derived import Derived, blocks
from fivetribes.data.relevance import Relevance, groups_of
from fivetribes.translation import tr
from fivetribes.words import joined

_MOST_NAMED = 8


def selection(data: Dataset, keep: int, notes: list[str]) -> Pauses[list[Derived]]:
    relevance = Relevance(data.y if data.classes else groups_of(data.y, is_category=False), data.weights)
    coded = np.array([feature.categories is not None for feature in data.features])
    scores = np.empty(len(coded))
    for is_category in (False, True):
        for sources in blocks(np.flatnonzero(coded == is_category), len(data)):
            scores[sources] = relevance.of(groups_of(data.X.T[sources], is_category))
            yield
    best = np.argsort(-scores, kind="stable")[:keep].tolist()
    names = joined(
        [*(data.features[source].name for source in best[:_MOST_NAMED]), *["…"] * (keep > _MOST_NAMED)]
    )
    notes.append(tr("Kept {kept:,} of {total:,} inputs: {names}.", kept=keep, total=len(scores), names=names))
    return [Derived(feature=data.features[source], source=source) for source in sorted(best)]
