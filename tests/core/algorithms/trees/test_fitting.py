"""What the contract asks of a fit: steps that can be watched, any data, and one result however it is run."""

import tracemalloc
from itertools import pairwise

import numpy as np
import pytest

from fivetribes.algorithms.trees import builder, growing, reporting, sorting
from fivetribes.algorithms.trees.inspection import candidates, rows_at
from fivetribes.algorithms.trees.learners import C45, CART, ID3
from fivetribes.algorithms.trees.model import Growth
from fivetribes.algorithms.trees.wording import rule
from fivetribes.contract.algorithm import finish
from support.trees import LEARNERS, PRUNINGS, check_tree, dataset, fitted, mixed, same_tree


def watched(learner, data, **parameters):
    """Each step with its model, and the final tree."""
    steps, seen = learner(**parameters).fit(data, np.random.default_rng(0)), []
    try:
        while True:
            progress = next(steps)
            seen.append((progress, progress.model() if progress.model else seen[-1][1]))  # as Stop would
    except StopIteration as end:
        return seen, end.value


@pytest.mark.parametrize("pruning", PRUNINGS)
@pytest.mark.parametrize("learner", LEARNERS)
def test_small_data_shows_each_split_and_each_cut(learner, pruning):
    data = mixed(1, 120, gaps=0.1)
    seen, final = watched(learner, data, pruning=pruning)
    assert same_tree(final, fitted(learner, data, pruning=pruning))
    assert same_tree(final, seen[-1][1])
    assert final.history.chosen == final.leaves
    for progress, tree in seen:
        check_tree(tree, data)
        if progress.metrics:
            error = tree.error[tree.branches == 0].sum() / tree.weight[0]
            assert progress.metrics == {
                "leaves": tree.leaves,
                "training error": pytest.approx(error, abs=1e-9),
            }

    grown = [tree for progress, tree in seen if progress.stage == "Growing" and progress.metrics]
    assert [np.count_nonzero(tree.branches) for tree in grown] == list(range(len(grown)))
    assert all(set(before.ids) < set(after.ids) for before, after in pairwise(grown))
    assert final.history.growing.leaves.tolist() == [tree.leaves for tree in grown]

    pruned = [tree for progress, tree in seen if progress.stage == "Pruning" and progress.metrics]
    assert bool(pruned) == (pruning != "none")
    for before, after in pairwise(pruned):
        assert set(before.ids) - set(after.ids) == set(before.ids[before.doomed])
    if pruned:
        assert final.history.pruning.leaves.tolist() == list(dict.fromkeys(tree.leaves for tree in pruned))


@pytest.mark.parametrize("gaps", [0, 0.2])
@pytest.mark.parametrize(("learner", "classes"), [(ID3, 3), (C45, 3), (CART, 2), (CART, 0)])
def test_threads_and_slices_do_not_change_the_tree(learner, classes, gaps, monkeypatch):
    data = mixed(2, 500, classes, gaps, values=(3, 40, 0, 0, 0))
    options = {"max_features": 4, "pruning_folds": 2, "max_depth": 7}
    whole = fitted(learner, data, **options)

    monkeypatch.setenv("FIVETRIBES_THREADS", "3")
    monkeypatch.setattr(reporting, "SMALL_ROWS", 0)
    monkeypatch.setattr(builder, "_FIRST_ROOM", 1)
    monkeypatch.setattr(growing, "SLICE_SECONDS", 0)
    for module in (sorting, growing, builder):
        monkeypatch.setattr(module, "SLICE_CELLS", 400)
        monkeypatch.setattr(module, "THREADED_CELLS", 1000, raising=False)
    seen, sliced = watched(learner, data, **options)
    assert same_tree(sliced, whole)
    assert len({tree.leaves for progress, tree in seen if progress.stage == "Growing"}) > 3
    for _, tree in seen:
        check_tree(tree, data)


@pytest.mark.parametrize("seed", range(60))
def test_any_small_table_gives_a_sound_tree(seed):
    rng = np.random.default_rng(seed)
    values = rng.choice([0, 0, 1, 2, 5, 14, 80], rng.integers(1, 6))
    rows, classes = rng.choice([1, 2, 3, 10, 60, 300]), rng.choice([0, 1, 2, 3, 40])
    data = mixed(seed, rows, classes, rng.choice([0, 0.1, 0.6, 1]), rng.random() < 0.5, values)
    before = data.X.copy(), data.y.copy()
    for learner in LEARNERS if classes else [CART]:
        for pruning in PRUNINGS if classes else ["none", "cost-complexity", "reduced-error"]:
            tree = fitted(learner, data, pruning=pruning, pruning_folds=3)
            check_tree(tree, data)
            assert np.isfinite(tree.predict(mixed(seed + 1, gaps=0.3, values=values).X)).all()
            assert tree.text()
            node = rng.integers(len(tree.nodes))
            assert all(offer.gain >= 0 for offer in candidates(tree, data, node))
    np.testing.assert_array_equal(data.X, before[0])
    np.testing.assert_array_equal(data.y, before[1])


@pytest.mark.parametrize(("learner", "pruning"), [*((CART, way) for way in PRUNINGS), (ID3, "error-based")])
def test_a_chain_thousands_deep_needs_no_recursion_and_little_memory(learner, pruning):
    data = dataset(np.arange(12_000) // 4, np.arange(12_000) // 4 % 2)
    fitted(learner, mixed(0), pruning=pruning)  # so that compiling is not counted
    tracemalloc.start()
    tree = fitted(learner, data, pruning=pruning, pruning_folds=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25e6
    check_tree(tree, data)
    if pruning in ("none", "error-based"):
        assert tree.summary()["depth"] == 2999
        assert len(rule(tree, len(tree.nodes) - 1).conditions) == 1
        assert len(rows_at(tree, data, len(tree.nodes) - 1)[0]) == 4
        assert len(tree.text()) < 50_000


@pytest.mark.parametrize("learner", LEARNERS)
def test_thousands_of_values_and_hundreds_of_classes_are_stored_sparsely(learner):
    data = mixed(3, 6000, classes=500, gaps=0.01, values=(3000, 2000, 0))
    tree = fitted(learner, data, pruning="none")
    assert sum(array.nbytes for array in tree.arrays) < 40e6
    assert np.mean(tree.predict(data.X) == data.y) > 0.2


def test_one_sorted_sample_serves_many_bootstraps():
    data, rng = mixed(6, gaps=0.2), np.random.default_rng(6)
    sample = sorting.unsorted_sample(data, data.repeats())
    finish(sorting.sort_columns(sample))
    for _ in range(3):
        drawn = rng.integers(len(data), size=len(data))
        bag = finish(sorting.reweighted(sample, np.bincount(drawn, minlength=len(data))))
        nodes = finish(growing.Grower(bag, Growth(criterion="gini", max_depth=4)).grow()).nodes
        expected = fitted(CART, data.take(drawn), pruning="none", max_depth=4).nodes
        for field in ("column", "threshold", "weight", "error"):
            np.testing.assert_array_equal(nodes[field], expected[field])


def test_rows_of_the_wrong_width_are_refused():
    with pytest.raises(ValueError, match="rows of 4 values"):
        fitted(CART, mixed(5)).predict(np.zeros((3, 2)))


def test_a_single_leaf_says_why():
    noise = np.random.default_rng(4)
    data = dataset(noise.normal(size=200), (noise.random(200) < 0.2).astype(int))
    assert "all were pruned" in fitted(CART, data, ccp_alpha=0.5).notes()[0]
    assert "No column gave a split" in fitted(CART, data, min_samples_leaf=150).notes()[0]
    assert fitted(CART, data, ccp_alpha=0.5).summary() == {"leaves": 1, "size": 1, "root": None, "depth": 0}
    assert not fitted(CART, data, pruning="none").notes()
