"""The convolutional network through the public API."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.datasets import load_digits

import fivetribes
from fivetribes import InputError
from fivetribes.algorithms.neural.convolutional.cnn import ConvolutionalNetwork
from fivetribes.conformance.pictures import strokes
from fivetribes.contract.candidates import Traits
from fivetribes.contract.soundness import Damaged
from fivetribes.running.fit import plan
from fivetribes.sklearn import estimator
from support.samples import SAMPLE


def numbered(pictures, classes):
    frame = pd.DataFrame(pictures.reshape(len(pictures), -1)).add_prefix("v")
    return frame.assign(kind=[f"k{code}" for code in classes])


def spots(count, shape, seed=0):
    """The class is the corner that a spot lies near."""
    rng, classes = np.random.default_rng(seed), np.arange(count) % 4
    pictures, half = rng.normal(0, 0.1, (count, *shape)), np.array(shape[:2]) // 2
    for picture, code in zip(pictures, classes, strict=True):
        y, x = half * divmod(code, 2) + rng.integers(half - 1)
        picture[y : y + 2, x : x + 2] += 1
    return pictures, classes


def test_the_defaults_get_98_percent_of_unseen_digits_and_keep_constant_pixels():
    run = fivetribes.fit("cnn", SAMPLE["digits"], cv=3)
    assert run.scores["cv"]["accuracy"] >= 0.98
    assert len(run.model.lens.layout.columns) == 64 and not run.own_notes
    assert run.summary["picture"] == [8, 8, 1] and run.summary["maps"] == [[8, 8, 16], [4, 4, 32]]


def test_classes_may_depend_on_place_in_oblong_pictures():
    training, unseen = (numbered(*spots(100, (8, 14), seed)) for seed in (0, 1))
    with pytest.raises(InputError, match=r"square.*Picture width"):
        fivetribes.fit("cnn", training)
    with pytest.raises(InputError, match="whole rows"):
        fivetribes.fit("cnn", training, width=13)
    run = fivetribes.fit("cnn", training, width=14, test=unseen)
    assert run.summary["picture"] == [8, 14, 1] and run.scores["test"]["accuracy"] >= 0.97


@pytest.mark.parametrize(("wild", "rows"), [(1e30, slice(1)), (-1e300, slice(1)), (1e9, slice(None))])
def test_a_wild_pixel_does_not_hide_the_others(wild, rows):
    (pictures, classes), unseen = spots(100, (8, 8)), spots(100, (8, 8), 1)
    pictures[rows, 3, 3] = unseen[0][rows, 3, 3] = wild
    run = fivetribes.fit("cnn", numbered(pictures, classes), test=numbered(*unseen), epochs=30)
    assert run.scores["test"]["accuracy"] >= 0.95


def test_colours_in_planes_give_the_same_model_as_colours_pixel_by_pixel():
    pictures, classes = spots(12, (4, 6, 3))
    one, other = (
        fivetribes.fit("cnn", numbered(each, classes), width=6, colour=colour, epochs=2).model
        for each, colour in [(pictures, "interleaved"), (pictures.transpose(0, 3, 1, 2), "planes")]
    )
    assert one.lens.layout.shape == (4, 6, 3)
    assert one.weights[0] == pytest.approx(other.weights[0], abs=1e-4)


def test_a_folder_of_colour_images_is_learnt(tmp_path):
    pictures, classes = spots(40, (10, 12, 3))
    for number, (picture, code) in enumerate(zip(pictures, classes, strict=True)):
        (folder := tmp_path / f"corner {code}").mkdir(exist_ok=True)
        Image.fromarray(np.uint8(255 * picture.clip(0, 1))).save(folder / f"{number}.png")
    run = fivetribes.fit("cnn", tmp_path, epochs=30)
    assert run.summary["picture"] == [10, 12, 3] and run.scores["train"]["accuracy"] == 1


def test_it_serves_as_a_scikit_learn_estimator():
    X, y = load_digits(return_X_y=True)
    assert estimator("cnn", epochs=6).fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9


@pytest.mark.parametrize("name", ["iris", "loans", "breast-cancer", "messages"])
@pytest.mark.parametrize("task", [None, "classification"])
def test_other_tables_are_refused_with_a_reason(name, task):
    with pytest.raises(InputError, match="Convolutional network needs pictures"):
        fivetribes.fit("cnn", SAMPLE[name], task=task)


def test_it_enters_a_search_only_where_the_columns_are_called_pixels():
    for source, entered in [(strokes(), 1), (SAMPLE["wine"], 0), (numbered(*spots(8, (4, 4))), 0)]:
        traits = Traits.of(plan("baseline", source, {}).arrange())
        assert len(ConvolutionalNetwork.candidates(traits)) == entered


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"kernel_size": 4}, "must be odd"),
        ({"filters": []}, "at least one"),
        ({"filters": [4] * 9}, "up to 8 layers"),
        ({"filters": [2048, 2048]}, "weights, and the limit"),
        ({"filters": [1200, 1200]}, "multiplications, and the limit"),
        ({"solver": "sgd", "learning_rate_init": 1e6}, "diverged"),
    ],
)
def test_bad_settings_are_explained(parameters, words):
    with pytest.raises(InputError, match=words):
        fivetribes.fit("cnn", strokes(), **parameters)


def test_validation_rows_stop_it_early_and_other_columns_are_named():
    shuffled = strokes(other=True, target=np.random.default_rng(0).permutation)
    run = fivetribes.fit("cnn", shuffled, validation_fraction=0.3, n_iter_no_change=3)
    assert run.summary["ending"] == "no longer improving" and run.summary["validation_rows"] == 18
    assert any("did not use" in note and "pen" in note for note in run.notes)


def test_a_model_whose_parts_do_not_fit_is_refused():
    model = fivetribes.fit("cnn", strokes(), epochs=1).model
    first, *rest = model.weights
    for change in (
        {"side": 5},
        {"pools": (2, 2)},
        {"pools": (0, 2)},
        {"pools": (1, 1000)},
        {"pools": ()},
        {"weights": (first[1:], *rest)},
        {"weights": (first * np.nan, *rest)},
        {"weights": (first, *rest[:-1])},
    ):
        with pytest.raises(Damaged):
            model.model_copy(update=change).verify()
