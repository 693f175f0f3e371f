"""The columns of a comparison's two tables."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from fivetribes.evaluation.checking import spread
from fivetribes.evaluation.scores import Metric
from fivetribes.evaluation.significance import Pair, spell_p
from fivetribes.running.comparison import Comparison
from fivetribes.running.entries import Entry, spell_time
from fivetribes.running.standing import Standing
from fivetribes.translation import marked, tr, tr_in
from fivetribes_desktop.views.table import TableColumn, figures

_SPREADS = {
    "fold": marked("The standard deviation over the folds."),
    "part": marked("The standard deviation over the parts."),
}


def score_columns(comparison: Comparison, standing: Standing) -> list[TableColumn]:
    """The records are positions in `standing.ranked`. The score to go by comes first."""
    entries, leading = standing.ranked, standing.metric
    failed = [standing.asked[position] for position in comparison.problems.copy()]
    results = _results(standing) | dict.fromkeys(failed, tr("failed"))
    spreads = [spread(entry.by_part(leading)) for entry in entries]
    time = _numbers(
        tr("Time"), [entry.seconds for entry in entries], spell_time, tr("The typical time to learn once.")
    )

    def score(metric: Metric) -> TableColumn:
        return _numbers(metric.title, [entry.score(metric) for entry in entries], metric.spell, metric.help)

    return [
        _texts(tr("Algorithm"), [entry.name for entry in entries]),
        _texts(tr("Result"), [results.get(entry) or _progress(entry) for entry in entries]),
        score(leading),
        _numbers(tr("Spread"), spreads, leading.spell, tr(_SPREADS[entries[0].unit])),
        replace(time, unit="seconds"),
        *(score(metric) for metric in comparison.metrics if metric is not leading),
        _texts(tr("Settings"), [" · ".join(entry.run.changes) if entry.run else "" for entry in entries]),
    ]


def pair_columns(tests: Sequence[Pair]) -> list[TableColumn]:
    return [
        TableColumn(tr("Finding"), lambda row: str(tests[row]), stretch=True),
        TableColumn(
            tr("95% interval"),
            lambda row: tests[row].interval,
            numeric=True,
            help=tr("Where the true lead probably lies. It does not allow for the number of pairs."),
        ),
        _numbers(
            tr("Raw p"),
            [t.difference.p for t in tests],
            spell_p,
            tr("For this pair, had it been the only one."),
        ),
        _numbers(
            tr("Adjusted p"),
            [test.adjusted_p for test in tests],
            spell_p,
            tr("Allowing for the number of pairs, by Holm's method. Below 0.05 is unlikely to be luck."),
        ),
    ]


def exported_pair_columns(tests: Sequence[Pair]) -> list[TableColumn]:
    """The figures that the sentences round, each in a column of its own."""
    finding, _, *chances = pair_columns(tests)

    def difference(title: str, part: str) -> TableColumn:
        return _numbers(title, [getattr(test.difference, part) for test in tests], str, "")

    return [
        _texts(tr_in("pair", "First"), [test.first for test in tests]),
        _texts(tr_in("pair", "Second"), [test.second for test in tests]),
        _texts(tr("Score"), [test.metric.title for test in tests]),
        difference(tr("First less second"), "mean"),
        difference(tr("95% interval from"), "low"),
        difference(tr("95% interval to"), "high"),
        *chances,
        finding,
    ]


def _results(standing: Standing) -> dict[Entry | None, str]:
    tied = standing.tied
    results = {standing.baseline: standing.naive} | dict.fromkeys(standing.rivals, tr("beaten"))
    return (
        results
        | dict.fromkeys(tied, tr("may be as good"))
        | {standing.best: tr("leads") if tied else tr("best")}
    )


def _progress(entry: Entry) -> str:
    if entry.finished:
        return tr("not ranked")
    return (
        tr("{folds:,} of {total:,} folds", folds=entry.folds, total=entry.evaluation.total)
        if entry.evaluation
        else tr("not yet scored")
    )


def _texts(title: str, texts: list[str]) -> TableColumn:
    return TableColumn(title, texts.__getitem__, lambda: np.array(texts))


def _numbers(title: str, values: list[float], spell: Callable[[float], str], help: str) -> TableColumn:
    return figures(title, np.array(values, float), spell, help)
