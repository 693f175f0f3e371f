"""How long to train, and how the learning rate falls meanwhile."""

import math
from typing import Any

from fivetribes.algorithms.neural.settings import MOST_EPOCHS
from fivetribes.contract.algorithm import Field
from fivetribes.errors import InputError
from fivetribes.translation import tr


def epochs() -> Any:
    description = tr("The most passes over the training rows. Automatic is more on small tables.")
    return Field(None, ge=1, le=MOST_EPOCHS, title="Epochs", description=description)


def batch_size(most: int | None) -> Any:
    description = tr("The rows behind each change of the weights.")
    return Field(None, ge=1, le=most, title="Batch size", description=description, advanced=True)


def learning_rate(advanced: bool) -> Any:
    description = tr("The size of each step. It falls away during the second half of the epochs.")
    return Field(None, gt=0, le=1e6, title="Learning rate", description=description, advanced=advanced)


def diverged(rate: float) -> InputError:
    return InputError(
        tr(
            "Training diverged: the weights exploded. Lower the learning rate from {rate:.3g} to "
            "{lower:.3g} or less.",
            rate=rate,
            lower=rate / 10,
        )
    )


def epochs_for(updates: int, rows: int, batch: int, least: int, most: int) -> int:
    """Enough for about this many changes of the weights, so that small tables get more epochs."""
    return min(max(least, math.ceil(updates / math.ceil(rows / batch))), most)


def share_of_rate(epoch: int, epochs: int) -> float:
    """All of it for the first half, then less and less, so that the noise of the batches dies away."""
    return min(1.0, 2 * (1 - epoch / epochs))
