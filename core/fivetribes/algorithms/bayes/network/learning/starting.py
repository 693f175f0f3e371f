"""Arrows that come from no search: those that the user gives, and a first guess for rows with gaps."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator

from fivetribes.algorithms.bayes.network.evidence import position_of
from fivetribes.algorithms.bayes.network.learning.climbing import Arrows
from fivetribes.algorithms.bayes.network.learning.rows import Rows
from fivetribes.algorithms.bayes.network.learning.search_kernels import score_pairs
from fivetribes.contract.pauses import Pauses
from fivetribes.data.network import MOST_PARENTS, MOST_PROBABILITIES, parents_first
from fivetribes.errors import InputError
from fivetribes.translation import marked, tr
from fivetribes.words import quoted

_ROWS_PER_SLICE = 5_000_000


def _as_text(given: Any) -> Any:
    """It also takes a list of pairs, as the summary gives."""
    if isinstance(given, list | tuple):
        return ", ".join(" -> ".join(map(str, e)) if isinstance(e, list | tuple) else str(e) for e in given)
    return "" if given is None else given


Edges = Annotated[str, BeforeValidator(_as_text)]


def given_arrows(edges: str, names: Sequence[str], widths: Sequence[int]) -> Arrows:
    parents: list[set[int]] = [set() for _ in names]
    for chain in filter(str.strip, re.split("[,，]", edges)):
        if len(ends := re.split("->|→", chain)) < 2:
            raise InputError(
                tr("{chain} is not an arrow. Write them as in a -> b, b -> c.", chain=quoted(chain.strip()))
            )
        variables = [position_of(marked("variable"), end.strip(), names) for end in ends]
        for parent, child in pairwise(variables):
            parents[child].add(parent)
    arrows = tuple(tuple(sorted(own)) for own in parents)
    if len(parents_first(arrows)) < len(names):
        raise InputError(tr("The given arrows go round in a circle. Remove or reverse one."))
    sizes = [math.prod(widths[member] for member in (*own, child)) for child, own in enumerate(arrows)]
    if sum(sizes) > MOST_PROBABILITIES or max(map(len, arrows)) > MOST_PARENTS:
        raise InputError(
            tr("{name} has too many parents. Give it fewer.", name=quoted(names[sizes.index(max(sizes))]))
        )
    return arrows


def guessing(rows: Rows) -> Pauses[Arrows]:
    """Chow and Liu's forest, with each pair judged on the rows that have both.

    From no arrows, gaps would be filled in at random, and that hides the links of a column with many.
    """
    count, price, margin = len(rows.widths), rows.price, rows.margin
    parents, best, waiting = np.full(count, -1), np.zeros(count), np.ones(count, bool)
    scratch = np.empty((rows.widths.max() + 1) ** 2)
    for _ in range(count):  # Prim's method
        joined = int(np.where(waiting, best, -1).argmax())
        waiting[joined], gains = False, np.zeros(count)
        others = np.flatnonzero(waiting & (rows.widths > 1))
        for some in np.array_split(others, len(others) * len(rows.weights) // _ROWS_PER_SLICE + 1):
            score_pairs(*rows, joined, some, price, scratch, gains)
            yield
        closer = gains > best + margin
        parents[closer], best[closer] = joined, gains[closer]
    return tuple((parent,) * (parent >= 0) for parent in parents.tolist())
