"""Against the answers of Weka's J48, R's rpart and the textbook definitions."""

import re
from dataclasses import replace

import numpy as np
import pytest

import fivetribes
from fivetribes.algorithms.trees.cost_complexity import pruning_path
from fivetribes.algorithms.trees.inspection import candidates
from fivetribes.algorithms.trees.wording import branch_text, column_name, outcome_text
from support.reference import reference_answers, reference_path


def table_of(entry):
    """With every column but the labels as an input, as the other tools had it."""
    table = fivetribes.read(reference_path(entry["data"]))
    roles = ("label" if column.name in ("编号", "model") else "input" for column in table.columns)
    columns = tuple(replace(column, role=role) for column, role in zip(table.columns, roles, strict=True))
    return replace(table, columns=columns).with_roles(entry["target"])


def as_j48_prints(tree, node=0):
    for child in tree.children(node):
        test = branch_text(tree, child).replace("≤", "<=")
        test = f"= {test}" if np.isnan(tree.nodes["threshold"][node]) else test
        line = f"{'|   ' * tree.depth[node]}{column_name(tree, node)} {test}"
        yield line if tree.branches[child] else f"{line}: {outcome_text(tree, child)}", tree.weight[child]
        yield from as_j48_prints(tree, child)


@pytest.mark.parametrize("entry", reference_answers("j48"))
def test_c45_grows_the_very_tree_of_j48_when_ties_go_by_the_files_order(entry):
    pruning = "error-based" if entry["pruned"] else "none"
    run = fivetribes.fit("c45", table_of(entry), pruning=pruning, prepare={"column_order": "file"})
    expected = entry["values"]
    assert [run.summary[key] for key in ("leaves", "size", "root")] == [
        expected[key] for key in ("leaves", "size", "root")
    ]
    assert run.scores["train"]["accuracy"] == pytest.approx(expected["training_accuracy"])
    for (line, weight), printed in zip(as_j48_prints(run.model), expected["tree"], strict=True):
        text, rows = re.fullmatch(r"(.*?)(?: \(([\d.]+)[/\d.]*\))?", printed).groups()
        assert line.split() == text.split()
        assert rows is None or weight == pytest.approx(float(rows), abs=0.0051)


@pytest.mark.parametrize("entry", reference_answers("information_gain"))
def test_gains_at_the_root_match_the_definitions(entry):
    expected = entry["values"]["attributes"]
    run = fivetribes.fit("id3", table_of(entry))
    assert run.summary["root"] == entry["values"]["best_by_gain"]
    offers = {
        run.model.features[offer.column].name: offer for offer in candidates(run.model, run.prepared, 0)
    }
    assert offers.keys() == expected.keys()
    for name, offer in offers.items():
        assert offer.gain == pytest.approx(expected[name]["gain"], abs=1e-12)
        if "threshold" in expected[name]:
            assert float(offer.test.removeprefix("≤ ")) == pytest.approx(expected[name]["threshold"])

    run = fivetribes.fit("c45", table_of(entry), min_samples_leaf=1)
    for offer in candidates(run.model, run.prepared, 0):
        if (feature := run.model.features[offer.column]).categories:
            assert offer.score == pytest.approx(expected[feature.name]["gain_ratio"], abs=1e-12)


@pytest.mark.parametrize("entry", reference_answers("cart"))
def test_cart_has_the_root_and_first_pruning_steps_of_rpart(entry):
    split, leaf = map(int, re.search(r"minsplit=(\d+), minbucket=(\d+)", entry["options"]).groups())
    table, expected = table_of(entry), entry["values"]
    # rpart leaves out rows that have no input at all.
    weights = np.any([~column.gaps() for column in table.inputs], axis=0).astype(float)
    options = {"min_samples_split": split, "min_samples_leaf": leaf, "weights": weights}
    tree = fivetribes.fit("cart", table, pruning="none", **options).model
    assert tree.summary()["root"] == expected["root"]
    assert tree.error[0] == pytest.approx(expected["root_risk"])
    if expected["root_threshold"] is not None:
        assert tree.nodes["threshold"][0] == pytest.approx(expected["root_threshold"])

    rows, risk = expected["cp_table"][:4], expected["root_risk"]
    alphas, leaves, errors = (part[::-1][: len(rows)] for part in pruning_path(tree.arrays))
    if "vote" in entry["data"]:  # further down, rpart strands rows with gaps at a node whose branches tie
        rows, alphas, leaves, errors = rows[:3], alphas[:3], leaves[:3], errors[:3]
    assert (leaves - 1).tolist() == [row["nsplit"] for row in rows]
    assert errors / risk == pytest.approx([row["rel_error"] for row in rows])
    # rpart's own cp column is approximate where a step cuts several splits, so go by its sizes and errors.
    slopes = -np.diff([row["rel_error"] for row in rows]) / np.diff([row["nsplit"] for row in rows])
    assert alphas[:-1] * tree.weight[0] / risk == pytest.approx(slopes)
