"""The support vector machine."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from fivetribes.algorithms.similarity.svm.examples import mean_and_spread
from fivetribes.algorithms.similarity.svm.settings import Settings
from fivetribes.algorithms.similarity.svm.training import Training
from fivetribes.contract.algorithm import Accepts, Field, Steps
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.model import Model
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.translation import tr

_LARGEST_TARGET = 1e100  # unscaled; the solver squares it


class SupportVectorMachine(Settings):
    accepts: ClassVar[Accepts] = Accepts(weights=True)

    epsilon: float = Field(
        0.1,
        ge=0,
        le=_LARGEST_TARGET,
        title="Tube (epsilon)",
        description="For predicting a number: errors up to this cost nothing. It is in standard deviations "
        "of the target, or in its own units if Standardise is off.",
        advanced=True,
    )

    @classmethod
    def candidates(cls, data: Traits) -> Iterator[Candidate]:
        def gamma(times: float) -> float:
            return float(f"{times / data.columns:.1g}")

        cost = 3 + data.rows / 2000 + data.classes / 3
        smooth, rough = {"gamma": gamma(0.1)}, {"gamma": gamma(3)}
        for settings in {}, {"C": 10, **smooth}, {"C": 10}, {"C": 100, **smooth}, {"C": 3, **rough}:
            yield Candidate(settings, cost, complexity=4, growth=2)
        if data.classes:
            yield Candidate({"kernel": "linear", "C": 0.1}, cost, complexity=2, growth=1.5)

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Model]:
        """Cortes and Vapnik (1995). Find the f(x) = w·φ(x) + b that minimises

            ½ |w|² + C Σ max(0, 1 - y f(x))       for each pair of classes, with y = ±1
            ½ |w|² + C Σ max(0, |y - f(x)| - ε)   for a number

        where φ(x)·φ(z) is the kernel. `dual` restates both as one problem, which `smo` or `linear` solves.
        """
        if data.classes:
            examples = yield from self._arranging(data, data.y)
            calibration = rng if self.probability else None
            training = Training(examples, self._effort(examples), self._about(data), rng=calibration)
        else:
            middle, spread = self._units(data)
            examples = yield from self._arranging(data, data.y / spread - middle / spread)
            units = {"middle": middle, "spread": spread, "epsilon": self.epsilon * spread}
            training = Training(examples, self._effort(examples), self._about(data) | units, self.epsilon)
        return (yield from training.steps())

    def _units(self, data: Dataset) -> tuple[float, float]:
        """The target's middle and spread, so that C, epsilon and tol mean the same in any units."""
        middle, spread = mean_and_spread(data.y, data.weights)
        if not self.scale and spread > _LARGEST_TARGET:
            raise InputError(
                tr("“{name}” is too large to use as it is. Turn Standardise on.", name=data.target.name)
            )
        return middle, spread if self.scale and spread else 1.0
