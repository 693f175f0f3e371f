"""Symbols as a sequence model numbers, ranks and names them."""

from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import joined, percent, quoted


def vocabulary(names: Sequence[str], symbols: np.ndarray) -> tuple[tuple[str, ...], np.ndarray]:
    """Only the names that occur, as a fold must not know the others, and the symbols as their positions."""
    occurs = np.zeros(len(names) + 1, bool)
    occurs[symbols] = True
    if not occurs[:-1].any():
        raise InputError(tr("Every symbol is missing. Choose another column for the symbols."))
    positions = np.append(occurs[:-1].cumsum() - 1, -1).astype(np.int32)
    return tuple(compress(names, occurs.tolist())), positions[symbols]


def positions_of(names: Sequence[str], known: Mapping[str, int], unseen: int) -> np.ndarray:
    """Where each name is among the known ones. A last -1 lets a gap's code look up itself."""
    return np.array([*(known.get(name, unseen) for name in names), -1], np.int32)


def before(codes: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The code of the token before each, or -1 where a sequence starts."""
    earlier = np.roll(codes, 1)
    earlier[starts[:-1]] = -1
    return earlier


def largest(values: np.ndarray, most: int) -> np.ndarray:
    """The positions of the largest values above 0, largest first, and the earlier of equal ones first."""
    least = np.partition(values, -most)[-most] if len(values) > most else 0
    above = np.flatnonzero((values >= least) & (values > 0))
    return above[np.argsort(-values[above], kind="stable")[:most]]


def with_chances(chances: Mapping[str, float]) -> str:
    return joined(f"{quoted(name)} {percent(round(chance, 6))}" for name, chance in chances.items())
