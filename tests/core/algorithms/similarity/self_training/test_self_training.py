import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.neighbors import KNeighborsClassifier
from sklearn.semi_supervised import SelfTrainingClassifier

import fivetribes
from fivetribes.algorithms.similarity.self_training.choosing import class_paces, in_turns
from fivetribes.contract.soundness import Damaged
from fivetribes.running.fit import plan
from fivetribes.sklearn import estimator
from support.samples import SAMPLE


def hidden(y, kept):
    return np.where(np.arange(len(y)) < kept, y, -1)


@pytest.mark.parametrize(
    ("neighbours", "settings"),
    [
        (5, {"criterion": "threshold", "max_iter": 10}),
        (9, {"criterion": "threshold", "threshold": 0.9, "max_iter": None}),
        (9, {"criterion": "threshold", "threshold": 0.6, "max_iter": 1}),
        (30, {"criterion": "k_best", "k_best": 2, "max_iter": 4}),  # so many that no probabilities tie
    ],
    ids=["usual", "strict", "once", "k_best"],
)
def test_it_agrees_with_scikit_learn(neighbours, settings):
    X, y = make_blobs(200, 3, centers=3, cluster_std=4, random_state=1)
    y, inner = hidden(y, 30), {"n_neighbors": neighbours, "weights": "distance"}
    theirs = SelfTrainingClassifier(KNeighborsClassifier(**inner), **settings).fit(X, y)
    knn = {"id": "knn", "parameters": inner | {"scale": False}}
    ours = estimator("self-training", estimator=knn, **settings).fit(X, y)
    model = ours.run_.model
    assert model.guessed and model.guesses.tolist() == theirs.transduction_[30:].tolist()
    assert model.guessed_in.tolist() == theirs.labeled_iter_[30:].clip(0).tolist()
    assert model.ending == theirs.termination_condition_
    np.testing.assert_allclose(ours.predict_proba(X + 0.5), theirs.predict_proba(X + 0.5), atol=1e-9)


@pytest.mark.parametrize(
    "make",
    [
        lambda seed: make_moons(900, noise=0.1, random_state=seed),
        lambda seed: make_circles(900, noise=0.06, factor=0.5, random_state=seed),
    ],
    ids=["moons", "circles"],
)
def test_the_defaults_help_with_two_labels_in_a_hundred(make):
    gains = []
    for seed in range(6):
        X, y = make(seed)
        frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y": y})
        few = frame[:600].assign(y=frame["y"][:12])
        scores = fivetribes.fit("self-training", few, test=frame[600:]).scores["test"]
        gains.append(scores["accuracy"] - scores["supervised_accuracy"])
    assert np.mean(gains) > 0.05


def test_the_defaults_do_not_hurt_where_classes_overlap_and_differ_in_size():
    gains = []
    for seed in range(6):
        X, y = make_blobs([850, 125, 25], 5, cluster_std=3, random_state=seed)
        frame = pd.DataFrame(X).add_prefix("x").assign(y=y)
        few = frame[:600].assign(y=frame["y"][:40])
        scores = fivetribes.fit("self-training", few, target="y", test=frame[600:]).scores["test"]
        gains.append(scores["accuracy"] - scores["supervised_accuracy"])
    assert np.mean(gains) >= 0


def test_without_probabilities_the_nearest_rows_go_first():
    run = fivetribes.fit(
        "self-training", SAMPLE["moons"], estimator="perceptron", criterion="k_best", max_iter=4
    )
    X, model = run.prepared.with_unlabelled().X, run.model
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    for number in (1, 2):
        known = np.r_[np.ones(12, bool), model.guessed_in < number]
        distances = np.where(known, np.inf, cdist(X, X[known]).min(axis=1))[12:]
        assert set(np.argsort(distances)[:147]) == set(np.flatnonzero(model.guessed_in == number))
    assert not model.has_probabilities and np.isnan(model.confidence).all()


def test_classes_keep_an_even_pace_unless_their_labels_clearly_differ():
    assert class_paces([8, 4]).tolist() == [0.5, 0.5]
    assert class_paces([900, 100]) == pytest.approx([0.9, 0.1], abs=0.01)
    assert (class_paces([50, 0, 1]) > 0).all()
    classes = np.array([0] * 9 + [1] * 3)
    assert in_turns(classes, np.array([2, 1]) / 3)[:6].tolist() == [0, 9, 1, 2, 10, 3]


def test_each_step_is_a_round_whose_model_keeps_the_earlier_guesses():
    run = plan("self-training", SAMPLE["moons"], {"max_iter": 4, "threshold": 0})
    models = [step.model() for step in run.learning() if "guessed" in step.metrics]
    assert [model.guessed for model in models] == [0, 147, 294, 441, 588]
    for model in models:
        assert (model.guesses == np.where(run.model.guessed_in <= model.rounds, run.model.guesses, -1)).all()
        assert model.supervised_only() is models[0].member


def test_it_says_why_rows_were_left_or_that_there_were_none():
    def notes(sample, **settings):
        return " ".join(fivetribes.fit("self-training", SAMPLE[sample], **settings).notes)

    assert "578 rows without a guess, because the rounds ran out" in notes("moons", k_best=5, max_iter=2)
    assert "588 rows without a guess, because it was not sure" in notes(
        "moons", estimator="baseline", threshold=0.6
    )
    assert "Every guess is “lower”" in notes("moons", estimator="baseline", max_iter=1)
    assert "Every row has a label" in notes("iris")


def test_doubtful_rows_are_left_without_a_guess_once_the_classes_have_spread():
    run = fivetribes.fit("self-training", SAMPLE["moons"], max_iter=4)
    model = run.model
    assert model.guessed < 588 and model.confidence[model.guessed_in > 2].min() > 0.75
    assert model.ending == "rest_doubtful" and not model.notes()


@pytest.mark.parametrize(
    "damage",
    [{"guesses": np.full(588, 2)}, {"rounds": 10**9}, {"confidence": np.ones(3)}, {"labelled": (6,)}],
    ids=lambda damage: next(iter(damage)),
)
def test_damage_is_refused(damage):
    model = fivetribes.fit("self-training", SAMPLE["moons"], max_iter=1).model
    model.verify()
    with pytest.raises(Damaged):
        model.model_copy(update=damage).verify()
