"""What an algorithm for the task `inference` returns."""

from functools import cached_property
from typing import Any, Self

import numpy as np

from fivetribes.contract.model import Model
from fivetribes.contract.soundness import is_array, require, within
from fivetribes.data.network import Network

UNSEEN = -1
_OF_NETWORK = ("names", "states", "parents", "probabilities")


class Beliefs(Model):
    """A network, given or learnt, with the evidence and what follows from it."""

    names: tuple[str, ...]  # these four are as in `Network`
    states: tuple[tuple[str, ...], ...]
    parents: tuple[tuple[int, ...], ...]
    probabilities: np.ndarray
    evidence: np.ndarray  # int64: each variable's observed state, or UNSEEN
    marginals: np.ndarray | None = None  # float64: of each variable's states in turn; None until worked out
    log_evidence: float | None = None  # the natural logarithm of the evidence's probability, where known

    @classmethod
    def about(cls, network: Network, **fields: Any) -> Self:
        """With no evidence, unless the fields give some."""
        fields.setdefault("evidence", np.full(len(network), UNSEEN, np.int64))
        return cls(**{name: getattr(network, name) for name in _OF_NETWORK}, **fields)

    @cached_property
    def network(self) -> Network:
        """`model_copy` keeps it, so a model with other arrows or tables must be made with `about`."""
        return Network(*(getattr(self, name) for name in _OF_NETWORK))

    @property
    def shown_network(self) -> Network:
        """With any states that the algorithm named in the user's language."""
        return self.network

    @property
    def observed(self) -> dict[str, str]:
        return {
            self.names[v]: self.states[v][self.evidence[v]] for v in np.flatnonzero(self.evidence != UNSEEN)
        }

    def part(self, values: np.ndarray, variable: int) -> np.ndarray:
        """One variable's share of an array whose last axis is laid out as `marginals`."""
        first, end = self.network.state_starts[variable : variable + 2]
        return values[..., first:end]

    def are_marginals(self, values: np.ndarray | None, *rows: int) -> bool:
        return is_array(values, np.float64, *rows, int(self.network.state_starts[-1])) and within(
            values, 0, 1.001
        )

    def verify(self) -> None:
        self.network.verify()
        shaped = is_array(self.evidence, np.int64, len(self.names))
        require(
            shaped and within(self.evidence, UNSEEN, np.array(self.network.widths)), "its evidence is garbled"
        )
        possible = within(self.log_evidence, -1e300, 1e-3)
        require(possible and self.are_marginals(self.marginals), "its marginals are garbled")

    def summary(self) -> dict[str, Any]:
        chances = iter([] if self.marginals is None else self.marginals.tolist())
        marginals = {
            name: dict(zip(states, chances, strict=False))
            for name, states in zip(self.names, self.states, strict=True)
            if self.marginals is not None
        }
        return {
            "nodes": len(self.names),
            "edges": self.network.arrows,
            "evidence": self.observed,
            "evidence_probability": None if self.log_evidence is None else float(np.exp(self.log_evidence)),
            "log_evidence_probability": self.log_evidence,
            "marginals": marginals,
        }
