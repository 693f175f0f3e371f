import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from fivetribes import InputError, read
from fivetribes.contract.discovery import installed
from fivetribes.data.readers import Pasted
from fivetribes.playground.ladders import ladder
from fivetribes.playground.lineup import SCHOOLS, ranked
from fivetribes.playground.patterns import PATTERNS, pattern_points
from fivetribes.playground.points import CORNER, MOST_POINTS, Points
from fivetribes.playground.sketch import Sketch
from fivetribes.running.fit import algorithm_class


@pytest.mark.parametrize("name", PATTERNS)
def test_a_pattern_stays_on_the_sheet_and_more_points_leave_the_first_where_they_were(name):
    few, many = pattern_points(name, 60, 1, seed=3), pattern_points(name, 600, 1, seed=3)
    assert (np.abs(many.places) <= CORNER).all()
    assert np.array_equal(few.places, many.places[:60])
    assert np.ptp(np.bincount(many.classes)) == 0
    assert not np.array_equal(few.places, pattern_points(name, 60, 1, seed=4).places)


@pytest.mark.parametrize("name", ["blobs", "moons", "circles", "xor", "spirals"])
def test_classes_are_apart_and_only_blobs_by_straight_lines(name):
    taught, fresh = (pattern_points(name, 500, 0, seed) for seed in (0, 1))
    near, straight = (
        model.fit(taught.places, taught.classes).score(fresh.places, fresh.classes)
        for model in (KNeighborsClassifier(1), LogisticRegression())
    )
    assert near > 0.98
    assert (straight > 0.97) == (name == "blobs")


@pytest.mark.parametrize("wrong", [{"name": "stars"}, {"count": 0}, {"count": 10**9}, {"noise": np.nan}])
def test_a_pattern_that_cannot_be_is_refused(wrong):
    with pytest.raises(InputError):
        pattern_points(**{"name": "xor"} | wrong)


def test_the_sheet_takes_no_more_than_it_holds():
    full = pattern_points("xor", MOST_POINTS - 1).added(np.zeros((3, 2)), 4)
    assert len(full) == len(full.classes) == MOST_POINTS
    assert full.added(np.zeros((1, 2)), 0) is full


def test_the_cells_read_back_as_the_same_points():
    points = pattern_points("curve", 40)
    table = read(Pasted(points.csv("regression")))
    assert table.target.name == "y"
    assert np.array_equal(np.column_stack(table.arrays), points.places)


def test_painted_points_survive_a_change_of_task():
    painted = Sketch().dealt().with_points(Points().added(np.eye(2), 0))
    assert painted.for_task("regression").points is painted.points
    assert Sketch().dealt().for_task("regression").pattern == "curve"


def test_each_school_sends_one_and_others_fill_in():
    plugins = installed().plugins.values()
    assert tuple(plugin.family for plugin in ranked(plugins, "classification")[:5]) == SCHOOLS
    assert len({plugin.family for plugin in ranked(plugins, "regression")[:5]}) == 5


def test_every_slider_holds_its_default_once_among_a_handy_number_of_steps():
    for plugin in ranked(installed().plugins.values(), "regression"):
        algorithm = algorithm_class(plugin)()
        for name, field in type(algorithm).model_fields.items():
            steps = ladder(field, getattr(algorithm, name))
            assert steps.count(getattr(algorithm, name)) == 1 and len(steps) < 150, (plugin.id, name)
