import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fivetribes_desktop.views.diagram import NodeContent, Outline
from fivetribes_desktop.views.diagram.scene import Folds, arrange

ROOM = (8, 6)
ALL = Folds(everything=True)


def outline_of(parents, weights=None):
    weights = np.ones(len(parents)) if weights is None else np.array(weights)
    return Outline(np.array(parents), weights, lambda node: NodeContent(str(node)))


@st.composite
def outlines(draw):
    """Random trees, from bushy to stringy, numbered in no particular order."""
    size, reach = draw(st.integers(1, 300)), draw(st.sampled_from([2, 5, 30, 300]))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    numbers = np.concatenate([[0], 1 + rng.permutation(size - 1)])
    parents = np.full(size, -1)
    for node in range(1, size):
        parents[numbers[node]] = numbers[rng.integers(max(0, node - reach), node)]
    return outline_of(parents, rng.random(size))


@given(outlines())
def test_layout_is_tidy(outline):
    scene = arrange(outline, ALL, ROOM)
    assert sorted(scene.nodes) == list(range(len(outline.parents)))
    assert (scene.nodes[scene.above[1:]] == outline.parents[scene.nodes[1:]]).all()
    assert (scene.levels[1:] == scene.levels[scene.above[1:]] + 1).all()
    assert (np.diff(scene.columns)[np.diff(scene.levels) == 0] > 1 - 1e-9).all()
    for place, column in enumerate(scene.columns):
        if children := scene.below(place):
            assert column == pytest.approx(scene.columns[[children[0], children[-1]]].mean())


@given(outlines())
def test_folds_account_for_every_node(outline):
    scene = arrange(outline, Folds(), ROOM)
    assert len(scene.nodes) + scene.hidden.sum() == len(outline.parents)
    assert scene.height <= ROOM[1]
    assert scene.width <= ROOM[0] or scene.height == 2


@given(outlines())
def test_routes_lead_back_to_their_nodes(outline):
    for node in range(0, len(outline.parents), 7):
        assert outline.along(outline.route_to(node))[-1] == node


def test_a_small_subtree_is_centred_between_large_ones():
    scene = arrange(outline_of([-1, 0, 0, 0] + [1] * 6 + [3] * 6), ALL, ROOM)
    assert scene.columns[2] == pytest.approx(scene.columns[0])


def test_a_subtree_tucks_under_a_leaf():
    assert arrange(outline_of([-1, 0, 0, 2, 2, 3, 3]), ALL, ROOM).width == 2.5


def test_the_heavier_branch_is_unfolded_first():
    parents = [-1, 0, 0, 1, 1, 1, 2, 2, 2]
    scene = arrange(outline_of(parents, [10, 3, 7, 1, 1, 1, 2, 2, 3]), Folds(), (4, 9))
    assert scene.nodes.tolist() == [0, 1, 2, 6, 7, 8]
    assert scene.hidden.tolist() == [0, 3, 0, 0, 0, 0]


def test_a_fold_on_a_node_that_has_gone_is_ignored():
    scene = arrange(outline_of([-1, 0, 0, 1]), ALL.setting((0, 5), False), ROOM)
    assert len(scene.nodes) == 4


def test_a_very_deep_tree_needs_no_recursion():
    outline = outline_of(np.arange(-1, 49_999))
    assert arrange(outline, ALL, ROOM).height == 50_000
    assert arrange(outline, Folds(), ROOM).hidden[-1] == 50_000 - ROOM[1]
