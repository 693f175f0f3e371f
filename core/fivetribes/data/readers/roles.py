"""Guessing what each column is for."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.readers.job import Job, listed
from fivetribes.data.table import Column, Role

# The more telling names come first.
_TARGET_NAMES = (
    {"class", "target", "label", "类别", "類別", "标签", "標籤", "目标", "目標"},
    {"outcome", "response", "survived", "churn", "diagnosis", "species", "结果", "結果"},
)
_ID_NAME = re.compile(
    r"(^| )(id|uuid|guid)$|^id |^(user|customer|patient|passenger|order|item|movie)id$|"
    r"(编号|編號|序号|序號|学号|學號|工号|单号|證號|证号|账号)$"
)
_COUNTER_NAME = re.compile(
    r" (no|nr|number|code|key)$|^(no|nr|index|idx|row|rownames|case|obs|key|code|unnamed 0|"
    r"patient|subject|student|customer|sample|order|record|respondent|participant)$"
)
_PERSON_NAME = re.compile(r"(^| )name$|姓名|名称|名稱")
# Measurements that often run 1, 2, 3.
_STEP_NAME = re.compile(
    r"^[xtn]$|\b(time|hour|day|week|month|year|age|step|dose|size|level)s?\b|[年月日天周]|时间"
)
_MOST_GROUPS = 20  # an ID with no more values than this, such as a shop's, is worth learning from
_FIRST_ROWS = 200  # nearly always enough to show that a column repeats itself
_FEWEST_DISTINCT = 8  # fewer rows can all differ by chance
_FEWEST_COUNTED = 10


def with_roles(columns: Sequence[Column], chosen: Collection[str], job: Job) -> Steps[tuple[Column, ...]]:
    """Labels and a target. The `chosen` columns were given their kind by the user, who means to use them."""
    roles: list[Role] = []
    for position, column in enumerate(columns):
        leads = position == 0 and len(columns) > 2
        # pandas and R write their row numbers first, with no name.
        nameless = leads and column.name == "column 1" and columns[1].name != "column 2"
        roles.append(
            _role(replace(column, name="index") if nameless else column, column.name in chosen, leads)
        )
        yield job.progress
    usable = [position for position, role in enumerate(roles) if role == "input"]
    if (target := _target(columns, usable)) is not None:
        roles[target] = "target"
    for role, what in (("label", "row numbers, IDs, names or free text"), ("ignored", "no values")):
        if names := [column.name for column, its in zip(columns, roles, strict=True) if its == role]:
            job.notes.append(f"Will not learn from {listed(names)}: {what}.")
    return tuple(c if c.role == r else replace(c, role=r) for c, r in zip(columns, roles, strict=True))


def names_each_row(distinct: int, rows: int) -> bool:
    return distinct >= _FEWEST_DISTINCT and distinct > 0.9 * rows


def words_of(name: str) -> str:
    """The names "customerID" and "Customer_Id" are both "customer id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.search(words_of(name)))


def _role(column: Column, chosen: bool, leads: bool) -> Role:
    if column.cell(0) == "" and column.missing == len(column.values):
        return "ignored"
    return "label" if column.kind == "text" or (not chosen and _identifies_rows(column, leads)) else "input"


def _identifies_rows(column: Column, leads: bool) -> bool:
    head = column.values[:_FIRST_ROWS]
    if column.kind == "date" or len(head) < 3 or (column.kind == "number" and (head % 1 > 0).any()):
        return False
    name = words_of(column.name)
    if _ID_NAME.search(name):
        distinct = len(np.unique(column.values[:20_000]))
        return distinct > min(_MOST_GROUPS, len(column.values) / 2)
    if column.is_coded:
        distinct = int(np.count_nonzero(np.bincount(column.values[~column.gaps()])))
        rows = len(column.values) - column.missing
        return names_each_row(distinct, rows) or (distinct == rows and bool(_PERSON_NAME.search(name)))
    if leads and _COUNTER_NAME.search(name):
        return len(np.unique(head)) == len(head)
    if not ((np.diff(head) == 1).all() and (np.diff(column.values) == 1).all()):
        return False
    if _COUNTER_NAME.search(name):
        return True
    return (
        leads
        and len(head) >= _FEWEST_COUNTED
        and (head[0] == 0 or head[0] % 100 == 1)
        and not _STEP_NAME.search(name)
    )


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
