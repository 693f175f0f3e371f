"""Which of a network's units and weights to draw when there is no room for all."""

from dataclasses import dataclass

import numpy as np

from fivetribes.algorithms.neural.models import DenseModel, NetworkModel, counted_units
from fivetribes.translation import tr, tr_in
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
    if column.layer in (0, len(model.weights)):
        whole = counted(size, "output" if column.layer else "input")
    elif brief or not isinstance(model, NetworkModel):
        whole = f"{size:,}"
    else:
        whole = counted_units(size, model.activation)
    shown = len(column.units)
    return tr_in("units drawn", "{shown} of {whole}", shown=shown, whole=whole) if shown < size else whole


def unit_name(model: DenseModel, layer: int, unit: int) -> str:
    if layer == 0:
        return model.inputs[unit]
    if layer == len(model.weights):
        return model.outputs[unit]
    deep = len(model.weights) > 2
    return tr("unit {unit} of layer {layer}" if deep else "unit {unit}", unit=unit + 1, layer=layer)


def describe_unit(model: DenseModel, layer: int, unit: int) -> str:
    """Its name and its largest weights: those that leave an input, or enter any other unit."""
    lines = [unit_name(model, layer, unit)]
    if layer:
        weights, other = model.weights[layer - 1][:-1, unit], layer - 1
        lines.append(tr("bias {bias}", bias=short_number(model.weights[layer - 1][-1, unit], 3)))
    else:
        weights, other = model.weights[0][unit], 1
    for index in np.argsort(-np.abs(weights))[:_WEIGHTS_LISTED]:
        weight, name = f"{weights[index]:+.3g}", unit_name(model, other, index)
        lines.append(tr("{weight} from {unit}" if layer else "{weight} to {unit}", weight=weight, unit=name))
    if len(weights) > _WEIGHTS_LISTED:
        lines.append(tr("and {weights}", weights=counted(len(weights) - _WEIGHTS_LISTED, "smaller weight")))
    return "\n".join(lines)
