"""The trials of a search, or the points of a curve, as columns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fivetribes.evaluation.scores import Metric
from fivetribes.evaluation.tuning.knobs import Knob, knobs_of
from fivetribes.evaluation.tuning.trials import Trial
from fivetribes.running.curves import Curve
from fivetribes.running.run import Run
from fivetribes.running.verdict import duration
from fivetribes.translation import tr
from fivetribes_desktop.views.table import TableColumn

_FLATTERS = tr("Measured on rows that the search chooses by, so the best of these flatter.")
_SPREAD = tr("The standard deviation of the score from fold to fold.")


def trial_columns(run: Run, trials: Sequence[Trial], metric: Metric, chosen: Trial) -> list[TableColumn]:
    assert run.search is not None
    knobs = knobs_of(run.learner)
    halving = [_figure(tr("Round"), trials, "round", str), _figure(tr("Rows"), trials, "rows", "{:,}".format)]
    return [
        _naming(tr("Trial"), trials, lambda n: f"{n + 1:,}", lambda n: str(n + 1), chosen),
        _figure(metric.title, trials, "score", metric.spell, _FLATTERS),
        *(_setting(knobs[name], trials) for name in run.search.space),
        *(halving if trials[0].share < 1 else []),
        _figure(tr("Spread"), trials, "spread", metric.spell, _SPREAD),
        *_closing(trials),
    ]


def point_columns(curve: Curve) -> list[TableColumn]:
    points, spell = curve.points, curve.metric.spell

    def exact(n: int) -> str:
        return str(points[n].rows) if curve.knob is None else _exact(curve.knob, points[n])

    return [
        _naming(curve.x_title, points, lambda n: curve.spell_x(points[n]), exact, curve.best),
        _figure(tr("On unseen rows"), points, "score", spell, curve.metric.help),
        _figure(tr("Spread"), points, "spread", spell, _SPREAD),
        _figure(tr("On training rows"), points, "training", spell, curve.metric.help),
        *_closing(points),
    ]


def _closing(trials: Sequence[Trial]) -> list[TableColumn]:
    problems = [TableColumn(tr("Problem"), lambda n: trials[n].problem)] * any(
        trial.problem for trial in trials
    )
    return [
        replace(_figure(tr("Time"), trials, "seconds", duration, tr("To learn one model.")), unit="seconds"),
        *problems,
    ]


def _naming(
    title: str,
    trials: Sequence[Trial],
    text: Callable[[int], str],
    exact: Callable[[int], str],
    ringed: Trial | None,
) -> TableColumn:
    """The one with a ring in the plot has one here too."""
    return TableColumn(
        title,
        lambda n: "○ " * (trials[n] is ringed) + text(n),
        lambda: np.arange(len(trials)),
        numeric=True,
        texts=lambda records: list(map(exact, records.tolist())),
    )


def _figure(
    title: str, trials: Sequence[Trial], name: str, spell: Callable[[Any], str], help: str = ""
) -> TableColumn:
    def values(records: Iterable[int]) -> np.ndarray:
        return np.array([getattr(trials[n], name) if trials[n].scored else np.nan for n in records], float)

    return TableColumn(
        title,
        lambda n: spell(getattr(trials[n], name)) if trials[n].scored else "–",
        lambda: values(range(len(trials))),
        numeric=True,
        help=help,
        values=values,
    )


def _setting(knob: Knob, trials: Sequence[Trial]) -> TableColumn:
    def text(n: int) -> str:
        return knob.spell(trials[n].values[knob.name]) if knob.name in trials[n].values else "–"

    def keys() -> np.ndarray:
        if not knob.is_numeric:
            return np.array([text(n) for n in range(len(trials))])
        return np.array([knob.size(trial.values.get(knob.name)) for trial in trials], float)

    def texts(records: np.ndarray) -> list[str]:
        return [_exact(knob, trials[n]) for n in records.tolist()]

    return TableColumn(
        knob.title, text, keys, knob.is_numeric, help=knob.field.description or "", texts=texts
    )


def _exact(knob: Knob, trial: Trial) -> str:
    if knob.name not in trial.values:
        return ""
    value = trial.values[knob.name]
    return str(value) if type(value) in (int, float) else knob.spell(value)
