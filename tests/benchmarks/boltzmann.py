"""The Boltzmann machine beside scikit-learn's, and the autoencoder beside its network taught to copy rows.

Our time includes reading the DataFrame, and scoring the training rows beside PCA.
"""

import warnings
from functools import partial

import numpy as np

from benchmarks.harness import OURS, Job

PEER = "scikit-learn"
ITS_SETTINGS = {"n_components": 256, "batch_size": 10, "learning_rate": 0.1, "n_iter": 10}


def digits():
    from sklearn.datasets import load_digits

    return load_digits().data / 16


def large_digits():
    """The digits enlarged to 28 by 28, each in three places, and made black and white."""
    from scipy.ndimage import zoom

    framed = np.pad(zoom(digits().reshape(-1, 8, 8), (1, 3, 3), order=1), ((0, 0), (2, 2), (2, 2)))
    moved = np.concatenate([np.roll(framed, shift, (1, 2)) for shift in ((0, 0), (2, -1), (-1, 2))])
    return (moved.reshape(-1, 784) > 0.5).astype(float)


def halves(make):
    X = np.random.default_rng(0).permutation(make())
    return X[len(X) // 5 :], X[: len(X) // 5]


def fitting(algorithm, X, **parameters):
    import pandas as pd

    import fivetribes

    frame = pd.DataFrame(X, columns=[f"pixel{i}" for i in range(X.shape[1])])
    return lambda: fivetribes.fit(algorithm, frame, **parameters).model


def likelihood(machine, unseen):
    """Each row has one pixel flipped at random, so the rows are repeated to steady the figure."""
    machine.random_state = 0
    return f"pseudo-likelihood {machine.score_samples(np.tile(unseen, (10, 1))).mean():.1f} on unseen rows"


def our_machine(make, **parameters):
    from sklearn.neural_network import BernoulliRBM

    training, unseen = halves(make)

    def quality(model):
        same = BernoulliRBM()
        same.components_ = model.weights.T
        same.intercept_hidden_, same.intercept_visible_ = model.hidden_biases, model.visible_biases
        return likelihood(same, unseen)

    return fitting("rbm", training, persistent=True, **parameters), quality


def its_machine(make, **parameters):
    from sklearn.neural_network import BernoulliRBM

    training, unseen = halves(make)
    return lambda: BernoulliRBM(random_state=0, **parameters).fit(training), partial(
        likelihood, unseen=unseen
    )


def error(rebuilt, unseen):
    return f"RMSE {np.sqrt(np.square(rebuilt - unseen).mean()):.4f} on unseen rows"


def our_autoencoder():
    training, unseen = halves(digits)
    return fitting("autoencoder", training), lambda model: error(model.reconstruct(unseen), unseen)


def its_autoencoder():
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor

    warnings.simplefilter("ignore", ConvergenceWarning)
    training, unseen = halves(digits)
    network = MLPRegressor(
        hidden_layer_sizes=(128, 16, 128), batch_size=32, max_iter=178, n_iter_no_change=178, random_state=0
    )
    return lambda: network.fit(training, training), lambda model: error(model.predict(unseen), unseen)


def machine(name, make, floored=True, **changes):
    settings = ITS_SETTINGS | changes
    contenders = {OURS: partial(our_machine, make, **settings), PEER: partial(its_machine, make, **settings)}
    return Job(f"Boltzmann machine, {name}", contenders, {PEER: 2} if floored else {})


JOBS = [
    machine("digits, 256 hidden, 10 epochs", digits),
    machine("4,300 x 784, 256 hidden, 10 epochs", large_digits),
    machine("digits, 64 hidden, 50 epochs", digits, floored=False, n_components=64, n_iter=50),
    machine("4,300 x 784, batches of 100", large_digits, floored=False, batch_size=100),
    Job("Autoencoder, digits, code of 16", {OURS: our_autoencoder, PEER: its_autoencoder}),
]
