"""Telling a picture from column names, and preparing its pixels."""

from typing import ClassVar

import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes.contract.algorithm import Accepts, Classifier, finish
from fivetribes.contract.model import Feature
from fivetribes.data.dataset import training_data
from fivetribes.data.pixels import pixel_layout, pixel_names
from fivetribes.data.preparation import Recipe, preparing
from fivetribes.errors import InputError


def layout_of(names, width=None):
    return pixel_layout([Feature(name=name) for name in names], width)


def numbered(pattern, *ends):
    return [pattern.format(number) for number in range(*ends)]


@pytest.mark.parametrize(
    ("names", "shape"),
    [
        (pixel_names((3, 5, 3)), (3, 5, 3)),
        (numbered("pixel{}", 784), (28, 28, 1)),
        (numbered("pixel{}", 1, 785), (28, 28, 1)),
        (numbered("pixel{:04}", 192), (8, 8, 3)),
        (numbered("column {}", 2, 66), (8, 8, 1)),
        (numbered("{}", 64), (8, 8, 1)),
        ([f"{row}x{at}" for row in range(1, 5) for at in range(1, 7)], (4, 6, 1)),
        ([name for colour in "rgb" for name in numbered(colour + "{}", 16)], (4, 4, 3)),
        (["age", *numbered("p{}", 25)], (5, 5, 1)),
        (numbered("x{}", 9), None),
        (numbered("x{}", 60), None),
        (numbered("pixel{}", 200), None),
        (list("abcdefghijklmnop"), None),
    ],
)
def test_names_tell_the_shape(names, shape):
    layout = layout_of(names)
    assert (layout and layout.shape) == shape


@pytest.mark.parametrize("sample", ["iris", "wine", "breast-cancer", "weather"])
def test_measurements_are_no_picture(sample):
    assert pixel_layout(fivetribes.read(f"sample:{sample}")) is None


def test_a_given_width_must_divide_the_columns():
    assert layout_of(numbered("x{}", 60), 10).shape == (6, 10, 1)
    assert layout_of(list("abcdef"), 3).shape == (2, 3, 1)
    with pytest.raises(InputError, match="7 wide"):
        layout_of(numbered("x{}", 60), 7)


@pytest.mark.parametrize("names", [pixel_names((6, 6, 3)), numbered("pixel{}", 36)])
def test_columns_go_back_to_their_places_in_any_order_and_with_some_left_out(names):
    rng = np.random.default_rng(0)
    whole, kept = rng.random((4, len(names))), rng.permutation(np.arange(4, len(names) - 1))
    layout = layout_of([names[at] for at in kept])
    layout.verify()
    pictures = layout.pictures(whole[:, kept], fill=-1)
    assert np.array_equal(pictures.reshape(4, -1), np.where(np.isin(range(len(names)), kept), whole, -1))
    assert np.array_equal(layout.rows(pictures, len(kept)), whole[:, kept])


def test_a_pixel_is_not_guessed_to_be_the_target():
    frame = pd.DataFrame(np.arange(48).reshape(3, 16) % 5, columns=numbered("pixel{}", 16))
    assert fivetribes.read(frame).target is None
    frame.insert(0, "digit", [7, 1, 7])
    assert fivetribes.read(frame).target.name == "digit"


class Looker(Classifier):
    accepts: ClassVar[Accepts] = Accepts(pixels=True)


@pytest.mark.parametrize("white", [1, 255])
def test_pixels_share_one_scale_and_constant_ones_stay(white):
    rng = np.random.default_rng(0)
    pixels = rng.integers(0, white + 1, (40, 16))
    pixels[:, 0], pixels[0, 5] = 0, white
    frame = pd.DataFrame(pixels, columns=numbered("pixel{}", 16))
    frame = frame.assign(id=range(40), weight=rng.normal(70, 9, 40), label=["a", "b"] * 20)
    data = training_data(fivetribes.read(frame, layout="table"), True, [], by_name=False)
    preparation, prepared = finish(preparing(data, Recipe(), Looker(), rng, []))
    assert np.allclose(prepared.X[:, :16], pixels / white)
    assert prepared.X.shape[1] == 17 and prepared.X[:, 16].std() == pytest.approx(1)
    assert finish(preparation.transforming(np.full((1, 17), float(white)), {}))[0, 0] == pytest.approx(1)


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize("kind", ["grey", "0/1", "photo"])
def test_the_class_of_unnamed_pixels_is_found_at_either_end(tmp_path, kind, first):
    rng = np.random.default_rng(0)
    pixels = np.pad(rng.integers(0, 2 if kind == "0/1" else 256, (60, 60)), [(0, 0), (2, 2)])
    if kind == "photo":
        pixels = rng.integers(0, 200, (60, 1)) + rng.integers(0, 30, (60, 64))
    classes = rng.integers(0, 2, 60)
    np.savetxt(
        path := tmp_path / "pixels.csv",
        np.c_[classes, pixels] if first else np.c_[pixels, classes],
        "%d",
        ",",
    )
    table = fivetribes.read(path, layout="table")
    assert np.array_equal(table.target.values, classes) and pixel_layout(table).shape == (8, 8, 1)


def test_the_last_of_many_unrelated_answers_is_still_the_target():
    answers = np.random.default_rng(0).integers(1, 6, (80, 65))
    assert fivetribes.read(pd.DataFrame(answers, columns=numbered("q{}", 65))).target.name == "q64"


@pytest.mark.parametrize("step", [{"select": 8}, {"codes": "rbm"}, {"discretise": "width"}])
def test_preparation_may_not_break_up_a_picture(step):
    frame = pd.DataFrame(np.arange(96).reshape(6, 16) % 5, columns=numbered("pixel{}", 16))
    data = training_data(fivetribes.read(frame.assign(label=["a", "b"] * 3)), True, [], by_name=False)
    with pytest.raises(InputError, match=rf"whole pictures.*\({next(iter(step))}\)"):
        preparing(data, Recipe.configured(step), Looker(), np.random.default_rng(0), [])
