"""Grid search, random search and successive halving."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from fivetribes.contract.algorithm import Field, Parameters, Steps
from fivetribes.data.dataset import Dataset
from fivetribes.evaluation.check import Check, Dealer
from fivetribes.evaluation.learner import Learner, Stream
from fivetribes.evaluation.scores import Metric, metric_named
from fivetribes.evaluation.tuning.knobs import Values, with_values
from fivetribes.evaluation.tuning.space import MOST_TRIALS, Space, Span, drawn, grid, grid_size, space_for
from fivetribes.evaluation.tuning.trials import Bench, Trial, ranked

STAGE = "Trying settings"
OUTER_FOLDS = 5  # by default, since each repeats the whole search
_INNER_FOLDS = 5
_MOST_FOR_DEFAULT_GRID = 100
_KEPT_PER_ROUND = 3  # one in this many, on this many times the rows
_FEWEST_ROWS = 30
_FEWEST_ROWS_PER_CLASS = 4


class Search(Parameters):
    method: Literal["grid", "random", "halving"] = Field(
        "random",
        title="Search",
        description="A grid tries every combination. Halving starts many on few rows, and gives the best "
        "third three times as many, round after round.",
        labels={
            "grid": "Every combination",
            "random": "Random combinations",
            "halving": "Successive halving",
        },
    )
    trials: int = Field(
        25,
        title="Combinations to try",
        description="The most that are drawn.",
        shown_when={"method": ["random", "halving"]},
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
    space: Space = Field({})

    @classmethod
    def over(
        cls, learner: Learner, wanted: Mapping[str, Any] | Iterable[str] | str | None = None, **settings: Any
    ) -> "Search":
        """A search that has been checked for mistakes. A short list of given values is a grid by default."""
        space = space_for(learner, wanted)
        settings = {name: value for name, value in settings.items() if value is not None}
        listed = (
            wanted
            and "trials" not in settings
            and not any(isinstance(c, Span) and not c.whole for c in space.values())
        )
        usual = "grid" if listed and grid_size(space) <= _MOST_FOR_DEFAULT_GRID else "random"
        search = cls.configured({"method": usual, **settings, "space": space})
        search.candidates(learner)
        return search

    def candidates(self, learner: Learner) -> list[Values]:
        if self.method == "grid":
            return grid(learner, self.space)
        return drawn(learner, self.space, self.trials, Stream.CANDIDATES.of(learner.seed))

    def aim(self, classify: bool) -> Metric:
        return metric_named(self.metric, classify)

    def searching(
        self, learner: Learner, data: Dataset, outer: Dealer, trials: list[Trial]
    ) -> Steps[Learner]:
        """The settings that do best on these rows. Its folds keep to the outer groups or times."""
        check = (
            Check(folds=self.inner_folds) if self.inner_folds else Check.default_for(len(data), _INNER_FOLDS)
        )
        check = check.with_values({"group": outer.check.group, "time": outer.check.time})
        splits = Dealer(check, outer.keys).splits(data, Stream.INNER_FOLDS.of(learner.seed), [])
        bench = Bench(learner, data, splits, self.aim(bool(data.classes)))
        candidates = self.candidates(learner)
        rounds = _rounds(len(candidates), data) if self.method == "halving" else 1
        for number in range(1, rounds + 1):
            batch = [Trial(values, _KEPT_PER_ROUND ** (number - rounds), number) for values in candidates]
            trials += batch
            yield from bench.trying(batch, STAGE if rounds == 1 else f"{STAGE}, round {number} of {rounds}")
            best = ranked(batch, bench.metric)[: math.ceil(len(batch) / _KEPT_PER_ROUND)]
            candidates = [trial.values for trial in best]
        return with_values(learner, candidates[0])


def _rounds(candidates: int, data: Dataset) -> int:
    """Until three or fewer are left for the last round, as far as the first round has rows enough."""
    fewest, rounds = max(_FEWEST_ROWS, _FEWEST_ROWS_PER_CLASS * len(data.classes)), 1
    while candidates > _KEPT_PER_ROUND**rounds and len(data) >= fewest * _KEPT_PER_ROUND**rounds:
        rounds += 1
    return rounds
