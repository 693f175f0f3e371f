"""The views that a plugin or a task can name instead of supplying its own."""

from fivetribes.contract.plugin import Plugin
from fivetribes.lazy import load
from fivetribes_desktop.views.base import View
from fivetribes_desktop.workers.importing import import_plots

STOCK_VIEWS = {
    "curves": "curves:CurvesView",
    "scores": "scores.tables:SummaryView",
    "class-scores": "scores.tables:ClassesView",
    "folds": "scores.folds:FoldsView",
    "confusion": "scores.confusion:ConfusionView",
    "small-confusion": "scores.confusion:SmallConfusionView",
    "rows": "scores.rows:RowsView",
    "roc": "scores.thresholds:RocView",
    "precision-recall": "scores.thresholds:PrecisionRecallView",
    "calibration": "scores.thresholds:CalibrationView",
    "fit": "scores.fit:FitView",
    "residuals": "scores.fit:ResidualsView",
}


def view_class(widget: str) -> type[View]:
    return load(f"{__package__}.{STOCK_VIEWS[widget]}" if widget in STOCK_VIEWS else widget)


def import_views(plugin: Plugin) -> None:
    """For a background job that has imported the algorithm, and with it the slow code that views share."""
    import_plots(view_class, *STOCK_VIEWS, *(spec.widget for spec in plugin.views))
