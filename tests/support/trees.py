"""Invented data for the tree tests, and what must be true of every tree."""

import numpy as np

from fivetribes.algorithms.trees.learners import C45, CART, ID3
from fivetribes.algorithms.trees.routing import arrivals
from fivetribes.contract.algorithm import finish
from fivetribes.contract.model import Feature
from fivetribes.data.dataset import Dataset

LEARNERS = [ID3, C45, CART]
PRUNINGS = ["none", "cost-complexity", "error-based", "pessimistic", "reduced-error", "mdl"]


def dataset(X, y, values=(), weights=None, classes=None):
    """`values` gives the number of categories in each leading column, or 0. Integer targets are classes."""
    X, y = np.asarray(X, float).reshape(len(y), -1), np.asarray(y)
    values = [*values, *[0] * X.shape[1]]
    features = [Feature(name=f"x{c}", categories=_names("v", values[c])) for c in range(X.shape[1])]
    classes = classes or (y.max() + 1 if y.dtype.kind == "i" else 0)
    target = Feature(name="y", categories=_names("c", classes))
    return Dataset(np.asfortranarray(X), y, tuple(features), target, weights)


def _names(prefix, count):
    return tuple(f"{prefix}{code}" for code in range(count)) or None


def mixed(seed, rows=200, classes=3, gaps=0.0, weighted=False, values=(3, 6, 0, 0)):
    """Categories and numbers with ties, and a noisy target: a number if `classes` is 0."""
    rng = np.random.default_rng(seed)
    X = np.array([rng.integers(v, size=rows) if v else rng.normal(size=rows).round(1) for v in values]).T
    y = np.sin(2.0 * X).sum(axis=1) + rng.normal(0, 0.7, rows)
    y = y.argsort().argsort() * classes // rows if classes else y
    X = np.where(rng.random(X.shape) < gaps, np.nan, X)
    return dataset(X, y, values, rng.uniform(1, 3, rows) if weighted else None, classes)


def fitted(learner, data, seed=0, **parameters):
    return finish(learner(**parameters).fit(data, np.random.default_rng(seed)))


def same_tree(one, other):
    return all(a.tobytes() == b.tobytes() for a, b in zip(one.arrays, other.arrays, strict=True))


def check_tree(tree, data):
    """It is in the model's order, and each leaf describes the training rows that prediction sends it."""
    nodes = np.arange(len(tree.nodes))
    assert (tree.parent[1:] == np.repeat(nodes, tree.branches)).all()
    assert (tree.depth[1:] == tree.depth[tree.parent[1:]] + 1).all()
    assert len(set(tree.ids)) == len(nodes)
    below = np.bincount(tree.parent[1:], tree.weight[1:], len(nodes))
    np.testing.assert_allclose(below[tree.branches > 0], tree.weight[tree.branches > 0])

    weights = np.ones(len(data)) if data.weights is None else data.weights.copy()
    if tree.held_out is not None:
        weights[tree.held_out] = 0
    rows, at, shares = map(np.concatenate, zip(*arrivals(tree.arrays, data.X), strict=True))
    amounts, leaves, misses = shares * weights[rows], tree.branches == 0, data.y[rows] - tree.prediction[at]
    losses = misses != 0 if data.classes else misses**2
    np.testing.assert_allclose(
        np.bincount(at, amounts * losses, len(nodes))[leaves], tree.error[leaves], atol=1e-8
    )
    np.testing.assert_allclose(np.bincount(at, amounts, len(nodes))[leaves], tree.weight[leaves], atol=1e-8)
    if data.classes:
        counts = np.zeros((len(nodes), len(data.classes)))
        np.add.at(counts, (at, data.y[rows]), amounts)
        np.testing.assert_allclose(tree.class_counts(nodes[leaves]), counts[leaves], atol=1e-8)
