"""Clustering again and again, to choose how many clusters to ask for."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps, finish
from fivetribes.contract.clustering import Clusterer, Clustering, Criterion
from fivetribes.contract.pauses import quietly
from fivetribes.errors import InputError
from fivetribes.evaluation.clusters.silhouettes import silhouettes
from fivetribes.evaluation.learner import Stream
from fivetribes.evaluation.tuning.knobs import PREPARE, Knob, knob_named, usual_knobs, with_values
from fivetribes.evaluation.tuning.space import Span, choices_for, points
from fivetribes.running.clusters import points_of
from fivetribes.running.fit import plan, split_keywords
from fivetribes.running.run import Run
from fivetribes.translation import tr

USUAL_MOST = 10  # clusters
_WEAK = 0.25  # a silhouette that shows no real groups


@dataclass(frozen=True)
class Point:
    value: Any
    clusters: int = 0
    noise: int = 0
    silhouette: float | None = None
    criterion: float | None = None
    problem: str = ""  # why this value was refused


@dataclass(eq=False)
class Sweep:
    """`steps()` adds a point for each value that lacks one. Each is what a run with that value would give."""

    run: Run
    knob: Knob
    values: list[Any]
    found: dict[Any, Point] = field(default_factory=dict)
    sampled: bool = False  # whether the silhouettes are of a sample

    @classmethod
    def planned(cls, run: Run, name: str | None = None, values: Any = None) -> "Sweep":
        """By default it varies the number of clusters."""
        algorithm, title = run.algorithm, run.plugin.title
        if run.task.encodes:
            raise InputError(
                tr("{title} finds no clusters. Choose it as the learnt codes of one that does.", title=title)
            )
        if not isinstance(algorithm, Clusterer):
            raise InputError(
                tr("{title} finds no clusters. To choose its settings, use tune or curve.", title=title)
            )
        if not (name := name or algorithm.count_parameter):
            example = next((knob.name for knob in usual_knobs(run.learner) if knob.is_numeric), "")
            raise InputError(
                tr(
                    "{title} finds the number of clusters itself. "
                    "Name a parameter to vary, such as {example}.",
                    title=title,
                    example=example,
                )
                if example
                else tr("{title} finds the number of clusters itself. Name a parameter to vary.", title=title)
            )
        knob = knob_named(name, run.learner)
        if knob.kind not in ("whole", "number") or knob.name.startswith(PREPARE):
            raise InputError(
                tr(
                    "A sweep varies one of the algorithm's numbers, and “{title}” is not one.",
                    title=knob.title,
                )
            )
        if not (values is None or values == "") or knob.name != algorithm.count_parameter:
            tried = points(knob, choices_for(knob, values))
        else:
            tried = counts_up_to(max(USUAL_MOST, (knob.current or 0) + 2))
        if not (tried := [value for value in knob.in_order(tried) if value is not None]):
            raise InputError(tr("Give numbers to try for “{title}”.", title=knob.title))
        return cls(run, knob, tried)

    @property
    def points(self) -> list[Point]:
        return [self.found[value] for value in self.values if value in self.found]

    @property
    def complete(self) -> bool:
        return len(self.points) == len(self.values)

    @property
    def criterion(self) -> Criterion | None:
        assert isinstance(self.run.algorithm, Clusterer)
        return self.run.algorithm.criterion

    def settings(self, value: Any) -> dict[str, Any]:
        return self.knob.needs({}) | {self.knob.name: value}

    def steps(self) -> Steps[None]:
        run, prepared = self.run, self.run.prepared
        if prepared is None:
            _, prepared = yield from run.learner.preparing(run.arrange(), [])
        X, model = (yield from points_of(run)).X, run.model if run.learnt else None
        revisable = self.settings(None).keys() <= set(run.algorithm.revisable)
        for value in [value for value in self.values if value not in self.found]:
            progress = Progress(len(self.points), len(self.values), stage="Trying values")
            yield progress
            try:
                learner = with_values(run.learner, self.settings(value))
                model = yield from quietly(learner.fitting(prepared, model if revisable else None), progress)
                assert run.task.judge is not None and isinstance(model, Clustering)
                run.task.judge.verify(model, prepared)
            except InputError as error:
                self.found[value] = Point(value, problem=str(error))
                continue
            widths = yield from quietly(silhouettes(X, model.labels, Stream.JUDGING.of(run.seed)), progress)
            own = self.criterion and model.summary().get(self.criterion.key)
            count, self.sampled = int(np.count_nonzero(model.sizes)), self.sampled or widths.sampled
            self.found[value] = Point(value, count, model.noise, widths.mean if widths else None, own)
        if all(point.problem for point in self.points):
            raise InputError(self.points[0].problem)

    @property
    def best(self) -> Point | None:
        """By a criterion that decides, or else by the silhouette."""
        if not (self.criterion and self.criterion.decides):
            return self._clearest
        rated = {point: point.criterion for point in self.points if point.criterion is not None}
        return min(rated, key=rated.__getitem__, default=None)

    @property
    def _clearest(self) -> Point | None:
        """By the silhouette, with noise rows counted as 0."""
        measured = [(point, point.silhouette) for point in self.points if point.silhouette is not None]
        rated = {point: width * (1 - point.noise / len(self.run.dataset)) for point, width in measured}
        return max(rated, key=rated.__getitem__, default=None)

    @property
    def suggested(self) -> Any:
        return self.best and self.best.value

    def reading(self) -> list[str]:
        """The suggestion, then why and with what doubts."""
        if (best := self.best) is None:
            return [tr("No value gave two clusters or more")]
        edge = [tr("it is the largest value tried, so try larger ones")] * (best.value == self.values[-1])
        return [
            tr("Suggested: {title} = {value}", title=self.knob.title, value=self.knob.spell(best.value)),
            self._why(best),
            *edge,
        ]

    def _why(self, best: Point) -> str:
        if self.criterion and self.criterion.decides:
            criterion = tr(self.criterion.title)
            if (clearest := self._clearest) is None or clearest is best:
                return tr("it has the lowest {criterion}", criterion=criterion)
            other = self.knob.spell(clearest.value)
            return tr(
                "it has the lowest {criterion}, though {other} has the best silhouette",
                criterion=criterion,
                other=other,
            )
        width = f"{best.silhouette or 0:z.2f}"
        width = tr("{width} on a sample", width=width) if self.sampled else width
        if any(point.noise for point in self.points):
            why = tr("it has the best silhouette ({width}) once noise counts against it", width=width)
        else:
            why = tr("it has the best silhouette ({width})", width=width)
        return (
            tr("{why}, but that is low: there may be no clear groups", why=why)
            if (best.silhouette or 0) < _WEAK
            else why
        )

    def report(self) -> dict[str, Any]:
        """What `fivetribes sweep --json` prints."""
        own = self.criterion.key if self.criterion else None
        rows = [asdict(point) | {own: point.criterion} for point in self.points]
        return {
            "algorithm": self.run.plugin.id,
            "parameter": self.knob.name,
            "suggested": self.suggested,
            "sampled": self.sampled,
            "notes": self.run.notes,
            "points": [
                {key: each for key, each in row.items() if key not in (None, "criterion")} for row in rows
            ],
        }


def counts_up_to(most: int) -> list[Any]:
    """Each from 1, or for very many the first few and then a spread."""
    return sorted({*range(1, min(most, USUAL_MOST) + 1), *Span(low=1, high=most, whole=True).points()})


def sweep(
    algorithm: str,
    data: Any,
    /,
    values: Iterable[float] | str | None = None,
    vary: str | None = None,
    **keywords: Any,
) -> Sweep:
    """Try each number of clusters in `values`, or each value of the parameter `vary`, and suggest one.

    The other keywords are as for `fit`.
    """
    parameters, options = split_keywords(algorithm, keywords)
    job = Sweep.planned(plan(algorithm, data, parameters, **options), vary, values)
    finish(job.steps())
    return job
