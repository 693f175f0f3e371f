"""Grid search, random search, successive halving, and search by an optimiser."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any, Literal

from fivetribes.contract.algorithm import Field, Parameters, Steps
from fivetribes.contract.discovery import installed
from fivetribes.contract.executor import LOCAL, Executor
from fivetribes.contract.plugin import Plugin
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.evaluation.check import Check, Dealer
from fivetribes.evaluation.learner import Learner, Stream
from fivetribes.evaluation.scores import Metric, metric_among, metrics_of
from fivetribes.evaluation.splits import Split
from fivetribes.evaluation.tuning.guided import GuidedSearch
from fivetribes.evaluation.tuning.knobs import Values, with_values
from fivetribes.evaluation.tuning.space import (
    MOST_TRIALS,
    Space,
    count_of,
    drawn,
    grid,
    grid_size,
    is_listed,
    space_for,
    unchanged,
)
from fivetribes.evaluation.tuning.trials import Bench, Trial, folds_in, ranked
from fivetribes.translation import marked, tr

STAGE = marked("Trying settings")
OUTER_FOLDS = 5  # by default, since each repeats the whole search
_INNER_FOLDS = 5
_MOST_FOR_DEFAULT_GRID = 100
_KEPT_PER_ROUND = 3  # one in this many, on this many times the rows
_FEWEST_ROWS = 30
_FEWEST_ROWS_PER_CLASS = 4


class Search(Parameters):
    method: Literal["grid", "random", "halving", "genetic"] = Field(
        "random",
        title="Search",
        description="A grid tries every combination. Halving starts many on few rows, and gives the best "
        "third three times as many, round after round. A genetic search breeds from the best so far.",
        labels={
            "grid": "Every combination",
            "random": "Random combinations",
            "halving": "Successive halving",
            "genetic": "Genetic algorithm",
        },
    )
    trials: int = Field(
        25,
        title="Combinations to try",
        description="The most that are drawn.",
        shown_when={"method": ["random", "halving", "genetic"]},
        ge=1,
        le=MOST_TRIALS,
    )
    inner_folds: int | None = Field(
        None,
        title="Folds for each trial",
        description="Automatic is 5, or one hold-out above 20,000 rows.",
        advanced=True,
        ge=2,
        le=100,
    )
    metric: str | None = Field(
        None, title="Aim for", description="Accuracy or RMSE, unless you name another."
    )
    cautious: bool = Field(
        False,
        title="Change only for a clear gain",
        description="Keep the current settings unless a trial beats them by more than a standard error. "
        "On small data the top trial is often just lucky.",
    )
    space: Space = Field({})

    @classmethod
    def over(
        cls, learner: Learner, wanted: Mapping[str, Any] | Iterable[str] | str | None = None, **settings: Any
    ) -> "Search":
        """A search that has been checked for mistakes.

        By default a short list of given values is a grid, and a search that names nothing is cautious.
        """
        space = space_for(learner, wanted)
        settings = {name: value for name, value in settings.items() if value is not None}
        short = wanted and is_listed(space) and grid_size(space) <= _MOST_FOR_DEFAULT_GRID
        usual = "grid" if short and "trials" not in settings else "random"
        search = cls.configured({"method": usual, "cautious": not wanted, **settings, "space": space})
        search.count(learner)
        _ = search.optimiser
        return search

    @property
    def optimiser(self) -> Plugin | None:
        """The one that proposes the trials, for a method that needs one."""
        if self.method != "genetic":
            return None
        for plugin in installed().plugins.values():
            if plugin.tuning_method == self.method:
                return plugin
        raise InputError(
            tr("No genetic algorithm is installed or switched on. Choose another way to search.")
        )

    def count(self, learner: Learner) -> int:
        return count_of(learner, self.space, None if self.method == "grid" else self.trials)

    def candidates(self, learner: Learner) -> list[Values]:
        if self.method == "grid":
            return grid(learner, self.space)
        return drawn(learner, self.space, self.trials, Stream.CANDIDATES.of(learner.seed))

    def aim(self, metrics: Sequence[Metric]) -> Metric:
        return metric_among(self.metric, metrics)

    def fits(self, learner: Learner, rows: int, outer: Check) -> int:
        """About how many models a tuned run learns: a search and its winner in each fold, and on all rows."""
        batches = self._batches(self.count(learner), rows, classes=0)
        return (1 + folds_in(outer, rows)) * (1 + sum(batches) * folds_in(self._inner_check(rows), rows))

    def searching(
        self, learner: Learner, data: Dataset, outer: Dealer, trials: list[Trial], executor: Executor = LOCAL
    ) -> Steps[Learner]:
        """The settings that do best on these rows. Each round's trials join `trials` as it begins."""
        bench = Bench(learner, data, self._splits(data, outer, learner.seed), self.aim(metrics_of(data)))
        optimiser = self.optimiser
        if optimiser is None or (is_listed(self.space) and grid_size(self.space) <= self.trials):
            yield from self._in_rounds(bench, trials, executor)
        else:
            guided = GuidedSearch(bench, self.space, self.trials, trials, executor, STAGE)
            yield from guided.searching(optimiser, self.cautious)
        chosen = self.chosen(trials, learner, bench.metric)
        assert chosen is not None
        return with_values(learner, chosen.values)

    def _in_rounds(self, bench: Bench, trials: list[Trial], executor: Executor) -> Steps[None]:
        learner, candidates = bench.learner, self.candidates(bench.learner)
        batches = self._batches(len(candidates), len(bench.data), len(bench.data.classes))
        rounds = len(batches)
        for number, size in enumerate(batches, 1):
            share = _KEPT_PER_ROUND ** (number - rounds)
            candidates = candidates[:size]
            if (
                self.cautious
                and number == rounds
                and (start := unchanged(learner, self.space)) not in candidates
            ):
                candidates.insert(0, start)
            batch = [Trial(values, share, number) for values in candidates]
            trials += batch
            stage = (
                STAGE
                if rounds == 1
                else tr("Trying settings, round {number} of {rounds}", number=number, rounds=rounds)
            )
            yield from bench.trying(batch, stage, executor)
            candidates = [trial.values for trial in ranked(batch, bench.metric)]

    def chosen(self, trials: Sequence[Trial], start: Learner, metric: Metric) -> Trial | None:
        """The winner so far of a search that began from the settings `start`."""
        order = ranked(trials, metric)
        if not order or not self.cautious:
            return next(iter(order), None)
        best, current = order[0], unchanged(start, self.space)
        close = takewhile(
            lambda t: t.round == best.round and metric.sign * (best.score - t.score) <= best.noise, order
        )
        return next((trial for trial in close if trial.values == current), best)

    def _inner_check(self, rows: int) -> Check:
        return Check(folds=self.inner_folds) if self.inner_folds else Check.default_for(rows, _INNER_FOLDS)

    def _splits(self, data: Dataset, outer: Dealer, seed: int) -> list[Split]:
        """These keep to the outer groups or times."""
        order = {"group": outer.check.group, "time": outer.check.time}
        dealer = replace(outer, check=self._inner_check(len(data)).with_values(order))
        return dealer.splits(data, Stream.INNER_FOLDS.of(seed), [])

    def _batches(self, candidates: int, rows: int, classes: int) -> list[int]:
        """The trials in each round. Halving ends with three or fewer, if the first round has rows enough."""
        fewest, sizes = max(_FEWEST_ROWS, _FEWEST_ROWS_PER_CLASS * classes), [candidates]
        while (
            self.method == "halving"
            and sizes[-1] > _KEPT_PER_ROUND
            and rows >= fewest * _KEPT_PER_ROUND ** len(sizes)
        ):
            sizes.append(math.ceil(sizes[-1] / _KEPT_PER_ROUND))
        return sizes
