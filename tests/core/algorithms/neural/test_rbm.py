"""The Boltzmann machine, against sums over every state of a small one."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logsumexp
from sklearn.datasets import load_digits, load_wine
from sklearn.linear_model import LogisticRegression

import fivetribes
from fivetribes.algorithms.neural.boltzmann.algorithm import RestrictedBoltzmann
from fivetribes.algorithms.neural.boltzmann.divergence import Divergence, starting_machine, thrown
from fivetribes.contract.algorithm import finish
from fivetribes.contract.soundness import Damaged
from fivetribes.errors import InputError


def states(units):
    return np.array(list(product([0.0, 1.0], repeat=units)))


def log_likelihood(weights, visible_biases, hidden_biases, rows, gaussian=0):
    """Exact. The last `gaussian` visible units are integrated out, and all else is summed."""
    hidden, binary = states(len(hidden_biases)), len(visible_biases) - gaussian
    fields = hidden @ weights.T + visible_biases
    of_rows = rows @ fields.T + hidden @ hidden_biases - np.square(rows[:, binary:]).sum(axis=1)[:, None] / 2
    of_all = states(binary) @ fields[:, :binary].T + hidden @ hidden_biases
    return logsumexp(of_rows, axis=1).mean() - logsumexp(
        of_all + np.square(fields[:, binary:]).sum(axis=1) / 2
    )


def likelihood_of(model, rows):
    return log_likelihood(model.weights.astype(float), model.visible_biases, model.hidden_biases, rows)


@pytest.fixture
def fit(dataset):
    def fit(X, weights=None, **parameters):
        data = dataset(X, np.zeros(len(X)), weights)
        return finish(RestrictedBoltzmann.configured(parameters).fit(data, np.random.default_rng(0)))

    return fit


@pytest.fixture(scope="module")
def stripes():
    rng = np.random.default_rng(0)
    patterns = np.array([[1, 1, 1, 0, 0, 0], [0, 0, 0, 1, 1, 1], [1, 0, 1, 0, 1, 0]])
    return (patterns[rng.integers(3, size=200)] ^ (rng.random((200, 6)) < 0.03)).astype(float)


@pytest.mark.parametrize("parameters", [{}, {"gibbs_steps": 5}, {"persistent": True}])
def test_the_exact_likelihood_rises(dataset, watch, stripes, parameters):
    algorithm = RestrictedBoltzmann(n_components=4, epochs=300, **parameters)
    curve = [
        likelihood_of(model, stripes)
        for model in list(watch(algorithm, dataset(stripes, stripes[:, 0])))[::75]
    ]
    assert min(curve[1:]) > curve[0] + 0.5 and curve[-1] > curve[0] + 1
    assert algorithm.persistent or (np.diff(curve) > -0.02).all()  # such chains wander until the rate falls


@pytest.mark.parametrize(("gaussian", "units", "persistent"), [(0, 3, False), (2, 3, False), (1, 2, True)])
def test_a_long_chain_gives_the_exact_gradient(gaussian, units, persistent):
    rng, inputs, count = np.random.default_rng(1), 5, 8000
    is_gaussian = np.arange(inputs) >= inputs - gaussian
    rows = np.where(is_gaussian, rng.normal(size=(8, inputs)), rng.random((8, inputs)) < 0.4)
    machine = starting_machine(np.full(inputs, 0.5), is_gaussian, units, count, rng)
    learnt = machine.weights[:, : units + 1]
    learnt[:] = before = rng.normal(0, 0.6, learnt.shape)

    def likelihood(change):
        moved = before + change.reshape(before.shape)
        return log_likelihood(moved[:-1, :-1], moved[:-1, -1], moved[-1, :-1], rows, gaussian)

    exact = [(likelihood(step) - likelihood(-step)) / 2e-5 for step in 1e-5 * np.eye(before.size)]
    settings = {"steps": 20, "persistent": persistent, "rate": 1.0, "momentum": 0.0, "decay": 0.0}
    divergence = Divergence(machine, rows.astype("f4"), np.ones(8, "f4"), np.ones(inputs), rng, **settings)
    for start, stop in (0, 101), (101, count):  # one batch, in two calls
        divergence.learn(np.arange(count) % 8, start, stop)
    assert np.abs(exact).max() > 0.3
    np.testing.assert_allclose((learnt - before).ravel(), exact, atol=0.04)


@pytest.mark.parametrize(("inputs", "units"), [(7, 5), (16, 32), (33, 70)])
def test_one_step_is_the_textbooks(inputs, units):
    rng = np.random.default_rng(2)
    rows, weights = rng.random((70, inputs), "f4"), rng.random(70, "f4")
    machine = starting_machine(rows.mean(axis=0), np.zeros(inputs, bool), units, 70, rng)
    learnt = machine.weights[:, : units + 1]
    learnt[:] = before = rng.normal(0, 0.5, learnt.shape)
    settings = {"steps": 1, "persistent": False, "rate": 0.5, "momentum": 0.0, "decay": 0.1}
    Divergence(machine, rows, weights, np.ones(inputs), np.random.default_rng(3), **settings).learn(
        np.arange(70), 0, 70
    )

    dice, W, b, c = np.random.default_rng(3), before[:-1, :-1], before[:-1, -1], before[-1, :-1]
    drawn = thrown(dice, 70, units) < expit(rows @ W + c)
    dream = thrown(dice, 70, inputs) < expit(drawn @ W.T + b)
    real, dreamt = (
        np.c_[v, np.ones(70)].T * weights @ np.c_[expit(v @ W + c), np.ones(70)] for v in (rows, dream)
    )
    change = (real - dreamt) / 70 - 0.1 * np.pad(W, (0, 1))
    np.testing.assert_allclose(learnt, before + 0.5 * change, atol=1e-5)


def test_the_dice_are_even():
    dice = thrown(np.random.default_rng(0), 3, 33_333)
    assert dice.min() > 0 and dice.max() < 1
    assert np.histogram(dice, 10, (0, 1))[0] == pytest.approx(10_000, rel=0.04)


def test_samples_and_free_energy_agree_with_the_exact_chances(fit, stripes):
    model = fit(stripes, n_components=4, epochs=40, persistent=True)
    exact = np.array([likelihood_of(model, row[None]) for row in states(6)])
    assert np.ptp(exact + model.free_energy(states(6))) < 1e-5
    means = finish(model.sampling(4000, 100, np.random.default_rng(0)))
    pairs = states(6).T * np.exp(exact) @ states(6)
    np.testing.assert_allclose(np.triu(means.T @ means / 4000, 1), np.triu(pairs, 1), atol=0.03)


def test_each_column_gets_the_unit_that_suits_it(fit, stripes):
    numbers = np.random.default_rng(0).normal(50, 10, (200, 1))
    assert fit(np.c_[3 * stripes - 1, numbers], epochs=1).gaussian.tolist() == [False] * 6 + [True]
    assert not fit(numbers, epochs=1, visible="binary").gaussian.any()
    pixels = fit(load_digits().data[:200], epochs=1)
    assert not pixels.gaussian.any() and set(pixels.units.spreads) == {16}


@pytest.mark.parametrize("load", [load_digits, load_wine])
def test_codes_of_unseen_rows_tell_the_classes_apart(fit, load):
    X, y = load(return_X_y=True)
    model = fit(X[::2])
    assert LogisticRegression().fit(model.encode(X[::2]), y[::2]).score(model.encode(X[1::2]), y[1::2]) > 0.88
    assert np.square(model.reconstruct(X[1::2]) - X[1::2]).mean() < X.var(axis=0).mean() / 2
    assert not model.notes()


def test_heavier_rows_become_likelier(fit, stripes):
    weighted = fit(stripes, 1 + 9 * stripes[:, 4], epochs=50)
    heavy = stripes[stripes[:, 4] == 1]
    gains = [
        model.free_energy(stripes).mean() - model.free_energy(heavy).mean()
        for model in (weighted, fit(stripes, epochs=50))
    ]
    assert gains[0] > gains[1] + 0.2


def test_it_takes_scikit_learns_names_and_can_stop_early(stripes):
    frame = pd.DataFrame(stripes, columns=list("abcdef"))
    run = fivetribes.fit("rbm", frame, n_components=3, n_iter=7, batch_size=10, learning_rate=0.05)
    assert [run.summary[key] for key in ("code_size", "epochs", "batch_size")] == [3, 7, 10]
    run = fivetribes.fit("rbm", frame, validation_fraction=0.2, n_iter_no_change=3)
    assert run.summary["ending"] == "no longer improving" and run.summary["validation_rows"] == 40


def test_what_cannot_work_is_refused(fit):
    X = load_wine().data
    with pytest.raises(InputError, match="Lower the learning rate from 50"):
        fit(X, learning_rate=50)
    with pytest.raises(InputError, match="“x0” holds numbers too large"):
        fit(X[:, :1] * 1e200)
    with pytest.raises(InputError, match="the limit is"):
        fit(np.zeros((2, 3000)), n_components=10_000)
    with pytest.raises(Damaged):
        fit(X, epochs=1).model_copy(update={"hidden_biases": np.zeros(2, "f4")}).verify()
