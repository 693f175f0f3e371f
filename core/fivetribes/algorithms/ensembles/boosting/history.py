"""How the loss went, round by round."""

from typing import Literal

import numpy as np

from fivetribes.contract.model import Record
from fivetribes.contract.soundness import are_lists, is_array, require

Ending = Literal["unfinished", "out of rounds", "no longer improving", "nothing left to learn", "too large"]


class History(Record):
    """The mean cross-entropy, or the root mean squared error. Round 0 is before the first tree."""

    training: np.ndarray
    validation: np.ndarray  # empty where no rows were set aside
    validation_rows: int
    ending: Ending

    def verify(self) -> None:
        listed = are_lists(np.float64, self.training) and len(self.training)
        expected = self.training.size if self.validation_rows else 0
        require(listed and is_array(self.validation, np.float64, expected), "its losses by round are garbled")

    @property
    def rounds(self) -> int:
        return len(self.training) - 1

    @property
    def best_round(self) -> int | None:
        return int(self.validation.argmin()) if self.validation_rows else None
