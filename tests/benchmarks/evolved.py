"""The classifier system and neuroevolution. scikit-eLCS and scikit-XCS are timed only where installed."""

from functools import partial
from importlib import import_module

import numpy as np

from benchmarks.harness import OURS, Job
from benchmarks.neural import coded, described, incomplete, numbers, ours
from support import puzzles


def arrays(frame):
    frame = frame.sample(frac=1, random_state=0)
    return frame.drop(columns="y").to_numpy(float), np.unique(frame["y"], return_inverse=True)[1]


def multiplexer():
    return arrays(puzzles.multiplexer(3))


def spirals(rows):
    return arrays(puzzles.spirals(2 * rows, turns=2.5))


def fitting(estimator, make):
    X, y = make()
    return lambda: estimator().fit(X[::2], y[::2]), lambda model: described(model.predict(X[1::2]), y[1::2])


def classifier_system(module, name, make):
    kind = getattr(import_module(module), name)
    return fitting(partial(kind, learning_iterations=10_000, N=1000, random_state=0), make)


def random_search(make):
    """A third as many networks as ours trains, judged on as many rows."""
    import warnings

    from sklearn.model_selection import RandomizedSearchCV, ShuffleSplit
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    warnings.simplefilter("ignore")
    choices = {
        "hidden_layer_sizes": [(2**power,) * depth for power in range(7) for depth in range(1, 5)],
        "activation": ["relu", "tanh", "logistic"],
    }
    network, split = MLPClassifier(learning_rate_init=0.01, max_iter=600), ShuffleSplit(1, test_size=0.2)
    search = RandomizedSearchCV(network, choices, n_iter=20, cv=split, random_state=0)
    return fitting(partial(make_pipeline, StandardScaler(), search), make)


def alone(name, make, algorithm):
    return Job(name, {OURS: partial(ours, make, algorithm)})


JOBS = [
    Job(
        "Classifier system, 11-multiplexer",
        {
            # Ours needs five times the peers' trials to be as accurate.
            OURS: partial(ours, multiplexer, "lcs", trials=50_000, population_size=1000),
            "scikit-eLCS": partial(classifier_system, "skeLCS", "eLCS", multiplexer),
            "scikit-XCS": partial(classifier_system, "skXCS", "XCS", multiplexer),
        },
    ),
    alone("Classifier system, 150 rows", partial(numbers, 150), "lcs"),
    alone("Classifier system, 50k x 20", numbers, "lcs"),
    alone("Classifier system, 500k rows", partial(numbers, 500_000), "lcs"),
    alone("Classifier system, wide: 1k x 1000", partial(numbers, 1000, 1000), "lcs"),
    alone("Classifier system, categories", coded, "lcs"),
    alone("Classifier system, incomplete", incomplete, "lcs"),
    Job(
        "Neuroevolution, two spirals, 500 rows",
        {
            OURS: partial(ours, partial(spirals, 500), "neuroevolution"),
            "scikit-learn": partial(random_search, partial(spirals, 500)),
        },
    ),
    alone("Neuroevolution, 150 rows", partial(numbers, 150), "neuroevolution"),
    alone("Neuroevolution, 50k x 20", numbers, "neuroevolution"),
    alone("Neuroevolution, 500k rows", partial(numbers, 500_000), "neuroevolution"),
    alone("Neuroevolution, wide: 1k x 1000", partial(numbers, 1000, 1000), "neuroevolution"),
    alone("Neuroevolution, categories", coded, "neuroevolution"),
    alone("Neuroevolution, incomplete", incomplete, "neuroevolution"),
]
