"""`fivetribes.fit`: from an algorithm's id and some data to a finished run."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any, TypedDict, Unpack

from fivetribes.contract.algorithm import Algorithm, finish
from fivetribes.contract.discovery import installed
from fivetribes.contract.plugin import Plugin
from fivetribes.data.filtering import filtered
from fivetribes.data.preparation import Recipe
from fivetribes.data.readers import read, read_like, read_table
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.evaluation.checking import DEFAULT_FOLDS, Check
from fivetribes.lazy import load
from fivetribes.running.run import Run
from fivetribes.running.tasks import Source, task_for


class Options(TypedDict, total=False):
    """What a run takes besides the algorithm's own parameters."""

    target: str | None  # defaults to the column that `read` guessed
    ignore: Iterable[str]
    use: Iterable[str]  # labels, such as free text, to learn from as well
    where: Iterable[str]  # conditions that rows must meet, such as "age > 30"
    weights: Iterable[float] | str | None  # numbers, or the name of a column
    task: str | None  # the target's kind decides by default
    prepare: Mapping[str, Any]  # the fields of a Recipe
    cv: int | None
    repeats: int
    test: Any
    seed: int


def fit(algorithm: str, data: Any, /, **keywords: Any) -> Run:
    """Learn from `data`: anything that `read` takes or returns.

    The keywords are the algorithm's parameters and the fields of `Options`: `target`, `ignore`, `use`,
    `where`, `weights`, `task`, `prepare`, `cv`, `repeats`, `test` and `seed`.
    """
    options = {name: keywords.pop(name) for name in Options.__annotations__ if name in keywords}
    run = plan(algorithm, data, keywords, **options)
    finish(run.steps())
    return run


def plan(algorithm: str, data: Any, parameters: Mapping[str, Any], **options: Unpack[Options]) -> Run:
    """A run that has been checked for mistakes but not started."""
    plugin = installed().find(algorithm)
    configured = algorithm_class(plugin).configured(parameters)
    recipe = Recipe.configured(options.get("prepare") or {})
    seed, cv, repeats = options.get("seed", 0), options.get("cv"), options.get("repeats", 1)
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"The seed must be a whole number from 0 up, not {seed!r}.")
    source = chosen_data(read_table(data) if names_columns(options) else read(data), options)
    task = task_for(plugin, source, options.get("task"))
    check = Check(cv or DEFAULT_FOLDS, repeats) if cv or repeats != 1 else None
    test = options.get("test")
    if task.scoring is None and (check or test is not None):
        raise InputError(f"{plugin.title} does not predict, so it cannot be checked on unseen rows.")
    if task.scoring is None and recipe != Recipe():
        raise InputError(f"{plugin.title} takes its data as it is: preparation is for predicting a column.")
    test = None if test is None else read_like(test, source)
    return Run(plugin, configured, task, source, int(seed), check, test, recipe)


def names_columns(options: Options) -> bool:
    """Naming a column says that a file is a table, whatever it looks like."""
    named = options.get("target") is not None or options.get("weights") is not None
    return named or any(_listed(options.get(key)) for key in ("ignore", "use", "where"))


def chosen_data(source: Source, options: Options) -> Source:
    """The data with the roles, weights and rows that were asked for."""
    if not isinstance(source, Table):
        return source
    target, weights = options.get("target"), options.get("weights")
    ignore, use = _listed(options.get("ignore")), _listed(options.get("use"))
    table = source.with_roles(None if target is None else str(target), ignore, use)
    table = table if weights is None else table.with_weights(weights)
    others = [column.name for column in table.inputs if column.kind != "date" and column.name not in use]
    if source.target is not None and table.target is None and len(others) > 1:  # the guess has another use
        table = table.with_roles(target=others[-1])
    return filtered(table, _listed(options.get("where")))


def _listed(names: Any) -> list[str]:
    return [] if names is None else [names] if isinstance(names, str) else [str(name) for name in names]


def algorithm_class(plugin: Plugin) -> type[Algorithm]:
    """Import a plugin's algorithm. If that fails, it is the plugin's problem alone."""
    try:
        found = load(plugin.algorithm)
    except (Exception, SystemExit) as error:
        raise InputError(f"The plugin “{plugin.id}” could not be loaded: {error!r}") from error
    if not (isinstance(found, type) and issubclass(found, Algorithm)):
        raise InputError(f"The plugin “{plugin.id}” could not be loaded: {plugin.algorithm} is no Algorithm.")
    return found
