"""A tree of merges, cut into clusters."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fivetribes.algorithms.clustering.hierarchical.placing import placing
from fivetribes.algorithms.clustering.hierarchical.tree import MergeTree
from fivetribes.algorithms.clustering.placing import Placing
from fivetribes.contract.clustering import NOISE, by_size
from fivetribes.contract.model import Feature
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.soundness import is_array, require, within
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, flush_right, percent, short_number

_MOST_LISTED = 10  # merges
_LOPSIDED = 0.95  # of the rows in one cluster

_WIDTHS = (8, 13)
LINKAGES = {
    "ward": tr_in("linkage", "Ward"),
    "average": tr_in("linkage", "average"),
    "complete": tr_in("linkage", "complete"),
    "single": tr_in("linkage", "single"),
}


class Hierarchy(Placing):
    tree: MergeTree
    merges: int  # that lie below the cut
    numbers: np.ndarray  # the clusters, from left to right
    asked: int = 0  # clusters, unless it was cut by height

    @classmethod
    def cut(cls, tree: MergeTree, merges: int, asked: int = 0) -> "Hierarchy":
        """Where the tree has fewer merges so far, leaves that have joined nothing are noise."""
        made = min(merges, len(tree.heights))
        lengths = np.diff(tree.starts(made), append=len(tree.weights))
        kept = (lengths > 1) | (made == merges)
        stretches = np.where(kept, np.cumsum(kept) - 1, NOISE)
        labels, order = by_size(np.repeat(stretches, lengths)[tree.leaf_of_row], int(kept.sum()))
        numbers = np.append(np.argsort(order), NOISE).astype(np.int32)[stretches]
        return cls(labels=labels, tree=tree, merges=made, numbers=numbers, asked=asked)

    @property
    def height(self) -> float:
        """Of the highest merge within a cluster."""
        return float(self.tree.heights[self.merges - 1]) if self.merges else 0.0

    def placing(self, X: np.ndarray) -> Pauses[np.ndarray]:
        return self.numbers[(yield from placing(self.tree, self.tree.starts(self.merges), X))]

    def verify(self) -> None:
        super().verify()
        tree = self.tree
        sound = 0 <= self.merges <= len(tree.heights) and len(tree.leaf_of_row) == len(self.labels)
        sound = sound and is_array(self.numbers, np.int32, len(tree.weights) - self.merges)
        require(sound and within(self.numbers, NOISE, self.count), "its cut does not suit its tree")

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        width = len(features) + (self.tree.metric == "cosine")
        require(self.tree.places.shape[1] == width, "its rows do not suit its columns")

    def summary(self) -> dict[str, Any]:
        top = self.tree.heights[::-1][:_MOST_LISTED].tolist()
        return super().summary() | {"height": self.height, "top_heights": top}

    def caption(self) -> str:
        return tr("{clusters}, {linkage}", clusters=super().caption(), linkage=LINKAGES[self.tree.linkage])

    def text(self) -> str:
        tree = self.tree
        if not tree.complete or not len(tree.heights):
            return ""
        before = np.append(0, np.cumsum(np.bincount(tree.leaf_of_row)))
        lines = [tr("The last merges, by {linkage} linkage:", linkage=LINKAGES[tree.linkage]), ""]
        lines.append(
            flush_right([tr_in("how many", "Clusters"), tr("Height")], _WIDTHS) + "   " + tr("Rows joined")
        )
        for turn in range(len(tree.heights))[::-1][:_MOST_LISTED]:
            if turn == self.merges - 1:
                lines.append(
                    "-" * sum(_WIDTHS) + "   " + tr("cut here: {clusters}", clusters=super().caption())
                )
            edges = np.append(tree.starts(turn), len(tree.weights))
            at = int(np.flatnonzero(tree.turns[edges[1:-1] - 1] == turn)[0])
            left, right = np.diff(before[edges[at : at + 3]])
            height = short_number(tree.heights[turn], 5)
            lines.append(
                flush_right([f"{len(tree.turns) - turn}", height], _WIDTHS) + f"   {left:,} + {right:,}"
            )
        return "\n".join(lines)

    def notes(self) -> list[str]:
        tree = self.tree
        if not tree.complete:
            made = tr(
                "Only {made:,} of {merges} had been made.",
                made=len(tree.heights),
                merges=counted(len(tree.turns), "merge"),
            )
            return [made + tr(" Rows that had joined nothing count as noise.") * (self.noise > 0)]
        if self.asked > self.count:
            found = counted(self.count, "different row")
            return [
                tr(
                    "The data has only {found}, so it cannot have {asked:,} clusters.",
                    found=found,
                    asked=self.asked,
                )
            ]
        if self.asked and 0 < self.merges < len(tree.heights) and tree.heights[self.merges] == self.height:
            return [
                tr("The cut falls between merges of the same height, so other clusters would do as well.")
            ]
        share = self.sizes[0] / len(self.labels)
        if tree.linkage != "ward" and self.count > 1 and share > _LOPSIDED:
            return [
                tr(
                    "One cluster holds {share} of the rows. Ward linkage gives more even ones.",
                    share=percent(share),
                )
            ]
        return []
