"""Cutting numbers into ranges."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from fivetribes.contract.model import Feature
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.soundness import is_array
from fivetribes.data.dataset import Dataset
from fivetribes.data.preparation.cuts import dates_of_cuts
from fivetribes.data.preparation.derived import Derived, known_values
from fivetribes.data.relevance import entropy, equal_count_cuts
from fivetribes.data.texts import Texts
from fivetribes.errors import InputError
from fivetribes.translation import marked, tr
from fivetribes.words import exact_number, short_number

_MOST_CANDIDATES = 1024  # the search is exact for columns with no more values than this


class Ranges(Derived):
    cuts: np.ndarray  # a value equal to a cut falls below it

    def suits(self, source: Feature) -> bool:
        return is_array(self.cuts, np.float64, len(self.feature.categories or ()) - 1)

    def values(self, column: np.ndarray, texts: Texts | None) -> np.ndarray:
        return np.where(np.isnan(column), np.nan, np.searchsorted(self.cuts, column))


def discretisation(data: Dataset, method: str, bins: int) -> Pauses[list[Derived]]:
    if method == "mdl" and not data.classes:
        raise InputError(tr("Ranges that split classes need a target with classes. Choose other ranges."))
    stage: list[Derived] = []
    for source, feature in enumerate(data.features):
        if feature.categories is not None or feature.form == "text":
            stage.append(Derived(feature=feature, source=source))
            continue
        known, weights = known_values(data, source)
        if not len(known) or known.min() == known.max():
            cuts = np.empty(0)
        elif method == "width":
            cuts = np.unique(np.linspace(known.min(), known.max(), bins + 1)[1:-1])
        elif method == "frequency":
            cuts = equal_count_cuts(known, bins)
        else:
            cuts = mdl_cuts(known, data.y[~np.isnan(data.X[:, source])], weights)
        names = range_names(cuts, dates_of_cuts(feature, cuts))
        stage.append(Ranges(feature=Feature(name=feature.name, categories=names), source=source, cuts=cuts))
        yield
    return stage


def mdl_cuts(values: np.ndarray, y: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """Fayyad and Irani (1993): cut where class entropy falls most, while that pays for describing it."""
    below = equal_count_cuts(values, _MOST_CANDIDATES)
    distinct, classes = np.unique(values), int(y.max()) + 1
    candidates = (below + distinct[np.searchsorted(distinct, below, side="right")]) / 2
    cells = np.bincount(np.searchsorted(below, values) * classes + y, weights, (len(below) + 1) * classes)
    counts = cells.reshape(-1, classes)
    chosen, pending = [], [(0, len(counts))]
    while pending:
        first, end = pending.pop()
        if end - first > 1 and (cut := _worthwhile_cut(counts[first:end])) is not None:
            chosen.append(first + cut)
            pending += [(first, first + cut + 1), (first + cut + 1, end)]
    return candidates[sorted(chosen)]


def _worthwhile_cut(counts: np.ndarray) -> int | None:
    running = counts.cumsum(axis=0)
    whole, left, right = running[-1], running[:-1], running[-1] - running[:-1]
    rows = whole.sum()
    gains = entropy(whole) - (left.sum(axis=1) * entropy(left) + right.sum(axis=1) * entropy(right)) / rows
    best = int(gains.argmax())
    both, lower, upper = (np.count_nonzero(part) * entropy(part) for part in (whole, left[best], right[best]))
    naming_classes = np.count_nonzero(whole) * np.log2(3) + np.log2(1 - 2 * 3.0 ** -np.count_nonzero(whole))
    cost = np.log2(max(rows - 1, 1)) + naming_classes - (both - lower - upper)
    return best if gains[best] > max(cost / rows, 1e-12) else None


def category_name(categories: Sequence[str], code: int, say: Callable[..., str] = tr) -> str:
    """To show. Only ranges are translated, and with `str.format` as `say` not even they."""
    are_ranges = categories[0].startswith("≤ ") and categories[-1].startswith("> ")
    return shown_range(categories[code], say) if are_ranges else categories[code]


def shown_range(name: str, say: Callable[..., str] = tr) -> str:
    """One of `range_names`, which are stored in English, in the user's language."""
    low, between, high = name.partition(" to ")
    return say(marked("{low} to {high}"), low=low, high=high) if between else name


def range_names(cuts: np.ndarray, spelt: list[str] | None = None) -> tuple[str, ...]:
    if not len(cuts):
        return ("any",)
    spelt = spelt or [short_number(cut, 6) for cut in cuts]
    if len(set(spelt)) < len(spelt):
        spelt = [exact_number(cut) for cut in cuts]
    return (f"≤ {spelt[0]}", *(f"{low} to {high}" for low, high in pairwise(spelt)), f"> {spelt[-1]}")
