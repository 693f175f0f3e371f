"""Third-party plugins, sound and broken, for testing the host."""

import numpy as np
from PySide6.QtWidgets import QSlider, QVBoxLayout

from fivetribes import Field, Model, Plugin, Progress, Regressor, ViewSpec, hookimpl
from fivetribes_desktop.forms.panel import Panel
from fivetribes_desktop.views.base import View
from fivetribes_desktop.workers.worker import Worker


class Line(Model):
    weights: np.ndarray
    epochs: int = 0

    def predict(self, X):
        return X @ self.weights[1:] + self.weights[0]


class LMS(Regressor):
    epochs: int = Field(50, ge=1, description="Passes over the data")
    rate: float = Field(0.1, gt=0, description="Step size")

    def fit(self, data, rng):
        X = np.column_stack([np.ones(len(data)), data.X])
        w = rng.normal(size=X.shape[1])
        for epoch in range(1, self.epochs + 1):
            error = X @ w - data.y
            w = w - self.rate * X.T @ error / len(error)
            line = Line(weights=w, epochs=epoch)
            yield Progress(epoch, self.epochs, {"mse": np.mean(error**2)}, model=lambda line=line: line)
        return line


class Crashing(Regressor):
    def fit(self, data, rng):
        yield Progress(1, 2)
        raise RuntimeError("the <b>wheels</b> came off")


class CrashingView(View):
    def draw(self, frame):
        raise RuntimeError("no paint")


class SliderPanel(Panel):
    def __init__(self, algorithm):
        super().__init__(algorithm)
        self.slider = QSlider(minimum=1, maximum=9)
        self.slider.valueChanged.connect(self.changed)
        QVBoxLayout(self).addWidget(self.slider)

    def values(self):
        return {"epochs": self.slider.value()}


class OwnWorker(Worker):
    pass


@hookimpl
def fivetribes_plugins():
    here = "support.strangers"
    views = [ViewSpec("Broken", f"{here}:CrashingView"), ViewSpec("Curves", "curves", "left")]
    return [
        Plugin("acme.lms", "Least mean squares", tasks=["regression"], algorithm=f"{here}:LMS"),
        Plugin("acme.crashing", "Crashing", ["regression"], f"{here}:Crashing"),
        Plugin("acme.absent", "Absent", ["regression"], "no_such_module:Thing"),
        Plugin(
            "acme.own",
            "Own parts",
            ["regression"],
            f"{here}:LMS",
            views=views,
            panel=f"{here}:SliderPanel",
            worker=f"{here}:OwnWorker",
        ),
    ]
