"""What the three algorithms' settings share."""

from collections.abc import Mapping
from typing import Any

from fivetribes.contract.algorithm import Accepts, Field

RAW_DATA = Accepts(missing=True, categories=True, unscaled=True, weights=True)


def scale(penalties: list[str]) -> Any:
    return Field(
        True,
        title="Standardise for the penalty",
        description="Penalise each term as if its spread were 1, so that units do not matter. The "
        "coefficients are in the columns' own units either way.",
        advanced=True,
        shown_when={"penalty": penalties},
    )


def respelt(penalty: Any, synonyms: Mapping[str, str]) -> Any:
    """Statisticians say ridge and lasso, and scikit-learn says l2, l1 and None."""
    return (
        "none" if penalty is None else synonyms.get(penalty, penalty) if isinstance(penalty, str) else penalty
    )
