"""Sentences about a network's reconstruction error."""

from fivetribes.algorithms.neural.history import History
from fivetribes.words import short_number


def errors_line(history: History) -> list[str]:
    """None before the first epoch."""
    if not len(history.training):
        return []
    kept, epochs = history.kept_epoch, history.epochs
    error = short_number(history.training[kept], 3)
    if not history.validation_rows:
        return [f"After epoch {kept:,} of {epochs:,}, the reconstruction error (RMSE) was {error}."]
    other = short_number(history.validation[kept], 3)
    return [
        f"After epoch {kept:,} of {epochs:,}, the reconstruction error (RMSE) was {error} on training rows "
        f"and {other} on validation rows."
    ]
