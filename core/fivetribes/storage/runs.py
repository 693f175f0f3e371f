"""A run in a project."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import Field

from fivetribes.contract.algorithm import Algorithm
from fivetribes.contract.discovery import Catalogue
from fivetribes.contract.model import Feature, Model
from fivetribes.contract.soundness import require
from fivetribes.data.dataset import Dataset, labelled_rows
from fivetribes.data.preparation import Preparation, Recipe
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.evaluation.check import Check
from fivetribes.evaluation.learner import Learner
from fivetribes.evaluation.scores import Scores
from fivetribes.evaluation.tuning.knobs import knobs_of
from fivetribes.evaluation.tuning.search import Search
from fivetribes.evaluation.tuning.trials import Trial
from fivetribes.running.fit import algorithm_class
from fivetribes.running.history import History, Step
from fivetribes.running.run import Run
from fivetribes.running.tasks import TASKS, Source
from fivetribes.running.verdict import verdict
from fivetribes.storage.evaluations import StoredEvaluation
from fivetribes.storage.packing import Stored, garbled_as_damage
from fivetribes.storage.reviving import UnknownRecord, revived


@dataclass(eq=False)
class Shelved:
    """A run that cannot be opened here. It stays in the list, and is saved again as it was found."""

    name: str
    algorithm: str
    title: str
    headline: str  # its result, in words
    reason: str
    stored: Any = field(repr=False)


class Settings(Stored):
    parameters: dict[str, Any]  # all of them, so that a later change of default changes nothing
    recipe: Recipe

    @classmethod
    def of(cls, learner: Learner) -> "Settings":
        parameters = learner.algorithm.model_dump(mode="json", serialize_as_any=True)
        return cls.model_construct(parameters=parameters, recipe=learner.recipe)

    def learner(self, kind: type[Algorithm], seed: int) -> Learner:
        return Learner(kind.configured(self.parameters), self.recipe, seed)


class StoredRun(Stored):
    task: str
    data: Any  # the two are checked as they are read
    test: Any
    settings: Settings
    seed: int = Field(ge=0)
    check: Check | None
    search: Search | None
    caution: str
    learnt: bool
    finished: bool
    problem: str
    seconds: float
    notes: list[str]
    history: list[Step]
    trials: list[Trial]
    tuned: Settings | None
    features: Any  # those that the preparation takes, then the target; None where nothing is predicted
    preparation: Any
    model: Any
    scores: dict[str, Scores]
    evaluations: dict[str, StoredEvaluation]


def label_of(run: Run | Shelved) -> dict[str, str]:
    """What a list shows of a run, even one that cannot be opened."""
    if isinstance(run, Shelved):
        return {"name": run.name, "algorithm": run.algorithm, "title": run.title, "headline": run.headline}
    headline = verdict(run).headline if run.finished else ""
    return {"name": run.name, "algorithm": run.plugin.id, "title": run.plugin.title, "headline": headline}


def stored_run(run: Run) -> dict[str, Any]:
    """A run that is under way on another thread is stored as if it had been stopped."""
    # Each is read before those that it implies, since the run fills them in the opposite order.
    finished, scores, learnt, model = run.finished, dict(run.scores), run.learnt, run.model
    evaluations = {
        key: StoredEvaluation.of(each) for key, each in dict(run.evaluations).items() if each.finished
    }
    return {
        "task": run.task.name,
        "data": run.source,
        "test": run.test,
        "settings": Settings.of(Learner(run.algorithm, run.recipe, run.seed)),
        "seed": run.seed,
        "check": run.check,
        "search": run.search and run.search.model_dump(mode="json"),
        "caution": run.caution,
        "learnt": learnt,
        "finished": finished,
        "problem": run.problem,
        "seconds": run.seconds,
        "notes": run.remarks,
        "history": run.history.steps[:],
        "trials": run.trials[:],
        "tuned": run.tuned and Settings.of(run.tuned),
        "features": [*run.data.features, run.data.target] if isinstance(run.data, Dataset) else None,
        "preparation": run.preparation,
        "model": model,
        "scores": scores,
        "evaluations": evaluations,
    }


class Restorer:
    """Makes runs, which share their arrays where they had the same data."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._datasets: dict[tuple[Table, tuple[Feature, ...]], Dataset] = {}

    def restored(self, label: dict[str, str], values: Any) -> Run:
        """Raises an InputError where its plugin is missing or is another version, and otherwise Damaged."""
        if (plugin := self._catalogue.plugins.get(label["algorithm"])) is None:
            raise InputError(f"Its plugin, “{label['algorithm']}”, is not installed.")
        kind, stored = algorithm_class(plugin), StoredRun.checked(values)
        require(stored.task in TASKS, "its task is unknown")
        require(
            isinstance(stored.data, Source) and isinstance(stored.test, Table | None), "its data is missing"
        )
        try:
            given = stored.settings.learner(kind, stored.seed)
            tuned = None if stored.tuned is None else stored.tuned.learner(kind, stored.seed)
            with garbled_as_damage():
                model = revived(stored.model, Model, kind.__module__)
        except (InputError, UnknownRecord) as error:
            raise InputError(f"It may need another version of “{plugin.id}”. {error}") from None
        require(isinstance(model, Model | None), "its model is garbled")
        alike = {name: getattr(stored, name) for name in ("seed", "check", "test", "search", "caution")}
        run = Run(plugin, given.algorithm, TASKS[stored.task], stored.data, recipe=given.recipe, **alike)
        run.name, run.finished, run.problem = label["name"], stored.finished, stored.problem
        run.seconds, run.tuned, run.model, run.scores = stored.seconds, tuned, model, stored.scores
        run.learnt, run.history = stored.learnt, History(stored.history)
        run.remark(*stored.notes)
        with garbled_as_damage(UnknownRecord):
            run.trials = restored_trials(stored.trials, given)
            if stored.features is not None:
                self._restore_table_parts(run, stored)
            _verify_results(run)
        return run

    def _restore_table_parts(self, run: Run, stored: StoredRun) -> None:
        table, named = run.source, tuple(revived(stored.features, Feature, __name__))
        assert isinstance(table, Table)
        if (table, named) not in self._datasets:
            self._datasets[table, named] = labelled_rows(table, named[:-1], named[-1], [])
        run.data = data = self._datasets[table, named]
        require(
            bool(data.classes) == (run.task.name == "classification") and table.target is not None,
            "its target is garbled",
        )
        run.preparation = revived(stored.preparation, Preparation, __name__)
        if run.model is not None:
            run.model.verify_for(run.preparation.verified_for(data.features), data.target)
        for key, evaluation in stored.evaluations.items():
            rows = len(run.test if key == "test" and run.test is not None else table)
            run.evaluations[key] = evaluation.restored(len(data.classes), rows)


def restored_trials(trials: list[Trial], learner: Learner) -> list[Trial]:
    knobs = knobs_of(learner)
    for trial in trials:
        trial.values = {name: knobs[name].tidy(value) for name, value in trial.values.items()}
    return trials


def _verify_results(run: Run) -> None:
    require(run.model is None or run.task.scoring is None or run.data is not None, "its columns are missing")
    if run.finished:
        run.report()
        verdict(run)
