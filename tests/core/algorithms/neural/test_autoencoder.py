"""The autoencoder, against finite differences and against PCA."""

from itertools import groupby

import numpy as np
import pytest
from scipy.special import expit
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

from fivetribes.algorithms.neural.autoencoder.algorithm import StackedAutoencoder
from fivetribes.algorithms.neural.autoencoder.kernels import Wanted, sweep
from fivetribes.algorithms.neural.autoencoder.network import all_matrices, empty_network
from fivetribes.algorithms.neural.optimisers import optimiser_for
from fivetribes.contract.algorithm import finish
from fivetribes.contract.soundness import Damaged
from fivetribes.errors import InputError

BENDS = {"relu": lambda x: np.maximum(x, 0), "tanh": np.tanh, "sigmoid": expit}
DIGITS, CLASSES = load_digits(return_X_y=True)


@pytest.fixture
def fit(dataset):
    def fit(X, weights=None, **parameters):
        data = dataset(X, np.zeros(len(X)), weights)
        return finish(StackedAutoencoder.configured(parameters).fit(data, np.random.default_rng(0)))

    return fit


def rmse(a, b):
    return np.sqrt(np.square(a - b).mean())


def beside_pca(model, X):
    """On the odd rows, having learnt from the even ones."""
    pca, unseen = PCA(model.code_size).fit(X[::2]), X[1::2]
    return rmse(model.reconstruct(unseen), unseen) / rmse(
        pca.inverse_transform(pca.transform(unseen)), unseen
    )


@pytest.mark.parametrize("activation", BENDS)
@pytest.mark.parametrize(
    ("sizes", "hidden_code", "hidden_outputs"),
    [([5, 17, 4, 2], False, False), ([3, 16], True, False), ([6, 3], True, True), ([16, 2], False, True)],
)
def test_the_gradient_matches_finite_differences(activation, sizes, hidden_code, hidden_outputs):
    rng, count, bend = np.random.default_rng(0), 12, BENDS[activation]
    network = empty_network(sizes, activation, hidden_code, hidden_outputs)
    learnt = all_matrices(network, network.weights)
    for matrix in learnt:
        matrix[:] = rng.normal(0, 0.5, matrix.shape)
    before = [matrix.astype(float) for matrix in learnt]
    clean = rng.normal(size=(count, sizes[0])).clip(-0.5, 0.5).astype("f4")
    shown, weights = clean + rng.normal(0, 0.2, clean.shape).astype("f4"), rng.random(count, "f4")
    ceilings = np.full(sizes[0], 0.5, "f4")

    def row_losses():
        values = shown
        for layer, matrix in enumerate(before, start=1):
            bent = {len(sizes) - 1: hidden_code, len(before): hidden_outputs and activation != "relu"}
            values = values @ matrix[:-1] + matrix[-1]
            values = bend(values) if bent.get(layer, True) else values
        values = np.where(
            np.abs(clean) == 0.5, np.sign(clean) * np.minimum(np.sign(clean) * values, 0.5), values
        )
        return np.square(values - clean).sum(axis=1)

    limit = float(np.median(row_losses()))

    def loss():
        losses = row_losses()
        return (
            np.mean(weights * (losses.clip(max=limit) + limit * np.log(losses.clip(min=limit) / limit))) / 2
        )

    state = network, optimiser_for("sgd", 0.0, np.zeros_like(network.weights))
    wanted = Wanted(clean, weights, -ceilings, ceilings, np.zeros(count, "f4"))
    for start, stop in (0, 5), (5, count):  # one batch, in two calls
        sweep(*state, wanted, limit, count, 1.0, shown[start:stop], np.arange(count), start)
    np.testing.assert_allclose(wanted.losses, row_losses(), rtol=1e-4)
    for matrix, after in zip(before, learnt, strict=True):
        for place in np.ndindex(matrix.shape):
            weight, ends = matrix[place], []
            for matrix[place] in (weight - 1e-6, weight + 1e-6):
                ends.append(loss())
            matrix[place] = weight
            assert weight - after[place] == pytest.approx((ends[1] - ends[0]) / 2e-6, rel=1e-3, abs=1e-5)


@pytest.mark.parametrize("size", [2, 32])
def test_unseen_digits_are_rebuilt_better_than_by_pca(fit, size):
    model = fit(DIGITS[::2], n_components=size)
    assert beside_pca(model, DIGITS) < 0.92 and not model.notes()
    neighbours = KNeighborsClassifier().fit(model.encode(DIGITS[::2]), CLASSES[::2])
    assert neighbours.score(model.encode(DIGITS[1::2]), CLASSES[1::2]) > (0.95 if size > 2 else 0.6)


@pytest.mark.parametrize("load", [load_iris, load_wine])
def test_small_tables_are_rebuilt_about_as_well_as_by_pca(fit, load):
    X = scale(load().data)
    model = fit(X[::2])
    assert model.code_size < X.shape[1] and beside_pca(model, X) < 1.08


def test_rows_planted_among_the_training_rows_are_rebuilt_worst(fit):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 3)) @ rng.normal(size=(3, 12)) + rng.normal(0, 0.3, (400, 12))
    X[0, 5] += 40  # one wild cell
    X[1] = 1.5 * X.std(axis=0) * rng.choice([-1, 1], 12)  # each value is usual, but not with the others
    X[2] *= 25 / np.abs(X[2]).max()  # far out along the trend
    errors = np.square(fit(X := scale(X)).reconstruct(X) - X).sum(axis=1)
    assert set(np.argsort(-errors)[:3]) == {0, 1, 2}


def test_layers_are_pretrained_in_turn_and_then_fine_tuned(dataset, fit):
    X, parameters = DIGITS[:300], {"hidden_layer_sizes": (40, 20), "n_components": 6, "pretrain_epochs": 40}
    steps = StackedAutoencoder(epochs=40, **parameters).fit(dataset(X, X[:, 0]), np.random.default_rng(0))
    models = [(step.stage, step.model()) for step in steps]
    ends = {stage: list(each)[-1][1] for stage, each in groupby(models, lambda pair: pair[0])}
    assert list(ends) == [*(f"Pre-training layer {n}" for n in (1, 2, 3)), "Fine-tuning"]
    first, second, third, whole = ends.values()
    assert [model.code_size for model in ends.values()] == [40, 20, 6, 6]
    assert np.array_equal(first.weights[0], third.weights[0]) and not np.array_equal(
        first.weights[0], whole.weights[0]
    )
    errors = [rmse(model.reconstruct(X), X) for model in (first, second, whole, third)]
    assert errors[0] < errors[1] and errors[2] < errors[3] < 0.9 * rmse(X, X.mean(axis=0))
    assert "stopped during pre-training" in second.notes()[0]
    assert rmse(fit(X, fine_tune=False, **parameters).reconstruct(X), X) == pytest.approx(errors[3], rel=0.01)
    assert fit(X, pretrain=False, epochs=1).pretraining == ()


@pytest.mark.parametrize("kind", ["gaussian", "masking"])
def test_noise_teaches_it_to_clean_rows(fit, kind):
    rng, clean = np.random.default_rng(1), DIGITS[1::2]
    spoilt = (
        clean + rng.normal(0, 3, clean.shape)
        if kind == "gaussian"
        else clean * (rng.random(clean.shape) > 0.3)
    )
    noise = 0.7 if kind == "gaussian" else 0.3
    plain, denoising = (
        fit(DIGITS[::2], n_components=32, epochs=60, noise=n, noise_kind=kind) for n in (0, noise)
    )
    assert rmse(denoising.reconstruct(spoilt), clean) < 0.93 * rmse(plain.reconstruct(spoilt), clean)


def test_heavier_rows_are_rebuilt_better(fit):
    X, heavy = DIGITS[:300], CLASSES[:300] == 8
    even, weighted = (fit(X, weights, n_components=2, epochs=100) for weights in (None, 1 + 20.0 * heavy))
    assert rmse(weighted.reconstruct(X[heavy]), X[heavy]) < 0.9 * rmse(even.reconstruct(X[heavy]), X[heavy])


def test_constant_rows_and_far_rows_stay_finite(fit):
    assert np.allclose(fit(np.full((5, 3), 7.0), epochs=5).reconstruct(np.full((1, 3), 7.0)), 7)
    model = fit(load_iris().data, epochs=5)
    assert np.isfinite(model.reconstruct(np.full((1, 4), 1e300))).all()
    assert model.reconstruct(np.empty((0, 4))).shape == (0, 4)


def test_what_cannot_work_is_refused(fit):
    X = load_iris().data
    with pytest.raises(InputError, match="Lower the learning rate"):
        fit(X, learning_rate_init=1e5)
    with pytest.raises(InputError, match="nothing is learnt"):
        fit(X, pretrain=False, fine_tune=False)
    model = fit(X, epochs=1, n_components=4)
    assert "no shorter than a row" in model.notes()[0]
    with pytest.raises(Damaged):
        model.model_copy(update={"weights": model.weights[1:]}).verify()
