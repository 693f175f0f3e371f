"""A stored run back into a Run, once everything in it has been checked."""

from typing import Any

from fivetribes.contract.discovery import Catalogue
from fivetribes.contract.model import Feature, Model
from fivetribes.contract.soundness import require, within
from fivetribes.data.challenge import Challenge
from fivetribes.data.dataset import Dataset, labelled_rows
from fivetribes.data.preparation import Preparation
from fivetribes.data.table import Table
from fivetribes.errors import InputError, NoPlugin
from fivetribes.evaluation.checking import BASELINE
from fivetribes.evaluation.learner import Learner
from fivetribes.evaluation.tuning.knobs import knobs_of
from fivetribes.evaluation.tuning.space import Span
from fivetribes.evaluation.tuning.trials import Trial
from fivetribes.running.fit import algorithm_class
from fivetribes.running.history import History
from fivetribes.running.run import Run
from fivetribes.running.scoring import evaluation_title
from fivetribes.running.tasks import TASKS, Source
from fivetribes.running.verdict import verdict
from fivetribes.storage.packing import Lost
from fivetribes.storage.reviving import Reviver
from fivetribes.storage.runs import StoredRun
from fivetribes.storage.unpacking import Unfamiliar, garbled_as_damage
from fivetribes.translation import tr


class Restorer:
    """Makes runs, which share their arrays where they had the same data."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._datasets: dict[tuple[Table, tuple[Feature, ...]], Dataset] = {}

    def restored(self, label: dict[str, str], values: Any) -> Run:
        """Raises an InputError where its plugin is missing or broken, and otherwise Damaged."""
        require(not isinstance(values, Lost), getattr(values, "reason", ""))
        if (plugin := self._catalogue.plugins.get(label["algorithm"])) is None:
            absence = self._catalogue.absence(label["algorithm"]) or tr("is not installed")
            raise InputError(
                tr("Its plugin, “{algorithm}”, {absence}.", algorithm=label["algorithm"], absence=absence)
            )
        kind, stored = algorithm_class(plugin), StoredRun.checked(values)
        if stored.task not in TASKS or stored.task not in plugin.tasks:
            raise Unfamiliar(
                tr(
                    "its task, “{task}”, is not one that {title} does here",
                    task=stored.task[:40],
                    title=plugin.title,
                )
            )
        sound = isinstance(stored.data, Source) and (
            stored.test is None or type(stored.test) is type(stored.data)
        )
        require(sound and stored.data.kind in TASKS[stored.task].takes, "its data is missing")
        if isinstance(stored.data, Challenge) and stored.data.absence:
            raise InputError(stored.data.absence)
        reviver = Reviver(kind.__module__)
        with garbled_as_damage():
            try:
                given = stored.settings.learner(kind, stored.seed)
                tuned = None if stored.tuned is None else stored.tuned.learner(kind, stored.seed)
            except NoPlugin:
                raise
            except InputError as error:
                raise Unfamiliar(
                    tr("its settings are refused ({error})", error=str(error)[:200].rstrip("."))
                ) from None
            alike = {name: getattr(stored, name) for name in ("seed", "check", "test", "caution")}
            task = TASKS[stored.task].on(stored.data, plugin)
            run = Run(plugin, given.algorithm, task, stored.data, recipe=given.recipe, **alike)
            run.name, run.tuned, run.history = label["name"], tuned, History(stored.history)
            for name in ("learnt", "finished", "problem", "seconds", "scores", "settled"):
                setattr(run, name, getattr(stored, name))
            run.remark(*stored.notes)
            run.model = reviver.revived(stored.model, Model)
            require(
                isinstance(run.model, Model) or not (run.model is not None or run.learnt), "it has no model"
            )
            _restore_search(run, stored)
            if stored.features is not None:
                self._restore_columns(run, stored, reviver)
                _restore_table_parts(run, stored, reviver)
            _verify_results(run)
        return run

    def _restore_columns(self, run: Run, stored: StoredRun, reviver: Reviver) -> None:
        table, named = run.source, tuple(reviver.revived(stored.features, Feature))
        assert isinstance(table, Table)
        *features, target = named
        if run.task.scoring is None or run.task.sequential:
            run.data = run.task.arrange(table, run.arranging, [])
            require((*run.dataset.features, run.dataset.target) == named, "its columns are garbled")
            return
        if (data := self._datasets.get((table, named))) is None:
            distinct = len({table[feature.name] for feature in named}) == len(named)
            require(features and distinct and table[target.name] is table.target, "its columns are garbled")
            data = self._datasets[table, named] = labelled_rows(table, tuple(features), target, [])
        classify, run.data = run.task.name == "classification", data
        sound = within(data.y, 0, len(data.classes)) if classify else target.categories is None
        require(sound and bool(data.classes) == classify, "its target is garbled")


def _restore_table_parts(run: Run, stored: StoredRun, reviver: Reviver) -> None:
    data = run.dataset
    run.preparation = reviver.revived(stored.preparation, Preparation)
    require(isinstance(run.preparation, Preparation), "its preparation is garbled")
    if run.model is not None:
        run.model.verify_for(run.preparation.verified_for(data.features), data.target)
    for key, evaluation in stored.evaluations.items():
        rows = len(run.test if key == "test" and run.test is not None else run.source)
        run.evaluations[key] = evaluation.restored(len(data.classes), rows)
        run.evaluations[key].title = evaluation_title(run, key, evaluation.total)  # in the reader's language


def _restore_search(run: Run, stored: StoredRun) -> None:
    run.trials = restored_trials(stored.trials, run.learner)
    if (search := stored.search) is not None:
        knobs = knobs_of(run.learner)
        space = {
            name: choices if isinstance(choices, Span) else tuple(map(knobs[name].tidy, choices))
            for name, choices in search.space.items()
        }
        run.search = search.model_copy(update={"space": space})


def restored_trials(trials: list[Trial], learner: Learner) -> list[Trial]:
    """JSON has made lists of their tuples."""
    knobs = knobs_of(learner)
    for trial in trials:
        require(trial.folds > 0 and 0 < trial.share <= 1, "its trials are garbled")
        trial.values = {name: knobs[name].tidy(value) for name, value in trial.values.items()}
    return trials


def _verify_results(run: Run) -> None:
    """Putting them into words meets most of the values that a view will."""
    predicts = run.task.scoring is not None
    require(run.task.prepares == (run.data is not None) or run.model is None, "its columns are missing")
    scored = run.leading in run.scores and run.leading in run.evaluations
    require(not (run.finished and predicts) or scored, "its scores are missing")
    if run.task.scoring is not None:
        wanted = {prefix + run.task.scoring.metrics[0].key for prefix in ("", BASELINE)}
        folds = [fold for evaluation in run.evaluations.values() for fold in evaluation.folds]
        require(all(wanted <= fold.scores.keys() for fold in folds), "a fold has no score")
    if run.task.judge is not None and run.model is not None:
        given = run.task.arrange(run.source, run.recipe, []) if run.data is None else run.data
        run.task.judge.verify(run.model, given)
    verdict(run)
    if run.model is not None or run.finished:
        run.report()
