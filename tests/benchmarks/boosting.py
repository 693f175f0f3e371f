"""Boosting beside three peers. Our time includes reading the DataFrame and scoring the training rows."""

from functools import partial

import numpy as np

from benchmarks.harness import OURS, THREADS, Job
from benchmarks.neural import coded, curve, described, incomplete, numbers, ours


def with_scikit_learn(classify, rounds):
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    kind = HistGradientBoostingClassifier if classify else HistGradientBoostingRegressor
    return kind(max_iter=rounds, early_stopping=False, random_state=0)


def with_lightgbm(classify, rounds):
    from lightgbm import LGBMClassifier, LGBMRegressor

    return (LGBMClassifier if classify else LGBMRegressor)(
        n_estimators=rounds, n_jobs=int(THREADS), verbose=-1
    )


def with_xgboost(classify, rounds):
    from xgboost import XGBClassifier, XGBRegressor

    same_trees = {"grow_policy": "lossguide", "max_leaves": 31, "max_depth": 0, "learning_rate": 0.1}
    kind = XGBClassifier if classify else XGBRegressor
    return kind(n_estimators=rounds, n_jobs=int(THREADS), enable_categorical=True, **same_trees)


PEERS = {"scikit-learn": with_scikit_learn, "LightGBM": with_lightgbm, "XGBoost": with_xgboost}


def peer(build, make, rounds):
    import pandas as pd

    X, y = make()
    if X.dtype.kind == "i":
        X = pd.DataFrame(X).rename(columns=str).astype("category")
    training, targets, unseen = X[::2].copy(), np.array(y[::2]), X[1::2].copy()
    del X
    model = build(y.dtype.kind == "i", rounds)
    return lambda: model.fit(training, targets), lambda model: described(model.predict(unseen), y[1::2])


def boosting(name, make, rounds=100, floor=None):
    contenders = {OURS: partial(ours, make, "gradient-boosting", max_iter=rounds, early_stopping="off")}
    contenders |= {title: partial(peer, build, make, rounds) for title, build in PEERS.items()}
    return Job(f"Boosting, {name}", contenders, dict.fromkeys(PEERS, floor) if floor else {})


JOBS = [
    boosting("200k x 20, 100 trees", partial(numbers, 200_000), floor=1),
    boosting("150 rows", partial(numbers, 150)),
    boosting("2M rows, 20 trees", partial(numbers, 2_000_000), rounds=20),
    boosting("wide: 5k x 1000, 20 trees", partial(numbers, 5000, 1000), rounds=20),
    boosting("10 classes, 20 rounds", partial(numbers, classes=10), rounds=20),
    boosting("regression", curve),
    boosting("incomplete", incomplete),
    boosting("categories", coded),
]
