"""Training and test error against one setting, or against the number of rows."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Steps, finish
from fivetribes.errors import InputError
from fivetribes.evaluation.check import Check
from fivetribes.evaluation.scores import Metric, metric_named
from fivetribes.evaluation.tuning.knobs import Knob, knob_named
from fivetribes.evaluation.tuning.space import grid, space_for
from fivetribes.evaluation.tuning.trials import Bench, Trial, ranked
from fivetribes.running.fit import plan, split_keywords
from fivetribes.running.run import Run
from fivetribes.words import counted

_FOLDS = 5
_SIZES = 8
_FEWEST_ROWS = 5


@dataclass(eq=False)
class Curve:
    """`steps()` fills in the points, which are trials. `run` gives the data, the settings and the folds."""

    run: Run
    knob: Knob | None  # None for a learning curve
    metric: Metric
    points: list[Trial] = field(default_factory=list)

    @classmethod
    def planned(cls, run: Run, name: str | None, values: Any = None, metric: str | None = None) -> "Curve":
        """Against the named setting, or against the number of rows if `name` is None."""
        if run.task.scoring is None:
            raise InputError(f"{run.plugin.title} does not predict, so it has no error to plot.")
        if run.test is not None:
            raise InputError("A curve is for choosing settings, which would spoil a test file. Use folds.")
        run = replace(run, check=run.check or Check.default_for(len(run.source), _FOLDS))
        classify = run.task.name == "classification"
        aim = metric_named(metric or ("error" if classify else None), classify)
        if name is None:
            return cls(run, None, aim)
        knob = knob_named(name, run.learner)
        if not knob.is_numeric:
            raise InputError(
                f"“{knob.title}” is not a number, so it has no curve. Tuning can try its values."
            )
        settings = grid(run.learner, space_for(run.learner, {name: values}))
        curve = cls(run, knob, aim, [Trial(each) for each in settings if each[knob.name] is not None])
        if not curve.points:
            raise InputError(f"Give numbers to try for “{knob.title}”.")
        curve.points.sort(key=curve.x)
        return curve

    def steps(self) -> Steps[None]:
        run = self.run
        run.arrange()
        if self.knob is None:
            rows = np.mean([len(split.training) for split in run.splits[:100]])
            fewest = min(rows, max(_FEWEST_ROWS, 2 * len(run.classes), rows / 100))
            sizes = np.unique(np.linspace(fewest**0.5, rows**0.5, _SIZES) ** 2 // 1)[:-1]
            self.points = [Trial({}, share) for share in [*(sizes / rows).tolist(), 1.0]]
        bench = Bench(run.learner, run.dataset, run.splits, self.metric, with_training=True)
        yield from bench.trying(self.points, "Trying sizes" if self.knob is None else "Trying values")

    @property
    def x_title(self) -> str:
        return "Training rows" if self.knob is None else self.knob.title

    def x(self, point: Trial) -> float:
        if self.knob is None:
            return point.rows
        value = point.values[self.knob.name]
        return sum(value) if isinstance(value, tuple) else value

    def spell_x(self, point: Trial) -> str:
        return f"{point.rows:,}" if self.knob is None else self.knob.spell(point.values[self.knob.name])

    @property
    def best(self) -> Trial | None:
        """So far."""
        return next(iter(ranked(self.points, self.metric)), None)

    def reading(self) -> list[str]:
        """What the points so far say, the main thing first."""
        scored, best, metric = [point for point in self.points if point.scored], self.best, self.metric
        if best is None:
            return []

        def noise(point: Trial) -> float:
            return float(np.nan_to_num(point.spread)) / len(self.run.splits) ** 0.5

        def lead(better: float, worse: float) -> float:
            return metric.sign * (better - worse)

        if self.knob is None:
            last, earlier = scored[-1], scored[len(scored) * 5 // 8 - 1]
            rising = lead(last.score, earlier.score) > max(noise(last), 0.01 * abs(last.score))
            said = ["More rows would probably help" if rising else "More rows would help little"]
            said.append(
                f"{metric.title} goes from {metric.spell(earlier.score)} with {counted(earlier.rows, 'row')} "
                f"to {metric.spell(last.score)} with {last.rows:,}. "
                f"On training rows it is {metric.spell(last.training)}."
            )
            return said
        said = [f"Best at {self.knob.title}: {self.spell_x(best)}"]
        worse = [point for point in scored if lead(best.score, point.score) > max(noise(best), noise(point))]
        for verb, why, points in (
            (
                "underfits",
                "is worse on training rows too",
                [p for p in worse if lead(best.training, p.training) > 0],
            ),
            (
                "overfits",
                "is no worse on training rows, but worse on unseen ones",
                [p for p in worse if lead(best.training, p.training) <= 0],
            ),
        ):
            if points:
                worst = ranked(points, metric)[-1]
                said.append(f"At {self.spell_x(worst)} it {verb}: it {why}.")
        if not worse:
            said.append("The other values are about as good.")
        return said

    def report(self) -> dict[str, Any]:
        """What `fivetribes curve --json` prints."""
        return {
            "algorithm": self.run.plugin.id,
            "parameter": self.knob and self.knob.name,
            "metric": self.metric.key,
            "notes": self.run.notes,
            "points": [point.report() for point in self.points],
            "best": self.best and self.best.report(),
        }


def validation_curve(
    algorithm: str, data: Any, parameter: str, values: Any = None, /, **keywords: Any
) -> Curve:
    """Scores against a numeric parameter. Takes `metric`, and the keywords of `fit`."""
    return _finished(algorithm, data, parameter, values, keywords)


def learning_curve(algorithm: str, data: Any, /, **keywords: Any) -> Curve:
    """Scores against the number of training rows. Takes `metric`, and the keywords of `fit`."""
    return _finished(algorithm, data, None, None, keywords)


def _finished(algorithm: str, data: Any, name: str | None, values: Any, keywords: dict[str, Any]) -> Curve:
    metric = keywords.pop("metric", None)
    parameters, options = split_keywords(keywords)
    curve = Curve.planned(plan(algorithm, data, parameters, **options), name, values, metric)
    finish(curve.steps())
    return curve
