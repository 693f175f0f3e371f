"""A table as arrays: what a supervised algorithm is given."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps, finish
from fivetribes.contract.memory import require_memory
from fivetribes.contract.model import Feature
from fivetribes.data.joining import copying, side_by_side
from fivetribes.data.matching import coded, columns_for
from fivetribes.data.table import Column, Table
from fivetribes.data.texts import Texts, with_texts
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import counted, joined

MOST_CLASSES = 1000
_LARGEST_TARGET = 1e70  # the spread of squared errors takes fourth powers, which must fit a float
_CELLS_PER_STEP = 2_000_000

NO_TARGET = Feature(name="cluster", categories=())


@dataclass(frozen=True, eq=False)
class Dataset:
    """`X` is float64, rows by features, stored column by column, with category codes and NaN for gaps.

    `y` holds int64 class codes or float64 numbers, and has no gaps. In a fold some classes may have no rows.
    """

    X: np.ndarray
    y: np.ndarray
    features: tuple[Feature, ...]
    target: Feature
    weights: np.ndarray | None = None  # above zero; None means all one
    rows: np.ndarray | None = None  # each row's position in the table, where one was read
    texts: Mapping[int, Texts] = field(default_factory=dict)  # what text features code, by position
    # The table's rows with no target, for algorithms that accept them. Their `y` is -1 or NaN.
    unlabelled: "Dataset | None" = None
    _extents: dict[int, np.ndarray] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "X", with_texts(self.X, self.texts))  # a model is given nothing else

    def __len__(self) -> int:
        return len(self.y)

    @property
    def classes(self) -> tuple[str, ...]:
        """The class names; empty for regression."""
        return self.target.categories or ()

    @property
    def in_order(self) -> Any:
        """The sequences or the series that these rows are steps of, if so. It needs no preparation."""
        return None

    def repeats(self) -> np.ndarray:
        """How many rows each counts as. Weights that average under 1 cannot be counts, and are scaled up."""
        if self.weights is None:
            return np.ones(len(self))
        return np.asarray(self.weights, float) / min(1.0, self.weights.mean())

    def extent(self, position: int) -> np.ndarray:
        """What one input was seen to hold: its least and greatest number, or the rows of each category."""
        if position not in self._extents:
            values, categories = self.X[:, position], self.features[position].categories
            if categories is None:
                self._extents[position] = np.array([np.fmin.reduce(values), np.fmax.reduce(values)])
            else:
                codes = values[~np.isnan(values)].astype(np.int64)
                self._extents[position] = np.bincount(codes, minlength=len(categories))
        return self._extents[position]

    def with_unlabelled(self) -> "Dataset":
        """The labelled rows and then the others, as one."""
        if (others := self.unlabelled) is None:
            return self

        def joined(name: str) -> Any:
            first, second = getattr(self, name), getattr(others, name)
            return None if first is None or second is None else np.concatenate([first.T, second.T], axis=-1).T

        return replace(
            self, unlabelled=None, **{name: joined(name) for name in ("X", "y", "weights", "rows")}
        )

    def parted(self, labelled: int) -> "Dataset":
        """Undoes `with_unlabelled`."""
        if labelled == len(self):
            return self
        first, rest = np.split(np.arange(len(self)), [labelled])
        return replace(self.take(first), unlabelled=self.take(rest))

    def take(self, rows: np.ndarray) -> Self:
        """The rows at these positions, with all the unlabelled ones."""
        return finish(self.taking(rows))

    def taking(self, rows: np.ndarray) -> Steps[Self]:
        """`take`, with chances to stop."""
        _require_room(len(rows), self.X.shape[1])
        columns, size = np.empty((self.X.shape[1], len(rows))), max(1, _CELLS_PER_STEP // max(1, len(rows)))
        for first in range(0, len(columns), size):
            part = slice(first, first + size)
            self.X.T[part].take(rows, axis=1, out=columns[part], mode="wrap")  # "raise" would copy twice
            yield Progress()
        return replace(
            self,
            X=columns.T,
            y=self.y[rows],
            weights=None if self.weights is None else self.weights[rows],
            rows=None if self.rows is None else self.rows[rows],
        )


def training_data(
    table: Table, classify: bool, notes: list[str], by_name: bool = True, borrow: bool = False
) -> Dataset:
    """The table's inputs and target, less the rows that can teach nothing.

    With the inputs in order of name, no algorithm's result can depend on the order of the file's columns.
    """
    target = table.target
    if target is None:
        raise InputError(tr("Choose a column to predict."))
    # Text is a label unless the user says otherwise, or there is nothing else to learn from.
    inputs = table.inputs or [c for c in table.columns if c.kind == "text" and c.role == "label"]
    if not inputs:
        raise InputError(tr("There is no input column to predict “{name}” from.", name=target.name))
    if target.missing == len(table):
        raise InputError(
            tr("“{name}” has no values, so it cannot be predicted. Choose another column.", name=target.name)
        )
    if classify:
        target = target.as_category()
        _check_classes(target)
    else:
        check_units(target.name, target.values)
    if by_name:
        inputs = sorted(inputs, key=_name_order)
    return labelled_rows(table, tuple(map(_feature, inputs)), _feature(target), notes, borrow)


def inputs_alone(table: Table, notes: list[str], by_name: bool = True) -> Dataset:
    """The table's inputs, for algorithms that must not see its target or its labels."""
    if not table.inputs:
        raise InputError(
            tr(
                "{name} has no input column. Make one an input on the Data page, or with --use.",
                name=table.name,
            )
        )
    features = tuple(map(_feature, sorted(table.inputs, key=_name_order) if by_name else table.inputs))
    X, texts = matrix(table, features, notes)
    data = Dataset(X, np.full(len(X), -1), features, NO_TARGET, table.weights, np.arange(len(X)), texts)
    if table.weights is None or table.weights.all():
        return data
    notes.append(
        tr("Did not learn from or count {rows} of weight 0.", rows=counted(np.sum(table.weights == 0), "row"))
    )
    return data.take(np.flatnonzero(table.weights))


def labelled_rows(
    table: Table, features: tuple[Feature, ...], target: Feature, notes: list[str], borrow: bool = False
) -> Dataset:
    """The rows, coded as `features` and `target` say. Those with no target value are set apart."""
    y, usable = target_values(table, target, notes)
    X, texts = matrix(table, features, notes, borrow and bool(usable.all()))
    data = Dataset(X, y, features, target, table.weights, np.arange(len(y)), texts)
    if usable.all():
        return data
    blank = ~usable if table.weights is None else ~usable & (table.weights > 0)
    unlabelled = data.take(np.flatnonzero(blank)) if blank.any() else None
    return replace(data.take(np.flatnonzero(usable)), unlabelled=unlabelled)


def target_values(table: Table, target: Feature, notes: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each row's class code or number, and whether the row has one that counts."""
    (column,) = columns_for([target], table)
    usable = ~column.gaps() if table.weights is None else ~column.gaps() & (table.weights > 0)
    as_it_is = column.is_coded and column.categories == target.categories
    y = column.values.astype(np.int64) if as_it_is else coded(column, target, [])
    if not usable.any():
        raise InputError(
            tr("No row of {table} has a value for “{target}”.", table=table.name, target=target.name)
        )
    if target.categories is not None and not as_it_is:
        _report_unknown_classes(table, column, target, np.flatnonzero(np.isnan(y) & usable), notes)
        y = np.nan_to_num(y, nan=-1).astype(np.int64)
    return y, usable


def matrix(
    table: Table, features: Sequence[Feature], notes: list[str], borrow: bool = False
) -> tuple[np.ndarray, dict[int, Texts]]:
    """Any table coded for a model: columns are matched by name, and categories by their text.

    With `borrow` it may be a view of the table's own memory, in any layout.
    """
    if borrow and not any(feature.form or feature.categories is not None for feature in features):
        columns = columns_for(features, table)
        view = side_by_side([column.values for column in columns])
        if view is not None and all(column.kind == "number" for column in columns):
            return view, {}
    return finish(coding(table, features, notes))


def coding(
    table: Table, features: Sequence[Feature], notes: list[str]
) -> Steps[tuple[np.ndarray, dict[int, Texts]]]:
    """`matrix`, with chances to stop."""
    columns = columns_for(features, table)
    _require_room(len(table), len(features))
    X = np.empty((len(table), len(features)), order="F")
    texts, numbers = {}, {}
    for position, (feature, column) in enumerate(zip(features, columns, strict=True)):
        yield Progress(position, len(features), stage="Matching columns")
        if feature.form == "text":
            column = column.as_category()
            X[:, position] = np.where(column.gaps(), np.nan, column.values)
            own: Any = column.categories  # the scikit-learn adapter brings them ready counted
            texts[position] = own if isinstance(own, Texts) else Texts(own)
        elif (values := coded(column, feature, notes)) is column.values:
            numbers[position] = values
        else:
            X[:, position] = values
    yield from copying(numbers, X)
    return X, texts


def _require_room(rows: int, columns: int) -> None:
    require_memory(8 * rows * columns, tr("Preparing this data"), tr("Keep fewer rows or columns."))


def _name_order(column: Column) -> tuple[str, str]:
    """Whatever the letter case, and with x2 before x10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), column.name.casefold()), column.name


def _feature(column: Column) -> Feature:
    if column.kind == "date" or column.kind == "text":
        return Feature(name=column.name, form=column.kind)
    return Feature(name=column.name, categories=column.categories if column.is_coded else None)


def check_units(name: str, values: np.ndarray) -> None:
    """Refuse numbers to predict whose squared errors would overflow, or vanish."""
    size = max(np.fmax.reduce(values), -np.fmin.reduce(values))
    if size > _LARGEST_TARGET or 0 < size < 1 / _LARGEST_TARGET:
        raise InputError(
            tr(
                "The numbers in “{name}” reach {size}. To be predicted, the largest must be between 1e-70 "
                "and 1e70. Use other units.",
                name=name,
                size=f"{size:.3g}",
            )
        )


def _check_classes(target: Column) -> None:
    known = target.values[~target.gaps()] if target.missing else target.values
    if known.min() == known.max():
        only = target.categories[known[0]]
        raise InputError(
            tr(
                "“{name}” has only one class, “{only}”. Choose a column with two or more.",
                name=target.name,
                only=only,
            )
        )
    if len(target.categories) > MOST_CLASSES:
        raise InputError(
            tr(
                "“{name}” has {count:,} different values, and the limit is {most_classes:,} classes. "
                "Choose another column to predict.",
                name=target.name,
                count=len(target.categories),
                most_classes=MOST_CLASSES,
            )
        )


def _report_unknown_classes(
    table: Table, column: Column, target: Feature, rows: np.ndarray, notes: list[str]
) -> None:
    if not len(rows):
        return
    example, known = column.cell(int(rows[0])), joined((target.categories or ())[:5])
    if len(rows) == len(table) - column.missing:
        raise InputError(
            tr(
                "{name} has classes such as “{example}”, but the model knows {known}.",
                name=table.name,
                example=example,
                known=known,
            )
        )
    notes.append(
        tr(
            "{name} has {rows} of a class not seen in training, such as “{example}”. "
            "Such rows count as wrong.",
            name=table.name,
            rows=counted(len(rows), "row"),
            example=example,
        )
    )
