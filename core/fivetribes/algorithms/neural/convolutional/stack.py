"""A whole network in flat arrays, so that one compiled kernel serves any depth."""

import math
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.neural import layers
from fivetribes.algorithms.neural.convolutional.convolution import Convolution
from fivetribes.algorithms.neural.convolutional.design import Design, Stage
from fivetribes.algorithms.neural.convolutional.winners import PIECES_AT_ONCE, WINDOWS_AT_ONCE
from fivetribes.algorithms.neural.layers import Gradient, Layers
from fivetribes.algorithms.neural.products import LANES, whole_lanes
from fivetribes.contract.kernels import kernel
from fivetribes.contract.primitives.alignment import aligned

_MOST_BLOCK_VALUES = 200_000  # what a block of pictures leaves for the backward pass should fit the cache
_PARTS = Convolution._fields


class Stack(NamedTuple):
    """The convolutional layers."""

    spans: np.ndarray  # for each layer and each of its parts: the start in `memory`, the rows and the columns
    memory: np.ndarray


class Network(NamedTuple):
    stack: Stack
    dense: Layers
    gradient: Gradient  # of the dense layers
    weights: np.ndarray  # those of every layer, the convolutions' first
    slopes: np.ndarray  # ∂loss/∂weights


@kernel
def layer_of(stack: Stack, layer: int) -> Convolution:
    parts = []
    for span in stack.spans[layer]:
        parts.append(stack.memory[span[0] : span[0] + span[1] * span[2]].reshape((span[1], span[2])))
    weights, slopes, turned, turned_slopes, frame, delta_frame, sums = parts[:7]
    outputs, deltas, inputs, earlier, winners, won_deltas = parts[7:13]
    won_corners, lines, windows, offsets, pieces, order = [part[0].view(np.int32) for part in parts[13:]]
    return Convolution(
        weights,
        slopes,
        turned,
        turned_slopes,
        frame,
        delta_frame,
        sums,
        outputs,
        deltas,
        inputs,
        earlier,
        winners.view(np.int32),
        won_deltas[0],
        won_corners,
        lines,
        windows,
        offsets,
        pieces,
        order,
    )


def empty_network(design: Design, most_pictures: int) -> Network:
    kept = sum(math.prod(stage.output) for stage in design.stages)
    dense = layers.empty_layers(design.dense, "relu", min(most_pictures, _MOST_BLOCK_VALUES // kept))
    depths = [design.stages[0].channels, *(whole_lanes(stage.channels) for stage in design.stages[1:])]
    tables = [_tables(*each) for each in zip(design.stages, depths, strict=True)]
    spans, end = np.zeros((len(tables), len(_PARTS), 3), np.int64), 0
    shapes = [_shapes(*each, dense.block) for each in zip(design.stages, depths, tables, strict=True)]
    for part, name in enumerate(_PARTS):
        for layer, shape in enumerate(each[name] for each in shapes):
            if layer and name in ("inputs", "earlier"):
                spans[layer, part] = spans[
                    layer - 1, _PARTS.index("outputs" if name == "inputs" else "deltas")
                ]
            else:
                spans[layer, part] = end, *shape
                end += whole_lanes(math.prod(shape))
        end += len(dense.weights) if name in ("weights", "slopes") else 0  # the dense layers' follow these
    stack, count = Stack(spans, aligned(np.float32, end)), spans[0, _PARTS.index("slopes"), 0]
    for layer, table in enumerate(tables):
        convolution = layer_of(stack, layer)
        convolution.frame[-1] = 1
        for name, values in table.items():
            getattr(convolution, name)[:] = values
    weights, slopes = stack.memory[:count], stack.memory[count : 2 * count]
    own = slice(count - len(dense.weights), count)
    gradient = layers.empty_gradient(dense)._replace(weights=slopes[own])
    return Network(stack, dense._replace(weights=weights[own]), gradient, weights, slopes)


def matrices(network: Network, design: Design, flat: np.ndarray) -> list[np.ndarray]:
    """Views, without padding, of anything laid out as the weights are: (inputs + 1) by units, per layer."""
    spans = zip(network.stack.spans[:, _PARTS.index("weights")], design.stages, strict=True)
    filters = [
        flat[first : first + rows * width].reshape(rows, width)[:, : stage.filters]
        for (first, rows, width), stage in spans
    ]
    return filters + layers.matrices(network.dense, flat[-len(network.dense.weights) :])


def _plane(stage: Stage) -> tuple[int, int]:
    """With a border of zeros, so that a patch can be centred on any pixel."""
    return stage.height + stage.side - 1, stage.width + stage.side - 1


def _tables(stage: Stage, depth: int) -> dict[str, np.ndarray]:
    """Those of a `Convolution` whose inputs have `depth` values to a pixel, padding included."""
    spots = depth * np.arange(math.prod(_plane(stage))).reshape(_plane(stage))
    corners, (height, width, _), pool = spots[: stage.height, : stage.width], stage.output, stage.pool
    overhung = np.pad(corners, [(0, -stage.height % pool), (0, -stage.width % pool)], "edge")
    patch, channels, border = spots[: stage.side, : stage.side], np.arange(stage.channels), stage.side // 2
    pieces = np.add.outer(patch, np.arange(0, depth, LANES)).ravel()
    return {
        "lines": spots[border : border + stage.height, border],
        "windows": overhung.reshape(height, pool, width, pool).transpose(1, 3, 0, 2).ravel(),
        "offsets": np.append(np.add.outer(channels, patch), depth * spots.size),
        "pieces": np.pad(pieces, (0, -len(pieces) % PIECES_AT_ONCE)),  # the spare ones have weights of zero
        "order": np.add.outer(channels, depth * np.arange(patch.size)).ravel(),
    }


def _shapes(
    stage: Stage, depth: int, tables: dict[str, np.ndarray], block: int
) -> dict[str, tuple[int, int]]:
    windows, lanes, frame = (
        len(tables["windows"]),
        whole_lanes(stage.filters),
        depth * math.prod(_plane(stage)),
    )
    return {
        **dict.fromkeys(("weights", "slopes"), (stage.fan_in + 1, lanes)),
        **dict.fromkeys(("turned", "turned_slopes"), (stage.filters, LANES * len(tables["pieces"]))),
        "frame": (2, frame),
        "delta_frame": (1, frame),
        "sums": (windows, lanes),
        **dict.fromkeys(("outputs", "deltas", "winners"), (block, windows // stage.pool**2 * lanes)),
        "inputs": (block, stage.height * stage.width * depth),
        "earlier": (0, 0),
        **dict.fromkeys(("won_deltas", "won_corners"), (1, WINDOWS_AT_ONCE)),
        **{name: (1, len(table)) for name, table in tables.items()},
    }
