"""How a network's error went, epoch by epoch. Models carry it, so that the error view needs nothing else."""

from typing import Any, Literal

import numpy as np

from fivetribes.contract.model import Record
from fivetribes.contract.soundness import are_lists, is_array, require, within

Measure = Literal["cross-entropy", "rmse", "share wrong"]
Ending = Literal["unfinished", "out of epochs", "no longer improving", "nothing left to learn"]


class History(Record):
    """Errors are listed from epoch 0, which is before any learning."""

    measure: Measure
    training: np.ndarray
    validation: np.ndarray  # empty where no rows were set aside
    validation_rows: int
    best_epoch: int | None  # None where the last weights are kept, however good the earlier ones were
    ending: Ending

    def verify(self) -> None:
        require(
            are_lists(np.float64, self.training)
            and is_array(self.validation, np.float64, len(self.training) if self.validation_rows else 0)
            and within(self.best_epoch, 0, len(self.training))
            and (len(self.training) or self.ending == "unfinished"),
            "its errors by epoch are garbled",
        )

    @property
    def epochs(self) -> int:
        return max(0, len(self.training) - 1)

    @property
    def kept_epoch(self) -> int:
        """The epoch that the model's weights come from."""
        return self.epochs if self.best_epoch is None or self.ending == "unfinished" else self.best_epoch

    def summary(self) -> dict[str, Any]:
        def kept(errors: np.ndarray) -> float | None:
            return float(errors[self.kept_epoch]) if len(errors) else None

        return {
            "epochs": self.epochs,
            "best_epoch": self.best_epoch,
            "ending": self.ending,
            "error_measure": self.measure,
            "training_error": kept(self.training),
            "validation_error": kept(self.validation),
            "validation_rows": self.validation_rows,
        }
