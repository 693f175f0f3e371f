"""Guessing what each column is for."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from fivetribes.data.table import Column, Role

# The more telling names come first.
_TARGET_NAMES = (
    {"class", "target", "label", "类别", "類別", "标签", "標籤", "目标", "目標"},
    {"outcome", "response", "survived", "churn", "diagnosis", "species", "结果", "結果"},
)
_ID_NAME = re.compile(r"(^| )(id|uuid|guid)$|^id |(编号|編號|序号|序號|学号|學號|工号|单号|證號|证号|账号)$")
_COUNTER_NAME = re.compile(r"(^| )(no|nr|num|number|index|row|rownames|case|obs|key|code)$|^(unnamed 0)?$")
_FIRST_ROWS = 200  # nearly always enough to show that a column repeats itself
_FEWEST_DISTINCT = 8  # fewer rows can all differ by chance
_FEWEST_COUNTED = 10


def with_roles(columns: Sequence[Column], chosen: Collection[str] = ()) -> tuple[Column, ...]:
    """Labels and a target. The `chosen` columns were given their kind by the user, who means to use them."""
    roles: list[Role] = [
        _role(column, column.name in chosen, leads=position == 0 and len(columns) > 2)
        for position, column in enumerate(columns)
    ]
    usable = [position for position, role in enumerate(roles) if role == "input"]
    if (target := _target(columns, usable)) is not None:
        roles[target] = "target"
    return tuple(c if c.role == r else replace(c, role=r) for c, r in zip(columns, roles, strict=True))


def words_of(name: str) -> str:
    """ "customerID" and "Customer_Id" are both "customer id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.search(words_of(name)))


def _role(column: Column, chosen: bool, leads: bool) -> Role:
    if column.role == "label" or column.kind == "text":
        return "label"
    if not len(column.values) or (column.cell(0) == "" and column.missing == len(column.values)):
        return "ignored"
    return "label" if not chosen and _identifies_rows(column, leads) else "input"


def _identifies_rows(column: Column, leads: bool) -> bool:
    head = column.values[:_FIRST_ROWS]
    if column.kind == "date" or (column.kind == "number" and (head % 1 > 0).any()):
        return False
    name = words_of(column.name)
    if _ID_NAME.search(name):
        return _distinct_share(column) > 0.5 and len(head) > 2
    if column.is_coded:
        return len(column.categories) >= _FEWEST_DISTINCT and _distinct_share(column) > 0.9
    if not (np.diff(head) > 0).all() or len(head) < 3:
        return False
    counts_rows = column.values[0] in (0, 1) and bool((np.diff(column.values) == 1).all())
    if _COUNTER_NAME.search(name):
        return counts_rows or (leads and _distinct_share(column) == 1)
    is_measure = name in ("x", "t", "time", "day", "week", "month", "year", "age", "step", "dose", "hours")
    return counts_rows and leads and len(head) >= _FEWEST_COUNTED and not is_measure


def _distinct_share(column: Column) -> float:
    known = column.values[~column.gaps()]
    distinct = np.count_nonzero(np.bincount(known)) if column.is_coded else len(np.unique(known))
    return distinct / len(known)


def _target(columns: Sequence[Column], usable: list[int]) -> int | None:
    if len(usable) < 2:
        return None
    names = {position: columns[position].name.strip().casefold() for position in usable}
    # Beside "x" and nothing like "x1", "y" is a coordinate or already last.
    y = {"y"} if len(usable) == 2 or "x" not in names.values() else set()
    for telling in (*_TARGET_NAMES, y):
        if found := [position for position, name in names.items() if name in telling]:
            return found[-1]
    return next((position for position in reversed(usable) if columns[position].kind != "date"), None)
