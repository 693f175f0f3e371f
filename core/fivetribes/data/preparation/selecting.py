"""Keeping the inputs that tell most about the target."""

from fivetribes.contract.pauses import Pauses
from fivetribes.data.dataset import Dataset
from fivetribes.data.preparation.derived import Derived
from fivetribes.data.relevance import groups_of, relevance

_MOST_NAMED = 8


def selection(data: Dataset, keep: int, notes: list[str]) -> Pauses[list[Derived]]:
    target = data.y if data.classes else groups_of(data.y, is_category=False)
    ranked = []
    for source, feature in enumerate(data.features):
        score = relevance(groups_of(data.X[:, source], feature.categories is not None), target, data.weights)
        ranked.append((-score, source, feature.name))
        yield
    best = sorted(ranked)[:keep]
    names = ", ".join(name for _, _, name in best[:_MOST_NAMED]) + (", …" if keep > _MOST_NAMED else "")
    notes.append(f"Kept {keep:,} of {len(ranked):,} inputs: {names}.")
    return [Derived(feature=data.features[source], source=source) for source in sorted(s for _, s, _ in best)]
