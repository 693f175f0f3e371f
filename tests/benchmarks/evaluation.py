"""Cross-validation and tuning beside scikit-learn's, which gets both cores.

Our time also includes reading the DataFrame, the final model on all the rows, and every score.
"""

import warnings
from functools import partial

import numpy as np

from benchmarks import neural
from benchmarks.harness import OURS, THREADS, Job

PEER = "scikit-learn"
GRID = {"max_depth": [2, 4, 8, None], "min_samples_leaf": [1, 5, 20]}
EPOCHS = 10


def numbers(rows, columns=20):
    from sklearn.datasets import make_classification

    return make_classification(rows, columns, n_informative=10, random_state=0)


def few_telling_columns():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 5000)), np.arange(200) % 2
    X[:, :10] += 1.5 * y[:, None]
    return X, y


def ours(make, algorithm, cv, select=None, search=None):
    import pandas as pd

    import fivetribes

    X, y = make()
    frame = pd.DataFrame(X).rename(columns=str).assign(y=pd.Categorical(y))
    settings = {
        "cart": {"pruning": "none"},
        "mlp": {"hidden_layer_sizes": (64,), "epochs": EPOCHS, **neural.ITS_SETTINGS},
    }[algorithm]
    work = fivetribes.fit if search is None else partial(fivetribes.tune, search=search)
    return (
        lambda: work(algorithm, frame, target="y", cv=cv, prepare={"select": select}, **settings),
        lambda run: described(run.scores["cv"]["accuracy"]),
    )


def peer(make, algorithm, cv, select=None, search=None, jobs=int(THREADS)):
    from sklearn.feature_selection import SelectKBest
    from sklearn.model_selection import GridSearchCV, LeaveOneOut, cross_val_score
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.tree import DecisionTreeClassifier

    warnings.simplefilter("ignore")  # that ten epochs are few
    X, y = make()
    steps = [("select", SelectKBest(k=select))] if select else []
    if algorithm == "mlp":
        network = MLPClassifier((64,), max_iter=EPOCHS, n_iter_no_change=EPOCHS, random_state=0)
        steps += [("scale", StandardScaler()), ("model", network)]
    else:
        steps += [("model", DecisionTreeClassifier(random_state=0))]
    model = Pipeline(steps) if len(steps) > 1 else steps[0][1]
    if search:
        model = GridSearchCV(model, {"model__" * (len(steps) > 1) + name: search[name] for name in search})
    folds = LeaveOneOut() if cv == "loo" else cv
    return lambda: cross_val_score(model, X, y, cv=folds, n_jobs=jobs), lambda s: described(s.mean())


def described(accuracy):
    return f"{accuracy:.2%} of unseen rows right"


def job(name, *case, floor=None, **options):
    contenders = {OURS: partial(ours, *case, **options), PEER: partial(peer, *case, **options)}
    if floor is None:  # on small tables its processes can cost more than they save
        contenders[f"{PEER}, one core"] = partial(peer, *case, **options, jobs=1)
    return Job(f"Evaluation: {name}", contenders, {PEER: floor} if floor else {})


JOBS = [
    job("10 folds of full CART, 100k x 20", partial(numbers, 100_000), "cart", 10, floor=10),
    job("10 folds of full CART, 150 rows", partial(numbers, 150), "cart", 10),
    job("leave-one-out, 150 rows", partial(numbers, 150), "cart", "loo"),
    job("nested grid of 12, 400 rows", partial(numbers, 400), "cart", 5, search=GRID),
    job("10 folds of the network, 50k x 20", partial(numbers, 50_000), "mlp", 10),
    job("10 folds of the network, 200 x 5,000", few_telling_columns, "mlp", 10),
    job("10 folds with selection, 200 x 5,000", few_telling_columns, "cart", 10, select=20),
    job("nested grid with selection, 200 x 5,000", few_telling_columns, "cart", 5, select=20, search=GRID),
]
