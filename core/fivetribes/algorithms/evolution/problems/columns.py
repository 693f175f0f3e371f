"""Choosing the columns that a learner does best with."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from fivetribes.algorithms.evolution.problems.held_table import HeldTable
from fivetribes.contract.algorithm import Field, Steps, finish
from fivetribes.contract.pauses import quietly
from fivetribes.contract.problem import Problem, Words
from fivetribes.contract.spaces import Bits
from fivetribes.contract.threads import together
from fivetribes.data.dataset import Dataset, training_data
from fivetribes.data.readers import read_table
from fivetribes.data.table import Sifting, Table
from fivetribes.errors import InputError
from fivetribes.evaluation.check import Check, Dealer
from fivetribes.evaluation.learner import Fitted, Stream
from fivetribes.evaluation.predictions import Predictions
from fivetribes.evaluation.scores import Metric, metric_named
from fivetribes.evaluation.splits import Split
from fivetribes.running.inner import Inner, unsuited
from fivetribes.translation import marked, tr
from fivetribes.words import counted, joined

_FOLDS, _SHARE_KEPT_BACK, _FEWEST_ROWS = 5, 0.25, 8
_STAGE = marked("Checking on unseen rows")


class _Rows(NamedTuple):
    every: Dataset
    kept_back: Split
    searched: Dataset
    folds: list[Split]  # of `searched`


class Columns(Problem):
    minimise = False
    at_once = 4  # so that Stop soon has a best so far
    table: HeldTable | None = Field(
        None, title="Table", description="Open a table first to use your own.", if_none="The sample wine"
    )
    price: float = Field(
        0.002,
        ge=0,
        le=1,
        title="Price of a column",
        description="The accuracy, or R², that a column must add to be worth keeping.",
    )
    tries: int = Field(
        600,
        ge=10,
        le=1_000_000,
        title="Sets to try",
        description="Each is cross-validated. An automatic population and generations are sized to suit.",
    )
    estimator: Inner = Field(lambda: Inner.of("knn"), title="Learner")
    group: str | None = Field(
        None, title="Keep together", description="Rows that share this column's value.", if_none="Nothing"
    )
    time: str | None = Field(
        None, title="In order of", description="Predict only from earlier rows.", if_none="No order"
    )
    seed: int = Field(0, ge=0, title="Deal", description="Each number keeps other rows back.")

    @classmethod
    def from_table(cls, table: Table, given: Mapping[str, Any]) -> dict[str, Any]:
        if table.target is None or not table.labelled:
            raise InputError(tr("Choose a column to predict, with values in it, before choosing the others."))
        return {"table": HeldTable.of(table, [given[name] for name in ("group", "time") if given.get(name)])}

    @cached_property
    def _table(self) -> Table:
        return read_table("sample:wine") if self.table is None else self.table.table()

    def table_with(self, chosen: np.ndarray) -> Table:
        """The other inputs are ignored."""
        dropped = [name for name, kept in zip(self.names(), chosen, strict=True) if not kept]
        sifting = Sifting(self._rows.every.target.name, tuple(dropped))
        return replace(self._table.with_roles(ignore=dropped), sifting=sifting)

    @cached_property
    def _rows(self) -> _Rows:
        table = self._table
        data = training_data(table, table.target is not None and table.target.looks_like_classes, [])
        if not self.estimator.suits(data):
            raise unsuited(self.estimator.plugin)
        if len(data) < _FEWEST_ROWS:
            raise InputError(
                tr(
                    "Choosing columns needs at least {fewest_rows} rows, to keep some back.",
                    fewest_rows=_FEWEST_ROWS,
                )
            )
        order = {"group": self.group, "time": self.time}
        outer = Check.configured({"method": "hold-out", "held_out": _SHARE_KEPT_BACK, **order}).dealer(
            table, data
        )
        (kept_back,) = outer.splits(data, Stream.FOLDS.of(self.seed), [])
        searched, inner = (
            data.take(kept_back.training),
            Dealer(Check(folds=_FOLDS).with_values(order), outer.keys),
        )
        return _Rows(data, kept_back, searched, inner.splits(searched, Stream.INNER_FOLDS.of(self.seed), []))

    @cached_property
    def _merits(self) -> dict[bytes, float]:
        return {}

    @property
    def _metric(self) -> Metric:
        """One without units, so that the price means the same for any table."""
        classify = bool(self._rows.every.classes)
        return metric_named("accuracy" if classify else "r2", classify)

    def names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self._rows.every.features)

    def space(self) -> Bits:
        return Bits(len(self.names()))

    def affordable(self) -> int:
        return self.tries

    def scoring_ahead(self, population: np.ndarray) -> Steps[None]:
        fresh = {key: chosen for chosen in population if (key := chosen.tobytes()) not in self._merits}
        merits = yield from quietly(together([self._merit(chosen) for chosen in fresh.values()], ""))
        self._merits.update(zip(fresh, merits, strict=True))

    def score(self, population: np.ndarray) -> np.ndarray:
        finish(self.scoring_ahead(population))
        merits = np.array([self._merits[chosen.tobytes()] for chosen in population])
        return merits - self.price * population.sum(axis=1)

    def _merit(self, chosen: np.ndarray) -> Steps[float]:
        """Columns that the learner refuses are not allowed, unless it refuses the whole table too."""
        if not chosen.any():
            return -np.inf
        try:
            merit = yield from self._measuring(chosen, self._rows.searched, self._rows.folds)
        except InputError:
            if chosen.all():
                raise
            yield from self.scoring_ahead(np.ones((1, len(chosen)), bool))
            return -np.inf
        return merit if np.isfinite(merit) else -np.inf

    def _measuring(self, chosen: np.ndarray, data: Dataset, splits: Sequence[Split]) -> Steps[float]:
        data, parts = _only(data, np.flatnonzero(chosen).tolist()), []
        for split in splits:
            training = yield from split.taking(data)
            member = yield from self.estimator.stepping(training, Stream.FIT.of(self.seed))
            fitted = Fitted(member.preparation, member.model)
            parts.append((yield from fitted.predicting(data.take(split.held), probabilities=False)))
        return self._metric.measure(Predictions.joined(parts))

    def describe(self, chosen: np.ndarray) -> str:
        names = [name for name, kept in zip(self.names(), chosen, strict=True) if kept]
        return tr(
            "Chose {count:,} of {columns}: {names}",
            count=len(names),
            columns=counted(len(chosen), "column"),
            names=joined(names),
        )

    def checking(self, best: np.ndarray) -> Steps[dict[str, float]]:
        if not best.any():
            return {}
        every, kept_back, *_ = self._rows
        jobs = [self._measuring(chosen, every, [kept_back]) for chosen in (best, np.ones_like(best))]
        own, whole = yield from together(jobs, _STAGE)
        counts = {"columns": float(best.sum()), "kept_back_rows": float(len(kept_back.held))}
        return counts | {f"kept_back_{self._metric.key}": own, f"all_columns_{self._metric.key}": whole}

    def worded(self, scores: Mapping[str, float], usual: Words) -> Words:
        metric = self._metric
        if f"kept_back_{metric.key}" not in scores:
            return usual
        own, whole = (metric.spell(scores[f"{which}_{metric.key}"]) for which in ("kept_back", "all_columns"))
        searched = metric.spell(scores["best_value"] + self.price * scores["columns"])

        headline = tr(
            "{metric} {score} on unseen rows with {count:,.0f} of {columns}",
            metric=metric.title,
            score=own,
            count=scores["columns"],
            columns=counted(len(self.names()), "column"),
        )
        details = (
            tr("{whole} with all columns", whole=whole),
            tr("{rows} kept back from the search", rows=counted(scores["kept_back_rows"], "row")),
            tr("{searched} in the search itself, which tends to flatter", searched=searched),
        )
        return headline, details, own


def _only(data: Dataset, columns: list[int]) -> Dataset:
    return replace(
        data,
        X=np.asfortranarray(np.asarray(data.X)[:, columns]),
        features=tuple(data.features[column] for column in columns),
        texts={place: data.texts[column] for place, column in enumerate(columns) if column in data.texts},
    )
