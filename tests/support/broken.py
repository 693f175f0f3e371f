"""Plugins that each break one promise, or make one typical mistake."""

import ctypes
import os
import sys
import time
from typing import Any, Literal

import numpy as np
from PySide6.QtWidgets import QCheckBox, QLabel, QRadioButton, QSlider, QVBoxLayout

from fivetribes import Classifier, Field, InputError, Model, Plugin, Progress, Regressor, ViewSpec, hookimpl
from fivetribes.contract.clock import work_clock
from fivetribes.contract.environment import Agent, Policy
from fivetribes.contract.problem import Optimiser
from fivetribes.contract.threads import thread_count
from fivetribes_desktop.forms.panel import Panel
from fivetribes_desktop.views.base import View

PLUGINS = {}


def plugin(kind):
    task = "classification" if issubclass(kind, Classifier) else "regression"
    PLUGINS[kind.__name__] = Plugin(kind.__name__, kind.__name__, [task], kind)
    return kind


class Level(Model):
    level: np.ndarray
    extra: Any = None

    def predict(self, X):
        return np.repeat(self.level, len(X))


def level(value, **more):
    return Level(level=np.array([value], float), **more)


@plugin
class Sound(Regressor):
    def fit(self, data, rng):
        yield Progress(1, 1, {"error": 1.0}, lambda: level(0))
        return self.learnt(data, rng)

    def learnt(self, data, rng):
        return level(data.y.mean() + rng.random())


def variant(name, learnt):
    plugin(type(name, (Sound,), {"learnt": lambda _, data, rng: learnt(data), "__module__": __name__}))


def predicting(name, base=Regressor, **methods):
    model = type(f"{name}Model", (Model,), {**methods, "__module__": __name__})

    def fit(self, data, rng):
        yield Progress()
        return model()

    plugin(type(name, (base,), {"fit": fit, "__module__": __name__}))


variant("Unseeded", lambda data: level(np.random.default_rng().random()))
variant("ThreadBound", lambda data: level(thread_count()))
variant("Scribbling", lambda data: data.X.fill(0) or level(0))
variant("Dividing", lambda data: level(data.y.mean() / data.y.std()))
variant("Indexing", lambda data: level(data.y[5]))
variant("Crashing", lambda data: ctypes.string_at(0))
variant("Fragile", lambda data: level(0) if len(data) > 1 else os._exit(9))
variant("Exiting", lambda data: sys.exit(3))
variant("Hanging", lambda data: time.sleep(600))
variant("Unsavable", lambda data: level(0, extra=object()))
variant("Modelless", lambda data: None)
predicting("Columnar", predict=lambda _, X: np.zeros((len(X), 1)))
predicting("Mute")
predicting("Fractional", Classifier, predict=lambda _, X: np.full(len(X), 0.5))
predicting("Narrow", Classifier, predict_proba=lambda _, X: np.full((len(X), 2), 0.5))
predicting("Unnormalised", Classifier, predict_proba=lambda _, X: np.ones((len(X), 3)))


@plugin
class Choosy(Sound):
    def learnt(self, data, rng):
        if len(data) < 10:
            raise InputError("It needs at least 10 rows. Add more.")
        return level(0)


@plugin
class Compiling(Sound):
    """As slow as a first run whose kernels compile."""

    def learnt(self, data, rng):
        if len(data) == 4000:
            with work_clock.held():
                time.sleep(0.8)
        return level(0)


@plugin
class Shy(Regressor):
    def fit(self, data, rng):
        yield Progress(1, 1, {"error": 1.0}, lambda: level(rng.random()))
        return level(rng.random())


@plugin
class Reusing(Regressor):
    def fit(self, data, rng):
        values = np.zeros(1)
        yield Progress(1, 1, {"error": 1.0}, lambda: Level(level=values))
        values += 1
        return Level(level=values)


SHARED = {}


@plugin
class Sharing(Regressor):
    def fit(self, data, rng):
        if len(data) < 90:  # folds run on threads, where the clash would be a matter of luck
            return level(0)
        SHARED["level"] = rng.random()
        yield Progress()
        return level(SHARED["level"])


@plugin
class Stubborn(Regressor):
    def fit(self, data, rng):
        if len(data) > 1000:
            end = time.thread_time() + 0.55
            while time.thread_time() < end:
                pass
        yield Progress()
        return level(0)


class Secretive(Level):
    _shift: float = 0.0

    def predict(self, X):
        return super().predict(X) + self._shift


@plugin
class Forgetful(Sound):
    def learnt(self, data, rng):
        model = Secretive(level=np.zeros(1))
        model._shift = 1.0
        return model


@plugin
class Yieldless(Regressor):
    def fit(self, data, rng):
        return level(0)


def yielding(name, step):
    def fit(self, data, rng):
        yield step
        return level(0)

    plugin(type(name, (Regressor,), {"fit": fit, "__module__": __name__}))


yielding("Bare", None)
yielding("Stepless", Progress({"error": 1.0}))
yielding("Eager", Progress(1, 1, model=level(0)))
yielding("Wordy", Progress(1, 1, {"error": np.zeros(3)}))


@plugin
class Fitless(Regressor):
    pass


@plugin
class Defaultless(Sound):
    depth: int


@plugin
class Deaf(Sound):
    rate: float = Field(0.1, gt=0)


@plugin
class Tunable(Sound):
    size: int = Field(3, ge=0, le=9)
    way: Literal["up", "down"] = Field("up")

    def learnt(self, data, rng):
        return level(self.size if self.way == "up" else -self.size)


@plugin
class Patchy(Sound):
    way: Literal["up", "down", "sideways"] = Field("up")

    def learnt(self, data, rng):
        return level({"up": 1, "down": -1}[self.way])


class Sampler(Optimiser):
    def fit(self, objective, rng):
        for step in range(1, 4):
            objective.evaluate(self.drawn(objective.space, rng))
            yield Progress(step, 3)
        return objective.solution()

    def drawn(self, space, rng):
        return space.sample(rng, 5)


class Straying(Sampler):
    def drawn(self, space, rng):
        return rng.random((5, space.size))  # whatever the bounds


class Counter(Agent):
    def fit(self, world, rng):
        earned = np.zeros((world.states, world.actions))
        for number in range(1, 4):
            episode = world.episode(rng)
            while not episode.over:
                at = episode.state, rng.integers(world.actions)
                earned[at] += episode.act(at[1])
            yield Progress(number, 3, model=lambda: Policy.greedy(earned))
        return Policy.greedy(earned)


class SoundPanel(Panel):
    def __init__(self, algorithm):
        super().__init__(algorithm)
        self.slider, self.up, self.down = (
            QSlider(maximum=9, value=3),
            QRadioButton("Up"),
            QRadioButton("Down"),
        )
        self.box = QVBoxLayout(self)
        for control in self.slider, self.up, self.down:
            self.box.addWidget(control)
        self.up.setChecked(True)
        self.slider.valueChanged.connect(self.changed)
        self.up.toggled.connect(self.changed)

    def values(self):
        return {"size": self.slider.value(), "way": "up" if self.up.isChecked() else "down"}

    def set_values(self, values):
        self.slider.setValue(values["size"])
        getattr(self, values["way"]).setChecked(True)


class LoosePanel(SoundPanel):
    """The control that does nothing appears only once another has been changed."""

    def __init__(self, algorithm):
        super().__init__(algorithm)
        self.box.addWidget(loose := QCheckBox("Turbo"))
        loose.hide()
        self.down.toggled.connect(loose.setVisible)


class SilentPanel(SoundPanel):
    def __init__(self, algorithm):
        super().__init__(algorithm)
        self.slider.blockSignals(True)


class OneWayPanel(SoundPanel):
    def set_values(self, values):
        pass


class SoundView(View):
    def __init__(self, selection):
        super().__init__(selection)
        self.set_content(QLabel("Something"))

    def draw(self, frame):
        pass


class HastyView(SoundView):
    def draw(self, frame):
        self.say(str(frame.model.level))


class LiveView(SoundView):
    def draw(self, frame):
        self.say(str(frame.model and frame.run.scores["train"]))


class NostalgicView(SoundView):
    def draw(self, frame):
        if frame.run.name:  # only a project names it
            raise LookupError("where has it gone?")


class BlankView(View):
    def draw(self, frame):
        pass


class SmearingView(SoundView):
    def paintEvent(self, event):
        raise RuntimeError("no paint")


class CrashingView(SoundView):
    def draw(self, frame):
        os.abort()


@hookimpl
def fivetribes_plugins():
    def made(name, algorithm=Tunable, task="regression", **parts):
        return Plugin(name, name, [task], algorithm, **parts)

    return [
        *PLUGINS.values(),
        *(made(panel.__name__, panel=panel) for panel in (SoundPanel, *SoundPanel.__subclasses__())),
        *(
            made(view.__name__, Sound, views=[ViewSpec("Own", view)])
            for view in (SoundView, BlankView, *SoundView.__subclasses__())
        ),
        made("Sampler", Sampler, "optimisation"),
        made("Straying", Straying, "optimisation", suits=["reals"]),
        made("Counter", Counter, "reinforcement"),
        made("Misnamed", f"{__name__}:Suond"),
        made("Dotted", f"{__name__}.Sound"),
        made("Mistasked", task="regresion"),
        made("MisnamedView", Sound, views=[ViewSpec("Own", "curve")]),
        made("MisnamedWorker", Sound, worker=f"{__name__}:Wroker"),
    ]
