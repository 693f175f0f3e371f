"""The parameters that both machines share, and what follows from them."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import numpy as np
import pydantic

from fivetribes.algorithms.similarity.svm.examples import Examples, measuring, merging, placing
from fivetribes.algorithms.similarity.svm.model import MOST_CLASSES
from fivetribes.algorithms.similarity.svm.space import MOST_DEGREE, KernelName, Space
from fivetribes.algorithms.similarity.svm.training import Effort
from fivetribes.contract.algorithm import Field, Progress, Steps, Supervised
from fivetribes.contract.pauses import Pauses, quietly
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError, unknown_name
from fivetribes.translation import tr

Positive = Annotated[float, pydantic.Field(gt=0, le=1e100)]

_MANY_ROWS = 1000  # from here on, a linear kernel gets the linear solver
_STIFF = 1e3  # likewise when C × |x|² is above this, where SMO would take millions of iterations


class Settings(Supervised):
    kernel: KernelName = Field(
        "rbf",
        title="Kernel",
        description="How two rows are compared. Linear gives a straight boundary, and RBF any smooth one.",
        labels={"linear": "Linear", "rbf": "RBF (Gaussian)", "poly": "Polynomial", "sigmoid": "Sigmoid"},
    )
    C: float = Field(
        1.0,
        ge=1e-12,
        le=1e12,
        title="Cost of errors (C)",
        description="More follows the training rows closely. Less gives a wider margin and a smoother model.",
        search=[0.1, 1.0, 10.0, 100.0],
    )
    gamma: Positive | Literal["scale", "auto"] = Field(
        "scale",
        title="Gamma",
        description="A larger number makes each row's influence more local. “scale” suits it to the data.",
        shown_when={"kernel": ["rbf", "poly", "sigmoid"]},
        search=["scale", 0.001, 0.01, 0.1, 1.0],
    )
    degree: int = Field(
        3,
        ge=0,
        le=MOST_DEGREE,
        title="Degree",
        description="The highest power of the inputs.",
        shown_when={"kernel": ["poly"]},
    )
    coef0: float = Field(
        0.0,
        ge=-1e6,
        le=1e6,
        title="Constant in the kernel",
        description="Added to the product of two rows. Above 0, a polynomial has its lower powers as well.",
        shown_when={"kernel": ["poly", "sigmoid"]},
    )
    class_weight: Literal["balanced"] | dict[str, Positive] | None = Field(
        None,
        title="Class weights",
        description='“balanced” makes rare classes count as much as common ones. Or write {"yes": 5}.',
        if_none="Equal",
        advanced=True,
    )
    probability: bool = Field(
        True,
        title="Give probabilities",
        description="Calibrate them on rows that are held out for the purpose. The classes stay the same.",
        advanced=True,
    )
    solver: Literal["auto", "smo", "linear"] = Field(
        "auto",
        title="Solver",
        description="Both reach the same answer. The linear solver is far quicker on many rows.",
        labels={"auto": "Automatic", "smo": "SMO", "linear": "Linear"},
        shown_when={"kernel": ["linear"]},
        advanced=True,
    )
    tol: float = Field(
        0.001,
        ge=1e-12,
        le=1,
        title="Tolerance",
        description="It has converged when the optimality gap is below this.",
        advanced=True,
    )
    max_iter: int | None = Field(
        None,
        ge=1,
        le=10**11,
        title="Most iterations",
        description="For each pair of classes. A note says so if they run out.",
        advanced=True,
    )
    cache_size: float = Field(
        200.0,
        gt=0,
        le=16_000,
        title="Kernel cache (MB)",
        description="Memory for kernel values that are needed again. It changes only the speed.",
        advanced=True,
    )
    scale: bool = Field(
        True,
        title="Standardise",
        description="Give each number column, and a number to predict, a mean of 0 and a spread of 1.",
        advanced=True,
    )

    @pydantic.field_validator("max_iter", mode="before")
    @classmethod
    def _no_limit_of_its_own(cls, given: Any) -> Any:
        return None if given == -1 else given

    @pydantic.field_validator("gamma", "class_weight", mode="wrap")
    @classmethod
    def _one_of_several_forms(cls, given: Any, validate: Any, about: pydantic.ValidationInfo) -> Any:
        try:
            return validate({str(k): v for k, v in given.items()} if isinstance(given, Mapping) else given)
        except pydantic.ValidationError:
            if about.field_name == "gamma":
                raise ValueError(tr("give a number above 0, “scale” or “auto”")) from None
            raise ValueError(
                tr("give “balanced”, or weights above 0 by class, such as {example}", example='{"yes": 5}')
            ) from None

    def _arranging(self, data: Dataset, y: np.ndarray) -> Steps[Examples]:
        """The labelled rows. Any unlabelled ones follow them among the points."""
        if data.classes and (classes := np.count_nonzero(np.bincount(data.y))) > MOST_CLASSES:
            raise InputError(
                tr(
                    "“{name}” has {classes:,} classes, and the limit for a support vector machine is "
                    "{most_classes}, since each pair needs its own. Choose another algorithm.",
                    name=data.target.name,
                    classes=classes,
                    most_classes=MOST_CLASSES,
                )
            )
        return quietly(self._arrange(data, y), Progress(stage="Preparing"))

    def _arrange(self, data: Dataset, y: np.ndarray) -> Pauses[Examples]:
        every = data.with_unlabelled()
        means, spread = yield from measuring(every.X, self._counts(every))
        space, points = yield from placing(self._space(means, spread), every.X)
        weights = data.repeats()
        costs = self.C * weights * (self._class_weights(data)[y] if data.classes else 1)
        examples = Examples(space, points, np.arange(len(y)), y, weights, costs)
        # The sigmoid kernel can have several optima, and the order of the rows decides which is found.
        return examples if self.kernel == "sigmoid" else (yield from merging(examples))

    def _space(self, means: np.ndarray, spread: float) -> Space:
        if self.kernel == "linear":
            stretch = 1.0
        elif self.gamma == "scale":
            stretch = 1 / math.sqrt(len(means)) / spread if spread > 1e-300 else 1.0
        else:
            stretch = math.sqrt(1 / len(means) if self.gamma == "auto" else self.gamma)
        # Moving the origin changes nothing for these two, and saves the digits that an offset would take.
        centre = means if self.kernel in ("linear", "rbf") else np.zeros(len(means))
        return Space(kernel=self.kernel, degree=self.degree, coef0=self.coef0, centre=centre, stretch=stretch)

    def _counts(self, data: Dataset) -> np.ndarray | None:
        """scikit-learn ignores row weights in gamma and in balancing, so unscaled runs do too."""
        return data.weights if self.scale else None

    def _class_weights(self, data: Dataset) -> np.ndarray:
        if self.class_weight == "balanced":
            counts = np.bincount(data.y, self._counts(data), len(data.classes))
            return counts.sum() / np.count_nonzero(counts) / np.where(counts > 0, counts, 1)
        found, codes = (
            np.ones(len(data.classes)),
            {_key(name): code for code, name in enumerate(data.classes)},
        )
        for name, weight in (self.class_weight or {}).items():
            if (code := data.classes.index(name) if name in data.classes else codes.get(_key(name))) is None:
                raise unknown_name("class", name, data.classes)
            found[code] = weight
        return found

    def _effort(self, examples: Examples) -> Effort:
        solver: Literal["smo", "linear"] = "smo"
        if self.kernel == "linear" and self.solver != "smo":
            rows, columns = examples.points.shape
            slow_for_smo = rows >= 2 * columns and (rows >= _MANY_ROWS or _stiffness(examples) > _STIFF)
            if self.solver == "linear" or slow_for_smo:
                solver = "linear"
        return Effort(solver, self.tol, self.max_iter, self.cache_size * 2**20)

    def _about(self, data: Dataset) -> dict[str, Any]:
        return {
            "inputs": tuple(feature.name for feature in data.features),
            "target": data.target,
            "C": self.C,
        }


def _key(name: str) -> str:
    """What the class 1 shares with "1.0", and True with "true"."""
    return name.casefold().removesuffix(".0")


def _stiffness(examples: Examples) -> float:
    return float(examples.costs.max() * examples.space.with_themselves(examples.points).mean())
