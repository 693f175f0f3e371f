"""A run that learnt codes, applied to rows: their codes, how well they are rebuilt, and what is to blame."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from fivetribes.contract.model import Feature
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.representation import Representation
from fivetribes.data.preparation.representing import code_names, decoded, encoding, slices
from fivetribes.data.table import Column, Table
from fivetribes.data.unsupervised import left_out_target
from fivetribes.errors import InputError
from fivetribes.evaluation.explaining import origins
from fivetribes.evaluation.rebuilding import LIMIT, root_mean_square, unusual_above
from fivetribes.translation import tr
from fivetribes.words import joined, percent, short_number

if TYPE_CHECKING:
    from fivetribes.running.run import Run

MOST_BLAMED = 3
_LEAST_BLAME = 0.05  # of a row's squared error, for any column but the first
_LEARNT_ONCE = tr(
    "These codes were learnt from all the rows, so a check on them can flatter. "
    "For a fair score, go back to the original table and choose “Learnt codes” under Preparation."
)


def representation_of(run: "Run") -> Representation:
    if not isinstance(model := run.fitted.model, Representation):
        raise InputError(tr("{title} learns no codes.", title=run.plugin.title))
    return model


@dataclass(frozen=True, eq=False)
class Layout:
    """How a run's prepared columns go back to those of its table."""

    run: "Run"

    @cached_property
    def inputs(self) -> tuple[Feature, ...]:
        """What the model rebuilds: the table's inputs, unless they were replaced by other codes."""
        return codes.features if (codes := self.run.preparation.codes) else self.run.dataset.features

    @cached_property
    def origins(self) -> np.ndarray:
        """The position in `inputs` that each prepared column derives from."""
        own = self.run.preparation.model_copy(update={"codes": None, "before": None})
        return origins(own, len(self.inputs))

    @cached_property
    def order(self) -> np.ndarray:
        """The prepared columns, as the file has them."""
        assert isinstance(self.run.source, Table)
        places = {column.name: at for at, column in enumerate(self.run.source.columns)}
        of_inputs = np.array([places.get(each.name, len(places)) for each in self.inputs])
        return np.argsort(of_inputs[self.origins], kind="stable")

    @cached_property
    def features(self) -> list[Feature]:
        prepared = self.run.preparation.verified_for(self.run.dataset.features)
        return [prepared[at] for at in self.order]

    def in_own_units(self, X: np.ndarray) -> np.ndarray:
        """Prepared rows unscaled, with their columns in `order`."""
        if outputs := self.run.preparation.outputs:
            X = X * [each.spread for each in outputs] + [each.centre for each in outputs]
        return X[:, self.order]


@dataclass(frozen=True, eq=False)
class Rebuilt:
    """What a model makes of some rows."""

    codes: np.ndarray
    errors: np.ndarray
    limit: float  # a larger error is unusual
    blamed: np.ndarray  # rows by a few positions in `names`, the worst first
    shares: np.ndarray  # of each row's squared error, likewise
    names: tuple[str, ...]

    @cached_property
    def unusual(self) -> np.ndarray:
        return self.errors > self.limit

    @property
    def code_names(self) -> list[str]:
        return code_names(self.codes.shape[1])

    def ranking(self) -> np.ndarray:
        """The rows, from the worst rebuilt."""
        return np.argsort(-self.errors, kind="stable")

    def sentence(self) -> str:
        count, rows, limit = int(self.unusual.sum()), len(self.errors), short_number(self.limit, 3)
        return tr(
            "Unusual training rows, with an error above {limit}: {count:,} of {rows:,}.",
            limit=limit,
            count=count,
            rows=rows,
        )

    def blame(self, row: int) -> str:
        """Such as "height (81%), age (12%)"."""
        parts = enumerate(zip(self.blamed[row].tolist(), self.shares[row].tolist(), strict=True))
        return joined(
            f"{self.names[at]} ({percent(round(share, 2))})"
            for rank, (at, share) in parts
            if share > (_LEAST_BLAME if rank else 0)
        )


def rebuilding(
    run: "Run", model: Representation, X: np.ndarray, limit: float | None = None
) -> Pauses[Rebuilt]:
    """Of prepared rows. Without a `limit`, what is unusual is worked out from these rows."""
    layout, codes = Layout(run), (yield from encoding(model, X))
    starts = np.flatnonzero(np.diff(layout.origins, prepend=-1))  # an input's columns lie together
    shape = len(X), min(MOST_BLAMED, len(starts))
    errors, spreads, blamed, shares = np.empty(len(X)), [], np.empty(shape, np.int64), np.empty(shape)
    for rows in slices(model, len(X)):
        misses = X[rows] - decoded(model, codes[rows])
        errors[rows] = own = root_mean_square(misses)
        parts = np.square(misses / np.where(own > 0, own, 1)[:, None]) / X.shape[1]
        parts = np.add.reduceat(parts, starts, axis=1)
        for rank in range(shape[1]):
            worst = np.arange(len(parts)), parts.argmax(axis=1)
            blamed[rows, rank], shares[rows, rank], parts[worst] = worst[1], parts[worst], -1
        spreads.append(root_mean_square((X[rows] - X[rows].mean(axis=0)).ravel()))
        yield
    limit = unusual_above(errors, float(np.mean(spreads))) if limit is None else limit
    names = tuple(layout.inputs[at].name for at in layout.origins[starts])
    return Rebuilt(codes, errors, limit, blamed, shares, names)


def rebuilding_own_rows(run: "Run", model: Representation) -> Pauses[Rebuilt]:
    """Of `run.prepared`. `model` may be one from along the way."""
    scores = run.scores.get("train", {}) if model is run.model else {}
    return rebuilding(run, model, run.prepared.X, scores.get(LIMIT))


def limit_for_new_rows(run: "Run") -> float | None:
    """Training rows are rebuilt best, so those that a check kept back are the fairer measure of the usual."""
    keys = ["train", *([run.check.key] if run.check else [])]
    return max((run.scores[key][LIMIT] for key in keys if key in run.scores), default=None)


def codes_as_table(source: Table, rows: np.ndarray | slice, codes: np.ndarray, like: Table) -> Table:
    """The codes as inputs, with the columns of `source` that were the target or labels in `like`."""
    target = left_out_target(like)
    roles = {each.name: each.role for each in like.columns if each.role == "label" or each is target}
    made = [Column(name, "number", codes[:, at].copy()) for at, name in enumerate(code_names(codes.shape[1]))]
    taken = {each.name for each in made}
    for name, role in roles.items():
        if (column := source.find(name)) is not None and name not in taken:
            made.append(replace(column, values=column.values[rows], role=role))
    weights = None if source.weights is None else source.weights[rows]
    return Table(
        tuple(made),
        tr("{stem} codes", stem=Path(source.name).stem),
        (_LEARNT_ONCE,) * (source is like),
        weights,
    )
