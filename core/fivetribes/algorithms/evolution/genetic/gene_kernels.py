"""The loops over single genes. Real ones lie from 0 to 1."""

import math

import numpy as np

from fivetribes.contract.kernels import entry, inlined
from fivetribes.contract.primitives.dice import chance

_WIDEST_STEP, _DECADES_OF_STEPS = 0.5, 3.0


@inlined
def _inside(gene: float) -> float:
    return min(max(gene, 0.0), 1.0)


@entry
def uniform(mothers: np.ndarray, fathers: np.ndarray, children: np.ndarray, seed: int) -> None:
    count, size = children.shape
    for child in range(count):
        for at in range(size):
            mother, father = mothers[child, at], fathers[child, at]
            children[child, at] = mother if chance(seed, child * size + at) < 0.5 else father


@entry
def blend(mothers: np.ndarray, fathers: np.ndarray, children: np.ndarray, seed: int) -> None:
    count, size = children.shape
    for child in range(count):
        for at in range(size):
            mother, share = mothers[child, at], 2 * chance(seed, child * size + at) - 0.5
            children[child, at] = _inside(mother + share * (fathers[child, at] - mother))


@entry
def line(mothers: np.ndarray, fathers: np.ndarray, children: np.ndarray, seed: int) -> None:
    count, size = children.shape
    for child in range(count):
        share = 3 * chance(seed, child) - 1
        for at in range(size):
            mother = mothers[child, at]
            children[child, at] = _inside(mother + share * (fathers[child, at] - mother))


@entry
def differential(mothers: np.ndarray, fathers: np.ndarray, children: np.ndarray, seed: int) -> None:
    count, size = children.shape
    for child in range(count):
        share, one, other = 0.5 + chance(seed, child) / 2, (child + 1) % count, (child + 2) % count
        for at in range(size):
            mother, gap = mothers[child, at], fathers[one, at] - mothers[other, at]
            children[child, at] = _inside(mother + share * (fathers[child, at] - mother + gap))


@entry
def simulated_binary(mothers: np.ndarray, fathers: np.ndarray, children: np.ndarray, seed: int) -> None:
    """The distribution index is 3, which makes its root two square roots."""
    count, size = children.shape
    for child in range(count):
        for at in range(size):
            signed = 4 * chance(seed, child * size + at) - 2  # the sign picks the parent
            drawn = abs(signed)
            spread = math.sqrt(math.sqrt(np.float32(drawn if drawn <= 1 else 1 / (2 + 1e-15 - drawn))))
            mother, father = mothers[child, at], fathers[child, at]
            children[child, at] = _inside(
                (mother + father + math.copysign(spread, signed) * (mother - father)) / 2
            )


@entry
def mixed(mothers: np.ndarray, fathers: np.ndarray, children: np.ndarray, seed: int) -> None:
    count = len(children)
    i, j = int(0.5 * count + chance(seed, -1)), int(0.75 * count + chance(seed, -1))
    uniform(mothers[:i], fathers[:i], children[:i], seed)
    differential(mothers[i:j], fathers[i:j], children[i:j], seed ^ 1)
    line(mothers[j:], fathers[j:], children[j:], seed ^ 2)


@entry
def gaussian(children: np.ndarray, rate: float, seed: int) -> None:
    """It skips from one struck gene to the next."""
    size, at, draw, per_gene = children.shape[1], -1.0, 0, math.log1p(-rate)
    while True:
        at += 1 + np.floor(math.log(1 - chance(seed, draw)) / per_gene)
        if not 0 <= at < children.size:
            return
        scale = _WIDEST_STEP * math.exp(-math.log(10) * _DECADES_OF_STEPS * chance(seed, draw + 1))
        radius = math.sqrt(-2 * math.log(1 - chance(seed, draw + 2)))
        child, place = divmod(int(at), size)
        step = scale * radius * math.cos(math.pi * chance(seed, draw + 3))
        children[child, place] = _inside(children[child, place] + step)
        draw += 4


@entry
def replace_worse(
    genes: np.ndarray, costs: np.ndarray, rows: np.ndarray, rivals: np.ndarray, rival_costs: np.ndarray
) -> None:
    for rival, row in enumerate(rows):
        if rival_costs[rival] <= costs[row]:
            costs[row] = rival_costs[rival]
            for at in range(genes.shape[1]):
                genes[row, at] = rivals[rival, at]


@entry
def stretch(genes: np.ndarray, low: np.ndarray, high: np.ndarray, numbers: np.ndarray) -> None:
    for row in range(len(genes)):
        for at in range(len(low)):
            numbers[row, at] = min(low[at] + genes[row, at] * (high[at] - low[at]), high[at])


@entry
def mean_deviation(genes: np.ndarray, sums: np.ndarray, squares: np.ndarray) -> float:
    """The standard deviation of a gene, averaged over them. The last two begin as zeros."""
    count, size = genes.shape
    for row in range(count):
        for at in range(size):
            offset = genes[row, at] - genes[0, at]
            sums[at] += offset
            squares[at] += offset * offset
    total = 0.0
    for at in range(size):
        total += math.sqrt(max(squares[at] - sums[at] * sums[at] / count, 0.0) / count)
    return total / size
