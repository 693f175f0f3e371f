from typing import Literal

import pydantic
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fivetribes import Field, InputError, Parameters, Regressor
from fivetribes.contract.discovery import installed
from fivetribes.data.preparation import Recipe
from fivetribes.evaluation.learner import Learner
from fivetribes.evaluation.tuning.knobs import knob_named, knobs_of, usual_knobs, with_values
from fivetribes.evaluation.tuning.space import Span, choices_for, points, typed
from fivetribes.running.fit import algorithm_class

PREDICTORS = [p.id for p in installed().plugins.values() if {"classification", "regression"} & set(p.tasks)]


def learner_of(algorithm):
    if isinstance(algorithm, str):
        algorithm = algorithm_class(installed().find(algorithm))()
    return Learner(algorithm, Recipe(), 0)


def only_knob(kind, default, **limits):
    algorithm = pydantic.create_model("One", __base__=Regressor, p=(kind, Field(default, **limits)))
    return knob_named("p", learner_of(algorithm()))


@pytest.mark.parametrize("algorithm", PREDICTORS)
def test_every_suggestion_is_allowed_and_reads_back_as_typed(algorithm):
    learner = learner_of(algorithm)
    for name, knob in knobs_of(learner).items():
        values = knob.suggested()
        assert knob.current in values
        for value in values:
            assert knobs_of(with_values(learner, {name: value}))[name].current == value
            assert choices_for(knob, typed(knob, (value,))) == (value,)
        assert choices_for(knob, typed(knob, tuple(values))) == tuple(values)
        if knob.is_numeric:
            sizes = [size for value in values if (size := knob.size(value)) is not None]
            assert 4 <= len(sizes) <= 12 and sizes == sorted(sizes), name


@pytest.mark.parametrize(
    ("kind", "default", "limits", "expected"),
    [
        (int, 50, {"ge": 1}, [6, 12, 25, 50, 100, 200, 400]),
        (int, 3, {"ge": 0, "le": 5}, [0, 1, 2, 3, 4, 5]),
        (int | None, None, {"ge": 100}, [100, 200, 400, 800, None]),
        (pydantic.PositiveInt | None, 2, {}, [1, 2, 4, 8, 16]),
        (float, 0.1, {"gt": 0}, [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]),
        (float, 0.001, {"gt": 0, "lt": 0.1}, [1e-5, 3e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03]),
        (float, 0, {"ge": 0, "le": 0.5}, [0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5]),
        (float, 0.5, {"gt": -1, "lt": 1}, [-0.8, -0.6, -0.4, -0.2, 0, 0.2, 0.4, 0.5, 0.6, 0.8]),
        (float | Literal["auto"], "auto", {}, [1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, "auto"]),
        (bool | None, None, {}, [False, True, None]),
        (int, 4, {"ge": 1, "search": [8, 0, 2]}, [2, 4, 8]),
    ],
)
def test_suggestions_from_limits_and_a_default_alone(kind, default, limits, expected):
    assert only_knob(kind, default, **limits).suggested() == expected


def test_a_strangers_plugin_is_tuned_over_its_everyday_settings():
    strangers = pytest.importorskip("support.strangers", exc_type=ImportError)
    assert [knob.name for knob in usual_knobs(learner_of(strangers.LMS()))] == ["epochs", "rate"]


def test_suggestions_pass_the_authors_own_checks():
    class Odd(Regressor):
        width: int = Field(13, ge=1)

        @pydantic.field_validator("width")
        @classmethod
        def _odd(cls, width):
            assert width % 2
            return width

    assert knob_named("width", learner_of(Odd())).suggested() == [3, 13]


def test_nested_names():
    class Kernel(Parameters):
        width: float = Field(1.0, gt=0)

    class Machine(Regressor):
        kernel: Kernel = Field(Kernel())

    learner = learner_of(Machine())
    assert knob_named("kernel__width", learner).name == "kernel.width"
    assert knob_named("kernel.width", learner).title == "Kernel: Width"
    for name in ("select", "prepare__select", "prepare.select"):
        assert knob_named(name, learner).name == "prepare.select"
    changed = with_values(learner, {"kernel.width": 2, "prepare.select": 3})
    assert (changed.algorithm.kernel.width, changed.recipe.select) == (2, 3)


@pytest.mark.parametrize(
    ("algorithm", "name", "text", "expected"),
    [
        ("cart", "max_depth", "2, 4，no limit", [2, 4, None]),
        ("cart", "max_depth", "[1, null, 1]", [1, None]),
        ("cart", "max_depth", "None,3.0", [None, 3]),
        ("cart", "max_depth", "2..5", [2, 3, 4, 5]),
        ("cart", "max_depth", " 2 to 4 ", [2, 3, 4]),
        ("cart", "pruning", "none, Description length", ["none", "mdl"]),
        ("cart", "ccp_alpha", ".5, 1e-3", [0.5, 0.001]),
        ("cart", "ccp_alpha", "0:1", [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]),
        ("mlp", "hidden_layer_sizes", "8, [32, 16], []", [(8,), (32, 16), ()]),
        ("mlp", "hidden_layer_sizes", "[[32, 16]]", [(32, 16)]),
        ("mlp", "hidden_layer_sizes", "2..3", [(2,), (3,)]),
        ("mlp", "shuffle", "yes, false", [True, False]),
    ],
)
def test_typed_values(algorithm, name, text, expected):
    knob = knob_named(name, learner_of(algorithm))
    assert points(knob, choices_for(knob, text)) == expected


@given(st.lists(st.lists(st.integers(1, 999), max_size=3).map(tuple), min_size=1, max_size=4, unique=True))
def test_any_hidden_layers_read_back(layers):
    knob = knob_named("hidden_layer_sizes", learner_of("mlp"))
    assert choices_for(knob, typed(knob, tuple(layers))) == tuple(layers)


@given(st.floats(0, 1e9), st.floats(1e-9, 1e9), st.floats(0, 1))
def test_a_span_reads_back_and_keeps_to_its_ends(low, width, share):
    knob, span = only_knob(float, 1.0), Span(low=low, high=low + width, whole=False)
    assert choices_for(knob, typed(knob, span)) == span
    assert span.low <= span.at(share) <= span.high
    assert span.points() == sorted(span.points())


def test_a_wide_span_is_spread_by_ratio():
    assert Span(low=0.001, high=1, whole=False).points()[::3] == [0.001, 0.01, 0.1, 1]
    assert Span(low=1, high=1000, whole=True).points()[::3] == [1, 10, 100, 1000]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("5..1", "from low to high"),
        ("1.5..4", "from low to high"),
        ("a..b", "from low to high"),
        ("1..1e999", "from low to high"),
        ("0..4", "cannot be 0"),
        ("2, deep", "cannot be 'deep'"),
        ("[]", "Give from 1"),
        (",", "Give from 1"),
    ],
)
def test_bad_values_are_refused(text, said):
    with pytest.raises(InputError, match=said):
        choices_for(knob_named("max_depth", learner_of("cart")), text)
