"""Replacing the inputs with the codes that another algorithm learns for the rows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.contract.discovery import installed
from fivetribes.contract.loading import algorithm_class
from fivetribes.contract.mistakes import kept_to_contract
from fivetribes.contract.model import Feature, Record
from fivetribes.contract.representation import Representation
from fivetribes.data.dataset import NO_TARGET, Dataset
from fivetribes.data.preparation.recipe import Coder
from fivetribes.data.preparation.representing import code_names, require_representation


class Codes(Record):
    algorithm: str  # its id
    model: Representation

    @classmethod
    def made_near(cls, fields: Mapping[str, Any]) -> str:
        return algorithm_class(installed().find(str(fields["algorithm"]))).__module__

    @property
    def features(self) -> tuple[Feature, ...]:
        return tuple(Feature(name=name) for name in code_names(self.model.code_size))


def learning_codes(coder: Coder, data: Dataset, rng: np.random.Generator) -> Steps[Codes]:
    """From prepared rows, whose target it is not shown."""
    weights = data.weights if coder.parameters.accepts.weights else None
    hidden = replace(data, y=np.full(len(data), -1), target=NO_TARGET, weights=weights, unlabelled=None)
    model = yield from kept_to_contract(coder.parameters, hidden, rng)
    return Codes(algorithm=coder.id, model=require_representation(model, hidden))
