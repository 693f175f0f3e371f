"""What a stacked autoencoder learns."""

from itertools import pairwise
from typing import Any

import numpy as np

from fivetribes.algorithms.neural.activations import ACTIVATIONS
from fivetribes.algorithms.neural.autoencoder.network import passed_through
from fivetribes.algorithms.neural.codes.columns import Rescaling
from fivetribes.algorithms.neural.codes.wording import errors_line
from fivetribes.algorithms.neural.history import History
from fivetribes.contract.model import Record
from fivetribes.contract.representation import Representation
from fivetribes.contract.soundness import finite, is_array, require
from fivetribes.translation import tr
from fivetribes.words import counted

_HARDLY_BETTER = 0.99  # than each column's mean
_FURTHEST_CODE = 1e15
_USUAL_SHARE, _MARGIN = 0.97, 1.5


class Reach(Record):
    """A ball around the usual codes. The decoder goes no further.

    Otherwise a row that lies far out along the data's own trend would be rebuilt well, and not stand out.
    """

    middle: np.ndarray
    radius: float

    @classmethod
    def around(cls, codes: np.ndarray) -> "Reach":
        middle = np.median(codes, axis=0)
        distances = np.linalg.norm(codes - middle, axis=1)
        # Where nearly all rows are alike, the few others are all that there is to learn.
        usual = np.quantile(distances, _USUAL_SHARE, method="higher") or distances.max()
        return cls(middle=middle, radius=_MARGIN * float(usual))

    def nearest(self, codes: np.ndarray) -> np.ndarray:
        distances = np.linalg.norm(codes - self.middle, axis=1, keepdims=True)
        shares = np.divide(self.radius, distances, out=np.ones_like(distances), where=distances > self.radius)
        return self.middle + shares * (codes - self.middle)


class AutoencoderModel(Representation):
    """While it is being pre-trained it has only the layers so far, and `history` is the newest one's."""

    units: Rescaling
    floors: np.ndarray  # where each output is cut off, in the network's units; infinite for nowhere
    ceilings: np.ndarray
    weights: tuple[np.ndarray, ...]  # the encoder's, then the decoder's: inputs and a bias, by units
    activation: str
    hidden_code: bool  # its code is to be a hidden layer, so has an activation
    whole: bool  # pre-training is over
    pretraining: tuple[History, ...]  # of each layer that has had it
    history: History
    batch_size: int
    learning_rate_init: float
    reach: Reach | None = None  # known once training has ended

    def verify(self) -> None:
        weights = self.weights
        require(weights and all(each.ndim == 2 for each in weights), "its weights are not matrices")
        sizes = self.sizes
        layers = zip(weights, pairwise(sizes), strict=True)
        joined = all(is_array(matrix, np.float32, fan_in + 1, units) for matrix, (fan_in, units) in layers)
        mirrored = sizes == sizes[::-1] and len(weights) % 2 == 0 and min(sizes) > 0
        require(joined and mirrored, "its layers do not fit together")
        require(self.history.ending == "unfinished" or finite(*weights), "its weights are not numbers")
        require(self.activation in ACTIVATIONS, "its activation is unknown")
        ends = all(is_array(each, np.float32, sizes[0]) for each in (self.floors, self.ceilings))
        ends = ends and bool((self.floors <= self.ceilings).all())
        require(ends and self.units.suit(sizes[0]), "its model is for other columns")
        if reach := self.reach:
            sound = is_array(reach.middle, np.float64, self.code_size) and finite(reach.middle, reach.radius)
            require(sound, "its usual codes are garbled")

    @property
    def sizes(self) -> list[int]:
        """The units in every layer, from the inputs through the code to the outputs."""
        return [len(self.weights[0]) - 1, *(matrix.shape[1] for matrix in self.weights)]

    @property
    def input_size(self) -> int:
        return self.sizes[0]

    @property
    def code_size(self) -> int:
        return self.sizes[self._depth]

    @property
    def _depth(self) -> int:
        return len(self.weights) // 2

    def encode(self, X: np.ndarray) -> np.ndarray:
        encoder = self.weights[: self._depth]
        return passed_through(encoder, self.activation, self.units.inward(X), self.hidden_code).astype(float)

    def decode(self, codes: np.ndarray) -> np.ndarray:
        codes = codes.clip(-_FURTHEST_CODE, _FURTHEST_CODE)
        if self.reach is not None:
            codes = self.reach.nearest(codes)
        outputs = passed_through(self.weights[self._depth :], self.activation, codes, False)
        return self.units.outward(outputs.clip(self.floors, self.ceilings))

    def work_per_row(self) -> int:
        return sum(matrix.size for matrix in self.weights)

    def summary(self) -> dict[str, Any]:
        return {
            "code_size": self.code_size,
            "layers": self.sizes,
            "weights": self.work_per_row(),
            "activation": self.activation,
            "pretraining_epochs": [history.epochs for history in self.pretraining],
            "batch_size": self.batch_size,
            "learning_rate_init": self.learning_rate_init,
            **self.history.summary(),
        }

    def caption(self) -> str:
        return tr(
            "{caption}, {epochs}", caption=super().caption(), epochs=counted(self.history.epochs, "epoch")
        )

    def text(self) -> str:
        shape = " → ".join(f"{units:,}" for units in self.sizes)
        return "\n".join([tr("Units in each layer: {shape}", shape=shape), *errors_line(self.history)])

    def notes(self) -> list[str]:
        history = self.history
        if not self.whole:
            return [tr("It was stopped during pre-training, so it has only the layers that it had reached.")]
        if self.code_size >= self.input_size:
            return [
                tr(
                    "The code is no shorter than a row, so the network can simply copy its inputs, and the "
                    "reconstruction error says little about which rows are unusual. "
                    "Choose a smaller code size."
                )
            ]
        if history.ending != "unfinished" and (
            history.training[history.kept_epoch] > _HARDLY_BETTER * self.units.spreads[0]
        ):
            return [
                tr(
                    "The network rebuilds rows no better than each column’s mean would. "
                    "Try another learning rate, more epochs or less noise."
                )
            ]
        return []
