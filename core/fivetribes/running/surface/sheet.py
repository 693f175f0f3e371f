"""A model's answers on a grid over a plane."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.data.preparation import Preparation
from fivetribes.evaluation.learner import Fitted
from fivetribes.running.run import Run
from fivetribes.running.surface.plane import Plane

_MOST_VALUES = 8_000_000  # in a grid's prepared rows, or in its probabilities
_MOST_ALONG_A_LINE = 800
_PIXELS_FOR_CATEGORIES = 400  # so that their edges stay sharp when drawn


@dataclass(frozen=True, eq=False)
class Sheet:
    plane: Plane
    model: Any
    across: np.ndarray  # the centres of the cells
    up: np.ndarray  # a curve has one
    X: np.ndarray  # a prepared row for each cell, line by line from the bottom
    predicted: np.ndarray  # a class code or a number for each
    probabilities: np.ndarray | None

    @property
    def run(self) -> Run:
        return self.plane.run

    def laid_out(self, values: np.ndarray) -> np.ndarray:
        """A value for each cell as an image, up by across, that covers the plane evenly."""
        image = np.asarray(values).reshape(len(self.up), len(self.across), *np.shape(values)[1:])
        for axis, scale in zip((1, 0), self.plane.scales, strict=False):
            if scale.codes is not None:
                image = image.repeat(_PIXELS_FOR_CATEGORIES // len(scale.codes), axis)
        return image


def most_cells(plane: Plane) -> int:
    """Beyond this, a grid would be no finer or would take too much memory."""
    data, coded = plane.run.dataset, [len(scale.codes) for scale in plane.scales if scale.codes is not None]
    by_memory = _MOST_VALUES // max(len(data.features), plane.run.preparation.widest, len(data.classes))
    return min(by_memory, math.prod(coded) * _MOST_ALONG_A_LINE ** (len(plane.scales) - len(coded)))


def preparing_places(plane: Plane, places: np.ndarray) -> Steps[np.ndarray]:
    """The prepared row that each place on the plot stands for."""
    return plane.run.preparation.transforming(plane.inputs(places), plane.run.dataset.texts)


def answering(plane: Plane, model: Any, cells: int, pieces: int = 1) -> Steps[Sheet]:
    """With about this many cells. Asking in pieces gives chances to stop a model that offers none."""
    across, up = _centres(plane, cells)
    X = yield from preparing_places(plane, np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2))
    fitted, classes, answers = Fitted(Preparation(), model), len(plane.run.dataset.classes), []
    for piece in np.array_split(X, min(pieces, len(X))):
        answers.append((yield from fitted.answering(np.asanyarray(piece, order="F"), {}, classes)))
        yield Progress()
    predicted, chances = zip(*answers, strict=True)
    probabilities = None if chances[0] is None else np.concatenate(chances)
    return Sheet(plane, model, across, up, X, np.concatenate(predicted), probabilities)


def _centres(plane: Plane, cells: int) -> tuple[np.ndarray, np.ndarray]:
    if plane.is_curve:
        return plane.across.centres(max(2, cells)), np.zeros(1)
    wide = round(math.sqrt(2 * cells)) if plane.up.codes is None else cells // len(plane.up.codes)
    across = plane.across.centres(max(2, wide))
    return across, plane.up.centres(max(2, cells // len(across)))
