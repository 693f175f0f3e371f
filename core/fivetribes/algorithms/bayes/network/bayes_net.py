"""The probability of every state of every variable in a Bayesian network, given some evidence."""

from contextlib import closing
from functools import partial
from typing import Any

import numpy as np

from fivetribes.algorithms.bayes.network import exact
from fivetribes.algorithms.bayes.network.estimates import Estimate, Estimates
from fivetribes.algorithms.bayes.network.evidence import Evidence, coded, impossible
from fivetribes.algorithms.bayes.network.gibbs import sampling
from fivetribes.algorithms.bayes.network.learning.learner import Learner
from fivetribes.algorithms.bayes.network.learning.model import LearntNetwork
from fivetribes.algorithms.bayes.network.learning.starting import Edges, given_arrows
from fivetribes.algorithms.bayes.network.learning.variables import MOST_STATES, reading
from fivetribes.algorithms.bayes.network.loopy import propagating
from fivetribes.algorithms.bayes.network.mean_field import improving
from fivetribes.algorithms.bayes.network.model import METHODS, Inferred, Method
from fivetribes.algorithms.bayes.network.search import Search
from fivetribes.contract.algorithm import Accepts, Algorithm, Field, Progress, Steps
from fivetribes.contract.memory import require_memory
from fivetribes.contract.pauses import Pauses, quietly
from fivetribes.data.network import MOST_PARENTS, Network
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.translation import marked, tr, tr_in

STAGE = "Inferring"
FOR_TABLES = ("max_parents", "bins", "restarts", "prior_rows", "edges")

_PAUSE = Progress(stage=STAGE)
_CHEAP_CELLS = 5_000_000  # up to here, approximate answers are set beside the exact one
_TRACE_GROWTH = 1.04  # later estimates are kept ever further apart
_ITERATING = {"inference": ["loopy", "mean-field"]}
_SAMPLING = {"inference": ["gibbs"]}
_ALTERNATIVE = tr("Choose an approximate method of inference: loopy, gibbs or mean-field.")


class BayesNet(Algorithm):
    accepts = Accepts(weights=True)
    revisable = ("evidence", "inference", "n_samples", "max_block", "max_iter", "tol")
    revised_stages = (STAGE,)

    evidence: Evidence = Field(
        dict, title="Evidence", description="What has been observed, such as smoke=yes."
    )
    inference: Method = Field(
        "exact",
        title="Inference",
        description="Variable elimination is exact. The others also work on denser networks.",
        labels=METHODS | {"exact": tr("Exact (variable elimination)")},
    )
    n_samples: int = Field(
        20_000,
        ge=8,
        le=1_000_000_000,
        title=tr_in("how many", "Samples"),
        description="Four times as many halve the error.",
        shown_when=_SAMPLING,
    )
    max_block: int | None = Field(
        None,
        ge=1,
        le=4096,
        title="Largest table in a block",
        description="Larger blocks mix better and cost more. At 1, variables are drawn one at a time.",
        shown_when=_SAMPLING,
        advanced=True,
    )
    max_iter: int = Field(
        200,
        ge=1,
        le=1_000_000,
        title="Most rounds",
        description="Each round updates every message or belief.",
        shown_when=_ITERATING,
    )
    tol: float = Field(
        1e-7,
        ge=0,
        lt=1,
        title="Tolerance",
        description="It has converged once a round changes no probability by more than this.",
        shown_when=_ITERATING,
        advanced=True,
    )
    max_parents: int = Field(
        4,
        ge=0,
        le=MOST_PARENTS,
        title="Most parents",
        description="The most arrows that may point at one column.",
    )
    bins: int | None = Field(
        None,
        ge=2,
        le=MOST_STATES,
        title="Ranges for a number",
        description="Each has about as many rows. Left automatic, more rows give more ranges.",
    )
    restarts: int = Field(
        100,
        ge=0,
        le=1_000_000,
        title="Restarts",
        description="Each turns some arrows round and climbs again. More may find a better network.",
        advanced=True,
    )
    prior_rows: float = Field(
        1.0,
        ge=0,
        le=1e12,
        title="Imagined rows",
        description="They are spread evenly over each table, so that what was never seen stays possible.",
        advanced=True,
    )
    edges: Edges = Field(
        "",
        title="Given arrows",
        description="Such as a -> b, b -> c. There is then no search, and only probabilities are learnt.",
        advanced=True,
    )

    def fit(self, data: Network | Table, rng: np.random.Generator) -> Steps[Inferred]:
        if isinstance(data, Network):
            return (yield from self.revise(Inferred.about(data), data, rng))
        variables, rows = yield from quietly(reading(data, self.bins), Progress(stage="Preparing"))
        learner = Learner(variables, rows, self.prior_rows, rng.spawn(1)[0])  # so that `revise` draws alike
        coded(self.evidence, learner.bare(learner.no_arrows), variables.cuts)  # a slip is refused at once
        if self.edges.strip():
            model = yield from learner.estimating(
                given_arrows(self.edges, variables.names, rows.widths.tolist())
            )
        else:
            model = yield from learner.searching(self.max_parents, self.restarts)
        return (yield from self.revise(model, data, rng))

    def revise(self, model: Inferred, data: Any, rng: np.random.Generator) -> Steps[Inferred]:
        """Fields that a subclass of the model adds are kept."""
        network, cuts = model.network, model.cuts if isinstance(model, LearntNetwork) else ()
        evidence = coded(self.evidence, network, cuts)
        unanswered = vars(Inferred.about(network, evidence=evidence, method=self.inference))
        model = model.model_copy(update=unanswered | ({"too_dense": False} if cuts else {}))
        yield Progress(model=model.model_copy, stage=STAGE)
        most = exact.MOST_CELLS if self.inference == "exact" else _CHEAP_CELLS
        answer = yield from quietly(_exactly(network, evidence, most), _PAUSE)
        if answer is not None:
            known = {"log_evidence": answer.log_evidence if self.evidence else 0.0}
            if self.inference == "exact":
                return model.model_copy(update=known | {"marginals": answer.marginals, "converged": True})
            model = model.model_copy(update=known | {"exact": answer.marginals})
        elif self.inference == "exact" and isinstance(model, LearntNetwork):  # a refusal would lose it
            model = yield from self.with_values({"inference": "gibbs"}).revise(model, data, rng)
            return model.model_copy(update={"too_dense": True})
        elif self.inference == "exact":
            raise InputError(
                tr(
                    "This network is too dense for exact inference: its tables would grow past {most:,} "
                    "numbers on the way. {alternative}",
                    most=most,
                    alternative=_ALTERNATIVE,
                )
            )
        else:  # only to learn whether the evidence is possible
            yield from quietly(Search(network, evidence).finding(np.zeros(network.state_starts[-1])), _PAUSE)
        return (yield from self._converging(model, self._estimates(network, evidence, rng)))

    def _estimates(self, network: Network, evidence: np.ndarray, rng: np.random.Generator) -> Estimates:
        if self.inference == "loopy":
            return propagating(network, evidence, self.max_iter, self.tol)
        if self.inference == "gibbs":
            return sampling(network, evidence, self.n_samples, self.max_block, rng)
        return improving(network, evidence, self.max_iter, self.tol, rng)

    def _converging(self, model: Inferred, estimates: Estimates) -> Steps[Inferred]:
        trace: list[Estimate] = []
        total = self.n_samples if self.inference == "gibbs" else None
        with closing(estimates):
            while estimate := (
                yield from quietly(
                    _next_of(estimates), Progress(trace[-1].step if trace else 0, total, stage=STAGE)
                )
            ):
                crowded = len(trace) > 1 and trace[-1].step < _TRACE_GROWTH * trace[-2].step
                trace, metrics = [*trace[: len(trace) - crowded], estimate], estimate.metrics
                if model.exact is not None:
                    metrics = metrics | {
                        marked("error"): float(np.abs(estimate.marginals - model.exact).max())
                    }
                yield Progress(estimate.step, total, metrics, partial(_traced, model, trace), STAGE)
        return _traced(model, trace)


def _exactly(network: Network, evidence: np.ndarray, most: int) -> Pauses[exact.Answer | None]:
    """None where that would take more than `most` cells."""
    if (plan := (yield from exact.planning(network, evidence, most))) is None:
        return None
    require_memory(
        exact.BYTES_PER_CELL * plan.cells, tr("Exact inference in so dense a network"), _ALTERNATIVE
    )
    answer = yield from exact.Eliminator(network, [plan]).answering(evidence)
    if answer.log_evidence == -np.inf:
        raise impossible(network, evidence)
    return answer


def _next_of(estimates: Estimates) -> Pauses[Estimate | None]:
    for estimate in estimates:
        if estimate is not None:
            return estimate
        yield
    return None


def _traced(model: Inferred, trace: list[Estimate]) -> Inferred:
    steps, marginals, _, converged = zip(*trace, strict=True)
    latest = {"marginals": marginals[-1], "converged": converged[-1]}
    return model.model_copy(update=latest | {"trace": np.array(marginals), "steps": steps})
