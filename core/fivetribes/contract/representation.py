"""What an algorithm that learns short codes for rows takes and returns."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from fivetribes.contract.algorithm import Algorithm, Steps
from fivetribes.contract.model import Feature, Model
from fivetribes.contract.soundness import require
from fivetribes.translation import tr

if TYPE_CHECKING:
    from fivetribes.data.dataset import Dataset


class Representation(Model):
    """Turns each prepared row into a few numbers, its code, and rebuilds the row from them."""

    @property
    def input_size(self) -> int:
        raise NotImplementedError

    @property
    def code_size(self) -> int:
        raise NotImplementedError

    def encode(self, X: np.ndarray) -> np.ndarray:
        """Rows by `code_size`. A row always gets the same code, whichever rows come with it."""
        raise NotImplementedError

    def decode(self, codes: np.ndarray) -> np.ndarray:
        """Rows by `input_size`, in the units of `X`."""
        raise NotImplementedError

    def reconstruct(self, X: np.ndarray) -> np.ndarray:
        return self.decode(self.encode(X))

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.encode(X)

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        """As for any model, but `target` only stands in: there is none."""
        require(self.input_size == len(features) and self.code_size > 0, "its model is for other columns")

    def caption(self) -> str:
        return tr("code of {code_size:,}", code_size=self.code_size)


class Representer(Algorithm):
    """Learns codes for a table's rows. It is never shown the target: `data.y` holds -1 throughout."""

    def fit(self, data: "Dataset", rng: np.random.Generator) -> Steps[Representation]:
        raise NotImplementedError
