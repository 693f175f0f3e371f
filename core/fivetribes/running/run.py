"""A run: one algorithm, with its settings and seed, on one set of data."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Algorithm, Steps
from fivetribes.contract.challenge import KINDS
from fivetribes.contract.clock import work_clock
from fivetribes.contract.executor import LOCAL, Executor
from fivetribes.contract.fields import changed_settings, values_of
from fivetribes.contract.memory import MemoryWatch
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import relayed
from fivetribes.contract.plugin import Plugin
from fivetribes.data.dataset import Dataset
from fivetribes.data.exploring.giveaways import giveaway_note, giveaways
from fivetribes.data.facts import Facts
from fivetribes.data.matching import columns_for
from fivetribes.data.preparation import Preparation, Recipe
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.evaluation.check import Check, Dealer
from fivetribes.evaluation.checking import Evaluation
from fivetribes.evaluation.learner import Fitted, Learner, Stream
from fivetribes.evaluation.scores import Metric, Scores
from fivetribes.evaluation.searcher import Searcher
from fivetribes.evaluation.splits import Split
from fivetribes.evaluation.tuning.search import Search
from fivetribes.evaluation.tuning.trials import Trial
from fivetribes.running.history import History
from fivetribes.running.placing import cluster_names
from fivetribes.running.scoring import scoring
from fivetribes.running.settling import settling
from fivetribes.running.tasks import Source, Task
from fivetribes.running.uses import Uses
from fivetribes.translation import tr
from fivetribes.words import counted


@dataclass(eq=False)
class Run(Uses):
    """`steps()` does the work and fills in the results. Close that generator to stop.

    `dataclasses.replace` gives a fresh run with the same settings.
    """

    plugin: Plugin
    algorithm: Algorithm
    task: Task
    source: Source
    seed: int = 0
    check: Check | None = None
    test: Table | Facts | None = None
    recipe: Recipe = field(default_factory=Recipe)
    search: Search | None = None  # tuning, which starts from `algorithm` and `recipe`
    caution: str = ""  # why its score flatters, where its settings were picked on the same rows
    executor: Executor = LOCAL  # for folds and trials; a project never holds it

    name: str = field(default="", init=False)  # its own within a project
    learnt: bool = field(default=False, init=False)  # the model is final, though it may not be scored yet
    finished: bool = field(default=False, init=False)
    problem: str = field(default="", init=False)  # why it failed, for a run that is kept all the same
    history: History = field(default_factory=History, init=False)
    data: Any = field(default=None, init=False)  # as the task arranges it, before preparation
    trials: list[Trial] = field(default_factory=list, init=False)  # of the search on all the rows
    tuned: Learner | None = field(default=None, init=False)  # the settings that the search chose
    # What a `Searcher` found, by the rows that it was given; and its score on the rest, until scoring.
    settled: dict[str, dict[str, Any]] = field(default_factory=dict, init=False)
    kept_back: Evaluation | None = field(default=None, init=False)
    waited: float = field(default=0.0, init=False)  # seconds of a time budget that went on reading the data
    prepared: Any = field(default=None, init=False)  # as the algorithm gets it
    preparation: Preparation = field(default_factory=Preparation, init=False)
    model: Model | None = field(default=None, init=False)
    seconds: float = field(default=0.0, init=False)  # tuning, preparing and learning; not waiting or checking
    # Both by "train", "cv" and "test". Scores appear when complete, and evaluations as soon as they begin.
    scores: dict[str, Scores] = field(default_factory=dict, init=False)
    evaluations: dict[str, Evaluation] = field(default_factory=dict, init=False)
    _earlier: Model | None = field(default=None, init=False)  # to be revised, in place of learning
    _data_notes: list[str] = field(default_factory=list, init=False)
    _notes: list[str] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        if self.check is None and self.test is None:
            self.check = self.task.least_check

    def __repr__(self) -> str:
        return f"<Run of {self.plugin.id} on {self.source.name}>"

    def again(self) -> "Run":
        """A fresh run that repeats this one exactly, even where the clock had a say."""
        fresh = replace(self)
        fresh.settled = dict(self.settled)
        return fresh

    def adjusted(self, values: Mapping[str, Any]) -> "Run":
        """A fresh run with these parameters changed. Where it can, it starts from what this one learnt."""
        before = self.shown
        algorithm = before.algorithm.with_values(values)
        fresh = replace(self, algorithm=algorithm, recipe=before.recipe, search=None)
        changed = {name for name, v in values_of(algorithm).items() if v != getattr(before.algorithm, name)}
        if self.learnt and algorithm.revisable and changed <= set(algorithm.revisable):
            kept = [step for step in self.history.steps if step.stage not in algorithm.revised_stages]
            fresh._earlier, fresh.history = self.model, History(kept)
        return fresh

    @property
    def settles(self) -> bool:
        """Whether the algorithm finds its own settings."""
        return isinstance(self.algorithm, Searcher) and self.search is None

    @property
    def revises(self) -> bool:
        """Whether it is yet to start from an earlier run's model, in place of learning."""
        return self._earlier is not None

    @property
    def held_out_once(self) -> bool:
        return self.check is not None and self.check.method == "hold-out" and self.check.repeats == 1

    @property
    def borrows(self) -> bool:
        """Whether the source's own memory may serve as `X`. Folds and preparation need it by columns."""
        once = self.check is None and self.search is None and self.recipe == Recipe()
        return once and self.algorithm.accepts.borrowed

    @property
    def arranging(self) -> Recipe:
        """The recipe by which the data is arranged. Pixels keep the file's order."""
        return (
            self.recipe.with_values({"column_order": "file"})
            if self.algorithm.accepts.pixels
            else self.recipe
        )

    def share_data(self, earlier: "Run") -> None:
        """Use an earlier run's arrays where they would be the same, so that kept runs hold one copy."""
        alike = earlier.task is self.task and earlier.arranging.column_order == self.arranging.column_order
        shared = earlier.data is not None and self.source.kind not in KINDS  # a challenge has a state
        if earlier.source is self.source and alike and shared and not earlier.borrows:
            self.data, self._data_notes = earlier.data, earlier._data_notes

    def steps(self) -> Steps[None]:
        yield from self.learning()
        yield from self.scoring()

    def learning(self) -> Steps[None]:
        started, watch = work_clock(), MemoryWatch()
        with closing(settling(self) if self.settles else self._learn()) as steps:
            for progress in steps:
                self.seconds += work_clock() - started
                if progress.metrics:
                    self.history.add(progress)
                yield watch(progress)
                started = work_clock()
        self.seconds += work_clock() - started

    def arrange(self) -> Any:
        """The data as the task takes it. What cannot work is refused here, before the learning."""
        if self.data is None:
            arrange = (self.borrows and self.task.borrowing) or self.task.arrange
            self.data = arrange(self.source, self.arranging, self._data_notes)
        if (
            isinstance(self.source, Table)
            and self.source.weights is not None
            and not self.algorithm.accepts.weights
        ):
            raise InputError(tr("{title} cannot use row weights.", title=self.plugin.title))
        if self.check is not None and self.check.key == "test" and self.test is not None:
            raise InputError(tr("Choose a hold-out or a test file, not both."))
        if self.task.unsupervised and isinstance(self.test, Table):
            columns_for(self.dataset.features, self.test)
        if isinstance(self.data, Dataset):
            _ = self.test_rows, self.splits
        elif self.test is not None:
            self.task.arrange(self.test, self.recipe, [])
        return self.data

    def _learn(self) -> Steps[None]:
        data = self.arrange()
        if isinstance(data, Dataset):
            self.note_unlabelled()
            if self.search is not None:
                self.tuned = yield from self.searching(data, self.trials)
            self.preparation, data = yield from self.learner.preparing(data, self._notes)
        self.prepared = data
        steps, judge = self.learner.fitting(data, self._earlier), self.task.judge
        self.model = yield from (steps if judge is None else judge.following(steps, data))
        self.learnt, self._earlier = True, None

    def note_unlabelled(self) -> None:
        left_out = not (self.algorithm.accepts.unlabelled or self.task.sequential)
        if (data := self.dataset).unlabelled is not None and left_out:
            blank = counted(len(data.unlabelled), "row")
            self._notes.append(
                tr("Left out {blank} with no value for “{name}”.", blank=blank, name=data.target.name)
            )

    @property
    def needs_refit(self) -> bool:
        return self.model is not None and self.model.needs_refit

    def scoring(self) -> Steps[None]:
        """Score the model on its training rows, then on unseen ones as asked."""
        yield from relayed(scoring(self), MemoryWatch())
        self.finished = True

    def searching(self, data: Dataset, trials: list[Trial]) -> Steps[Learner]:
        assert self.search is not None
        return self.search.searching(self.given, data, self.dealer, trials, self.executor)

    @cached_property
    def dealer(self) -> Dealer:
        assert isinstance(self.source, Table)
        return self.task.dealer(self.check or Check(), self.data, self.source)

    @cached_property
    def splits(self) -> list[Split]:
        """The check's folds, as positions in `data`."""
        return self.dealer.splits(self.dataset, Stream.FOLDS.of(self.seed), self._notes) if self.check else []

    @property
    def folds(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """The table's training and test rows in each fold, as scikit-learn's `cv` takes them."""
        rows = self.dataset.rows
        assert rows is not None
        return [(rows[split.training], rows[split.held]) for split in self.splits]

    @cached_property
    def test_rows(self) -> Dataset | None:
        if not isinstance(self.test, Table) or self.task.unsupervised:
            return None
        self._notes += [tr("{name}: {note}", name=self.test.name, note=note) for note in self.test.notes]
        if (target := self.test.find(self.dataset.target.name)) is not None and target.missing:
            self._notes.append(
                tr(
                    "{file}: left out {rows} with no value for “{target}”.",
                    file=self.test.name,
                    rows=counted(target.missing, "row"),
                    target=target.name,
                )
            )
        assert isinstance(self.source, Table)
        return self.task.rows_like(self.test, self.source, self.dataset, self._notes)

    @property
    def labelled(self) -> int:
        """How many rows a check can score."""
        if isinstance(self.source, Table) and not self.task.unsupervised:
            return self.source.labelled
        return len(self.source)

    @property
    def unscored(self) -> bool:
        """Whether it is semi-supervised and unchecked. Its few labelled rows then tell nothing."""
        return self.leading == "train" and self.model is not None and self.model.supervised_only() is not None

    @property
    def leading(self) -> str:
        """The key of the scores that the run is judged by."""
        return "test" if self.test is not None else self.check.key if self.check else "train"

    @property
    def given(self) -> Learner:
        return Learner(self.algorithm, self.recipe, self.seed, not self.task.sequential)

    @property
    def learner(self) -> Learner:
        """The settings that the model is learnt with."""
        return self.tuned or self.given

    @property
    def shown(self) -> Learner:
        """The settings for forms and lists. What a `Searcher` found is a result, for this data alone."""
        return self.given if self.settles else self.learner

    @property
    def fitted(self) -> Fitted:
        if self.model is None:
            raise InputError(tr("This run has no model yet."))
        return Fitted.of(self.preparation, self.model, self.data)

    @property
    def dataset(self) -> Dataset:
        if not isinstance(self.data, Dataset):
            raise InputError(tr("{title} does not predict.", title=self.plugin.title))
        return self.data

    @property
    def parameters(self) -> dict[str, Any]:
        return self.learner.algorithm.model_dump(mode="json", serialize_as_any=True)

    @property
    def changes(self) -> list[str]:
        """The settings that differ from the defaults, by their labels."""
        changed = [*changed_settings(self.shown.algorithm), *changed_settings(self.shown.recipe)]
        return changed if self.search is None else [tr("tuned"), *changed]

    @property
    def summary(self) -> dict[str, Any]:
        measured = self.task.judge.reported if self.task.judge else ()
        return self.fitted.model.summary() | {key: self.scores.get("train", {}).get(key) for key in measured}

    @property
    def notes(self) -> list[str]:
        return [*self.source.notes, *self.own_notes]

    @property
    def own_notes(self) -> list[str]:
        """Those about the model and the run, without those about how the data was read."""
        of_folds = [note for evaluation in list(self.evaluations.values()) for note in evaluation.notes]
        of_model = self.model.notes() if self.model else []
        notes = [
            *filter(None, [self.caution, giveaway_note(self.giveaways)]),
            *of_model,
            *self.remarks,
            *of_folds,
        ]
        return list(dict.fromkeys(notes))

    @property
    def predicts_rows(self) -> bool:
        """Whether it predicts each row's target from the rest of that row."""
        return self.task.scoring is not None and not self.task.sequential

    @property
    def giveaways(self) -> tuple[str, ...]:
        """The inputs that may be leaking the target."""
        return giveaways(self.source) if self.predicts_rows and isinstance(self.source, Table) else ()

    @property
    def remarks(self) -> list[str]:
        """The notes that came up along the way, which nothing else holds."""
        return [*self._data_notes, *self._notes]

    def remark(self, *notes: str) -> None:
        self._notes += notes

    @property
    def target(self) -> str | None:
        """The name of the column or the relation that is predicted, if one is."""
        if isinstance(self.source, Facts):
            return self.source.title_of(self.source.target)
        if self.task.target_of and isinstance(self.source, Table):
            return self.task.target_of(self.source)
        column = self.source.target if isinstance(self.source, Table) and self.task.scoring else None
        return column.name if column else None

    @property
    def metrics(self) -> tuple[Metric, ...]:
        """The scores that it can have, the leading one first."""
        return self.task.scoring.metrics if self.task.scoring else ()

    @property
    def classes(self) -> tuple[str, ...]:
        """The names of the classes or the clusters, in the order of `predict_proba`'s columns."""
        return cluster_names(self) if self.task.clusters else self.dataset.classes
