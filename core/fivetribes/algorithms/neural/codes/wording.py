"""Sentences about a network's reconstruction error."""

from fivetribes.algorithms.neural.history import History
from fivetribes.translation import tr
from fivetribes.words import short_number


def errors_line(history: History) -> list[str]:
    """None before the first epoch."""
    if not len(history.training):
        return []
    kept, epochs = history.kept_epoch, history.epochs
    error = short_number(history.training[kept], 3)
    if not history.validation_rows:
        return [
            tr(
                "After epoch {kept:,} of {epochs:,}, the reconstruction error (RMSE) was {error}.",
                kept=kept,
                epochs=epochs,
                error=error,
            )
        ]
    other = short_number(history.validation[kept], 3)
    return [
        tr(
            "After epoch {kept:,} of {epochs:,}, the reconstruction error (RMSE) was {error} on training "
            "rows and {other} on validation rows.",
            kept=kept,
            epochs=epochs,
            error=error,
            other=other,
        )
    ]
