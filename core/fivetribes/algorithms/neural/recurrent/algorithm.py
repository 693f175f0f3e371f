"""A recurrent network, trained by back-propagation through time."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar, Literal

import numpy as np

from fivetribes.algorithms.neural import settings
from fivetribes.algorithms.neural.automatic import given
from fivetribes.algorithms.neural.history import History
from fivetribes.algorithms.neural.recurrent import automatic, courses
from fivetribes.algorithms.neural.recurrent.courses import Course
from fivetribes.algorithms.neural.recurrent.descent import Pace, WindowDescent
from fivetribes.algorithms.neural.recurrent.lexicon import FIRST_WORD
from fivetribes.algorithms.neural.recurrent.models import CELL_NAMES
from fivetribes.algorithms.neural.recurrent.network import MOST_LOOK_BACK, Unrolled
from fivetribes.algorithms.neural.recurrent.weights import EMBEDDING, MOST_UNITS, Shape, starting_weights
from fivetribes.algorithms.neural.recurrent.windows import END_ANSWERED, FIRST_ANSWERED, cut
from fivetribes.algorithms.neural.training import Training
from fivetribes.contract.algorithm import Algorithm, Field, Progress, Steps
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import Pauses, quietly
from fivetribes.contract.series import Series
from fivetribes.data.sequences import Sequences
from fivetribes.evaluation.splits import hold_out

_SAMPLE_WINDOWS = 200  # on which the loss is measured before training
_TOLERANCE = 0.005


class Recurrent(Algorithm):
    quick_settings: ClassVar[Mapping[str, Any]] = {"epochs": 12, "units": 16}

    cell: Literal["gru", "lstm", "elman"] = Field(
        "gru",
        title="Cell",
        description="GRU and LSTM units have gates that choose what to remember. Elman units have none.",
        labels=CELL_NAMES,
    )
    units: int | None = Field(
        None,
        ge=1,
        le=MOST_UNITS,
        title="Hidden units",
        description="The size of the state that is carried from each step to the next.",
        search=[16, 32, 64, 128],
    )
    epochs: int | None = Field(
        None,
        ge=1,
        le=settings.MOST_EPOCHS,
        title="Epochs",
        description="The most passes over the training data. Automatic makes fewer over large data.",
    )
    learning_rate_init: float | None = Field(
        None,
        gt=0,
        le=1e6,
        title="Learning rate",
        description="The size of each step. Too small is slow, and too large diverges.",
        search=[0.001, 0.003, 0.01],
    )
    look_back: int = Field(
        24,
        ge=1,
        le=MOST_LOOK_BACK,
        title="Steps to look back",
        description="Long sequences are cut into windows, in which each answer can depend on at least this "
        "many steps before it. Errors are passed back as far.",
        advanced=True,
    )
    bidirectional: bool = Field(
        True,
        title="Read in both directions",
        description="For tags: a second set of units reads from the end, so that later symbols count too.",
        advanced=True,
    )
    spelling: bool = Field(
        True,
        title="Use spelling",
        description="For symbols: learn from endings, beginnings and capitals, to cope with new words.",
        advanced=True,
    )
    period: int | None = Field(
        None,
        ge=0,
        le=1_000_000,
        title="Steps in a season",
        description="For numbers: the network is also shown what happened at this point of earlier seasons. "
        "Automatic looks for a season in the training values. 0 turns that off.",
        advanced=True,
    )
    clip: float = Field(
        1.0,
        gt=0,
        title="Longest gradient",
        description="A longer gradient is shortened to this, so that one bad batch cannot wreck the weights.",
        advanced=True,
    )
    dropout: float | None = Field(
        None,
        ge=0,
        le=0.9,
        title="Dropout",
        description="For symbols: the share of the inputs that is hidden at random while learning.",
        advanced=True,
    )
    alpha: float | None = Field(
        None,
        ge=0,
        le=1e6,
        title="L2 penalty",
        description="Pulls the weights towards zero. More gives a smoother model, which overfits less.",
        advanced=True,
    )
    batch_size: int | None = Field(
        None,
        ge=1,
        le=1_000_000,
        title="Batch size",
        description="The sequences, or windows of long ones, behind each change of the weights.",
        advanced=True,
    )
    validation_fraction: float | None = settings.validation_fraction(None)
    n_iter_no_change: int | None = settings.patience()

    def fit(self, data: Sequences | Series, rng: np.random.Generator) -> Steps[Model]:
        """For each batch of windows:

        forward    hₜ = cell(xₜ, hₜ₋₁) from h = 0, and the output yₜ = V hₜ + D xₜ
        backward   from the last step to the first, each hₜ gets the error of yₜ and what hₜ₊₁ hands back
        clip       shorten the gradient g to g × min(1, limit / ‖g‖)
        update     step against it with Adam

        `sweeping.sweep` does those four for many batches at a time.
        """
        course = yield from quietly(self._course(data), Progress(stage="Reading"))
        shape = self._shape(course)
        stretch = automatic.stretch(course, self.look_back)
        windows, scored = _scored(cut(course.starts, stretch, self.look_back, shape.directions == 2), course)
        fraction = given(self.validation_fraction, automatic.validation_fraction(scored))
        chosen, held_out = np.arange(len(windows)), np.arange(0)
        if fraction and len(windows) > 1:
            chosen, held_out = hold_out(np.zeros(len(windows)), fraction, rng)
        pace = self._pace(course, shape, scored[chosen])
        updates = math.ceil(len(chosen) / pace.batch_size)

        weights = starting_weights(shape, self.look_back, rng)
        if course.lexicon:
            words = weights.table[: FIRST_WORD + len(course.lexicon.words)]
            words[:] = rng.standard_normal(words.shape, np.float32) * automatic.symbol_spread(course)
        descent = WindowDescent(shape, weights, course.lesson, windows, pace)

        def model_from(flat: np.ndarray, history: History) -> Model:
            network = Unrolled(shape=shape, flat=flat.copy(), look_back=self.look_back, stretch=stretch)
            return course.model(network=network, history=history)

        training = Training(
            weights.flat,
            model_from,
            scored,
            validation_rows=int(scored[held_out].sum()),
            rows_per_slice=descent.windows_per_slice,
            most_epochs=given(self.epochs, automatic.epochs(shape, windows, updates, len(held_out) > 0)),
            measure="cross-entropy" if course.lesson.classes else "rmse",
            keep_best=len(held_out) > 0,
            patience=given(self.n_iter_no_change, automatic.patience(updates)),
            tolerance=_TOLERANCE,
            as_error=course.as_error,
        )
        loss = yield from training.through(chosen[:_SAMPLE_WINDOWS], descent.measure)
        while True:
            yield training.record(loss, (yield from training.through(held_out, descent.measure)))
            if training.ending != "unfinished" or automatic.is_learnt(training, course, loss):
                break
            descent.rate = pace.rate * automatic.slowing(training)
            descent.draw_dropout(rng)
            if course.forgetting:
                course.forgetting.again(rng)
            rng.shuffle(chosen)
            loss = yield from training.through(chosen, descent.learn)
        return training.result("nothing left to learn" if training.ending == "unfinished" else None)

    def _course(self, data: Sequences | Series) -> Pauses[Course]:
        if isinstance(data, Series):
            period = given(self.period, data.period)
            return (yield from courses.forecasting_numbers(data, period if period > 1 else 0))
        if data.tags is None:
            return (yield from courses.forecasting_symbols(data, self.spelling))
        return (yield from courses.tagging(data, data.tags, self.spelling))

    def _shape(self, course: Course) -> Shape:
        return Shape(
            cell=self.cell,
            units=given(self.units, automatic.units(course)),
            directions=2 if course.tags and self.bidirectional else 1,
            inputs=EMBEDDING if course.lexicon else course.lesson.inputs.numbers.shape[1],
            table_rows=course.lexicon.rows if course.lexicon else 0,
            outputs=course.lesson.classes or 1,
        )

    def _pace(self, course: Course, shape: Shape, scored: np.ndarray) -> Pace:
        batch_size = min(given(self.batch_size, automatic.batch_size(scored)), len(scored))
        return Pace(
            batch_size=batch_size,
            rate=given(self.learning_rate_init, automatic.learning_rate(shape)),
            alpha=given(self.alpha, automatic.alpha(course, batch_size / len(scored))),
            dropout=given(self.dropout, automatic.dropout(course)),
            clip=self.clip,
            rate_shares=automatic.rate_shares(course),
        )


def _scored(windows: np.ndarray, course: Course) -> tuple[np.ndarray, np.ndarray]:
    """The windows that have something to learn from, and how many such tokens each has."""
    totals = np.append(0, course.lesson.weights.cumsum(dtype=float))
    scored = totals[windows[:, END_ANSWERED]] - totals[windows[:, FIRST_ANSWERED]]
    return windows[scored > 0], scored[scored > 0]
