"""A hidden Markov model whose states were found by Baum-Welch."""

from typing import Any

import numpy as np

from fivetribes.algorithms.bayes.hmm.model import HiddenMarkovModel
from fivetribes.algorithms.bayes.tokens import largest
from fivetribes.contract.soundness import is_array, require, within
from fivetribes.translation import tr


class FittedHMM(HiddenMarkovModel):
    hidden: bool = True
    emissions: np.ndarray  # words by states, with a last row for unseen words
    log_likelihood: float
    iterations: int
    converged: bool

    def emissions_of(self, words: np.ndarray) -> np.ndarray:
        return self.emissions[words]

    def likeliest_words(self, state: int, most: int) -> tuple[np.ndarray, np.ndarray]:
        words = largest(self.emissions[:-1, state], most)
        return words, self.emissions[words, state]

    def verify(self) -> None:
        super().verify()
        shape = len(self.words) + 1, len(self.answers)
        sound = is_array(self.emissions, np.float64, *shape) and within(self.emissions, 0, 1.001)
        require(sound, "its emissions are garbled")

    def summary(self) -> dict[str, Any]:
        return self.model_dump(include={"log_likelihood", "iterations", "converged"}) | super().summary()

    def notes(self) -> list[str]:
        rising = tr("The likelihood was still rising when it ended. More iterations may find better states.")
        return [] if self.converged else [rising]
