"""The restricted Boltzmann machine, trained by contrastive divergence."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar, Literal, Self, cast

import numpy as np

from fivetribes.algorithms.neural import automatic, settings
from fivetribes.algorithms.neural.automatic import given
from fivetribes.algorithms.neural.boltzmann.divergence import Divergence, rows_per_slice, starting_machine
from fivetribes.algorithms.neural.boltzmann.model import BoltzmannModel
from fivetribes.algorithms.neural.boltzmann.visible import shades_of, visible_units
from fivetribes.algorithms.neural.codes import schedule
from fivetribes.algorithms.neural.codes.columns import row_weights, surveying
from fivetribes.algorithms.neural.history import History
from fivetribes.algorithms.neural.training import Training
from fivetribes.contract.algorithm import Accepts, Field, Steps
from fivetribes.contract.representation import Representation, Representer
from fivetribes.data.dataset import Dataset
from fivetribes.data.pixels import pixel_layout
from fivetribes.evaluation.splits import validation_split
from fivetribes.translation import tr, tr_in

MOST_UNITS, MOST_BATCH_ROWS, MOST_STEPS = 10_000, 10_000, 100
_FEW_UNITS, _MANY_UNITS, _USUAL_BATCH = 32, 256, 16
_UPDATES, _FEWEST_EPOCHS, _MOST_EPOCHS = 10_000, 5, 1000
_SAMPLE_ROWS = 300  # on which the training error is measured


class RestrictedBoltzmann(Representer):
    accepts: ClassVar[Accepts] = Accepts(weights=True)
    quick_settings: ClassVar[Mapping[str, Any]] = {"epochs": 20}

    n_components: int | None = Field(
        None,
        ge=1,
        le=MOST_UNITS,
        title="Hidden units",
        description="Each learns one pattern, and gives one number of the code. Automatic is three "
        "quarters of the inputs, from 32 to 256.",
    )
    epochs: int | None = schedule.epochs()
    learning_rate: float | None = schedule.learning_rate(advanced=False)
    gibbs_steps: int = Field(
        1,
        ge=1,
        le=MOST_STEPS,
        title="Gibbs steps",
        description="The k of CD-k: how far the machine dreams before each change of the weights. More is "
        "slower, and closer to the true gradient.",
    )
    persistent: bool = Field(
        False,
        title="Persistent chains",
        description="Let each dream carry on from the last one instead of starting at a row. That gives "
        "better samples and worse reconstructions.",
    )
    visible: Literal["auto", "binary", "gaussian"] = Field(
        "auto",
        title="Visible units",
        description="Automatic is binary for pixels and two-valued columns, and Gaussian for other numbers.",
        labels={"auto": "Automatic", "binary": tr_in("units", "Binary"), "gaussian": "Gaussian"},
        advanced=True,
    )
    batch_size: int | None = schedule.batch_size(MOST_BATCH_ROWS)
    momentum: float = Field(
        0.5,
        ge=0,
        lt=1,
        title="Momentum",
        description="The share of each step that carries over into the next.",
        advanced=True,
    )
    weight_decay: float = Field(
        0.0001,
        ge=0,
        le=1,
        title="Weight decay",
        description="Pulls the weights towards zero, which makes them smoother and the samples more varied.",
        advanced=True,
    )
    validation_fraction: float = settings.validation_fraction(0.0)
    n_iter_no_change: int | None = settings.patience()

    @classmethod
    def configured(cls, parameters: Mapping[str, Any]) -> Self:
        """scikit-learn's name for the epochs is taken too."""
        return super().configured({"epochs" if n == "n_iter" else n: v for n, v in parameters.items()})

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Representation]:
        """Hinton (2002), and Tieleman (2008) for persistent chains. For each batch of rows v:

        wake     h = P(h | v)
        dream    from h, or from the last dream, k times: draw h′, draw v′ from P(v | h′), h′ = P(h | v′)
        update   W ← W + rate × mean(vᵀ h - v′ᵀ h′)

        `kernels.sweep` does those three for many batches at a time.
        """
        width = len(data.features)
        hidden = given(self.n_components, min(max(_FEW_UNITS, width * 3 // 4), _MANY_UNITS))
        settings.check_weight_count((width + 1) * (hidden + 1), tr("Use fewer hidden units or inputs."))
        survey = yield from surveying(data)
        shades = shades_of(survey, pixel_layout(data.features))
        gaussian, units = visible_units(survey, self.visible, shades)
        inputs = yield from units.arranging(data.X)
        rows, held_out = validation_split(data, self.validation_fraction, rng)
        batch = min(given(self.batch_size, _USUAL_BATCH), len(rows))
        rate = given(self.learning_rate, _usual_rate(gaussian, hidden, self.persistent))
        epochs = given(
            self.epochs, schedule.epochs_for(_UPDATES, len(rows), batch, _FEWEST_EPOCHS, _MOST_EPOCHS)
        )

        def model_from(weights: np.ndarray, history: History) -> BoltzmannModel:
            return BoltzmannModel(
                units=units,
                gaussian=gaussian,
                weights=weights[:-1, :hidden].copy(),
                visible_biases=weights[:-1, hidden].copy(),
                hidden_biases=weights[-1, :hidden].copy(),
                history=history,
                batch_size=batch,
                learning_rate=rate,
            )

        machine = starting_machine(units.inward(survey.mean), gaussian, hidden, batch, rng)
        divergence = Divergence(
            machine,
            inputs,
            row_weights(data),
            units.spreads,
            rng,
            steps=self.gibbs_steps,
            persistent=self.persistent,
            rate=rate,
            momentum=self.momentum,
            decay=self.weight_decay,
        )
        training = Training(
            machine.weights,
            model_from,
            data.weights,
            validation_rows=len(held_out),
            rows_per_slice=rows_per_slice(machine, self.gibbs_steps),
            most_epochs=epochs,
            measure="rmse",
            keep_best=len(held_out) > 0,
            patience=given(self.n_iter_no_change, automatic.patience(len(rows), batch)),
            as_error=math.sqrt,
        )

        sample = rng.permutation(rows)[:_SAMPLE_ROWS]
        while True:
            loss = yield from training.through(sample, divergence.measure)
            yield training.record(loss, (yield from training.through(held_out, divergence.measure)))
            if training.ending != "unfinished":
                return cast(BoltzmannModel, training.result())
            divergence.share_of_rate = schedule.share_of_rate(training.epoch, epochs)
            yield from training.shuffling(rows, rng)
            yield from training.through(rows, divergence.learn)


def _usual_rate(gaussian: np.ndarray, hidden: int, persistent: bool) -> float:
    """Nothing bounds a Gaussian unit, and all the hidden units push it at once."""
    rate = min(0.02, 0.5 / hidden) if gaussian.any() else 0.1
    return rate / 2 if persistent else rate
