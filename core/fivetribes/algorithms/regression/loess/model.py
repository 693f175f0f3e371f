"""A LOESS model is its rows: each prediction is a fresh local fit, or is read off a grid of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from rich.cells import cell_len

from fivetribes.algorithms.regression.loess.axes import Axis
from fivetribes.algorithms.regression.loess.grid import Grid
from fivetribes.algorithms.regression.loess.smoother import MOST_INPUTS, Smoother
from fivetribes.algorithms.regression.smoothing import done
from fivetribes.contract.algorithm import Progress, Steps, finish
from fivetribes.contract.model import Feature, Model
from fivetribes.contract.pauses import Pauses, relayed
from fivetribes.contract.soundness import finite, is_array, require, within
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, flush_right, joined, listed, percent, short_number

_PRODUCTS_PER_WORK = 8
_ROWS_PRINTED = 9


class LocalFits(Model):
    axes: tuple[Axis, ...]
    offered: int  # inputs that varied
    target: str
    unit: float
    mean: float  # the smoother's `y` is the target in that unit, less this
    smoother: Smoother
    box: np.ndarray  # the least and the greatest position along each axis
    left_out: int  # rows with a gap in every input
    grid: Grid | None = None
    fitted: np.ndarray | None = None  # at the smoother's rows, once a pass is complete
    rounds: int = 0  # of weighing outliers, so far
    limit: float | None = None  # the residual at which a row's weight fell to zero
    traced: float = 1.0  # the share of the current pass that is done
    sampled: bool = False  # the smoother holds only a sample of the rows

    def predict(self, X: np.ndarray) -> np.ndarray:
        return finish(self.answering(X, False))[0]

    def answering(self, X: np.ndarray, probabilities: bool) -> Steps[tuple[np.ndarray, None]]:
        points = np.array([axis.normalised(X[:, axis.source]) for axis in self.axes])
        values = yield from relayed(self.smoothing(points), lambda _: Progress(stage="Predicting"))
        values[np.isnan(X[:, [axis.source for axis in self.axes]]).all(axis=1)] = 0
        return self.original(values), None

    def smoothing(self, points: np.ndarray) -> Pauses[np.ndarray]:
        """Outside the rows' range it goes straight on from the edge, since a parabola would run away."""
        inside = points.clip(self.box[:, :1], self.box[:, 1:])
        if self.grid is not None:
            return self.grid.values(inside, points - inside)
        own, values, new = self.smoother.points, np.empty(points.shape[1]), np.arange(points.shape[1])
        if self.fitted is not None:
            rows = own[0, :-1].searchsorted(points[0])
            values, new = self.fitted[rows], np.flatnonzero((own[:, rows] != points).any(axis=0))
        polynomials = (yield from self.smoother.fitting(inside[:, new].T)).polynomials.T
        slopes = polynomials[1 : 1 + len(own)]
        values[new] = polynomials[0] + (slopes * (points - inside)[:, new]).sum(axis=0)
        return values

    def original(self, values: np.ndarray) -> np.ndarray:
        return (values + self.mean) * self.unit

    def work_per_row(self) -> int:
        work = self.smoother.work if self.grid is None else self.grid.work
        return int(_PRODUCTS_PER_WORK * work)

    @property
    def outliers(self) -> int:
        return int(np.count_nonzero(self.smoother.weights == 0))

    def summary(self) -> dict[str, Any]:
        return {
            "inputs": [axis.name for axis in self.axes],
            "rows": len(self.smoother.y),
            "neighbours": round(self.smoother.needed),
            "robust_iterations": self.rounds,
            "outliers": self.outliers,
            "surface": "direct" if self.grid is None else "interpolated",
        }

    def caption(self) -> str:
        if self.rounds:
            return counted(self.outliers, "outlier")
        return tr("{rows} in a window", rows=counted(round(self.smoother.needed), "row"))

    def text(self) -> str:
        smoother, axis = self.smoother, self.axes[0]
        shape, share = (
            (tr_in("straight", "line"), tr("parabola"))[smoother.degree - 1],
            smoother.needed / smoother.counts.sum(),
        )
        lines = [
            tr("{target} against {axes}", target=self.target, axes=joined(each.name for each in self.axes)),
            tr(
                "A {shape} is fitted to the nearest {rows} ({share}) at each point.",
                shape=shape,
                rows=counted(round(smoother.needed), "row"),
                share=percent(round(share, 6)),
            ),
        ]
        if self.limit is not None:
            lines.append(
                tr(
                    "After {rounds}, {rows} more than {limit} from the fit had no weight.",
                    rounds=counted(self.rounds, "robust round"),
                    rows=counted(self.outliers, "row"),
                    limit=short_number(self.limit * self.unit),
                )
            )
        points = np.zeros((len(self.axes), _ROWS_PRINTED))
        points[0] = np.linspace(self.box[0, 0], self.box[0, 1], _ROWS_PRINTED)
        columns = [
            [name, *(short_number(value, 6) for value in values)]
            for name, values in (
                (axis.name, axis.original(points[0])),
                (self.target, self.original(done(self.smoothing(points)))),
            )
        ]
        widths = [max(map(cell_len, column)) + 2 for column in columns]
        lines += [""] + [tr("With the other inputs at their means:")] * (len(self.axes) > 1)
        return "\n".join(lines + [flush_right(cells, widths) for cells in zip(*columns, strict=True)])

    def notes(self) -> list[str]:
        notes, names = [], listed(axis.name for axis in self.axes)
        if self.offered > MOST_INPUTS:
            notes.append(
                tr(
                    "LOESS takes up to four inputs, so of {offered:,} it uses only {names}. "
                    "To choose for yourself, ignore the other columns.",
                    offered=self.offered,
                    names=names,
                )
            )
        if not self.offered:
            notes.append(tr("No input varies, so every row is given the same answer."))
        if self.left_out:
            notes.append(
                tr(
                    "Left out {rows} with no value for {names}.",
                    rows=counted(self.left_out, "row"),
                    names=names,
                )
            )
        if self.sampled:
            notes.append(
                tr("It was stopped early, so it uses a sample of {count:,} rows.", count=len(self.smoother.y))
            )
        return notes

    def verify(self) -> None:
        inputs, rows = self.smoother.points.shape
        sound = len(self.axes) == inputs and is_array(self.box, np.float64, inputs, 2)
        require(sound and within(self.box, -1e61, 1e61), "its inputs are garbled")
        sound = is_array(self.fitted, np.float64, rows) and within(self.traced, 0, 1.001)
        require(sound and finite(self.fitted, self.unit, self.mean, self.limit), "its fit is garbled")
        if self.grid is not None:
            self.grid.verify_for(self.smoother)

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        require(all(within(axis.source, 0, len(features)) for axis in self.axes), "it reads an unknown input")
        require(target.categories is None, "it predicts a number, not a class")
