"""One algorithm as a parameter of another, and its model as a part of the other's."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Algorithm, Parameters, Progress, Steps, finish
from fivetribes.contract.discovery import installed
from fivetribes.contract.fields import settings_inside, values_of
from fivetribes.contract.held import Held
from fivetribes.contract.loading import algorithm_class
from fivetribes.contract.model import Feature, Model
from fivetribes.contract.pauses import quietly, relayed
from fivetribes.contract.plugin import Plugin
from fivetribes.contract.soundness import require
from fivetribes.data.dataset import Dataset
from fivetribes.data.preparation import Preparation, Recipe
from fivetribes.errors import InputError
from fivetribes.evaluation.learner import Fitted, Learner
from fivetribes.translation import tr


class Member(Model):
    """An inner algorithm's model, with the preparation that it needs."""

    algorithm: str  # its id
    preparation: Preparation
    model: Model
    classes: int  # 0 for regression

    @classmethod
    def made_near(cls, fields: Mapping[str, Any]) -> str:
        return algorithm_class(installed().find(str(fields["algorithm"]))).__module__

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        require(self.classes == len(target.categories or ()), "a member's classes are garbled")
        self.model.verify_for(self.preparation.verified_for(tuple(features)), target)

    def answering(self, X: np.ndarray, probabilities: bool) -> Steps[tuple[np.ndarray, np.ndarray | None]]:
        return Fitted(self.preparation, self.model).answering(X, {}, self.classes, probabilities)

    def voting(self, X: np.ndarray) -> Steps[np.ndarray]:
        """Numbers, or probabilities. A classifier that has none is sure of its answer."""
        predicted, chances = yield from self.answering(X, True)
        if not self.classes:
            return predicted
        return (predicted[:, None] == np.arange(self.classes)).astype(float) if chances is None else chances

    def predict(self, X: np.ndarray) -> np.ndarray:
        return finish(self.answering(X, False))[0]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return finish(self.voting(X))

    @property
    def has_probabilities(self) -> bool:
        return self.model.has_probabilities

    def work_per_row(self) -> int:
        return self.model.work_per_row()


class Inner(Held):
    """A classifier or a regressor inside another algorithm."""

    @classmethod
    def admit(cls, plugin: Plugin) -> None:
        if not {"classification", "regression"} & set(plugin.tasks):
            raise ValueError(tr("{title} does not predict a column", title=plugin.title))

    def suits(self, data: Dataset) -> bool:
        return ("classification" if data.classes else "regression") in self.plugin.tasks

    def learning(self, data: Dataset, rng: np.random.Generator) -> Steps[Member]:
        """Prepare these rows and learn from them. Its steps offer only chances to stop."""
        return quietly(self.stepping(data, rng), Progress())

    def stepping(self, data: Dataset, rng: np.random.Generator) -> Steps[Member]:
        """The same with the algorithm's own steps, whose models so far are `Member`s."""
        if not self.suits(data):
            raise unsuited(self.plugin)
        if data.weights is not None and not self.parameters.accepts.weights:
            drawn = rng.choice(len(data), len(data), p=data.weights / data.weights.sum())
            data = replace((yield from data.taking(np.sort(drawn))), weights=None)
        learner = Learner(self.parameters, Recipe(), int(rng.integers(2**63)))
        preparation, prepared = yield from learner.preparing(data, [])

        def member(model: Model) -> Member:
            return Member(algorithm=self.id, preparation=preparation, model=model, classes=len(data.classes))

        steps = _until_settled(learner.fitting(prepared))
        return member((yield from relayed(steps, lambda step: step.wrapping(member))))


def _until_settled(steps: Steps[Model]) -> Steps[Model]:
    with closing(steps):
        while True:
            try:
                step = next(steps)
            except StopIteration as end:
                return end.value
            yield step
            if step.settled and step.model is not None:
                return step.model()


def unsuited(plugin: Plugin) -> InputError:
    """For one that does only the other of the two tasks."""
    return InputError(
        tr(
            "{title} cannot predict numbers. Choose another algorithm to go inside this one.",
            title=plugin.title,
        )
        if "classification" in plugin.tasks
        else tr(
            "{title} cannot predict classes. Choose another algorithm to go inside this one.",
            title=plugin.title,
        )
    )


def inners_of(algorithm: Parameters) -> Iterator[Held]:
    """Those in its own fields, alone or in a list."""
    for name, value in values_of(algorithm).items():
        yield from (each for each in settings_inside(name, value).values() if isinstance(each, Held))


def plugins_behind(algorithm: Algorithm) -> list[Plugin]:
    """All those that it holds or says that it uses, at any depth. One that cannot be had is left out."""
    found: dict[str, Plugin] = {}
    waiting, named = [algorithm], set[str]()
    while waiting:
        outer = waiting.pop()
        inners = list(inners_of(outer))
        for plugin_id in outer.plugins_used():
            if plugin_id not in named:
                named.add(plugin_id)
                with suppress(InputError):  # the fit says so if it matters
                    inners.append(Held.of(plugin_id))
        found |= {inner.id: inner.plugin for inner in inners}
        waiting += [inner.parameters for inner in inners]
    return list(found.values())
