"""The three things that a recurrent network can be set to learn, each as the same kind of `Course`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from fivetribes.algorithms.neural.recurrent import models
from fivetribes.algorithms.neural.recurrent.gauge import Gauge
from fivetribes.algorithms.neural.recurrent.lexicon import Forgetting, Lexicon, listing
from fivetribes.algorithms.neural.recurrent.sweeping import Lesson
from fivetribes.algorithms.neural.recurrent.weights import MOST_OUTPUTS
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.series import Series
from fivetribes.data.sequences import Sequences, positions_in
from fivetribes.errors import InputError
from fivetribes.translation import tr

_MOST_ANSWERS = MOST_OUTPUTS - 1


@dataclass(frozen=True, eq=False)
class Course:
    lesson: Lesson
    starts: np.ndarray  # of the sequences
    model: Callable[..., models.RecurrentModel]  # given a `network` and a `history`
    as_error: Callable[[float], float] = float
    lexicon: Lexicon | None = None
    forgetting: Forgetting | None = None
    tags: bool = False


def tagging(data: Sequences, tags: np.ndarray, spelling: bool) -> Pauses[Course]:
    if len(data.tag_names) > _MOST_ANSWERS:
        raise InputError(
            tr(
                "There are {count:,} different tags, and the limit is {most_answers:,}. "
                "Check that the right column holds the tags.",
                count=len(data.tag_names),
                most_answers=_MOST_ANSWERS,
            )
        )
    if tags.max() < 0:
        raise InputError(tr("No token has a tag to learn from. Choose another column for the tags."))
    lexicon = yield from _lexicon_of(data, spelling)
    forgetting = Forgetting((yield from lexicon.reading(data, forecast=False)))
    lesson = Lesson(forgetting.inputs, *_floats(tags.clip(0), tags >= 0), len(data.tag_names))
    model = partial(models.RecurrentTagger, answers=data.tag_names, lexicon=lexicon)
    return Course(lesson, data.starts, model, float, lexicon, forgetting, tags=True)


def forecasting_symbols(data: Sequences, spelling: bool) -> Pauses[Course]:
    lexicon = yield from _lexicon_of(data, spelling)
    forgetting = Forgetting((yield from lexicon.reading(data, forecast=True)))
    answers = lexicon.words[:_MOST_ANSWERS]
    codes = np.append(positions_in(data.names, answers), 0)[data.symbols] % (len(answers) + 1)
    lesson = Lesson(forgetting.inputs, *_floats(codes, data.symbols >= 0), len(answers) + 1)
    model = partial(models.RecurrentForecaster, answers=answers, lexicon=lexicon)
    return Course(lesson, data.starts, model, float, lexicon, forgetting)


def forecasting_numbers(data: Series, period: int) -> Pauses[Course]:
    count = len(data.values)
    if period >= count:
        raise InputError(
            tr(
                "A season of {period:,} steps is too long for the {count:,} training values. "
                "Choose a shorter season, or 0 for none.",
                period=period,
                count=count,
            )
        )
    gauge = Gauge.of(data.values, period)
    yield
    inputs = yield from gauge.reading(data.values)
    steps = np.arange(count)
    # The first season has none before it, so it is unlike all that will be forecast.
    scored = (steps < count - 1) & (steps >= (period if count > 1.5 * period + 1 else 0))
    lesson = Lesson(inputs, *_floats(np.roll(gauge.changes(data.values), -1), scored), 0)

    def as_error(loss: float) -> float:
        return gauge.size * gauge.change_spread * math.sqrt(2 * loss)

    return Course(lesson, np.array([0, count]), partial(models.RecurrentSeries, gauge=gauge), as_error)


def _lexicon_of(data: Sequences, spelling: bool) -> Pauses[Lexicon]:
    counts = np.bincount(data.symbols + 1, minlength=len(data.names) + 1)[1:]
    if not counts.any():
        raise InputError(tr("Every symbol is missing. Choose another column for the symbols."))
    return listing(data, counts, spelling)


def _floats(targets: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return targets.astype(np.float32), weights.astype(np.float32)
