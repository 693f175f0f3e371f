"""Comparisons and curves in a project."""

from typing import Any, Literal

from fivetribes.contract.soundness import Damaged, require
from fivetribes.evaluation.scores import metric_among
from fivetribes.evaluation.tuning.knobs import knobs_of
from fivetribes.evaluation.tuning.trials import Trial
from fivetribes.running.comparison import Comparison
from fivetribes.running.curves import Curve
from fivetribes.running.run import Run
from fivetribes.storage.places import without_home
from fivetribes.storage.restoring import restored_trials
from fivetribes.storage.runs import Shelved, stored_trials
from fivetribes.storage.unpacking import Stored, garbled_as_damage
from fivetribes.translation import tr


class StoredStudy(Stored):
    kind: Literal["comparison", "curve"]
    runs: list[Any]  # a curve has one, which gives its settings and folds
    metric: str
    problems: dict[int, str] = {}  # noqa: RUF012 - pydantic copies defaults
    parameter: str | None = None
    points: list[Trial] = []  # noqa: RUF012
    baseline: float = 0.0


def stored_study(study: Any) -> Any:
    if isinstance(study, Comparison):
        return {
            "kind": "comparison",
            "runs": study.runs,
            "metric": study.metric.key,
            "problems": {position: without_home(why) for position, why in study.problems.copy().items()},
        }
    if isinstance(study, Curve):
        own = {
            "parameter": study.knob and study.knob.name,
            "points": stored_trials(study.points),
            "baseline": study.baseline,
        }
        return {"kind": "curve", "runs": [study.run], "metric": study.metric.key, **own}
    return study


def restored_study(values: Any, problems: list[str]) -> Any:
    """One that cannot be opened is given back as it is, to be saved again."""
    try:
        stored = StoredStudy.checked(values)
        if shelved := [run for run in stored.runs if isinstance(run, Shelved)]:
            problems.append(
                tr(
                    "A curve cannot be shown without {title}. {reason}",
                    title=shelved[0].title,
                    reason=shelved[0].reason,
                )
                if stored.kind == "curve"
                else tr(
                    "A comparison cannot be shown without {title}. {reason}",
                    title=shelved[0].title,
                    reason=shelved[0].reason,
                )
            )
            return values
        require(stored.runs and all(isinstance(run, Run) for run in stored.runs), "it has no runs")
        with garbled_as_damage():
            return _study(stored)
    except Damaged as damage:
        problems.append(tr("A comparison or curve is damaged: {damage}.", damage=damage))
        return values


def _study(stored: StoredStudy) -> Comparison | Curve:
    run = stored.runs[0]
    terms = {(each.task.name, each.check, each.seed, len(each.source)) for each in stored.runs}
    require(len(terms) == 1 and run.task.scoring, "its runs do not share their folds")
    metric = metric_among(stored.metric, run.metrics)
    if stored.kind == "comparison":
        require(stored.problems.keys() <= set(range(len(stored.runs))), "it names a run that it lacks")
        return Comparison(stored.runs, metric, stored.problems)
    knob = None if stored.parameter is None else knobs_of(run.learner)[stored.parameter]
    curve = Curve(run, knob, metric, restored_trials(stored.points, run.learner), stored.baseline)
    curve.report()
    return curve
