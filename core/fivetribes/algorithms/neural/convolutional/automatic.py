"""What "Automatic" means for each setting."""

import math

from fivetribes.algorithms.neural import automatic
from fivetribes.algorithms.neural.convolutional.design import Design, poolings
from fivetribes.data.pixels import Shape

ALPHA = 0.003
_FILTERS = (16, 32, 32, 64, 64, 64)
_LARGEST_BATCH, _SMALLEST_BATCH, _BATCHES = 32, 8, 8
_LEAST_ROWS_TO_SET_ASIDE = 3000
_FEWEST_EPOCHS, _MOST_EPOCHS = 10, 100
_FEWEST_UPDATES, _MOST_UPDATES, _PRODUCTS_PER_FIT = 400, 1500, 1e11
_JITTER_STARTS, _JITTER_ENDS, _JITTER_FADES = 0.15, 0.8, 0.3  # as shares of the epochs
_PRODUCTS_PER_SLICE = 450_000_000  # forwards; with the way back, 10 ms on a fast processor
_UPDATE_COST = 10  # of one weight, in products


def filters(shape: Shape, pool: int) -> tuple[int, ...]:
    """Two layers, or as many as it takes to pool the picture small."""
    return _FILTERS[: max(2, poolings(shape, pool))]


def validation_fraction(rows: int) -> float:
    """None from a small collection, where each picture is worth more than stopping early is."""
    return automatic.validation_fraction(rows) if rows >= _LEAST_ROWS_TO_SET_ASIDE else 0.0


def batch_size(rows: int) -> int:
    """Equal batches, since a last one of a picture or two would be a noisy step."""
    wanted = min(max(_SMALLEST_BATCH, rows // _BATCHES), _LARGEST_BATCH)
    return math.ceil(rows / math.ceil(rows / wanted))


def epochs(design: Design, rows: int, batch: int) -> int:
    """Enough for a number of updates, which is lower where large pictures make each one slow."""
    updates = min(_MOST_UPDATES, max(_FEWEST_UPDATES, _PRODUCTS_PER_FIT / (design.products * batch)))
    return min(max(_FEWEST_EPOCHS, math.ceil(updates * batch / rows)), _MOST_EPOCHS)


def learning_rate(solver: str, batch: int) -> float:
    return (0.004 if solver == "adam" else 0.03) * math.sqrt(min(1, batch / _LARGEST_BATCH))


def rate_share(done: float) -> float:
    """Half a cosine wave, from the whole rate at the start to none at the end."""
    return (1 + math.cos(math.pi * done)) / 2


def jitter_share(done: float) -> float:
    """None at the start or the end, so that classes that do depend on a small shift are still learnt."""
    return min(1.0, (_JITTER_ENDS - done) / _JITTER_FADES) if _JITTER_STARTS < done < _JITTER_ENDS else 0.0


def rows_per_slice(design: Design, batch: int) -> int:
    rows = int(_PRODUCTS_PER_SLICE / (design.effort + _UPDATE_COST * design.weight_count / batch))
    return rows - rows % batch if rows >= batch else max(1, rows)
