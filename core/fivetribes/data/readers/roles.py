"""Guessing what each column is for."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.pixels import is_pixel_name
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.leading_class import class_comes_first
from fivetribes.data.readers.messages import MOST_OTHERS, is_message, label_among
from fivetribes.data.table import Column, Role
from fivetribes.translation import tr
from fivetribes.words import listed

# The more telling names come first.
_TARGET_NAMES = (
    {"class", "target", "label", "类别", "類別", "标签", "標籤", "目标", "目標"},
    {"outcome", "response", "survived", "churn", "diagnosis", "species", "结果", "結果"},
)
# Run together with "id", a word must be a known one: "paid", "lipid" and "humid" are measurements.
_NUMBERED = (
    "(user|cust(omer)?|client|member|student|stu|patient|pat|subj(ect)?|person|passenger|emp(loyee)?|"
    "resp(ondent)?|participant|acc(oun)?t|order|invoice|trans(action)?|session|item|prod(uct)?|movie|case|"
    "sample|record|row|device|loan|policy|card|ticket|serial|household|hh)"
)
_ID_NAME = re.compile(
    rf"(^| )({_NUMBERED}?id|uuid|guid|seqn|ssn)$|^id |"
    r"([编編序学學工单單证證账帳卡考户戶机機][号號][码碼]?|身份[证證])$"
)
_SERIAL_NAME = re.compile(rf"(^| ){_NUMBERED} ?(no|nr|num|number|code)$")
_PHONE_NAME = re.compile(
    r"\b((cell|tele)?phone|tel|mobile|fax|contact)( ?(no|nr|number))?$|(电话|電話|手机|手機|号码|號碼|方式)$"
)
_AMOUNT_NAME = re.compile(r"amount|revenue|sales|income|value|total|assets|gdp|bytes|[额額值量入产產元]")
_COUNTER_NAME = re.compile(
    r" (no|nr|number|code|key)$|^(no|nr|index|idx|row|rownames|case|obs|key|code|unnamed 0|"
    r"patient|subject|student|customer|sample|order|record|respondent|participant|user|member)$"
)
_PERSON_NAME = re.compile(r"(^| )name$|姓名|名称|名稱")
_ONLY_PERSON_NAME = re.compile(r"^((full|customer|client|member|student|patient|employee) )?name$|姓名")
_REMARKS_NAME = re.compile(r"^(notes|comments?|remarks?|memo)$|备注|備註")
# Measurements that often run 1, 2, 3.
_STEP_NAME = re.compile(
    r"^[xtn]$|\b(time|hour|day|week|month|year|age|step|dose|size|level)s?\b|[年月日天周]|时间"
)
_NOTES = {
    "label": tr(
        "Took {names} for row numbers, IDs, names or free text, which by default are not learnt from."
    ),
    "ignored": tr("Will not learn from {names}: no values."),
}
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
    if messages := _messages(columns, usable, chosen):
        usable = [position for position in usable if position not in messages]
        columns = [replace(c, kind="text") if at in messages else c for at, c in enumerate(columns)]
        roles = ["input" if at in messages else role for at, role in enumerate(roles)]
        others = [columns[position] for position in usable]
        named = any(column.name.strip().casefold() in names for column in others for names in _TARGET_NAMES)
        label = None if named else label_among(others)
        roles[usable[label] if label is not None else guessed_target(columns, usable) or usable[0]] = "target"
    elif (target := guessed_target(columns, usable)) is not None:
        roles[target] = "target"
    for role, note in _NOTES.items():
        if names := [column.name for column, its in zip(columns, roles, strict=True) if its == role]:
            job.notes.append(note.format(names=listed(names)))
    return tuple(c if c.role == r else replace(c, role=r) for c, r in zip(columns, roles, strict=True))


def names_each_row(distinct: int, rows: int) -> bool:
    return distinct >= _FEWEST_DISTINCT and distinct > 0.9 * rows


def words_of(name: str) -> str:
    """The names "customerID" and "Customer_Id" are both "customer id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.search(words_of(name)))


def is_class_name(name: str) -> bool:
    return any(name.strip().casefold() in telling for telling in _TARGET_NAMES)


def _role(column: Column, chosen: bool, leads: bool) -> Role:
    if column.kind == "number" and float(column.values[0]) % 1 > 0:  # which settles most of a wide table
        return "input"
    if column.cell(0) == "" and column.missing == len(column.values):
        return "ignored"
    return "label" if column.kind == "text" or (not chosen and _identifies_rows(column, leads)) else "input"


def _identifies_rows(column: Column, leads: bool) -> bool:
    head = column.values[:_FIRST_ROWS]
    if column.kind == "date" or len(head) < 3 or (column.kind == "number" and (head % 1 > 0).any()):
        return False
    name = words_of(column.name)
    if _ID_NAME.search(name) or (column.kind == "number" and _are_serials(head[~np.isnan(head)], name)):
        distinct = len(np.unique(column.values[:20_000]))
        return distinct > min(_MOST_GROUPS, len(column.values) / 2)
    if column.is_coded and len(column.categories) < _FEWEST_DISTINCT and not _PERSON_NAME.search(name):
        return False
    if column.is_coded:
        distinct = int(np.count_nonzero(np.bincount(column.values[~column.gaps()])))
        rows = len(column.values) - column.missing
        if _ONLY_PERSON_NAME.search(name) and distinct > max(rows / 5, _MOST_GROUPS):  # people share names
            return True
        return names_each_row(distinct, rows) or (
            distinct > min(rows - 1, max(rows / 2, _FEWEST_DISTINCT)) and bool(_PERSON_NAME.search(name))
        )
    if leads and _COUNTER_NAME.search(name):
        return len(np.unique(head)) == len(head)
    if not (_counts_up(head) and _counts_up(column.values)):
        return False
    if _COUNTER_NAME.search(name):
        return True
    return (
        leads
        and len(head) >= _FEWEST_COUNTED
        and (head[0] == 0 or head[0] % 100 == 1)
        and not _STEP_NAME.search(name)
    )


def _are_serials(values: np.ndarray, name: str) -> bool:
    """Long whole numbers that are phone numbers, or that a name such as "policy number" gives away."""
    if not len(values) or np.mean(values % 100 == 0) > 0.5:  # round figures are amounts
        return False
    low, high = values.min(), values.max()
    if _PHONE_NAME.search(name) and low >= 1e6:
        return True
    if _SERIAL_NAME.search(name):
        return bool(low >= 1000 and len(f"{low:.0f}") == len(f"{high:.0f}"))
    return bool(low >= 13e9 and high < 20e9 and not _AMOUNT_NAME.search(name))  # Chinese mobiles


def _messages(columns: Sequence[Column], usable: list[int], chosen: Collection[str]) -> list[int]:
    """The columns of sentences that a table is about. They leave at least one other to predict."""
    found: list[int] = []
    for position, column in enumerate(columns) if len(usable) <= MOST_OTHERS + 1 else ():
        name = words_of(column.name)
        settled = column.kind != "text" and (column.name in chosen or any(name in n for n in _TARGET_NAMES))
        if not (settled or _ID_NAME.search(name) or _PERSON_NAME.search(name)):
            others = [columns[at] for at in usable if at != position and at not in found]
            found += [position] * is_message(column, name, others)
    return found


def guessed_target(columns: Sequence[Column], usable: list[int], taken: Collection[int] = ()) -> int | None:
    """Which of the usable columns to predict. Those `taken` for another purpose can only be inputs."""
    if len(usable) < 2:
        return None
    usable = [at for at in usable if at not in taken and not is_pixel_name(columns[at].name)]
    names = {position: columns[position].name.strip().casefold() for position in usable}
    # Beside "x" and nothing like "x1", "y" is a coordinate or already last.
    y = {"y"} if len(usable) == 2 or "x" not in names.values() else set()
    for telling in (*_TARGET_NAMES, y):
        if found := [position for position, name in names.items() if name in telling]:
            return found[-1]
    if class_comes_first([columns[position] for position in usable]):
        return usable[0]
    last_first = [position for position in reversed(usable) if columns[position].kind != "date"]
    return next((p for p in last_first if not _is_remarks(columns[p])), next(iter(last_first), None))


def _is_remarks(column: Column) -> bool:
    """A last column for the odd comment. Other mostly empty ones may be targets that few rows have yet."""
    return bool(_REMARKS_NAME.search(words_of(column.name))) or (
        len(column.categories) == 1 and 2 * column.missing > len(column.values)
    )


@np.errstate(over="ignore")
def _counts_up(values: np.ndarray) -> bool:
    return bool((np.diff(values) == 1).all())
