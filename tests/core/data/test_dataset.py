import numpy as np
import pytest

from fivetribes import InputError
from fivetribes.data.dataset import matrix, training_data
from support.samples import column, table


def test_rows_without_a_target_or_weight_are_left_out():
    notes = []
    data = training_data(
        table(x=[1, 2, 3, 4], y=["a", None, "b", "b"]).with_weights([1, 1, 2, 0]), True, notes
    )
    assert (data.X[:, 0].tolist(), data.y.tolist(), data.rows.tolist()) == ([1, 3], [0, 1], [0, 2])
    assert (data.unlabelled.rows.tolist(), data.unlabelled.y.tolist(), notes) == ([1], [-1], [])


def test_new_rows_match_columns_by_name_and_categories_by_text():
    features = training_data(table(n=[1, 2], c=["No", "Yes"], k=["1", "x"], y=[0, 1]), True, []).features
    notes = []
    X, _ = matrix(
        table(extra=[0, 0, 0], K=[1, 1, None], c=["yes ", "maybe", "No"], n=[5, None, 7]), features, notes
    )
    np.testing.assert_array_equal(X, [[1, 0, 5], [np.nan, 0, np.nan], [0, np.nan, 7]])
    assert notes == ["“c” has 1 value not seen in training."]


@pytest.mark.parametrize(
    ("new", "said"), [(table(other=[1]), "no column “dose”"), (table(dose=["1", "high"]), "holds “high”")]
)
def test_new_rows_that_do_not_fit_are_refused(new, said):
    with pytest.raises(InputError, match=said):
        matrix(new, training_data(table(dose=[1, 2], y=[0, 1]), True, []).features, [])


@pytest.mark.parametrize(
    ("bad", "said"),
    [
        (table(x=[1, 2], y=["a", "a"]), "only one class, “a”"),
        (table(x=[1, 2], y=[None, None]), "has no values"),
        (table(y=["a", "b"]), "no input column"),
        (table(x=range(1001), y=range(1001)), "limit is 1,000 classes"),
    ],
)
def test_tables_that_cannot_teach_are_refused(bad, said):
    with pytest.raises(InputError, match=said):
        training_data(bad, True, [])


def test_changing_the_target_frees_the_old_one():
    changed = table(a=[1], b=[2], c=[3]).with_roles(target="A", ignore=["b"])
    assert [c.role for c in changed.columns] == ["target", "ignored", "input"]
    with pytest.raises(InputError, match="both the target and ignored"):
        changed.with_roles(target="a", ignore=["a"])


@pytest.mark.parametrize(
    ("values", "classes"),
    [
        ([0, 1], True),
        ([1, 2, 3] * 3, True),
        ([3, 7, 12, 30], False),
        ([0.5, 1.5] * 9, False),
        (range(99), False),
    ],
)
def test_a_few_repeated_whole_numbers_look_like_classes(values, classes):
    assert column("y", list(values)).looks_like_classes == classes
