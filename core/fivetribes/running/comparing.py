"""`fivetribes.compare`: from ids and some data to a finished comparison."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Unpack

from fivetribes.contract.algorithm import finish
from fivetribes.contract.discovery import installed
from fivetribes.contract.plugin import Plugin
from fivetribes.data.readers import read_in_order, read_table
from fivetribes.errors import InputError, unknown_name
from fivetribes.running.comparison import Comparison
from fivetribes.running.fit import algorithm_class, plan
from fivetribes.running.options import Options
from fivetribes.running.run import Run
from fivetribes.running.series import framed
from fivetribes.running.tasks import TASKS, takes_sequences, task_for
from fivetribes.translation import tr

Contender = str | tuple[str, Mapping[str, Any]] | Run  # an id, an id with parameters, or an earlier run


def compare(
    data: Any, algorithms: Iterable[Contender], /, metric: str | None = None, **options: Unpack[Options]
) -> Comparison:
    """Score algorithms on the same folds, and test whether their differences could be luck.

    Each is an id, an `(id, parameters)` pair or an earlier run. The options are those of `fit`, but the check
    is 10-fold cross-validation unless another is asked for.
    """
    comparison = plan_comparison(data, algorithms, metric, **options)
    finish(comparison.steps())
    return comparison


def plan_comparison(
    data: Any, algorithms: Iterable[Contender], metric: str | None = None, **options: Unpack[Options]
) -> Comparison:
    """A comparison that has been checked for mistakes but not started."""
    for name in options.keys() - Options.__annotations__.keys():
        raise InputError(
            tr(
                '{mistake} A parameter goes with its algorithm, as in ("cart", {{"max_depth": 3}}).',
                mistake=unknown_name("option", name, Options.__annotations__),
            )
        )
    if options.get("cv") == 0 and options.get("test") is None and options.get("holdout") is None:
        raise InputError(tr("Scores on training rows reward memorising, so a comparison needs unseen ones."))
    wanted = [algorithms] if isinstance(algorithms, str) else list(algorithms)
    if not wanted:
        raise InputError(tr("Name the algorithms to compare."))
    plugins, parameters = zip(*map(_plugin_and_parameters, wanted), strict=True)
    # Whole numbers can be classes or amounts, so an algorithm that does only one decides for all.
    decider = min(range(len(plugins)), key=lambda position: len(plugins[position].tasks))
    data = read_in_order(framed(plugins[decider], data)) if takes_sequences(plugins[decider]) else data
    terms = plan(plugins[decider].id, read_table(data), parameters[decider], **options)
    runs = []
    for contender, plugin, own in zip(wanted, plugins, parameters, strict=True):
        if task_for(plugin, terms.source, terms.task.name).form != terms.task.form:
            raise InputError(
                tr(
                    "Of {plugin} and {other_title}, one forecasts numbers and the other symbols, so their "
                    "scores cannot be compared.",
                    plugin=plugin.title,
                    other_title=terms.plugin.title,
                )
            )
        if not isinstance(contender, Run):
            contender = replace(terms, plugin=plugin, algorithm=algorithm_class(plugin).configured(own))
        runs.append(contender)
    return Comparison.planned(runs, terms, metric)


def _plugin_and_parameters(contender: Contender) -> tuple[Plugin, Mapping[str, Any]]:
    match contender:
        case Run():
            plugin, parameters = contender.plugin, dict(contender.algorithm)
        case str():
            plugin, parameters = installed().find(contender), {}
        case (str(name), Mapping() as given):
            plugin, parameters = installed().find(name), dict(given)
        case _:
            raise InputError(
                tr(
                    "Give an id, an (id, parameters) pair or a run to compare, not {contender!r}.",
                    contender=contender,
                )
            )
    if "representation" in plugin.tasks and not predicts(plugin):
        raise InputError(
            tr(
                "{title} predicts no column, so it cannot be compared here. "
                "Run each with the same check and seed, which gives the same folds, or compare learners "
                "that their codes feed.",
                title=plugin.title,
            )
        )
    if "clustering" in plugin.tasks and not predicts(plugin):
        raise InputError(
            tr(
                "{title} has no right answers to be compared on. Run each, and see its silhouette.",
                title=plugin.title,
            )
        )
    if not predicts(plugin):
        raise InputError(tr("{title} does not predict, so it has no score to compare.", title=plugin.title))
    return plugin, parameters


def predicts(plugin: Plugin) -> bool:
    return any(TASKS[name].scoring for name in plugin.tasks if name in TASKS)
