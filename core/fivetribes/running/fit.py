"""`fivetribes.fit`: from an algorithm's id and some data to a finished run."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from fivetribes.contract.algorithm import Algorithm, finish
from fivetribes.contract.discovery import installed
from fivetribes.contract.plugin import Plugin
from fivetribes.data.readers import read, read_table
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.evaluation.checking import DEFAULT_FOLDS, Check
from fivetribes.lazy import load
from fivetribes.running.run import Run
from fivetribes.running.tasks import task_for


def fit(
    algorithm: str,
    data: Any,
    /,
    *,
    target: str | None = None,
    ignore: Iterable[str] = (),
    weights: Iterable[float] | str | None = None,
    task: str | None = None,
    cv: int | None = None,
    repeats: int = 1,
    test: Any = None,
    seed: int = 0,
    **parameters: Any,
) -> Run:
    """Learn from `data`: anything that `read` takes or returns.

    `target` defaults to the column that `read` guessed, and its kind decides the `task`. `cv` folds and a
    `test` table add scores on unseen rows. Other keywords are the algorithm's parameters.
    """
    options: dict[str, Any] = {
        "target": target,
        "ignore": ignore,
        "weights": weights,
        "task": task,
        "test": test,
    }
    run = plan(algorithm, data, parameters, cv=cv, repeats=repeats, seed=seed, **options)
    finish(run.steps())
    return run


def plan(
    algorithm: str,
    data: Any,
    parameters: Mapping[str, Any],
    *,
    target: str | None = None,
    ignore: Iterable[str] = (),
    weights: Iterable[float] | str | None = None,
    task: str | None = None,
    cv: int | None = None,
    repeats: int = 1,
    test: Any = None,
    seed: int = 0,
) -> Run:
    """A run that has been checked for mistakes but not started. The arguments are those of `fit`."""
    plugin = installed().find(algorithm)
    configured = algorithm_class(plugin).configured(parameters)
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"The seed must be a whole number from 0 up, not {seed!r}.")
    ignore = [ignore] if isinstance(ignore, str) else list(ignore)
    # Naming a column says that the file is a table, whatever it looks like.
    source = read_table(data) if target is not None or ignore or weights is not None else read(data)
    if isinstance(source, Table):
        source = source.with_roles(None if target is None else str(target), map(str, ignore))
        source = source if weights is None else source.with_weights(weights)
    chosen = task_for(plugin, source, task)
    check = Check(cv or DEFAULT_FOLDS, repeats) if cv or repeats != 1 else None
    if chosen.scoring is None and (check or test is not None):
        raise InputError(f"{plugin.title} does not predict, so it cannot be checked on unseen rows.")
    return Run(
        plugin, configured, chosen, source, int(seed), check, None if test is None else read_table(test)
    )


def algorithm_class(plugin: Plugin) -> type[Algorithm]:
    """Import a plugin's algorithm. If that fails, it is the plugin's problem alone."""
    try:
        found = load(plugin.algorithm)
    except (Exception, SystemExit) as error:
        raise InputError(f"The plugin “{plugin.id}” could not be loaded: {error!r}") from error
    if not (isinstance(found, type) and issubclass(found, Algorithm)):
        raise InputError(f"The plugin “{plugin.id}” could not be loaded: {plugin.algorithm} is no Algorithm.")
    return found
