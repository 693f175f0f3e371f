"""Every score on training rows, on unseen rows and for the baseline; and each class's scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.evaluation.checking import BASELINE, SEASONAL, SUPERVISED, Evaluation, spread
from fivetribes.evaluation.predictions import Predictions
from fivetribes.evaluation.scores import Metric, Scores, class_scores, metric_named
from fivetribes.running.run import Run
from fivetribes.running.verdict import naive_score
from fivetribes.translation import tr, tr_in
from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.views.scores.base import ScoreView, count_text, counting_of, share_text
from fivetribes_desktop.views.table import ArrayTable, Index, TableColumn, figures

_BASELINE_HELP = tr("What always guessing the commonest class, or the mean, scores on the same rows.")
_SEQUENCE_BASELINE_HELP = tr("What the commonest tags and symbols score when their order is ignored.")
_SERIES_BASELINE_HELP = tr("What repeating the last value scores on the same rows.")
_SEASON_HELP = tr("What repeating the value of one season before scores on the same rows.")
_ALONE_HELP = tr("What it scores on the same rows when it learns without the unlabelled ones.")
_SPREAD_HELP = tr("How much the score differs from fold to fold: its standard deviation.")
# Short enough to fit beside the figures. A click gives the whole explanation.
_GISTS = {
    "accuracy": tr("Share it gets right"),
    "error": tr("Share it gets wrong"),
    "balanced_accuracy": tr("Classes count alike"),
    "precision": tr("Right when it says so"),
    "recall": tr("Share that it finds"),
    "f1": tr("Precision and recall"),
    "kappa": tr("0 is chance, 1 is best"),
    "auc": tr("0.5 is chance, 1 is best"),
    "log_loss": tr("Cost of false certainty"),
    "unseen_accuracy": tr("Symbols it never met"),
    "sequence_accuracy": tr("No tag is wrong"),
    "token_log_likelihood": tr("Nearer 0 is better"),
    "log_likelihood": tr("Of all the sequences"),
    "viterbi_log_probability": tr("With the tags it gave"),
    "rmse": tr("The typical error"),
    "mae": tr("The average error"),
    "r2": tr("Share of the variation explained"),
}
_CLASS_HELP = {
    "precision": tr("Of the rows said to be in this class, the share that are."),
    "recall": tr("Of the rows in this class, the share that it finds."),
    "f1": tr("Precision and recall in one figure."),
}


class SummaryView(ScoreView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table = ArrayTable()
        self.table.setAccessibleName(tr("Scores"))
        self.table.selectionModel().currentRowChanged.connect(self._explain)
        self._metrics: Sequence[Metric] = ()
        self.set_content(self.table)

    @staticmethod
    def study(run: Run, evaluation: Evaluation, question: Any) -> Steps[tuple[list[TableColumn], str]]:
        metrics = run.metrics
        columns = [
            TableColumn(tr("Score"), lambda row: metrics[row].title),
            _figures(
                tr("Training"), metrics, run.scores["train"], tr("On the rows that the model learnt from.")
            ),
        ]
        begun = {key: each for key in ("train", "cv", "test") if (each := run.evaluations.get(key))}
        shown = {key: each for key, each in begun.items() if each.finished}
        for key, each in shown.items():
            scores = run.scores.get(key) or (yield from each.scoring())
            name = (
                tr("Unseen")
                if len(shown) == 1
                else {"cv": tr_in("scores", "Folds"), "test": tr("Test file")}[key]
            )
            if key != "train":
                columns.append(
                    _figures(name, metrics, scores, tr("On unseen rows: {title}.", title=each.title))
                )
                alone = {metric.key: scores.get(SUPERVISED + metric.key, np.nan) for metric in metrics}
                if np.isfinite([*alone.values()]).any():
                    columns.append(_figures(tr("Labels only"), metrics, alone, _ALONE_HELP))
            # One row's score says nothing about spread.
            if each.finished > 1 and any(len(fold.predictions) > 1 for fold in each.folds):
                spreads = {metric.key: spread(each.by_fold(metric.key)) for metric in metrics}
                columns.append(_figures(tr("Spread"), metrics, spreads, _SPREAD_HELP, "±"))
            naive = {metric.key: scores.get(BASELINE + metric.key, np.nan) for metric in metrics}
            title = tr("Baseline") if each is evaluation else tr("Folds' baseline")
            help = _SEQUENCE_BASELINE_HELP if run.task.sequential else _BASELINE_HELP
            columns.append(_figures(title, metrics, naive, _SERIES_BASELINE_HELP if run.task.form else help))
            if SEASONAL + metrics[0].key in scores:
                seasonal = {metric.key: scores.get(SEASONAL + metric.key, np.nan) for metric in metrics}
                columns.append(_figures(tr("Last season"), metrics, seasonal, _SEASON_HELP))
        meanings = TableColumn(
            tr("What it means"),
            lambda row: _GISTS[metrics[row].key],
            stretch=True,
            texts=lambda rows: [metrics[row].help for row in rows],
        )
        columns.append(meanings)
        return columns, _baseline_remark(run, metrics[0])

    def present(self, run: Run, found: tuple[list[TableColumn], str]) -> None:
        columns, remark = found
        self._metrics = run.metrics
        self.table.show_records(columns, np.arange(len(self._metrics)))
        self.remark(remark, "" if remark else tr("Click a score to read more about it."))

    def _explain(self, index: Index) -> None:
        if index.isValid():
            self.caption.show_instead(self._metrics[index.row()].help)


def _figures(title: str, metrics: Sequence[Metric], scores: Scores, help: str, sign: str = "") -> TableColumn:
    values = np.array([scores.get(metric.key, np.nan) for metric in metrics])

    def text(row: int) -> str:
        return ("" if np.isnan(values[row]) else sign) + metrics[row].spell(values[row])

    return TableColumn(title, text, numeric=True, help=help, values=values.__getitem__)


def _baseline_remark(run: Run, metric: Metric) -> str:
    if run.leading not in run.scores:
        return ""
    fixed = metric.spell(naive_score(run, run.leading))
    if fixed == metric.spell(run.scores[run.leading][BASELINE + metric.key]):
        return ""
    return tr("The baseline's guess changes from fold to fold; one fixed guess gives {fixed}.", fixed=fixed)


class ClassesView(ScoreView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table = ArrayTable()
        self.table.setAccessibleName(tr("Scores of each class"))
        self.set_content(self.table)

    def present(self, run: Run, found: Predictions) -> None:
        names, actual = run.classes, found.tallies[0]
        columns = [
            TableColumn(tr("Class"), names.__getitem__, lambda: np.arange(len(names)), stretch=True),
            figures(tr("Rows"), actual[: len(names)], count_text),
        ]
        for key, scores in class_scores(found).items():
            columns.append(figures(metric_named(key, True).title, scores, share_text, _CLASS_HELP[key]))
        guessing = tr("The precision of naming this class at random: its share of the rows.")
        columns.append(figures(tr("Baseline precision"), actual / actual.sum(), share_text, guessing))
        self.table.show_records(columns, np.arange(len(names)))
        self.remark(counting_of(run))
