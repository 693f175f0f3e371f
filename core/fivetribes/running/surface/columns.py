"""The columns that a run's surface can be drawn over, and those to start on."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from fivetribes.contract.pauses import Pauses
from fivetribes.data.dataset import Dataset
from fivetribes.data.exploring.sampling import sample, varies
from fivetribes.data.preparation import Preparation
from fivetribes.data.preparation.derived import blocks
from fivetribes.data.relevance import Relevance, equal_count_cuts, groups_of
from fivetribes.running.run import Run

_ROWS_LOOKED_AT = 4000
_CANDIDATES = 12
_RANGES_IN_A_PAIR = 4
_APPEAL_OF_FEW_VALUES = 0.6  # a category, or a number with two values, makes a poorer axis


@dataclass(frozen=True, eq=False)
class Columns:
    positions: dict[str, int]  # in `run.data`, of those that can be an axis, in the file's order
    telling: tuple[str, ...]  # none, one or two
    X: np.ndarray  # some rows of `run.data`
    typical: np.ndarray  # each input's median or commonest value; NaN for text
    used: list[int]  # the inputs that reach the model


def surveying(run: Run) -> Pauses[Columns]:
    data = run.dataset
    rows = sample(len(data), len(data.features), _ROWS_LOOKED_AT)
    X, typical = data.X[rows], np.full(len(data.features), np.nan)
    usable = {}
    for position, feature in enumerate(data.features):
        known = np.sort(X[:, position][~np.isnan(X[:, position])])
        if feature.form != "text" and len(known):
            usable[feature.name] = position
            is_number = feature.categories is None
            typical[position] = (
                known[len(known) // 2] if is_number else np.bincount(known.astype(np.int64)).argmax()
            )
        yield
    positions = {c.name: usable[c.name] for c in run.source.columns if c.name in usable}  # type: ignore[union-attr]
    used = _used(run.preparation, len(data.features))
    reaching = set(used)
    candidates = [at for at in positions.values() if at in reaching and varies(X[:, at])]
    if len(candidates) > 2:
        candidates = yield from _most_telling(data, X, data.y[rows], candidates)
    telling = tuple(data.features[at].name for at in candidates) or tuple(positions)[:1]
    return Columns(positions, telling, X, typical, used)


def _used(preparation: Preparation, inputs: int) -> list[int]:
    sources = list(range(inputs))
    for stage in filter(None, preparation.by_column.stages):
        sources = [sources[derived.source] for derived in stage]
    return sorted(set(sources))


def _most_telling(data: Dataset, X: np.ndarray, y: np.ndarray, candidates: list[int]) -> Pauses[list[int]]:
    """For classes, the pair that tells most together, so that two near copies are not paired.

    For a number, one column, since a curve is easier to read than colours.
    """
    relevance = Relevance(y if data.classes else groups_of(y, False))
    coded = {at for at in candidates if data.features[at].categories is not None}
    alone: dict[int, float] = {}
    appeal: dict[int, float] = {}
    for is_category in (False, True):
        for part in blocks([at for at in candidates if (at in coded) == is_category], len(X)):
            groups = groups_of(X.T[part], is_category)
            poor = is_category | (groups.max(axis=1) <= 2) & (len(X) >= 30)
            appeal |= zip(part, np.where(poor, _APPEAL_OF_FEW_VALUES, 1), strict=True)
            alone |= zip(part, relevance.of(groups), strict=True)
            yield
    best = sorted(candidates, key=lambda at: -alone[at] * appeal[at])[:_CANDIDATES]
    if not data.classes:
        return best[:1]
    coarse = {at: _few_groups(X[:, at], at in coded) for at in best}
    pairs = list(combinations(best, 2))
    together = relevance.of(np.array([coarse[a] * (coarse[b].max() + 1) + coarse[b] for a, b in pairs]))
    merits = [
        (both + (alone[a] + alone[b]) / 10) * appeal[a] * appeal[b]
        for both, (a, b) in zip(together, pairs, strict=True)
    ]
    return list(pairs[int(np.argmax(merits))])


def _few_groups(values: np.ndarray, is_category: bool) -> np.ndarray:
    if is_category:
        return np.unique(groups_of(values, True), return_inverse=True)[1]
    return equal_count_cuts(values[~np.isnan(values)], _RANGES_IN_A_PAIR).searchsorted(values)
