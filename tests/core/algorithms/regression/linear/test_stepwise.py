import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes import InputError


def survey(seed, classes=0, rows=150):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 4)) + rng.normal(size=(rows, 1))
    frame = pd.DataFrame(X).add_prefix("x").assign(group=rng.choice(list("abc"), rows))
    y = X @ rng.normal(0, 0.25, 4) + 0.6 * (frame.group == "b") + rng.logistic(size=rows)
    return frame.assign(y=pd.qcut(y, classes, labels=list("pqr")[:classes]) if classes else y)


def fit(frame, **keywords):
    return fivetribes.fit("stepwise", frame, target="y", **keywords)


def by_refitting_everything(frame, direction, criterion):
    algorithm, columns = "ols" if frame.y.dtype == float else "logistic", set(frame) - {"y"}

    def score(chosen):
        return fivetribes.fit(algorithm, frame[[*chosen, "y"]].assign(one=1.0), target="y").summary[criterion]

    chosen, path = set() if direction == "forward" else columns, []
    while True:
        moves = {"forward": columns - chosen, "backward": chosen, "both": columns}[direction]
        value, column = min(((score(chosen ^ {each}), each) for each in moves), default=(np.inf, ""))
        if value >= (now := score(chosen)):
            return path, now
        path.append(f"{'-' if column in chosen else '+'} {column}")
        chosen = chosen ^ {column}


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize(
    ("direction", "criterion"), [("forward", "aic"), ("backward", "bic"), ("both", "aic")]
)
def test_the_path_is_that_of_refitting_every_candidate(direction, criterion, classes):
    frame = survey(classes, classes)
    found = fit(frame, direction=direction, criterion=criterion).summary
    path, value = by_refitting_everything(frame, direction, criterion)
    assert found["path"] == path and path
    assert found[criterion] == pytest.approx(value)


def test_a_category_enters_whole():
    frame = survey(0).assign(y=lambda f: f.y + 5 * (f.group == "b"))
    found = fit(frame, direction="forward").summary
    assert found["path"][0] == "+ group" and {"group=b", "group=c"} <= set(found["coefficients"])


def test_columns_that_others_make_up_go_first_but_may_be_the_best_to_add():
    frame = survey(0).assign(z=lambda f: f.x0 + f.x1, y=lambda f: f.y + 5 * f.z, big=lambda f: f.group == "b")
    assert fit(frame, direction="backward").summary["path"][:2] == ["- z", "- big"]
    assert fit(frame, direction="forward").summary["path"][0] == "+ z"


def test_every_step_uses_the_same_complete_rows():
    frame = survey(0)
    found = fit(frame.assign(x3=frame.x3.mask(frame.index < 20))).summary
    assert found["rows_left_out"] == 20
    assert found["path_criterion"] == pytest.approx(fit(frame[20:]).summary["path_criterion"])


def test_more_columns_than_rows_start_from_none():
    X = np.random.default_rng(0).normal(size=(30, 60))
    frame = pd.DataFrame(X).add_prefix("x").assign(y=X[:, 7] - 2 * X[:, 9])
    assert fit(frame).summary["selected"] == ["x9", "x7"]
    with pytest.raises(InputError, match="Forward"):
        fit(frame, direction="backward")


def test_a_column_that_separates_the_classes_is_all_that_is_chosen():
    frame = survey(0).assign(y=lambda f: np.where(f.x2 > 0, "yes", "no"))
    for direction in ("both", "backward"):
        found = fit(frame, direction=direction).summary
        assert found["selected"] == ["x2"] and found["separated"]


def skewed(seed, rows, strength, classes):
    rng = np.random.default_rng(seed)
    X = np.exp(2 * rng.normal(size=(rows, 4)))
    scores = strength * (X / X.std(axis=0)) @ rng.normal(size=(4, classes)) + rng.gumbel(size=(rows, classes))
    return pd.DataFrame(X).add_prefix("x").assign(y=np.array(list("pqr"))[scores.argmax(axis=1)])


def test_a_skewed_column_that_raos_statistic_undervalues_is_added():
    frame = skewed(17, 100, 0.5, 3)
    path, _ = by_refitting_everything(frame, "forward", "aic")
    assert fit(frame, direction="forward").summary["path"] == path == ["+ x3", "+ x2"]


def test_columns_are_dropped_for_as_long_as_the_rest_separate_the_classes():
    assert fit(skewed(57, 30, 8, 2), direction="backward").summary["selected"] == ["x0"]
