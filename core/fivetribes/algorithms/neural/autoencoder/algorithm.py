"""The stacked autoencoder: pre-trained layer by layer, then fine-tuned as a whole."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pydantic

from fivetribes.algorithms.neural import automatic, settings
from fivetribes.algorithms.neural.autoencoder.descent import Recipe
from fivetribes.algorithms.neural.autoencoder.kernels import Wanted
from fivetribes.algorithms.neural.autoencoder.stack import Stack, common_units, cut_offs
from fivetribes.algorithms.neural.automatic import given
from fivetribes.algorithms.neural.codes import schedule
from fivetribes.algorithms.neural.codes.columns import row_weights, surveying
from fivetribes.algorithms.neural.models import ACTIVATION_NAMES
from fivetribes.contract.algorithm import Accepts, Field, Steps
from fivetribes.contract.representation import Representation, Representer
from fivetribes.data.dataset import Dataset
from fivetribes.evaluation.splits import validation_split
from fivetribes.translation import tr

_LONGEST_USUAL_CODE = 16
_UPDATES, _FEWEST_EPOCHS, _MOST_EPOCHS = 8000, 5, 2000
_PRETRAINING_UPDATES = 600
_SMALL_BATCH, _LARGE_BATCH = 32, 128
_FEW_ROWS = 100  # on fewer, a whole penalty in each epoch would outweigh them
_USUAL_RATE, _USUAL_WIDTH = 0.003, 128


class StackedAutoencoder(Representer):
    accepts: ClassVar[Accepts] = Accepts(weights=True)
    quick_settings: ClassVar[Mapping[str, Any]] = {"epochs": 40, "pretrain_epochs": 10}

    n_components: int | None = Field(
        None,
        ge=1,
        le=settings.MOST_UNITS,
        title="Code size",
        description="The numbers that a row is squeezed into. Automatic is a third of the inputs, up to 16.",
    )
    hidden_layer_sizes: settings.LayerSizes = Field(
        (128,),
        title="Hidden layers",
        description="The units in each layer between the inputs and the code, such as 128, 32. The decoder "
        "has the same in reverse. With no layer, the code is linear.",
    )
    noise: float = Field(
        0.0,
        ge=0,
        lt=1,
        title="Noise",
        description="Above 0, it learns to rebuild clean rows from spoilt ones. Try 0.2.",
    )
    noise_kind: Literal["gaussian", "masking"] = Field(
        "gaussian",
        title="Kind of noise",
        description="Jitter adds that share of a column’s typical spread. Blanks wipe that share of cells.",
        labels={"gaussian": "Jitter (Gaussian)", "masking": "Blanks (masking)"},
        advanced=True,
    )
    epochs: int | None = schedule.epochs()
    pretrain: bool = Field(
        True,
        title="Pre-train each layer",
        description="First teach each layer in turn to rebuild the outputs of the one before.",
    )
    pretrain_epochs: int | None = Field(
        None,
        ge=1,
        le=settings.MOST_EPOCHS,
        title="Pre-training epochs",
        description="The passes over the rows for each layer.",
        shown_when={"pretrain": [True]},
        advanced=True,
    )
    fine_tune: bool = Field(
        True,
        title="Fine-tune the whole",
        description="Then train all the layers together. Turn it off to see what pre-training does alone.",
        advanced=True,
    )
    activation: Literal["relu", "tanh", "sigmoid"] = Field(
        "relu",
        title="Activation",
        description="What a hidden unit does to its weighted sum. The code and the outputs have none.",
        labels={**ACTIVATION_NAMES, "sigmoid": "Sigmoid"},
        advanced=True,
    )
    learning_rate_init: float | None = schedule.learning_rate(advanced=True)
    alpha: float = Field(
        2.0,
        ge=0,
        le=1e6,
        title="L2 penalty",
        description="Pulls the weights towards zero. It counts for more on small and noisy tables.",
        advanced=True,
    )
    batch_size: int | None = schedule.batch_size(None)
    validation_fraction: float = settings.validation_fraction(0.0)
    n_iter_no_change: int | None = settings.patience()

    @pydantic.model_validator(mode="after")
    def _learns_something(self) -> Self:
        if not (self.pretrain or self.fine_tune):
            raise ValueError(tr("With neither pre-training nor fine-tuning, nothing is learnt. Turn one on"))
        return self

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Representation]:
        """Bengio and others (2007), with the noise of Vincent and others (2010).

        pre-train   for each layer: learn to rebuild its inputs, then hand its outputs to the next
        fine-tune   join the layers and their decoders, and lower ‖x - decode(encode(x + noise))‖²
        """
        width = len(data.features)
        sizes = [width, *self.hidden_layer_sizes, given(self.n_components, _usual_code_size(width))]
        weight_count = sum(2 * below * above + below + above for below, above in pairwise(sizes))
        settings.check_weight_count(weight_count, tr("Use smaller hidden layers or fewer inputs."))
        survey = yield from surveying(data)
        units = common_units(survey)
        clean = yield from units.arranging(data.X)
        wanted = Wanted(
            clean, row_weights(data), *cut_offs(survey, units, len(data)), np.zeros(len(data), "f4")
        )
        rows, held_out = validation_split(data, self.validation_fraction, rng)
        recipe = self._recipe(sizes, len(rows))
        batch = recipe.batch_size

        stack = Stack(sizes, self.activation, units, wanted, recipe, rng)
        inputs = stack.first_inputs(rows)
        epochs = schedule.epochs_for(_PRETRAINING_UPDATES, len(inputs.rows), batch, 1, _MOST_EPOCHS)
        for _ in sizes[1:]:
            inputs = yield from stack.adding_layer(
                inputs, given(self.pretrain_epochs, epochs) * self.pretrain
            )

        epochs = given(
            self.epochs, schedule.epochs_for(_UPDATES, len(rows), batch, _FEWEST_EPOCHS, _MOST_EPOCHS)
        )
        patience = given(self.n_iter_no_change, automatic.patience(len(rows), batch))
        return (yield from stack.fine_tuning(rows, held_out, epochs * self.fine_tune, patience))

    def _recipe(self, sizes: list[int], rows: int) -> Recipe:
        batch = min(given(self.batch_size, min(max(_SMALL_BATCH, rows // 100), _LARGE_BATCH)), rows)
        # A step moves all of a unit's weights at once, and the changes in every layer add up.
        rate = _USUAL_RATE * min(1, _USUAL_WIDTH / max(sizes)) ** 0.5 * min(1, 3 / len(sizes))
        alpha = self.alpha * batch / max(rows, _FEW_ROWS)
        if self.activation == "sigmoid":  # its slope is ¼ at most, so its weights must be four times as large
            rate, alpha = 4 * rate, alpha / 16
        return Recipe(
            batch, given(self.learning_rate_init, rate), alpha, self.noise, self.noise_kind == "masking"
        )


def _usual_code_size(width: int) -> int:
    """Two at least, to make a map, but shorter than a row."""
    return min(max(2, width // 3), max(1, width - 1), _LONGEST_USUAL_CODE)
