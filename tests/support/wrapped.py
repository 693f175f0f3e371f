"""Scikit-learn's estimators, and some that misbehave, as plugins."""

import ctypes
import os
import sys
import time
from pathlib import Path
from typing import ClassVar, Literal

import numpy as np

from fivetribes import Accepts, Field, Plugin, Wrapper, hookimpl


class Neighbours(Wrapper):
    classifier = "sklearn.neighbors:KNeighborsClassifier"
    regressor = "sklearn.neighbors:KNeighborsRegressor"
    n_neighbors: int = Field(5, ge=1, title="Neighbours")


class ExtraTrees(Wrapper):
    classifier = "sklearn.ensemble:ExtraTreesClassifier"
    accepts: ClassVar[Accepts] = Accepts(unscaled=True, weights=True)
    n_estimators: int = Field(5, ge=1)


class Logistic(Wrapper):
    classifier = "sklearn.linear_model:LogisticRegression"
    max_iter: int = Field(100, ge=1)


class Unruly:
    def __init__(self, vice, mark):
        self.vice, self.mark = vice, mark

    def fit(self, X, y):
        print("chatter", flush=True)
        if self.mark:
            Path(self.mark).write_text(str(os.getpid()))
        vices = {
            "segfault": lambda: ctypes.string_at(0),
            "exit": lambda: sys.exit(7),
            "hang": lambda: time.sleep(600),
            "throw": lambda: {}["key"],
        }
        vices.get(self.vice, lambda: None)()
        self.answer = 1000 * np.random.default_rng().random()  # with no seed

    def predict(self, X):
        if self.vice == "late segfault":
            ctypes.string_at(0)
        return np.full(len(X), self.answer)


class Rogue(Wrapper):
    regressor = f"{__name__}:Unruly"
    vice: Literal["none", "segfault", "exit", "hang", "throw", "late segfault"] = Field("none")
    mark: str = Field("")


@hookimpl
def fivetribes_plugins():
    return [
        Plugin("sk.neighbours", "Neighbours", ["classification", "regression"], f"{__name__}:Neighbours"),
        Plugin("sk.extra", "Extra trees", ["classification"], f"{__name__}:ExtraTrees"),
        Plugin("sk.logistic", "Logistic", ["classification"], f"{__name__}:Logistic"),
        Plugin("sk.rogue", "Rogue", ["regression"], f"{__name__}:Rogue"),
    ]
