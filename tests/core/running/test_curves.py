import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection

import fivetribes
from fivetribes import InputError, Plugin
from fivetribes.contract.algorithm import finish
from fivetribes.contract.discovery import installed
from fivetribes.evaluation.tuning.knobs import knobs_of
from fivetribes.running.curves import Curve
from fivetribes.running.fit import plan
from fivetribes.running.run import Run
from fivetribes.running.tasks import task_for
from fivetribes.sklearn import estimator
from support.quick import quick
from support.samples import SAMPLE, needs_pictures, sample_for, table

CLASSIFIERS = [plugin.id for plugin in installed().plugins.values() if "classification" in plugin.tasks]


def test_a_validation_curve_equals_scikit_learns():
    frame, depths = pd.read_csv(SAMPLE["loans"]), [1, 2, 4, 8]
    X, y = frame.select_dtypes("number"), frame["outcome"]
    curve = fivetribes.validation_curve(
        "cart", X.assign(y=y), "max_depth", depths, pruning="none", use=list(X)
    )
    training, unseen = model_selection.validation_curve(
        estimator("cart", pruning="none"),
        X,
        y,
        param_name="max_depth",
        param_range=depths,
        cv=curve.run.folds,
    )
    assert [1 - point.score for point in curve.points] == pytest.approx(unseen.mean(axis=1))
    assert [1 - point.training for point in curve.points] == pytest.approx(training.mean(axis=1))
    assert [point.spread for point in curve.points] == pytest.approx(unseen.std(axis=1, ddof=1))
    assert curve.best.values == {"max_depth": depths[unseen.mean(axis=1).argmax()]}
    assert curve.baseline == pytest.approx(1 - y.value_counts(normalize=True).max())


@pytest.mark.parametrize("algorithm", CLASSIFIERS)
def test_every_numeric_parameter_gets_a_curve(algorithm):
    run = plan(algorithm, SAMPLE[sample_for(algorithm, "weather")], quick(algorithm), cv=2)
    for name, knob in knobs_of(run.learner).items():
        spoils_pictures = needs_pictures(algorithm) and (name == "width" or name.startswith("prepare."))
        if knob.is_numeric and not spoils_pictures:
            finish((curve := Curve.planned(run, name)).steps())
            assert sum(point.scored for point in curve.points) >= 3, name
            assert curve.complete and knob.title in curve.reading()[0]


def test_a_strangers_parameters_get_curves_even_where_they_diverge():
    strangers = pytest.importorskip("support.strangers", exc_type=ImportError)
    plugin, data = Plugin("lms", "LMS", ["regression"], "unused:LMS"), fivetribes.read(SAMPLE["diabetes"])
    run = Run(plugin, strangers.LMS(epochs=200), task_for(plugin, data, None), data)
    with pytest.warns(RuntimeWarning):
        finish((curve := Curve.planned(run, "rate")).steps())
    assert 0.01 <= curve.x(curve.best) <= 0.3 and curve.best.score < curve.baseline
    assert "could not be scored" in curve.notes[-1]


def test_a_setting_brings_the_one_that_it_depends_on():
    curve = fivetribes.validation_curve("cart", SAMPLE["loans"], "confidence", [0.5, 0.001])
    assert [point.values for point in curve.points] == [
        {"confidence": value, "pruning": "error-based"} for value in (0.001, 0.5)
    ]
    assert curve.points[0].training > curve.points[1].training
    assert "only when “Pruning” is “Error-based”" in curve.notes[0]


def noisy_steps(rows):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 4, rows)
    return table(x=x, other=rng.normal(size=rows), y=x // 1 + rng.normal(0, 0.5, rows))


def test_the_reading_names_underfitting_and_overfitting():
    curve = fivetribes.validation_curve("cart", noisy_steps(600), "max_depth", [1, 2, 20], pruning="none")
    headline, _, under, over = curve.reading()
    assert headline == "Best with “Greatest depth” at 2"
    assert under.startswith("At 1 it underfits") and over.startswith("At 20 it overfits")


def test_a_learning_curve_ends_at_the_cross_validated_score():
    curve = fivetribes.learning_curve("c45", SAMPLE["digits"], cv=3)
    rows = [point.rows for point in curve.points]
    assert rows == sorted(set(rows)) and rows[-1] == 1198 and len(rows) * 3 == curve.fits
    assert curve.points[-1].score == fivetribes.fit("c45", SAMPLE["digits"], cv=3).scores["cv"]["error"]
    assert curve.reading()[0] == "More rows would probably help" and curve.best is None


def test_a_learning_curve_that_has_levelled_out_and_one_with_no_room():
    level = fivetribes.learning_curve("cart", noisy_steps(4000), max_depth=2, pruning="none")
    assert level.reading()[0] == "More rows would help little"
    tiny = fivetribes.learning_curve("cart", table(x=[1, 2, 3, 4], y="aabb"))
    assert tiny.reading()[0] == "There are too few rows to tell"


def test_threads_change_nothing(monkeypatch):
    found = []
    for threads in ("1", "4"):
        monkeypatch.setenv("FIVETRIBES_THREADS", threads)
        points = fivetribes.learning_curve("cart", SAMPLE["wine"], max_features=3, cv=3).points
        found.append([(point.score, point.training, point.spread) for point in points])
    assert found[0] == found[1]


@pytest.mark.parametrize(
    ("arguments", "keywords", "said"),
    [
        (["pruning"], {}, "not a number"),
        (["max_depth", [None]], {}, "Give numbers"),
        (["max_depth", "0..3"], {}, "cannot be 0"),
        (["max_depth"], {"test": SAMPLE["diabetes"]}, "spoil a test file"),
        (["max_depth"], {"metric": "f1"}, "no score for numbers"),
        (["confidence"], {}, "works on classes"),
    ],
)
def test_mistakes_are_refused(arguments, keywords, said):
    with pytest.raises(InputError, match=said):
        fivetribes.validation_curve("cart", SAMPLE["diabetes"], *arguments, **keywords)
