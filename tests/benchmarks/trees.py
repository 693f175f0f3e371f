"""Trees beside two peers. Our time includes reading the DataFrame and scoring the training rows."""

from functools import partial

import numpy as np

from benchmarks.harness import OURS, THREADS, Job

PEER, INTEL = "scikit-learn", "scikit-learn-intelex"


def numbers(rows=100_000, columns=20, classes=2):
    from sklearn.datasets import make_classification

    X, y = make_classification(2 * rows, columns, n_informative=10, n_classes=classes, random_state=0)
    return X, y


def curve(rows=100_000):
    from sklearn.datasets import make_friedman1

    return make_friedman1(2 * rows, 20, noise=1.0, random_state=0)


def incomplete():
    X, y = numbers()
    X[np.random.default_rng(0).random(X.shape) < 0.1] = np.nan
    return X, y


def coded():
    """Ten values per column, in no useful order."""
    X, y = numbers()
    tenths = np.argsort(np.argsort(X, axis=0), axis=0) * 10 // len(X)
    return np.random.default_rng(0).permutation(10)[tenths], y


def ours(make, algorithm, **parameters):
    import pandas as pd

    import fivetribes

    X, y = make()
    frame = pd.DataFrame(X).rename(columns=str).astype("category" if X.dtype.kind == "i" else float)
    frame["y"] = pd.Categorical(y) if y.dtype.kind == "i" else y
    training, unseen = frame[::2].copy(), frame[1::2].copy()
    del X, frame

    def quality(run):
        predicted = run.predict(unseen)
        return described(run.summary["leaves"], predicted.astype(y.dtype), y[1::2])

    return lambda: fivetribes.fit(algorithm, training, target="y", **parameters), quality


def halves(make):
    X, y = make()
    if X.dtype.kind == "i":
        X = (X[:, :, None] == np.arange(X.max() + 1)).reshape(len(X), -1).astype(np.float32)
    return X[::2].copy(), y[::2].copy(), X[1::2].copy(), y[1::2]


def peer(make, **parameters):
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    training, targets, unseen, truth = halves(make)
    kind = DecisionTreeClassifier if targets.dtype.kind == "i" else DecisionTreeRegressor
    return (
        lambda: kind(random_state=0, **parameters).fit(training, targets),
        lambda tree: described(tree.get_n_leaves(), tree.predict(unseen), truth),
    )


def binned_peer(make):
    """A forest of one tree, given every row and column. It cuts only between 256 bins."""
    from sklearnex.ensemble import RandomForestClassifier, RandomForestRegressor

    training, targets, unseen, truth = halves(make)
    kind = RandomForestClassifier if targets.dtype.kind == "i" else RandomForestRegressor
    model = kind(1, bootstrap=False, max_features=None, n_jobs=int(THREADS), random_state=0)
    return (
        lambda: model.fit(training, targets),
        lambda forest: described(forest.estimators_[0].get_n_leaves(), forest.predict(unseen), truth),
    )


def described(leaves, predicted, truth):
    if truth.dtype.kind == "i":
        return f"{leaves:,} leaves, {np.mean(predicted == truth):.2%} of unseen rows right"
    return f"{leaves:,} leaves, unseen RMSE {np.sqrt(np.mean((predicted - truth) ** 2)):.3f}"


def full_cart(name, make, **options):
    contenders = {OURS: partial(ours, make, "cart", pruning="none"), PEER: partial(peer, make)}
    contenders[INTEL] = partial(binned_peer, make)
    return Job(f"Full CART, {name}", contenders, **options)


def by_default(name, algorithm, make, **peer_parameters):
    contenders = {
        OURS: partial(ours, make, algorithm),
        f"{PEER}, unpruned": partial(peer, make, **peer_parameters),
    }
    return Job(name, contenders)


JOBS = [
    full_cart("100k x 20", numbers, floors={PEER: 12}),
    full_cart("150 x 20", partial(numbers, 150)),
    full_cart("wide, 10k x 400", partial(numbers, 10_000, 400)),
    full_cart("10 classes", partial(numbers, classes=10)),
    full_cart("regression", curve),
    full_cart("categories", coded),
    full_cart("a tenth missing", incomplete),
    full_cart("1M x 20", partial(numbers, 1_000_000)),
    by_default("CART pruned by cross-validation, 100k x 20", "cart", numbers),
    by_default("C4.5, 100k x 20", "c45", numbers, criterion="entropy"),
    by_default("C4.5, categories", "c45", coded, criterion="entropy"),
    by_default("C4.5, a tenth missing", "c45", incomplete, criterion="entropy"),
]
