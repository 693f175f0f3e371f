"""A run's metrics, step by step, for its curves."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from fivetribes.contract.algorithm import Progress

_MOST_STEPS = 4000


class Step(NamedTuple):
    stage: str
    step: int
    metrics: Mapping[str, float]


@dataclass
class History:
    """Thinned evenly on very long runs. The latest step is always there."""

    steps: list[Step] = field(default_factory=list)
    _stride: int = 1
    _seen: int = 0

    def add(self, progress: Progress) -> None:
        step = Step(
            progress.stage, int(progress.step), {name: float(v) for name, v in progress.metrics.items()}
        )
        if self._seen % self._stride and step.stage == self.steps[-1].stage:
            self.steps[-1] = step
        else:
            self.steps.append(step)
        self._seen += 1
        if len(self.steps) > _MOST_STEPS:
            self.steps, self._stride = self.steps[::2], 2 * self._stride
