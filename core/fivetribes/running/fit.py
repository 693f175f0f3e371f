"""`fivetribes.fit`: from an algorithm's id and some data to a finished run."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any, Unpack, get_args

from fivetribes.cluster.settings import executor_for
from fivetribes.contract.algorithm import Algorithm, finish
from fivetribes.contract.clock import work_clock
from fivetribes.contract.discovery import installed
from fivetribes.contract.loading import algorithm_class
from fivetribes.contract.plugin import Plugin
from fivetribes.data.facts import Facts
from fivetribes.data.preparation import Recipe
from fivetribes.data.readers import (
    read_facts_like,
    read_in_order,
    read_like,
)
from fivetribes.errors import InputError
from fivetribes.evaluation.check import Check
from fivetribes.evaluation.searcher import usual_check
from fivetribes.evaluation.tuning.search import OUTER_FOLDS, Search
from fivetribes.evaluation.tuning.trials import limit_fits
from fivetribes.running.options import Options, check_for
from fivetribes.running.posing import split_parameters
from fivetribes.running.run import Run
from fivetribes.running.series import framed_like
from fivetribes.running.sourcing import sequences_for, source_for
from fivetribes.running.tasks import takes_sequences, task_for
from fivetribes.translation import tr

KEYWORDS = {*Options.__annotations__, *Search.model_fields, "search", "parameters"}  # of `fit` and `tune`


def fit(algorithm: str, data: Any = None, /, **keywords: Any) -> Run:
    """Learn from `data`: anything that `read` takes or returns.

    The keywords are the algorithm's parameters and the fields of `Options`: `target`, `ignore`, `use`,
    `label`, `where`, `weights`, `task`, `prepare`, `cv`, `holdout`, `repeats`, `group`, `time`, `test`,
    `seed` and `cluster`. A parameter that shares its name with one of these goes in the dict `parameters`,
    unless its value is one of the parameter's named choices.

    In place of `data`, `problem=` or `environment=` takes an id, or a `Problem` or an `Environment`. Its own
    parameters are named as in `parameters={"environment.size": 5}`.
    """
    started = work_clock()
    parameters, options = split_keywords(algorithm, keywords)
    run = plan(algorithm, data, parameters, **options)
    suit_to_searcher(run, options.get("cv") is not None or options.get("holdout") is not None, started)
    finish(run.steps())
    return run


def suit_to_searcher(run: Run, way_chosen: bool, started: float) -> None:
    """One search is scored on rows that it never saw, unasked. Its budget began at `started`."""
    if not run.settles:
        return
    run.waited = work_clock() - started
    if run.test is None and run.labelled > 1 and not way_chosen:
        asked = run.check or Check()
        usual = usual_check(run.labelled, asked.group, asked.time)
        run.check = usual.model_copy(update={"repeats": asked.repeats})


def tune(algorithm: str, data: Any, /, search: Any = None, **keywords: Any) -> Run:
    """Like `fit`, with the best settings that a search finds. Its scores come from rows that no search saw.

    `search` maps parameters to the values to try, and is suggested if left out. It also takes `method`
    ("grid", "random", "halving" or "genetic"), `trials`, `inner_folds`, `cautious` and `metric`.
    """
    settings = {name: keywords.pop(name, None) for name in Search.model_fields if name != "space"}
    parameters, options = split_keywords(algorithm, keywords)
    run = with_search(plan(algorithm, data, parameters, **options), search, **settings)
    finish(run.steps())
    return run


def with_search(run: Run, wanted: Any, **settings: Any) -> Run:
    """A fresh run that tunes this one's settings. It is always checked on unseen rows."""
    if run.task.encodes:
        raise InputError(
            tr(
                "{title} is tuned through the learner that its codes feed. "
                "Choose it as that learner's learnt codes, and tune the two together.",
                title=run.plugin.title,
            )
        )
    if run.task.unsupervised:
        raise InputError(
            tr(
                "{title} has no right answers to tune for. Use `sweep` to choose a setting.",
                title=run.plugin.title,
            )
        )
    if run.task.scoring is None and run.task.takes_test:
        raise InputError(
            tr("{title} cannot be tuned, since facts cannot be dealt into folds.", title=run.plugin.title)
        )
    if run.task.scoring is None:
        raise InputError(
            tr("{title} does not predict, so it has no score to tune for.", title=run.plugin.title)
        )
    search, check = Search.over(run.learner, wanted, **settings), run.check or Check(folds=OUTER_FOLDS)
    search.aim(run.metrics)
    limit_fits(search.fits(run.learner, run.labelled, check))
    return replace(run, search=search, check=check)


def split_keywords(algorithm: str, keywords: Mapping[str, Any]) -> tuple[dict[str, Any], Options]:
    """An algorithm's parameters, and the options."""
    options: Any = {name: value for name, value in keywords.items() if name in Options.__annotations__}
    parameters = {name: value for name, value in keywords.items() if name not in options}
    if isinstance(parameters.get("parameters"), Mapping):
        parameters |= parameters.pop("parameters")
    for name in read_as_parameters(algorithm_class(installed().find(algorithm)), options):
        if name not in parameters:
            parameters[name] = options.pop(name)
    return parameters, options


def read_as_parameters(kind: type[Algorithm], options: Mapping[str, Any]) -> list[str]:
    """The options that name a parameter and one of its choices, as `weights="distance"` may."""
    choices = {name: get_args(field.annotation) for name, field in kind.model_fields.items()}
    return [
        name for name, value in options.items() if isinstance(value, str) and value in choices.get(name, ())
    ]


def plan(algorithm: str, data: Any, parameters: Mapping[str, Any], **options: Unpack[Options]) -> Run:
    """A run that has been checked for mistakes but not started."""
    plugin = installed().find(algorithm)
    configured, posing = configuring(plugin, parameters)
    recipe = Recipe.configured(options.get("prepare") or {})
    sequential = takes_sequences(plugin, options.get("task"))
    seed, check = options.get("seed", 0), check_for(options, sequential)
    executor = executor_for(options.get("cluster"))
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(tr("The seed must be a whole number from 0 up, not {seed!r}.", seed=seed))
    source = (sequences_for if sequential else source_for)(plugin, data, posing, options)
    task = task_for(plugin, source, options.get("task"))
    test = options.get("test")
    if check and not task.takes_folds and task.takes_test:
        raise InputError(
            tr(
                "{title} has no rows to deal into folds. Check it on another file, with --test.",
                title=plugin.title,
            )
        )
    if task.clusters and (check or test is not None):
        raise InputError(
            tr(
                "{title} has no right answers to check against, so it takes no folds and no test file. "
                "Its silhouette is given unasked, and `predict` places new rows.",
                title=plugin.title,
            )
        )
    if not task.takes_test and (check or test is not None):
        raise InputError(
            tr("{title} does not predict, so it cannot be checked on unseen rows.", title=plugin.title)
        )
    if not task.prepares and recipe != Recipe():
        raise InputError(
            tr("{title} takes its data as it is: preparation is for predicting a column.", title=plugin.title)
        )
    if task.unsupervised:
        recipe.require_no_target(plugin.title)
    if task.sequential and recipe != Recipe():
        raise InputError(tr("{title} takes sequences as they are, with no preparation.", title=plugin.title))
    if test is not None:
        test = framed_like(test, source) if task.form else test
        test = read_in_order(test) if task.sequential else test
        test = read_facts_like(test, source) if isinstance(source, Facts) else read_like(test, source)
    return Run(plugin, configured, task, source, int(seed), check, test, recipe, executor=executor)


def configuring(plugin: Plugin, parameters: Mapping[str, Any]) -> tuple[Algorithm, dict[str, Any]]:
    """The algorithm, and the settings that are for a problem or an environment instead."""
    kind = algorithm_class(plugin)
    own, posing = split_parameters(parameters, kind.model_fields)
    return kind.configured(own), posing
