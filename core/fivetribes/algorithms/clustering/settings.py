"""Parameters that several clusterers have."""

from typing import Any

from fivetribes.contract.algorithm import Field
from fivetribes.translation import tr


def scale_field() -> Any:
    description = tr("Gives every column the same say. Turn it off where all are in one unit, as on a map.")
    return Field(True, title="Standardise inputs", description=description)
