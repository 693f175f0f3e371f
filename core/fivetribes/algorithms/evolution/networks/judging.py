"""Training a structure by back-propagation, and measuring what it learnt."""

import math
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.evolution.networks.structures import ACTIVATIONS, Structure
from fivetribes.algorithms.neural import automatic
from fivetribes.algorithms.neural.examples import target_scale
from fivetribes.algorithms.neural.mlp import MultiLayerPerceptron
from fivetribes.algorithms.neural.models import NetworkModel
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.threads import together
from fivetribes.data.dataset import Dataset
from fivetribes.translation import marked

_PRODUCTS_AT_ONCE = 100_000_000
_STEADY = 0.4  # of the usual learning rate: with nothing to lower it later, the last epoch must be a good one


def training(
    structure: Structure, data: Dataset, epochs: int, rng: np.random.Generator, early_stopping: bool = False
) -> Steps[NetworkModel]:
    """Small tables get all their epochs: a hard pattern begins with a plateau that looks like the end."""
    sizes, rows = [len(data.features), *structure.hidden, len(data.classes) or 1], len(data)
    usual = automatic.learning_rate("adam", structure.activation, sizes, rows, automatic.batch_size(rows))
    learner = MultiLayerPerceptron(
        hidden_layer_sizes=structure.hidden,
        activation=structure.activation,
        epochs=epochs,
        learning_rate_init=usual if early_stopping else _STEADY * usual,
        validation_fraction=None if early_stopping else 0,
    )
    network = yield from learner.fit(data, rng)
    assert isinstance(network, NetworkModel)
    return network


def measuring(network: NetworkModel, rows: Dataset, known: Dataset) -> Steps[float]:
    """Its root mean squared error on `rows`, where 1 is that of guessing from the targets of `known`.

    For classes that is of the probabilities. Unlike cross-entropy, it is not ruled by a few bold mistakes.
    """
    misses, size = np.empty((2, len(rows))), _PRODUCTS_AT_ONCE // network.weight_count + 1
    centre, spread = target_scale(known)
    for first in range(0, len(rows), size):
        part = slice(first, first + size)
        X, y = rows.X[part], rows.y[part]
        if known.classes:
            shares = np.bincount(known.y, known.weights, len(known.classes))
            answers, truth = [network.predict_proba(X), shares / shares.sum()], np.eye(len(shares))[y]
            misses[:, part] = [np.square(answer - truth).sum(axis=1) for answer in answers]
        else:
            misses[:, part] = [
                np.square((answer - y) / (spread or 1)) for answer in (network.predict(X), centre)
            ]
        yield Progress()
    own, naive = np.average(misses, axis=1, weights=rows.weights)
    return math.sqrt(own / (naive or 1))


class Verdict(NamedTuple):
    cost: float  # the error plus the price of the size; the lower, the fitter
    structure: Structure
    error: float


@dataclass(eq=False)
class Judge:
    """Trains each structure once, and keeps the fittest network."""

    learnt_from: Dataset
    kept_back: Dataset
    epochs: int
    size_price: float
    seed: int
    verdicts: dict[Structure, Verdict] = field(default_factory=dict)
    champion: tuple[Verdict, NetworkModel] | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def judging(self, structures: Iterable[Structure]) -> Steps[None]:
        fresh = [each for each in dict.fromkeys(structures) if each not in self.verdicts]
        fresh.sort(key=lambda each: -sum(each.hidden))  # so that no thread is left with a slow one at the end
        verdicts = yield from together([self._trying(each) for each in fresh], marked("Training"))
        self.verdicts |= zip(fresh, verdicts, strict=True)

    def _trying(self, structure: Structure) -> Steps[Verdict]:
        rng = np.random.default_rng([self.seed, ACTIVATIONS.index(structure.activation), *structure.hidden])
        network = yield from training(structure, self.learnt_from, self.epochs, rng)
        error = yield from measuring(network, self.kept_back, self.learnt_from)
        verdict = Verdict(error + self.size_price * math.log2(network.weight_count), structure, error)
        with self._lock:
            if self.champion is None or verdict < self.champion[0]:
                self.champion = verdict, network
        return verdict
