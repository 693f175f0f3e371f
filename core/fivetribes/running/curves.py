"""Training and test error against one setting, or against the number of rows."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Steps, finish
from fivetribes.data.timeline import Timeline
from fivetribes.data.tokens import Tokens
from fivetribes.errors import InputError
from fivetribes.evaluation.check import Check
from fivetribes.evaluation.predictions import Predictions, guessed, naive_guess
from fivetribes.evaluation.scores import Metric, metric_among
from fivetribes.evaluation.sequential import naive_predictions
from fivetribes.evaluation.series import beside_baselines
from fivetribes.evaluation.tuning.knobs import Knob, knob_named
from fivetribes.evaluation.tuning.space import choices_for, points
from fivetribes.evaluation.tuning.trials import Bench, Trial, folds_in, ranked
from fivetribes.running.fit import plan, split_keywords
from fivetribes.running.run import Run
from fivetribes.translation import marked, tr, tr_in
from fivetribes.words import counted

_FOLDS = 5
_SIZES = 8
_FEWEST_ROWS = 5
_MOST_FOLDS_MEASURED = 100
_LEAST_GAIN = 0.01  # of the score


@dataclass(eq=False)
class Curve:
    """`steps()` fills in the points, which are trials. `run` gives the data, the settings and the folds."""

    run: Run
    knob: Knob | None  # None for a learning curve
    metric: Metric
    points: list[Trial] = field(default_factory=list)
    baseline: float = np.nan  # what always giving the commonest class, or the mean, scores

    @classmethod
    def planned(cls, run: Run, name: str | None, values: Any = None, metric: str | None = None) -> "Curve":
        """Against the named setting, or against the number of rows if `name` is None.

        A setting that has an effect only under another brings that one with it.
        """
        if run.task.encodes:
            raise InputError(
                tr(
                    "{title} has no curves of its own. Plot those of a learner that its codes feed.",
                    title=run.plugin.title,
                )
            )
        if run.task.unsupervised:
            raise InputError(
                tr("{title} has no error to plot. Use `sweep` to choose a setting.", title=run.plugin.title)
            )
        if run.task.scoring is None:
            raise InputError(
                tr("{title} does not predict, so it has no error to plot.", title=run.plugin.title)
            )
        if run.test is not None:
            raise InputError(
                tr("A curve is for choosing settings, which would spoil a test file. Use folds.")
            )
        run = replace(run, search=None, check=run.check or Check.default_for(run.labelled, _FOLDS))
        aim = metric_among(metric or ("error" if run.metrics[0].is_share else None), run.metrics)
        if name is None:
            return cls(run, None, aim)
        knob = knob_named(name, run.learner)
        if not knob.is_numeric:
            raise InputError(
                tr(
                    "“{title}” is not a number, so it has no curve. Tuning can try its values.",
                    title=knob.title,
                )
            )
        tried = [
            v for v in knob.in_order(points(knob, choices_for(knob, values))) if knob.size(v) is not None
        ]
        if not tried:
            raise InputError(tr("Give numbers to try for “{title}”.", title=knob.title))
        needed = knob.needs({})
        return cls(run, knob, aim, [Trial({knob.name: value} | needed) for value in tried])

    def steps(self) -> Steps[None]:
        run = self.run
        run.arrange()
        data = run.dataset
        everything = Predictions(data.y, data.y, len(data.classes), weights=data.weights)
        if isinstance(data, Tokens):  # its baseline learns words, so it must be scored on unseen ones
            folds = [
                naive_predictions(data.take(s.training).sequences, data.take(s.held))
                for s in run.splits[:_FOLDS]
            ]
            everything = Predictions.joined(folds)
        elif isinstance(data, Timeline):
            later = data.take(np.concatenate([split.held for split in run.splits]))
            everything = beside_baselines(later, later.y)
        self.baseline = self.metric.measure(guessed(everything, naive_guess(data)))
        if self.knob is None:
            rows = np.mean([len(split.training) for split in run.splits[:_MOST_FOLDS_MEASURED]])
            fewest = min(rows, max(_FEWEST_ROWS, 2 * len(run.classes), rows / 100))
            sizes = np.unique((np.linspace(fewest**0.5, rows**0.5, _SIZES) ** 2).round())[:-1]
            self.points = [Trial({}, share) for share in [*(sizes / rows).tolist(), 1.0]]
        bench = Bench(run.learner, data, run.splits, self.metric, with_training=True)
        stage = marked("Trying sizes") if self.knob is None else marked("Trying values")
        yield from bench.trying(self.points, stage, run.executor)

    @property
    def fits(self) -> int:
        """About how many models it learns."""
        assert self.run.check is not None
        return (len(self.points) or _SIZES) * folds_in(self.run.check, self.run.labelled)

    @property
    def complete(self) -> bool:
        return bool(self.points) and all(point.scored or point.problem for point in self.points)

    @property
    def x_title(self) -> str:
        return tr_in("how many", "Training rows") if self.knob is None else self.knob.title

    def x(self, point: Trial) -> float:
        return point.rows if self.knob is None else self.knob.size(point.values[self.knob.name]) or 0

    def spell_x(self, point: Trial) -> str:
        return f"{point.rows:,}" if self.knob is None else self.knob.spell(point.values[self.knob.name])

    @property
    def best(self) -> Trial | None:
        """The value that does best so far. A learning curve has none."""
        return next(iter(ranked(self.points, self.metric)), None) if self.knob else None

    @property
    def notes(self) -> list[str]:
        notes = self.run.own_notes
        if self.knob is not None:
            notes += [
                tr("{condition} The curve sets that.", condition=self.knob.condition(name))
                for name in self.knob.needs({})
            ]
        if failed := [point for point in self.points if point.problem]:
            notes.append(
                tr(
                    "{points} could not be scored. {problem}",
                    points=counted(len(failed), "point"),
                    problem=failed[0].problem,
                )
            )
        return notes

    def reading(self) -> list[str]:
        """What the points so far say, the main thing first."""
        scored, best = [point for point in self.points if point.scored], self.best
        if not scored:
            return []
        return self._on_rows(scored) if best is None else self._on_values(scored, best)

    def _on_rows(self, scored: list[Trial]) -> list[str]:
        last, spell = scored[-1], self.metric.spell
        if len(scored) < 2:
            return [tr("There are too few rows to tell"), self._scores_at(last)]
        half = min(scored[:-1], key=lambda point: abs(point.rows - last.rows / 2))
        return [
            tr("More rows would probably help")
            if self._beats(last, half)
            else tr("More rows would help little"),
            tr(
                "{title} goes from {before} with {rows} to {after} with {all_rows:,}. "
                "On training rows it is {training}, and {naive} gives {baseline}.",
                naive=self.run.task.naive,
                title=self.metric.title,
                before=spell(half.score),
                rows=counted(half.rows, "row"),
                after=spell(last.score),
                all_rows=last.rows,
                training=spell(last.training),
                baseline=spell(self.baseline),
            ),
        ]

    def _on_values(self, scored: list[Trial], best: Trial) -> list[str]:
        said = [
            tr("Best with “{parameter}” at {value}", parameter=self.x_title, value=self.spell_x(best)),
            self._scores_at(best),
        ]
        worse = ranked([point for point in scored if self._beats(best, point)], self.metric)
        under = [point for point in worse if self.metric.sign * (best.training - point.training) > 0]
        over = [point for point in worse if point not in under]
        if under:
            said.append(
                tr(
                    "At {value} it underfits: it is worse on training rows too.",
                    value=self.spell_x(under[-1]),
                )
            )
        if over:
            said.append(
                tr(
                    "At {value} it overfits: it is worse on unseen rows only.",
                    value=self.spell_x(over[-1]),
                )
            )
        if not worse and len(scored) > 1:
            said.append(tr("The other values are about as good."))
        return said

    def _scores_at(self, point: Trial) -> str:
        spell = self.metric.spell
        return tr(
            "{title} is {unseen} on unseen rows and {training} on training rows, and {naive} gives "
            "{baseline}.",
            naive=self.run.task.naive,
            title=self.metric.title,
            unseen=spell(point.score),
            training=spell(point.training),
            baseline=spell(self.baseline),
        )

    def _beats(self, one: Trial, other: Trial) -> bool:
        """By more than a standard error, and by enough to matter."""
        lead = self.metric.sign * (one.score - other.score)
        return lead > max(one.noise, other.noise, _LEAST_GAIN * abs(one.score))

    def report(self) -> dict[str, Any]:
        """What `fivetribes curve --json` prints."""
        return {
            "algorithm": self.run.plugin.id,
            "parameter": self.knob and self.knob.name,
            "metric": self.metric.key,
            "baseline": self.baseline,
            "reading": self.reading(),
            "notes": [*self.run.source.notes, *self.notes],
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
    parameters, options = split_keywords(algorithm, keywords)
    curve = Curve.planned(plan(algorithm, data, parameters, **options), name, values, metric)
    finish(curve.steps())
    return curve
