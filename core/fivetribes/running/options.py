"""What a run takes besides its algorithm and its data."""

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any, TypedDict

from fivetribes.contract.executor import Executor
from fivetribes.errors import InputError
from fivetribes.evaluation.check import Check
from fivetribes.translation import tr


class Options(TypedDict, total=False):
    """What a run takes besides the algorithm's own parameters."""

    target: str | None  # defaults to the column that `read` guessed
    ignore: Iterable[str]
    use: Iterable[str]  # labels, such as free text, to learn from as well
    label: Iterable[str]  # columns that only name the rows
    where: Iterable[str]  # conditions that rows must meet, such as "age > 30"
    weights: Iterable[float] | str | None  # numbers, or the name of a column
    task: str | None  # the target's kind decides by default
    prepare: Mapping[str, Any]  # the fields of a Recipe
    cv: int | str | None  # the number of folds, or "loo" to leave one out
    holdout: float | None  # the share of rows to keep back instead
    repeats: int
    group: str | None  # a column whose equal values share a fold
    time: str | None  # a column that orders the folds
    test: Any
    seed: int
    cluster: str | Executor | None  # a Dask scheduler's address, or a Cluster


def check_for(options: Options, sequential: bool = False) -> Check | None:
    cv, held_out = options.get("cv"), options.get("holdout")
    asked: dict[str, Any] = {
        name: str(v) for name in ("group", "time") if (v := options.get(name)) is not None and not sequential
    }
    if options.get("repeats", 1) != 1:
        asked["repeats"] = options["repeats"]
    if cv and held_out is not None:
        raise InputError(tr("Choose cross-validation or a hold-out, not both."))
    if held_out is not None:
        if not (isinstance(held_out, Real) and 0 < held_out < 1):
            raise InputError(
                tr("A hold-out is a share between 0 and 1, such as 0.2, not {held_out!r}.", held_out=held_out)
            )
        asked |= {"method": "hold-out", "held_out": held_out}
    elif isinstance(cv, str) and cv.lower() in ("loo", "leave-one-out"):
        asked["method"] = "leave-one-out"
    elif cv:
        if not isinstance(cv, Integral) or int(cv) < 2:
            raise InputError(
                tr("Cross-validation needs at least 2 folds, or “loo” to leave one out, not {cv!r}.", cv=cv)
            )
        asked["folds"] = int(cv)
    return Check.configured(asked) if asked else None


def names_columns(options: Options) -> bool:
    """Naming a column says that a file is a table, whatever it looks like."""
    named = any(options.get(key) is not None for key in ("target", "weights", "group", "time"))
    return named or any(names_in(options.get(key)) for key in ("ignore", "use", "label", "where"))


def names_in(names: Any) -> list[str]:
    names = [] if names is None else [names] if isinstance(names, str | Integral) else names
    return [str(name) for name in names]
