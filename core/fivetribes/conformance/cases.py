"""All that the checks know about each task. A new task needs an entry in `CASES`, or one for each form."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from fivetribes.conformance import corpora, networks, series
from fivetribes.conformance.challenges import Corridor, DarkCorridor, Hill, Valley
from fivetribes.conformance.families import AWKWARD, family
from fivetribes.conformance.pictures import strokes
from fivetribes.contract.plugin import PICTURES, Plugin
from fivetribes.data.baskets import Baskets
from fivetribes.data.table import Column, Table
from fivetribes.running.fit import algorithm_class
from fivetribes.running.placing import clustering_of
from fivetribes.running.run import Run

_ROWS = 90
_LARGE_ROWS = (
    4000,
    16_000,
    64_000,
)  # in steps, so that what needs rows² of memory fails before it takes it all
_LARGE_COLUMNS = 16
_HUGE = 1e100


@dataclass(frozen=True)
class Case:
    make: Callable[[], Any]  # the data, afresh for each run, in case the last one spoilt it
    options: Mapping[str, Any] = field(default_factory=dict)  # as for `fivetribes.fit`
    telling: bool = False  # one of the few awkward ones that are also saved and drawn


@dataclass(frozen=True)
class Cases:
    task: str
    ordinary: Case
    large: Mapping[str, Case]  # from the smallest up
    awkward: Mapping[str, Case]
    answers: Callable[[Run], dict[str, Any]] = lambda run: {}  # the result, besides the model itself
    form: str = ""  # as `Plugin.suits` names it
    unlabelled: bool = False  # only for algorithms that accept such rows

    def suit(self, plugin: Plugin) -> bool:
        if (self.form == PICTURES) != (PICTURES in plugin.suits):
            return False
        if self.unlabelled and not (self.task in plugin.tasks and algorithm_class(plugin).accepts.unlabelled):
            return False
        suits = plugin.suits or (["symbols"] if self.task == "forecasting" else [])
        return self.task in plugin.tasks and (not (self.form and suits) or self.form in suits)


def _table(
    classify: bool,
    rows: int = _ROWS,
    width: int = 3,
    inputs: Callable[[np.ndarray], Any] = lambda X: X,
    target: Callable[[np.ndarray], Any] = lambda y: y,
    categories: Sequence[int] = (),
    weighted: bool = False,
    labelled: int | None = None,
) -> Table:
    """`inputs` and `target` alter the values, and `categories` adds columns with that many values."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, width))
    y = X[:, 0] + X[:, 1] ** 2 / 2 + rng.normal(size=rows) / 3
    y = target(np.digitize(y, [0, 1]) if classify else y)
    columns = [Column(f"x{n}", "number", values.copy()) for n, values in enumerate(inputs(X).T, 1)]
    for size in categories:
        codes = rng.integers(-1, size, rows, dtype=np.int32)
        columns.append(Column(f"one of {size}", "category", codes, tuple(f"<{n}> 类" for n in range(size))))
    outcome = Column("outcome", "number", y.astype(float), role="target")
    outcome.values[rows if labelled is None else labelled :] = np.nan
    table = Table((*columns, outcome.as_category() if classify else outcome))
    return replace(table, weights=rng.choice([0, 0.001, 1, 50], rows)) if weighted else table


def _supervised(classify: bool) -> Cases:
    def case(cv: int | None = None, telling: bool = False, **changes: Any) -> Case:
        return Case(partial(_table, classify, **changes), {"cv": cv}, telling)

    awkward = {
        "one row": case(rows=1),
        "two rows": case(rows=2, target=lambda y: np.arange(2)),
        "more columns than rows": case(rows=8, width=20),
        "one class" if classify else "a constant target": case(target=np.ones_like),
        "constant columns": case(inputs=np.ones_like),
        "duplicated columns": case(inputs=lambda X: np.tile(X, 8)),
        "duplicated rows": case(inputs=lambda X: X[np.arange(_ROWS) % 3]),
        "a column with no values": case(inputs=lambda X: X * [1, 1, np.nan]),
        "no values in any column": case(inputs=lambda X: X * np.nan, telling=True),
        "gaps": case(inputs=lambda X: np.where(np.sin(100 * X) > 0.5, np.nan, X)),
        "huge values": case(inputs=lambda X: X * [_HUGE, 1, 1 / _HUGE]),
        "categories": case(categories=(1, 3, 40), telling=True),
        "row weights": case(weighted=True),
    }
    if classify:
        awkward["a class absent from a fold"] = case(3, target=lambda y: np.append(y[1:], -1))
        awkward["one class in a fold"] = case(3, target=lambda y: np.arange(_ROWS) == 0)
    else:
        awkward["a huge target"] = case(target=lambda y: y * 1e60)
    large = {f"{rows:,} rows": case(rows=rows, width=_LARGE_COLUMNS) for rows in _LARGE_ROWS}
    return Cases("classification" if classify else "regression", case(2), large, awkward, _predictions)


def _semi_supervised(classify: bool) -> Cases:
    """Only what needs unlabelled rows. An algorithm that accepts them meets the usual cases as well."""

    def case(rows: int = _ROWS, cv: int | None = None, telling: bool = False, **changes: Any) -> Case:
        changes.setdefault("labelled", 12)
        return Case(partial(_table, classify, rows, **changes), {"cv": cv}, telling)

    awkward = {
        "one unlabelled row": case(labelled=_ROWS - 1),
        "two labelled rows": case(cv=2, labelled=2, target=lambda y: np.arange(_ROWS) % 2),
        "unlabelled rows and constant columns": case(inputs=np.ones_like),
        "unlabelled rows and no values": case(inputs=lambda X: X * np.nan),
        "unlabelled rows and huge values": case(inputs=lambda X: X * [_HUGE, 1, 1 / _HUGE]),
        "unlabelled rows and categories": case(cv=3, telling=True, categories=(1, 3, 40)),
        "unlabelled rows and weights": case(labelled=30, weighted=True),
    }
    large = {
        f"{n:,} rows, few labelled": case(n, width=_LARGE_COLUMNS, labelled=n // 50) for n in _LARGE_ROWS
    }
    return replace(_supervised(classify), ordinary=case(cv=2), large=large, awkward=awkward, unlabelled=True)


def _pictures() -> Cases:
    def case(cv: int | None = None, telling: bool = False, **changes: Any) -> Case:
        return Case(partial(strokes, **changes), {"cv": cv}, telling)

    awkward = {
        "one picture": case(rows=1),
        "two pictures": case(rows=2),
        "one class": case(target=np.ones_like),
        "a class absent from a fold": case(3, target=lambda y: np.append(y[1:] % 2, 2)),
        "four pixels": case(shape=(2, 2, 1)),
        "oblong pictures in colour": case(shape=(5, 9, 3), telling=True),
        "blank pictures": case(pixels=np.zeros_like, telling=True),
        "no values in any pixel": case(pixels=lambda X: X * np.nan),
        "gaps": case(pixels=lambda X: np.where(X == 1, np.nan, X)),
        "huge values": case(pixels=lambda X: X * _HUGE),
        "a column that is no pixel": case(other=True),
        "row weights": case(weighted=True),
    }
    large = {"4,000 pictures": case(rows=4000), "pictures of 64 × 64": case(shape=(64, 64, 1))}
    return Cases("classification", case(2), large, awkward, _predictions, PICTURES)


def _predictions(run: Run) -> dict[str, Any]:
    predicted = run.predictions(run.source)
    return {"predictions": predicted.answers, "probabilities": predicted.probabilities}


def _placed(run: Run) -> dict[str, Any]:
    """Rows that it learnt from never reach `predict`, so they are moved a little."""
    table = run.source
    assert isinstance(table, Table)
    if not clustering_of(run).places_new_rows:
        return {"clusters": run.clusters}
    moved = (each if each.is_coded else replace(each, values=each.values * 0.99) for each in table.columns)
    placed = run.predictions(replace(table, columns=tuple(moved)))
    return {"clusters": run.clusters, "predictions": placed.answers, "probabilities": placed.probabilities}


def _clustering() -> Cases:
    def changed(make: Callable[[], Table], **roles: Any) -> Case:
        return Case(lambda: make().with_roles(**roles), telling=True)

    supervised = _supervised(True)
    awkward = {name: case for name, case in supervised.awkward.items() if not case.options["cv"]} | {
        "no target": changed(supervised.ordinary.make, ignore=["outcome"]),
        "one column": changed(supervised.ordinary.make, ignore=["x2", "x3"]),
        "clusters far apart": Case(partial(_table, True, inputs=lambda X: X / 100 + np.sign(X[:, :1]))),
    }
    return Cases("clustering", Case(supervised.ordinary.make), supervised.large, awkward, _placed)


def _representation() -> Cases:
    def answers(run: Run) -> dict[str, Any]:
        coded = run.predictions(run.source)
        return {"codes": coded.predictions, "reconstruction errors": coded.answers}

    alike = _clustering()
    ordinary = replace(alike.ordinary, options={"cv": 2})
    awkward = {name: case for name, case in alike.awkward.items() if name != "one class"}
    return Cases("representation", ordinary, alike.large, awkward, answers)


def _sequential(task: str) -> Cases:
    telling = ("gaps", "no tags", "one long sequence")
    awkward = {name: Case(make, {"cv": cv}, name in telling) for name, (make, cv) in corpora.AWKWARD.items()}
    large = {
        "64,000 tokens": Case(partial(corpora.corpus, 64_000, 20, 3000)),
        "one sequence of 200,000 tokens": Case(partial(corpora.corpus, 200_000, 200_000, tagged=False)),
    }
    return Cases(task, Case(corpora.corpus, {"cv": 2}), large, awkward, _predictions)


def _series() -> Cases:
    telling = ("eight values", "a constant series", "gaps")
    awkward = {name: Case(make, {"cv": 2}, name in telling) for name, make in series.AWKWARD.items()}
    large = {"100,000 values": Case(partial(series.seasonal, 100_000))}
    return Cases("forecasting", Case(series.seasonal, {"cv": 2}), large, awkward, _forecasts, "series")


def _forecasts(run: Run) -> dict[str, Any]:
    return {"forecasts": run.predict(run.source)[2:], "next values": run.predict(ahead=5)}


def _baskets(rows: int = _ROWS, items: int = 8) -> Baskets:
    held = np.random.default_rng(0).random((rows, items)) < np.linspace(0.6, 0.05, items)
    held[:, 1] |= held[:, 2]
    starts = np.append(0, held.sum(axis=1).cumsum())
    return Baskets(starts, held.nonzero()[1].astype(np.int32), tuple(f"item {n}" for n in range(items)))


def _listed(*baskets: Sequence[str], telling: bool = False) -> Case:
    return Case(partial(Baskets.from_lists, baskets), telling=telling)


_ITEMSETS = Cases(
    "itemsets",
    Case(_baskets),
    {f"{rows:,} baskets": Case(partial(_baskets, rows, 30)) for rows in _LARGE_ROWS},
    {
        "one basket": _listed("abc"),
        "one item": _listed(*"aaaa", telling=True),
        "identical baskets": _listed(*["abcde"] * 20),
        "empty baskets": _listed("", "ab", "", "ab", "a"),
        "nothing in common": _listed(*"abcdefgh", telling=True),
        "a table with gaps and categories": Case(partial(_table, True, categories=(1, 3))),
    },
)


_RELATIONAL = Cases(
    "relational",
    Case(family),
    {f"{people:,} people": Case(partial(family, people)) for people in (1000, 4000)},
    {name: Case(make, telling=name in ("one example", "odd names")) for name, make in AWKWARD.items()},
    lambda run: {"derived": run.derive(run.source).examples.rows},
)


_INFERENCE = Cases(
    "inference",
    Case(networks.random_network),
    {
        f"{count:,} variables": Case(partial(networks.random_network, count, 3, reach=12))
        for count in (300, 3000)
    },
    {
        name: Case(make, telling=name in ("one variable", "odd names"))
        for name, make in networks.AWKWARD.items()
    },
    form="network",
)


def _learnt_networks() -> Cases:
    tables = _supervised(True)
    awkward = {f"a table, {name}": case for name, case in tables.awkward.items() if not case.options["cv"]}
    gappy = partial(
        _table, True, 16_000, _LARGE_COLUMNS, lambda X: np.where(np.sin(100 * X) > 0.9, np.nan, X)
    )
    large = {**tables.large, "16,000 rows with gaps": Case(gappy)}
    return Cases("inference", Case(partial(_table, True, categories=(3,))), large, awkward, form="table")


def _optimisation(form: str) -> Cases:
    def case(kind: type[Valley] = Valley, telling: bool = False, **settings: Any) -> Case:
        return Case(partial(kind.configured, {"form": form, **settings}), telling=telling)

    awkward = {
        "one gene": case(size=1, telling=True),
        "a score to maximise": case(Hill),
        "equal scores": case(scale=0),
        "negative scores": case(scale=-1),
        "huge scores": case(scale=_HUGE),
        "forbidden candidates": case(allowed=0.5),
        "no allowed candidate": case(allowed=-1, telling=True),
    }
    awkward |= {"equal bounds": case(bound=0)} if form == "reals" else {}
    return Cases("optimisation", case(), {"1,000 genes": case(size=1000)}, awkward, form=form)


def _reinforcement(form: str, kind: type[Corridor]) -> Cases:
    def case(telling: bool = False, **settings: Any) -> Case:
        return Case(partial(kind.configured, {"step_limit": 20, **settings}), telling=telling)

    awkward = {
        "one state": case(length=1, telling=True),
        "one action": case(actions=1),
        "no rewards": case(reward=0),
        "huge rewards": case(reward=_HUGE),
        "episodes that never end": case(ends=False),
    }
    large = {"2,000 states": case(length=2000, step_limit=2000)}
    return Cases("reinforcement", case(), large, awkward, _values, form)


def _values(run: Run) -> dict[str, Any]:
    return {"values": getattr(run.model, "values", None)}


CASES = {
    "classification": _supervised(True),
    "regression": _supervised(False),
    "pictures": _pictures(),
    "semi-supervised classification": _semi_supervised(True),
    "semi-supervised regression": _semi_supervised(False),
    "clustering": _clustering(),
    "representation": _representation(),
    "labelling": _sequential("labelling"),
    "forecasting": replace(_sequential("forecasting"), form="symbols"),
    "a numeric series": _series(),
    "itemsets": _ITEMSETS,
    "relational": _RELATIONAL,
    "inference": _INFERENCE,
    "a network from a table": _learnt_networks(),
    "bits": _optimisation("bits"),
    "real numbers": _optimisation("reals"),
    "permutations": _optimisation("permutation"),
    "a state that is seen": _reinforcement("tables", Corridor),
    "a hidden state": _reinforcement("episodes", DarkCorridor),
}
