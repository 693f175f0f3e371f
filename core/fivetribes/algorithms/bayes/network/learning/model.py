"""A network that was learnt from a table."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from fivetribes.algorithms.bayes.network.model import Inferred
from fivetribes.contract.soundness import finite, require
from fivetribes.data.network import Network
from fivetribes.data.preparation.discretising import shown_range
from fivetribes.translation import tr
from fivetribes.words import counted, joined

_MOST_FAMILIES_WRITTEN = 100


class LearntNetwork(Inferred):
    cuts: tuple[tuple[float, ...], ...]  # between the states of each variable that is a number in ranges
    remarks: tuple[str, ...] = ()
    bic: float | None = None  # these two are of what was observed, and None until learning has ended
    log_likelihood: float | None = None
    too_dense: bool = False  # for the exact inference that was asked for

    @cached_property
    def shown_network(self) -> Network:
        ranged = zip(self.states, self.cuts, strict=True)
        states = tuple(tuple(map(shown_range, own)) if cuts else own for own, cuts in ranged)
        return self.network if states == self.states else replace(self.network, states=states)

    def verify(self) -> None:
        super().verify()
        fitting = len(self.cuts) == len(self.states) and all(
            len(cuts) in (0, len(states) - 1) and finite(np.array(cuts))
            for cuts, states in zip(self.cuts, self.states, strict=True)
        )
        require(fitting and finite(self.bic, self.log_likelihood), "its ranges or scores are garbled")

    def summary(self) -> dict[str, Any]:
        names = self.names
        arrows = [[names[parent], names[child]] for child, own in enumerate(self.parents) for parent in own]
        return {"bic": self.bic, "log_likelihood": self.log_likelihood, "arrows": arrows} | super().summary()

    def caption(self) -> str:
        arrows = counted(self.network.arrows, "arrow")
        return (
            tr("{arrows}, {inference}", arrows=arrows, inference=super().caption()) if self.steps else arrows
        )

    def notes(self) -> list[str]:
        dense = tr("The network is too dense for exact inference, so Gibbs sampling took its place.")
        return [*self.remarks, *[dense] * self.too_dense, *super().notes()]

    def text(self) -> str:
        names, score = self.names, "" if self.bic is None else tr(", BIC {bic:,.1f}", bic=self.bic)
        lines = [
            f"{names[child]} ← {joined(names[parent] for parent in own)}"
            for child, own in enumerate(self.parents)
            if own
        ]
        if (more := len(lines) - _MOST_FAMILIES_WRITTEN) > 0:
            lines[_MOST_FAMILIES_WRITTEN:] = [
                tr("… and the parents of {more:,} more, which --json lists", more=more)
            ]
        parts = counted(self.network.arrows, "arrow") + score, "\n".join(lines), super().text()
        return "\n\n".join(filter(None, parts))
