"""A network with its marginals, and how they were reached."""

from typing import Any, Literal

import numpy as np

from fivetribes.contract.beliefs import UNSEEN, Beliefs
from fivetribes.contract.soundness import require, within
from fivetribes.translation import tr, tr_in
from fivetribes.words import chance, counted, joined

Method = Literal["exact", "loopy", "gibbs", "mean-field"]
METHODS = {
    "exact": tr("Variable elimination"),
    "loopy": tr("Loopy belief propagation"),
    "gibbs": tr("Gibbs sampling"),
    "mean-field": tr("Mean field"),
}
_REMEDIES = {
    "loopy": tr("Allow more rounds, or try Gibbs sampling."),
    "gibbs": tr("Its chains still disagree. Draw more samples, or allow larger blocks."),
    "mean-field": tr("Allow more rounds."),
}
_WORTH_A_NOTE = 0.02  # as a probability
_MOST_VARIABLES_WRITTEN = 200
_MOST_STATES_WRITTEN = 12


class Inferred(Beliefs):
    method: Method | None = None  # None until inference begins, while the arrows may still change
    converged: bool = False
    exact: np.ndarray | None = None  # beside approximate marginals, where these were cheap
    trace: np.ndarray | None = None  # earlier estimates, a row for each of `steps`, ending with the latest
    steps: tuple[int, ...] = ()

    @property
    def _effort(self) -> str:
        last = self.steps[-1]
        return counted(last, "sample") if self.method == "gibbs" else counted(last, "round")

    @property
    def error(self) -> float | None:
        """How far the worst of the approximate marginals is from the exact one."""
        if self.exact is None or self.marginals is None:
            return None
        return float(np.abs(self.marginals - self.exact).max())

    def verify(self) -> None:
        super().verify()
        steps = np.array(self.steps, object)
        traced = self.are_marginals(self.trace, len(steps)) and (self.trace is None) == (not self.steps)
        require(
            traced and within(steps, 0, 1e15) and self.are_marginals(self.exact), "its estimates are garbled"
        )

    def summary(self) -> dict[str, Any]:
        way: dict[str, Any] = {"inference": self.method, "converged": self.converged}
        if self.steps:
            way |= {"iterations": self.steps[-1], "largest_error": self.error}
        return way | super().summary()

    def caption(self) -> str:
        if self.marginals is None:
            return counted(self.network.arrows, "arrow")
        if not self.steps:
            return tr_in("inference", "exact")
        return self._effort if self.converged else tr("{effort}, not converged", effort=self._effort)

    def notes(self) -> list[str]:
        if self.marginals is None or self.method is None:
            return [tr("It was stopped before any probability had been worked out.")]
        notes, title = [], METHODS[self.method]
        if self.steps and not self.converged:
            notes.append(
                tr(
                    "{title} did not converge in {effort}, so these probabilities may be far off. {remedy}",
                    title=title,
                    effort=self._effort,
                    remedy=_REMEDIES.get(self.method, ""),
                )
            )
        if (error := self.error) is not None and error > _WORTH_A_NOTE:
            notes.append(
                tr(
                    "{title} is up to {error:.0f} percentage points from the exact answer here.",
                    title=title,
                    error=100 * error,
                )
            )
        return notes

    def text(self) -> str:
        from rich.cells import cell_len  # a Chinese character is two cells wide

        if self.marginals is None or self.method is None:
            return ""
        way = tr("{method}: {outcome}", method=METHODS[self.method], outcome=Inferred.caption(self))
        if (error := self.error) is not None:
            way += tr(", at most {error:.2g} percentage points from the exact answer", error=100 * error)
        names = self.names[:_MOST_VARIABLES_WRITTEN]
        width = min(40, max(map(cell_len, names)))
        lines = [
            f"{n}{' ' * (width - cell_len(n))}  {self._line(self.marginals, v)}" for v, n in enumerate(names)
        ]
        more = len(self.names) - len(names)
        return "\n".join(
            [way, "", *lines, *[tr("… and {more:,} more, which --json lists", more=more)] * (more > 0)]
        )

    def _line(self, marginals: np.ndarray, variable: int) -> str:
        states, chances = self.states[variable], self.part(marginals, variable)
        if self.evidence[variable] != UNSEEN:
            return tr("= {state} (observed)", state=states[self.evidence[variable]])
        shown = sorted(np.argsort(-chances, kind="stable")[:_MOST_STATES_WRITTEN])
        more = [tr("and {count:,} less likely", count=len(states) - len(shown))] * (len(states) > len(shown))
        return joined([*(f"{states[at]} {chance(chances[at])}" for at in shown), *more])
