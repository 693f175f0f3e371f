"""How a model was arrived at: a penalty's path, or the moves of stepwise selection."""

from typing import Any, Literal

import numpy as np

from fivetribes.contract.model import Record
from fivetribes.contract.soundness import are_lists, is_array, require


class Path(Record):
    """Strengths from the greatest down, and the largest terms' effects at each."""

    strengths: np.ndarray
    errors: np.ndarray  # the typical error to expect on new rows
    terms: np.ndarray
    effects: np.ndarray  # strengths by terms: the change in the prediction for one standard deviation

    def verify(self) -> None:
        sound = are_lists(np.float64, self.strengths, self.errors) and are_lists(np.int64, self.terms)
        sound = sound and is_array(self.effects, np.float64, len(self.strengths), len(self.terms))
        require(sound and (self.strengths > 0).all(), "its path is garbled")


class Moves(Record):
    criterion: Literal["aic", "bic"]
    start: Literal["full", "empty", "too many terms", "separated"]  # the last two say why it was empty
    path: tuple[str, ...]  # such as "+ weight" and "- age"
    values: np.ndarray  # of the criterion, at the start and after each move
    selected: tuple[str, ...]
    # What each move from here would do to the criterion, best first.
    options: tuple[str, ...]
    changes: np.ndarray

    def verify(self) -> None:
        sound = is_array(self.values, np.float64, len(self.path) + 1)
        require(sound and is_array(self.changes, np.float64, len(self.options)), "its steps are garbled")

    def summary(self) -> dict[str, Any]:
        return {
            "selected": list(self.selected),
            "path": list(self.path),
            "path_criterion": self.values.tolist(),
        }
