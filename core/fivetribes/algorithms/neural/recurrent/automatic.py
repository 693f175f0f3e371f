"""What "Automatic" means for each setting of a recurrent network."""

import math

import numpy as np

from fivetribes.algorithms.neural.recurrent.courses import Course
from fivetribes.algorithms.neural.recurrent.weights import Shape
from fivetribes.algorithms.neural.recurrent.windows import END, FIRST
from fivetribes.algorithms.neural.training import Training

_LEAST_WINDOWS = 60
_LEAST_TOKENS_TO_SET_ASIDE, _MOST_VALIDATION_TOKENS = 100, 20_000
_SHORT_SERIES = 500
_MANY_SYMBOLS = 100
_BUDGET, _TOKEN_COST = 6e10, 4000  # products in all the forward passes, and the other work on a token
_MOST_UPDATES, _BLIND_UPDATES, _PATIENT_UPDATES = 6000, 150, 800
_LEAST_EPOCHS, _LEAST_PATIENCE = 3, 4
_LEARNT_EACH, _LEARNT_IN_ALL = 0.002, 5.0  # cross-entropy


def _has_many_symbols(course: Course) -> bool:
    return course.lexicon is not None and len(course.lexicon.words) > _MANY_SYMBOLS


def stretch(course: Course, look_back: int) -> int:
    """The tokens that a window answers for: fewer in small data, so that there are windows to shuffle."""
    return min(2 * look_back, max(2, len(course.lesson.targets) // _LEAST_WINDOWS))


def units(course: Course) -> int:
    return 64 if course.lexicon else 32 if len(course.lesson.targets) > _SHORT_SERIES else 16


def validation_fraction(scored: np.ndarray) -> float:
    tokens = scored.sum()
    return min(0.1, _MOST_VALIDATION_TOKENS / tokens) if tokens >= _LEAST_TOKENS_TO_SET_ASIDE else 0.0


def batch_size(scored: np.ndarray) -> int:
    """The matrix product works on six rows at a time."""
    return 6 * int(np.clip(min(len(scored) / 60, 40 / scored.mean()), 1, 8))


def learning_rate(shape: Shape) -> float:
    return min(0.01, 0.32 / shape.units) / (2 if shape.cell == "elman" else 1)


def rate_shares(course: Course) -> tuple[float, float, float]:
    """A change to a loop acts again at every step: at the full rate, it wipes out the memory before the
    outputs have found a use for it. Quick outputs find one sooner, but learn tags by heart, mistakes and all.
    """
    return (1.0, 0.03, 1.0) if course.tags else (0.5, 0.03, 3.0)


def alpha(course: Course, batch_share: float) -> float:
    """The same pull in every epoch, so that more data outweighs it. A short series is easily overfitted."""
    if course.lexicon:
        return batch_share
    return batch_share * (3.0 if len(course.lesson.targets) > _SHORT_SERIES else 15.0)


def dropout(course: Course) -> float:
    return (0.5 if course.tags else 0.3) if _has_many_symbols(course) else 0.0


def symbol_spread(course: Course) -> float:
    """A rare word would never shed large random numbers, but a few symbols are told apart sooner by them."""
    return 0.1 if _has_many_symbols(course) else 1.0


def epochs(shape: Shape, windows: np.ndarray, updates: int, validated: bool) -> int:
    """With nothing set aside to say when to stop, it stops early."""
    cost = (shape.products + _TOKEN_COST) * (windows[:, END] - windows[:, FIRST]).sum()
    wanted = (_MOST_UPDATES if validated else _BLIND_UPDATES) / updates
    return max(_LEAST_EPOCHS, int(min(_BUDGET / cost, max(wanted, 20))))


def patience(updates: int) -> int:
    return max(_LEAST_PATIENCE, math.ceil(_PATIENT_UPDATES / updates))


def slowing(training: Training) -> float:
    """The share of the learning rate. Small steps let the weights settle, when stuck or near the end."""
    left = min(1 - training.epoch / training.most_epochs, 1 - training.idle_epochs / training.patience)
    return min(1.0, 2 * left)


def is_learnt(training: Training, course: Course, loss: float) -> bool:
    """A small mean loss is not enough, since the few tokens that need a memory may still be wrong."""
    enough = min(_LEARNT_EACH, _LEARNT_IN_ALL / len(course.lesson.targets))
    return training.keep_best and training.epoch > 0 and bool(course.lesson.classes) and loss < enough
