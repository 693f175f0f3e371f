"""Hidden Markov models: counted from tags, or fitted by Baum-Welch (Rabiner, 1989)."""

from functools import partial
from typing import Literal

import numpy as np

from fivetribes.algorithms.bayes.hmm.baum_welch import BaumWelch, Tables
from fivetribes.algorithms.bayes.hmm.counted import counting
from fivetribes.algorithms.bayes.hmm.fitted import FittedHMM
from fivetribes.algorithms.bayes.hmm.model import MOST_STATES, HiddenMarkovModel
from fivetribes.algorithms.bayes.hmm.starting import choosing_start
from fivetribes.algorithms.bayes.tokens import vocabulary
from fivetribes.contract.algorithm import Algorithm, Field, Progress, Steps
from fivetribes.contract.memory import require_memory
from fivetribes.contract.pauses import quietly
from fivetribes.data.sequences import Sequences
from fivetribes.errors import InputError
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted

_USUAL_STATES = 3
_MOST_EMISSIONS = 20_000_000
_COPIES = 12  # of the emissions, at the worst moment


class HiddenMarkov(Algorithm):
    n_components: int | None = Field(
        None,
        ge=1,
        le=MOST_STATES,
        title="Hidden states",
        description=tr(
            "Give a number to ignore any tags and find that many states by Baum-Welch. "
            "Automatic counts from the data's tags, or finds {usual_states} states where it has none.",
            usual_states=_USUAL_STATES,
        ),
    )
    unseen: Literal["spelling", "pooled"] = Field(
        "spelling",
        title="Unseen words",
        description="With tags: guess the tags of new and rare words from their endings, beginnings and "
        "capitals, or pool all new words as one symbol, as the plain textbook model does.",
        labels={"spelling": "Guess from spelling", "pooled": "Pool as one symbol"},
        shown_when={"n_components": [None]},
    )
    smoothing: float = Field(
        0.1,
        ge=0,
        le=1e6,
        title=tr_in("amount", "Smoothing"),
        description="Added to the counts of starts and transitions, and of words unless their spelling is "
        "used, so that nothing is impossible. Baum-Welch keeps every probability above this over the tokens.",
        search=[0.01, 0.1, 1.0],
    )
    max_iter: int = Field(
        200,
        ge=1,
        le=1_000_000,
        title="Most iterations",
        description="Baum-Welch ends after this many, if it has not settled before.",
        advanced=True,
    )
    tol: float = Field(
        0.01,
        ge=0,
        title="Least gain",
        description="Baum-Welch ends when an iteration adds less to the log-likelihood. 0 never ends early.",
        advanced=True,
    )
    n_init: int = Field(
        8,
        ge=1,
        le=1000,
        title="Starts",
        description="Baum-Welch tries this many random starts briefly, and goes on with the best.",
        advanced=True,
    )

    def fit(self, data: Sequences, rng: np.random.Generator) -> Steps[HiddenMarkovModel]:
        if self.n_components or data.tags is None or not (data.symbols[data.tags >= 0] >= 0).any():
            return (yield from self._baum_welch(data, self.n_components or _USUAL_STATES, rng))
        if len(data.tag_names) > MOST_STATES:
            raise InputError(
                tr(
                    "There are {count:,} different tags, and the limit is {most_states:,}. "
                    "Check that the right column holds the tags.",
                    count=len(data.tag_names),
                    most_states=MOST_STATES,
                )
            )
        work = counting(data, data.tags, self.smoothing, self.unseen == "spelling")
        model = yield from quietly(work, Progress(stage="Counting"))
        yield Progress(1, 1, model=lambda: model, stage="Counting")
        return model

    def _baum_welch(self, data: Sequences, states: int, rng: np.random.Generator) -> Steps[FittedHMM]:
        words, symbols = vocabulary(data.names, data.symbols)
        _check_size(len(words), states)
        learner = BaumWelch(Sequences(data.starts, symbols, words), states, self.smoothing)
        race = choosing_start(learner, self.n_init, self.max_iter, rng)
        tables = yield from quietly(race, Progress(stage="Choosing a start"))

        likelihood, so_far = -np.inf, None
        for iteration in range(self.max_iter + 1):
            earlier, pause = likelihood, Progress(iteration, self.max_iter, model=so_far)
            likelihood, counts = yield from quietly(learner.expecting(tables), pause)
            converged = self.tol > 0 and likelihood - earlier < self.tol
            so_far = partial(_model, words, tables, counts, likelihood, iteration, converged)
            yield Progress(iteration, self.max_iter, {"log_likelihood": likelihood}, so_far)
            if converged:
                break
            tables = learner.maximised(tables, counts)
        assert so_far is not None
        return so_far()


def _model(
    words: tuple[str, ...],
    tables: Tables,
    counts: Tables,
    likelihood: float,
    iterations: int,
    converged: bool,
) -> FittedHMM:
    return FittedHMM(
        answers=tuple(f"state {number + 1}" for number in range(len(tables.start))),
        words=words,
        tokens=counts.emissions.sum(axis=0),
        log_likelihood=likelihood,
        iterations=iterations,
        converged=converged,
        **tables._asdict(),
    )


def _check_size(words: int, states: int) -> None:
    job = tr(
        "Baum-Welch with {states} and {symbols}",
        states=counted(states, "state"),
        symbols=counted(words, "symbol"),
    )
    if words * states > _MOST_EMISSIONS:
        raise InputError(
            tr(
                "{job} passes the limit of {most_emissions:,} probabilities. Use fewer states.",
                job=job,
                most_emissions=_MOST_EMISSIONS,
            )
        )
    require_memory(8 * _COPIES * words * states, job, tr("Use fewer states."))
