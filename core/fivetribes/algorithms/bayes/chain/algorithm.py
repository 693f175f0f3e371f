"""A Markov chain, estimated by counting (Anderson and Goodman, 1957)."""

from itertools import takewhile
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from fivetribes.algorithms.bayes.chain.contexts import MOST_ORDER
from fivetribes.algorithms.bayes.chain.counting import counting
from fivetribes.algorithms.bayes.chain.model import MOST_SMOOTHING, Chain
from fivetribes.algorithms.bayes.chain.stationary import finding_long_run
from fivetribes.algorithms.bayes.tallies import Tallies
from fivetribes.algorithms.bayes.tokens import vocabulary
from fivetribes.contract.algorithm import Algorithm, Field, Progress, Steps
from fivetribes.contract.memory import require_memory
from fivetribes.contract.pauses import quietly
from fivetribes.data.sequences import Sequences
from fivetribes.data.typed import split_symbols
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted

_BYTES_PER_TOKEN, _BYTES_PER_CONTEXT = 50, 600


class MarkovChain(Algorithm):
    order: int = Field(
        1,
        ge=1,
        le=MOST_ORDER,
        title=tr_in("of a chain", "Order"),
        description="How many of the states before it the next one depends on.",
        search=[1, 2, 3],
    )
    smoothing: float | None = Field(
        None,
        ge=0,
        le=MOST_SMOOTHING,
        title=tr_in("amount", "Smoothing"),
        description="Added to the count of every move, so that one that was never seen stays possible. "
        "Automatic keeps the plain counts, and allows for such moves only in the likelihood.",
        if_none="Automatic",
    )
    dead_ends: Literal["restart", "stay"] = Field(
        "restart",
        title="At a dead end",
        description="What the chain does in a state that nothing ever followed. If it stays, the long run "
        "gives the chance of each ending.",
        labels={"restart": "Begin again", "stay": "Stay there"},
        advanced=True,
    )
    after: str = Field(
        "",
        title="Predict after",
        description="The states that the prediction and the sample go on from, with spaces or commas "
        "between. Left empty, they go on from the end of the data.",
        advanced=True,
        coerce_numbers_to_str=True,
    )
    sample_length: int = Field(
        20,
        ge=0,
        le=100_000,
        title="Length of the sample",
        description="How many states to draw at random from the chain. The seed decides which.",
        advanced=True,
    )

    def fit(self, data: Sequences, rng: np.random.Generator) -> Steps[Chain]:
        states, symbols = vocabulary(data.names, data.symbols)
        self._check_memory(len(symbols), len(states))
        work = counting(symbols, data.starts, len(states), self.order)
        contexts, counts = yield from quietly(work, Progress(stage="Counting"))

        dead = np.flatnonzero(np.diff(counts.indptr[1 : len(states) + 2]) == 0)
        if self.dead_ends == "stay":
            counts += csr_array((np.ones(len(dead)), (dead + 1, dead)), counts.shape)
        tallies = Tallies.of(counts)
        solving = finding_long_run(contexts, tallies, self.smoothing or 0.0)
        long_run = yield from quietly(solving, Progress(stage="Finding the long run"))

        chain = Chain(
            answers=states,
            contexts=contexts,
            counts=tallies,
            smoothing=self.smoothing or 0.0,
            wary=self.smoothing is None,
            long_run=long_run,
            dead_ends=dead,
            after=split_symbols(self.after, set(states)) or self._ending(data),
        )
        sampling = chain.sampling(self.sample_length, rng, chain.after)
        sampled = yield from quietly(sampling, Progress(model=lambda: chain, stage="Sampling"))
        yield Progress(1, 1, model=lambda: chain, stage="Sampling")
        return chain.model_copy(update={"sampled": tuple(sampled)})

    def _ending(self, data: Sequences) -> list[str]:
        """The last states of the data, with no gap among them."""
        last = np.flatnonzero(data.symbols >= 0)[-1]
        first = max(data.starts[data.starts.searchsorted(last, "right") - 1], last + 1 - self.order)
        newest_first = takewhile(lambda symbol: symbol >= 0, data.symbols[first : last + 1][::-1])
        return [data.names[symbol] for symbol in newest_first][::-1]

    def _check_memory(self, tokens: int, states: int) -> None:
        contexts = sum(min(tokens, states**length) for length in range(1, self.order + 1))
        require_memory(
            _BYTES_PER_TOKEN * tokens + _BYTES_PER_CONTEXT * contexts,
            tr("A chain of order {order} on {tokens}", order=self.order, tokens=counted(tokens, "token")),
            tr("Use a lower order or fewer sequences."),
        )
