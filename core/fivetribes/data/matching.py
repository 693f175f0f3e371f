"""A table's columns matched to a model's features: by name, and categories by their text."""

from collections.abc import Sequence

import numpy as np

from fivetribes.contract.model import Feature
from fivetribes.data.spelling import loosely, truth_of
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import counted, listed

_MOST_NAMED = 100

# A category that training never saw. It is a NaN, so a gap to all that does not look at its bits.
UNSEEN_BITS = np.uint64(0x7FF8_0000_0000_0001)
UNSEEN = float(UNSEEN_BITS.view(np.float64))


def columns_for(features: Sequence[Feature], table: Table) -> list[Column]:
    columns = [column for feature in features if (column := table.find(feature.name)) is not None]
    if len(columns) < len(features):
        absent = [feature.name for feature in features if table.find(feature.name) is None]
        if len(absent) == 1:
            raise InputError(
                tr(
                    "{name} has no column “{absent}”, which the model needs.",
                    name=table.name,
                    absent=absent[0],
                )
            )
        names = listed(absent, _MOST_NAMED)
        raise InputError(
            tr(
                "{name} lacks {count:,} columns that the model needs: {names}.",
                name=table.name,
                count=len(absent),
                names=names,
            )
        )
    return columns


def coded(column: Column, feature: Feature, notes: list[str]) -> np.ndarray:
    if (
        feature.categories is None
        and (feature.form == "date") != (column.kind == "date")
        and not column.gaps().all()
    ):
        wanted, found = (
            tr("dates") if feature.form else tr("numbers"),
            column.cell(int(column.gaps().argmin())),
        )
        raise InputError(
            tr(
                "“{name}” should hold {wanted}, but it holds “{found}”.",
                name=column.name,
                wanted=wanted,
                found=found,
            )
        )
    if feature.categories is None and not column.is_coded:
        return column.values
    column = column.as_category()
    if feature.categories is None:
        lookup = [_number(text, column) for text in column.categories]
    elif column.categories == feature.categories:
        lookup = list(range(len(feature.categories)))
    else:
        lookup = _codes(column.categories, feature.categories)
    values = np.array([*lookup, np.nan])[column.values]
    if unseen := int(np.isnan(values).sum()) - column.missing:
        notes.append(
            tr(
                "“{name}” has {values} not seen in training.",
                name=column.name,
                values=counted(unseen, "value"),
            )
        )
    return values


def _codes(texts: Sequence[str], categories: Sequence[str]) -> list[float]:
    """Each text's position among the categories, in any spelling; `UNSEEN` for one that has none."""
    codes = {text: code for code, text in enumerate(categories)}
    if all(text in codes for text in texts):
        return [codes[text] for text in texts]
    yes_or_no = all(truth_of(text) is not None for text in categories)
    shared = truth_of if yes_or_no else _loosely
    loose: dict[str | float | None, float] = {}
    for text, code in codes.items():  # "aa" is neither of "AA" and "Aa"
        loose[shared(text)] = UNSEEN if shared(text) in loose else code
    return [codes.get(text, loose.get(shared(text), UNSEEN)) for text in texts]


def _loosely(text: str) -> str | float:
    """What "Yes" shares with "yes ", and "2.50" with a column that was read as the number 2.5."""
    try:
        return float(text)
    except ValueError:
        return loosely(text)


def _number(text: str, column: Column) -> float:
    value = _loosely(text)
    if isinstance(value, str) or not np.isfinite(value):
        raise InputError(
            tr("“{name}” should hold numbers, but it holds “{text}”.", name=column.name, text=text)
        )
    return value
