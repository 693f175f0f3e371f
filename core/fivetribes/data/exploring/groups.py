"""Rows grouped by their target, for colouring them."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from fivetribes.data.exploring.sampling import numbers_of, sample, varies
from fivetribes.data.exploring.steps import spell
from fivetribes.data.relevance import equal_count_cuts
from fivetribes.data.table import Column, Table
from fivetribes.translation import tr
from fivetribes.words import counted

MOST_CLASSES = 30
SHADES = 32
_RANGES = 4
_TAIL = 0.01  # the share of rows at each end of a colour scale that may not stretch it


@dataclass(frozen=True)
class Group:
    kind: Literal["all", "class", "level", "others", "unknown"]
    name: str
    code: int = 0  # of a class
    level: float = 0.0  # of a number target, from 0 for the lowest to 1 for the highest


@dataclass(frozen=True, eq=False)
class Grouping:
    title: str  # the target's name
    groups: tuple[Group, ...]
    of_row: np.ndarray  # positions in `groups`
    is_scale: bool = False  # the levels are shades of one scale, and only its two ends are named


def grouping(table: Table, shaded: bool = False) -> Grouping:
    """Classes, or for a number target four ranges of similar size or (`shaded`) the shades of a scale."""
    if (target := table.target) is None:
        return Grouping("", (Group("all", tr("all rows")),), np.zeros(len(table), np.uint8))
    values = numbers_of(target)
    is_scale = False
    if target.looks_like_classes or not varies(values):
        groups, of_row = _classes(target.as_category())
    elif shaded:
        (groups, of_row), is_scale = _shades(values, target.kind == "date"), True
    else:
        groups, of_row = _ranges(values, target.kind == "date")
    if (gaps := np.isnan(values)).any():
        of_row = np.where(gaps, len(groups), of_row)
        groups.append(Group("unknown", tr("missing")))
    return Grouping(target.name, tuple(groups), of_row.astype(np.uint8), is_scale)


def commonest(column: Column, most: int) -> tuple[np.ndarray, int]:
    """The codes of a coded column's commonest values, commonest first, and how many values come up."""
    counts = np.bincount(column.values + 1, minlength=1)[1:]
    present = int(np.count_nonzero(counts))
    return np.argsort(-counts, kind="stable")[: min(most, present)], present


def positions_among(codes: np.ndarray, column: Column, otherwise: int) -> np.ndarray:
    """Where each row's code is in `codes`; `otherwise` for gaps and other values."""
    positions = np.full(len(column.categories) + 1, otherwise, np.int32)
    positions[codes] = np.arange(len(codes))
    return positions[column.values]


def _classes(target: Column) -> tuple[list[Group], np.ndarray]:
    codes, present = commonest(target, MOST_CLASSES)
    codes.sort()
    groups = [Group("class", target.categories[code], code) for code in codes.tolist()]
    if present > len(codes):
        groups.append(Group("others", counted(present - len(codes), "other class", "other classes")))
    return groups, positions_among(codes, target, len(codes))


def _known_sample(values: np.ndarray) -> np.ndarray:
    known = values[~np.isnan(values)]
    return known[sample(len(known), 1)]


def _shades(values: np.ndarray, is_date: bool) -> tuple[list[Group], np.ndarray]:
    known, least, most = _known_sample(values), np.nanmin(values), np.nanmax(values)
    low, high = np.quantile(known, _TAIL, method="lower"), np.quantile(known, 1 - _TAIL, method="higher")
    if low == high:
        low, high = least, most
    names = [""] * SHADES
    names[0] = ("≤ " if least < low else "") + spell(low, is_date)
    names[-1] = ("≥ " if most > high else "") + spell(high, is_date)
    groups = [Group("level", name, level=shade / (SHADES - 1)) for shade, name in enumerate(names)]
    return groups, np.rint(np.clip((values - low) / (high - low), 0, 1) * (SHADES - 1))


def _ranges(values: np.ndarray, is_date: bool) -> tuple[list[Group], np.ndarray]:
    cuts = equal_count_cuts(_known_sample(values), _RANGES)
    if not len(cuts):  # the sample missed the few other values
        cuts = np.array([np.nanmin(values)])
    ends = [spell(cut, is_date) for cut in cuts]
    between = [tr("{low} to {high}", low=low, high=high) for low, high in pairwise(ends)]
    names = [tr("up to {high}", high=ends[0]), *between, tr("over {low}", low=ends[-1])]
    groups = [Group("level", name, level=position / len(cuts)) for position, name in enumerate(names)]
    return groups, np.searchsorted(cuts, values)
