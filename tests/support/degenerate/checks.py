"""What must hold of a run on degenerate input: a finite, sensible result, or a refusal that says why."""

import json
import warnings
from functools import cache

import numpy as np
from sklearn.metrics import adjusted_rand_score

from fivetribes import InputError, Table, load, save
from fivetribes.cli.output import plain
from fivetribes.conformance.cases import CASES
from fivetribes.conformance.contents import contents, difference
from fivetribes.conformance.exam import result_of
from fivetribes.contract.algorithm import finish
from fivetribes.contract.discovery import discover_built_ins
from fivetribes.errors import BadAnswer
from fivetribes.running.fit import plan
from support.degenerate.cases import CHANGED_BY, DEGENERATE, ORDINARY
from support.degenerate.tables import strange_rows
from support.quick import quick

TOPICS = [
    (plugin.id, topic)
    for plugin in discover_built_ins().plugins.values()
    for topic, cases in CASES.items()
    if cases.suit(plugin)
]
TOLERATED_LOSS = 0.2


def refusal_of(plugin_id, topic, name, path=None):
    """Empty if the result is sound. With a `path` to save at, the run is also put in folds and reopened.

    Any other error gets out, and so does a warning about arithmetic.
    """
    case = DEGENERATE[topic][name]
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        try:
            run = checked(plugin_id, topic, case) if path else finished(plugin_id, topic, case)
        except BadAnswer:
            raise
        except InputError as refusal:
            assert len(str(refusal).split()) > 4, f"refused with only “{refusal}”"
            return str(refusal)
        if case.harmless and name not in CHANGED_BY.get(plugin_id, ()):
            found, usual = quality(run), usual_quality(plugin_id, topic)
            assert found > usual - TOLERATED_LOSS, f"its quality fell from {usual:.2f} to {found:.2f}"
        answer_strange_rows(run)
        if path:
            require_reloading(topic, run, path)
    return ""


def checked(plugin_id, topic, case):
    """In folds, unless that alone is refused."""
    try:
        return finished(plugin_id, topic, case, folds=True)
    except BadAnswer:
        raise
    except InputError:
        return finished(plugin_id, topic, case)


def finished(plugin_id, topic, case, folds=False):
    options = CASES[topic].ordinary.options if folds else {}
    run = plan(plugin_id, case.make(), quick(plugin_id) | case.parameters, task=CASES[topic].task, **options)
    finish(run.steps())
    require_finite({**CASES[topic].answers(run), "scores": run.scores})
    json.dumps(plain(run.report()), allow_nan=False)
    assert isinstance(run.model.text() + run.model.caption(), str)
    return run


def require_finite(named):
    for name, values in contents(named).items():
        assert values.dtype.kind != "f" or np.isfinite(values).all(), f"{name} is not finite"
        if name == "probabilities" and values.ndim:
            assert values.min() >= 0
            assert np.allclose(values.sum(axis=1), 1, atol=1e-4), "probabilities do not add up to 1"


def answer_strange_rows(run):
    if isinstance(run.source, Table) and (run.predicts_rows or run.task.unsupervised):
        answered = run.predictions(strange_rows(run.source))
        require_finite({"answers": answered.answers, "probabilities": answered.probabilities})


def require_reloading(topic, run, path):
    path.unlink(missing_ok=True)
    assert not (problems := save(path, run).problems), problems
    project = load(path)
    assert not project.problems, project.problems
    finish(project[0].restoring())
    assert not (part := difference(result_of(topic, run), result_of(topic, project[0]))), f"{part} changed"


@cache
def usual_quality(plugin_id, topic):
    return quality(finished(plugin_id, topic, DEGENERATE[topic][ORDINARY]))


def quality(run):
    """About 1 for a table that was learnt, and 0 for guessing. The first row, often spoilt, is left out."""
    table = run.source
    if run.task.encodes:  # how much of the heap its codes still tell
        heap = table.target.values[1:] + 0.0
        codes = np.c_[run.encode(table)[1:], np.ones(len(heap))]
        return 1 - np.var(heap - codes @ np.linalg.lstsq(codes, heap)[0]) / np.var(heap)
    known = np.flatnonzero(~table.target.gaps()[1:]) + 1
    truth = table.target.values[known]
    if run.task.clusters:
        return adjusted_rand_score(truth, run.clusters[known])
    if run.task.sequential:
        return run.scores["train"]["r2"]
    answers = run.predictions(table).answers[known]
    if run.classes:
        return np.mean(answers == truth)
    truth, answers = np.array([truth, answers]) / np.abs(truth).max()
    return 1 - np.mean((truth - answers) ** 2) / np.var(truth - truth[0])
