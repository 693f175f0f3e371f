"""What sets each cluster apart, in the columns' own units."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fivetribes.contract.clustering import MOST_CLUSTERS, NOISE, Clustering
from fivetribes.contract.pauses import Pauses
from fivetribes.data.dataset import Dataset
from fivetribes.data.exploring.sampling import varies
from fivetribes.translation import tr
from fivetribes.words import counted, joined, percent, short_number

_MOST_VALUES = 200  # of a category column, commonest first
_NOTABLE, _STRIKING = 0.3, 1.5  # effects
_TRAITS_NAMED = 3
_MOST_DIGITS = 12
_MOST_PRINTED = 20


_LEVELS = {  # by whether the effect is upward, and whether it is striking
    (True, True): tr("very high {name}"),
    (True, False): tr("high {name}"),
    (False, False): tr("low {name}"),
    (False, True): tr("very low {name}"),
}


@dataclass(frozen=True, eq=False)
class Trait:
    """One column, with an entry for each of the profile's clusters. NaN where a cluster has only gaps.

    For categories, each cluster's entries are about the one value that it has most to spare of.
    """

    name: str
    typical: str  # the mean of all the rows, or their commonest value
    means: np.ndarray  # or that value's share of the cluster
    overall: np.ndarray  # the same over all the rows
    effects: np.ndarray  # the difference between the two, in standard deviations
    values: tuple[str, ...] = ()  # empty for numbers
    digits: int = 3  # enough to tell the means apart

    def cell(self, at: int) -> str:
        if np.isnan(self.means[at]):
            return "–"
        return (
            f"{self.values[at]} {self._spell(self.means[at])}" if self.values else self._spell(self.means[at])
        )

    def phrase(self, at: int) -> str:
        if self.values:
            trait = f"{self.name} = {self.values[at]}"
        else:
            effect = self.effects[at]
            trait = _LEVELS[effect > 0, abs(effect) >= _STRIKING].format(name=self.name)
        own, overall = self._spell(self.means[at]), self._spell(self.overall[at])
        return tr("{trait} ({own} against {overall})", trait=trait, own=own, overall=overall)

    def report(self, at: int) -> dict[str, Any]:
        named = {"column": self.name, "value": self.values[at] if self.values else None}
        return named | {"mean": self.means[at], "overall": self.overall[at], "effect": self.effects[at]}

    def _spell(self, figure: float) -> str:
        return percent(round(figure, 9)) if self.values else short_number(figure, self.digits)


@dataclass(frozen=True, eq=False)
class Profile:
    clusters: np.ndarray  # as `listed_clusters` gives them
    sizes: np.ndarray
    traits: tuple[Trait, ...]  # of the columns that vary, those that part the clusters best first
    effects: np.ndarray  # traits by clusters, with 0 for NaN
    left_out: int  # clusters

    def description(self, at: int, most: int = _TRAITS_NAMED) -> str:
        strengths = np.abs(self.effects[:, at])
        strongest = [
            trait for trait in np.argsort(-strengths, kind="stable")[:most] if strengths[trait] >= _NOTABLE
        ]
        plain = (
            tr("no one column stands out")
            if self.clusters[at] == NOISE
            else tr("near the average in every column")
        )
        return joined(self.traits[trait].phrase(at) for trait in strongest) or plain

    def sentence(self, at: int) -> str:
        return tr(
            "{cluster_name} ({rows}): {description}.",
            cluster_name=cluster_name(self.clusters[at]),
            rows=counted(self.sizes[at], "row"),
            description=self.description(at),
        )

    def sentences(self) -> list[str]:
        return [self.sentence(at) for at in range(len(self.clusters))]

    def report(self) -> list[dict[str, Any]]:
        """What `fivetribes run --json` adds. Clusters count from 1, and noise is -1."""
        return [
            {
                "cluster": NOISE if cluster == NOISE else cluster + 1,
                "rows": int(self.sizes[at]),
                "description": self.description(at),
                "columns": [trait.report(at) for trait in self.traits],
            }
            for at, cluster in enumerate(self.clusters.tolist())
        ]

    def to_frame(self) -> Any:
        """A pandas table with a row for each cluster and column. It is the same in every language."""
        import pandas as pd

        rows = [
            {"cluster": "Noise" if cluster == NOISE else f"Cluster {cluster + 1}"} | trait.report(at)
            for at, cluster in enumerate(self.clusters)
            for trait in self.traits
        ]
        return pd.DataFrame(rows, columns=["cluster", "column", "value", "mean", "overall", "effect"])

    def __str__(self) -> str:
        """Of many clusters, only the first ones and the noise."""
        shown = [at for at, cluster in enumerate(self.clusters) if at < _MOST_PRINTED or cluster == NOISE]
        more = len(self.clusters) - len(shown) + self.left_out
        return "\n".join(
            [
                *map(self.sentence, shown),
                *[tr("And {clusters}.", clusters=counted(more, "more cluster"))] * (more > 0),
            ]
        )


def cluster_name(cluster: int) -> str:
    return tr("Noise") if cluster == NOISE else tr("Cluster {cluster}", cluster=cluster + 1)


def listed_clusters(model: Clustering) -> tuple[np.ndarray, np.ndarray]:
    """The first thousand that have rows, then NOISE if there is any; and their sizes."""
    sizes = np.append(model.sizes, model.noise)
    clusters = np.append(np.flatnonzero(sizes[:-1])[:MOST_CLUSTERS], np.full(min(1, sizes[NOISE]), NOISE))
    return clusters, sizes[clusters]


def profiling(data: Dataset, model: Clustering) -> Pauses[Profile]:
    """`data` holds the rows that the model labels, unscaled. Means are weighted, and skip gaps."""
    clusters, sizes = listed_clusters(model)
    positions = np.full(model.count + 1, len(clusters))  # those left out make one more group
    positions[clusters] = np.arange(len(clusters))
    groups, weights, traits = positions[model.labels], data.repeats(), []
    for feature, values in zip(data.features, data.X.T, strict=True):
        if feature.form not in ("text", "count") and varies(values):
            known = ~gaps if (gaps := np.isnan(values)).any() else slice(None)
            rows = values[known], groups[known], weights[known], len(clusters)
            names = feature.categories
            traits.append(
                _numbers(feature.name, *rows) if names is None else _categories(feature.name, names, *rows)
            )
        yield
    effects = np.nan_to_num(np.reshape([trait.effects for trait in traits], (len(traits), len(clusters))))
    order = np.argsort(-(effects**2 @ sizes), kind="stable")
    left_out = max(0, int(np.count_nonzero(model.sizes)) - MOST_CLUSTERS)
    return Profile(clusters, sizes, tuple(traits[at] for at in order), effects[order], left_out)


def _numbers(name: str, values: np.ndarray, groups: np.ndarray, weights: np.ndarray, count: int) -> Trait:
    unit = np.ldexp(1.0, np.frexp(np.abs(values).max())[1] - 1)  # in which no square overflows
    values = values / unit
    overall = np.average(values, weights=weights)
    spread = np.sqrt(np.average((values - overall) ** 2, weights=weights))
    sums, totals = (np.bincount(groups, each, count)[:count] for each in (weights * values, weights))
    means = sums / np.where(totals > 0, totals, np.nan)
    digits = int(np.clip(np.log10(max(abs(overall) / spread, 1)) + 2.5, 3, _MOST_DIGITS))
    typical, effects = short_number(overall * unit, digits), (means - overall) / spread
    return Trait(name, typical, means * unit, np.full(count, overall * unit), effects, digits=digits)


def _categories(
    name: str, names: tuple[str, ...], values: np.ndarray, groups: np.ndarray, weights: np.ndarray, count: int
) -> Trait:
    codes = values.astype(np.int64)
    shares = np.bincount(codes, weights) / weights.sum()
    kept = np.argsort(-shares, kind="stable")[: min(_MOST_VALUES, np.count_nonzero(shares))]
    slots = np.full(len(shares), len(kept))
    slots[kept] = np.arange(len(kept))
    cells = np.bincount(groups * (len(kept) + 1) + slots[codes], weights, (count + 1) * (len(kept) + 1))
    cells = cells.reshape(count + 1, -1)[:count]
    totals = cells.sum(axis=1, keepdims=True)
    within = cells[:, :-1] / np.where(totals > 0, totals, np.nan)
    telling = np.nan_to_num(within - shares[kept]).argmax(axis=1)
    means, overall = within[np.arange(count), telling], shares[kept[telling]]
    effects = (means - overall) / np.sqrt(np.maximum(overall * (1 - overall), 1e-12))
    typical = f"{names[kept[0]]} {percent(shares[kept[0]])}"
    return Trait(name, typical, means, overall, effects, tuple(names[code] for code in kept[telling]))
