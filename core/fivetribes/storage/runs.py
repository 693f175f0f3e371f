"""A run in a project."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import Field

from fivetribes.contract.algorithm import Algorithm
from fivetribes.data.dataset import Dataset
from fivetribes.data.preparation import Recipe
from fivetribes.evaluation.check import Check
from fivetribes.evaluation.learner import Learner
from fivetribes.evaluation.scores import Scores
from fivetribes.evaluation.tuning.search import Search
from fivetribes.evaluation.tuning.trials import Trial
from fivetribes.running.history import Step
from fivetribes.running.run import Run
from fivetribes.running.verdict import verdict
from fivetribes.storage.evaluations import StoredEvaluation
from fivetribes.storage.places import without_home
from fivetribes.storage.unpacking import Stored

Rows = Literal["train", "cv", "test"]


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
    recipe: dict[str, Any]  # it may name a plugin, so it is checked along with the parameters

    @classmethod
    def of(cls, learner: Learner) -> "Settings":
        parameters = learner.algorithm.model_dump(mode="json", serialize_as_any=True)
        recipe = learner.recipe.model_dump(mode="json", serialize_as_any=True)
        return cls.model_construct(parameters=parameters, recipe=recipe)

    def learner(self, kind: type[Algorithm], seed: int) -> Learner:
        return Learner(kind.configured(self.parameters), Recipe.configured(self.recipe), seed)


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
    seconds: float = Field(ge=0, allow_inf_nan=False)
    notes: list[str]
    history: list[Step]
    trials: list[Trial]
    tuned: Settings | None
    settled: dict[str, dict[str, Any]] = Field(default_factory=dict)
    features: Any  # those that the preparation takes, then the target; None where nothing is predicted
    preparation: Any
    model: Any
    scores: dict[Rows, Scores]
    evaluations: dict[Rows, StoredEvaluation]


def label_of(run: Run | Shelved) -> dict[str, str]:
    """What a list shows of a run, even one that cannot be opened."""
    if isinstance(run, Shelved):
        return {"name": run.name, "algorithm": run.algorithm, "title": run.title, "headline": run.headline}
    headline = ""
    with suppress(Exception):  # a fault in a plugin's caption must not stop the save
        headline = verdict(run).headline if run.finished else ""
    return {"name": run.name, "algorithm": run.plugin.id, "title": run.plugin.title, "headline": headline}


def progress_of(run: Run | Shelved) -> Any:
    """Something that changes whenever what is stored of the run would."""
    if isinstance(run, Shelved):
        return None
    folds = [each.finished for each in list(run.evaluations.values())]
    tried = [trial.scored or trial.problem for trial in run.trials[:]]
    parts = [id(part) for part in (run.data, run.tuned, run.preparation, run.model)]
    words = run.problem, run.caution, run.remarks
    return (
        run.learnt,
        run.finished,
        run.seconds,
        len(run.history.steps),
        len(run.scores),
        folds,
        tried,
        parts,
        words,
    )


def stored_trials(trials: list[Trial]) -> list[Trial]:
    """Copies, since another thread may be filling them in."""
    return [replace(trial, share=float(trial.share)) for trial in trials[:]]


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
        "problem": without_home(run.problem),
        "seconds": run.seconds,
        "notes": list(dict.fromkeys(run.remarks)),
        "history": run.history.steps[:],
        "trials": stored_trials(run.trials),
        "tuned": run.tuned and Settings.of(run.tuned),
        **({"settled": dict(run.settled)} if run.settled else {}),
        "features": [*run.data.features, run.data.target] if isinstance(run.data, Dataset) else None,
        "preparation": run.preparation,
        "model": model,
        "scores": scores,
        "evaluations": evaluations,
    }
