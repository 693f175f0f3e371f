"""Which of a network's units and weights to draw when there is no room for all."""

from dataclasses import dataclass

import numpy as np

from fivetribes.algorithms.neural.models import ACTIVATION_NAMES, DenseModel, NetworkModel
from fivetribes.words import counted, short_number

_WEIGHTS_LISTED = 6


@dataclass(frozen=True, eq=False)
class Column:
    layer: int  # 0 is the inputs
    units: np.ndarray  # those on show, in their own order
    weights: np.ndarray | None  # from the units of the column before; None where layers are left out between


def columns_of(model: DenseModel, most_units: int, most_layers: int) -> list[Column]:
    """The units with the largest weights, in the first layers and the last."""
    last = len(model.weights)
    columns: list[Column] = []
    for layer in [*range(min(last, most_layers - 1)), last]:
        units = np.sort(np.argsort(-_strengths(model, layer), kind="stable")[:most_units])
        joined = bool(columns) and columns[-1].layer == layer - 1
        weights = model.weights[layer - 1][np.ix_(columns[-1].units, units)] if joined else None
        columns.append(Column(layer, units, weights))
    return columns


def _strengths(model: DenseModel, layer: int) -> np.ndarray:
    """The squared size of the weights that leave each unit. Outputs keep the classes' order."""
    if layer == len(model.weights):
        return np.zeros(model.sizes[-1])
    leaving = model.weights[layer][:-1]
    return np.einsum("ij,ij->i", leaving, leaving)


def heading(model: DenseModel, column: Column, brief: bool) -> str:
    """Such as "12 of 100 ReLU units"."""
    size = model.sizes[column.layer]
    part = f"{len(column.units)} of " if len(column.units) < size else ""
    if column.layer in (0, len(model.weights)):
        return part + counted(size, "output" if column.layer else "input")
    if brief or not isinstance(model, NetworkModel):
        return f"{part}{size:,}"
    return part + counted(size, f"{ACTIVATION_NAMES[model.activation]} unit")


def unit_name(model: DenseModel, layer: int, unit: int) -> str:
    if layer == 0:
        return model.inputs[unit]
    if layer == len(model.weights):
        return model.outputs[unit]
    return f"unit {unit + 1}" + (f" of layer {layer}" if len(model.weights) > 2 else "")


def describe_unit(model: DenseModel, layer: int, unit: int) -> str:
    """Its name and its largest weights: those that leave an input, or enter any other unit."""
    lines = [unit_name(model, layer, unit)]
    if layer:
        weights, direction, other = model.weights[layer - 1][:-1, unit], "from", layer - 1
        lines.append(f"bias {short_number(model.weights[layer - 1][-1, unit], 3)}")
    else:
        weights, direction, other = model.weights[0][unit], "to", 1
    for index in np.argsort(-np.abs(weights))[:_WEIGHTS_LISTED]:
        lines.append(f"{weights[index]:+.3g} {direction} {unit_name(model, other, index)}")
    if len(weights) > _WEIGHTS_LISTED:
        lines.append(f"and {counted(len(weights) - _WEIGHTS_LISTED, 'smaller weight')}")
    return "\n".join(lines)
