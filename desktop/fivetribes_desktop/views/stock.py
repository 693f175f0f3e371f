"""The views that a plugin or a task can name instead of supplying its own."""

from fivetribes.contract.plugin import Plugin, ViewSpec
from fivetribes.errors import unknown_name
from fivetribes.lazy import load
from fivetribes_desktop.views.base import View
from fivetribes_desktop.workers.importing import import_plots

STOCK_VIEWS = {
    "curves": "curves:CurvesView",
    "best-so-far": "curves:BestView",
    "returns": "curves:ReturnsView",
    "solution": "answers:SolutionView",
    "policy": "answers:PolicyView",
    "forecast": "forecast:ForecastView",
    "surface": "surface:SurfaceView",
    "small-surface": "surface:SmallSurfaceView",
    "cluster-map": "clusters:ClusterMap",
    "small-cluster-map": "clusters:SmallClusterMap",
    "cluster-profile": "clusters.profile:ProfileView",
    "cluster-words": "clusters.sizes:WordsView",
    "cluster-sizes": "clusters.sizes:SizesView",
    "silhouettes": "clusters.silhouettes:SilhouettesView",
    "small-silhouettes": "clusters.silhouettes:SmallSilhouettesView",
    "agreement": "clusters.agreement:AgreementView",
    "sweep": "clusters.sweep:SweepView",
    "reconstructions": "codes.reconstructions:Reconstructions",
    "code-map": "codes.map:CodeMap",
    "unusual-rows": "codes.unusual:UnusualRows",
    "rebuilding-scores": "codes.scores:RebuildingScores",
    "scores": "scores.tables:SummaryView",
    "class-scores": "scores.tables:ClassesView",
    "folds": "scores.folds:FoldsView",
    "confusion": "scores.confusion:ConfusionView",
    "small-confusion": "scores.confusion:SmallConfusionView",
    "rows": "scores.rows:RowsView",
    "tagged-sequences": "scores.sequences:SequencesView",
    "roc": "scores.thresholds:RocView",
    "precision-recall": "scores.thresholds:PrecisionRecallView",
    "calibration": "scores.thresholds:CalibrationView",
    "fit": "scores.fit:FitView",
    "residuals": "scores.fit:ResidualsView",
}


def view_class(widget: str | type) -> type[View]:
    stock = isinstance(widget, str) and STOCK_VIEWS.get(widget)
    if isinstance(widget, str) and not stock and not {".", ":"} & set(widget):
        raise unknown_name("stock view", widget, STOCK_VIEWS)
    return load(f"{__package__}.{stock}" if stock else widget)


def is_kind_of(spec: ViewSpec, stock: ViewSpec) -> bool:
    try:
        return issubclass(view_class(spec.widget), view_class(stock.widget))
    except BaseException:  # its own card says what is wrong with it
        return False


def import_views(plugin: Plugin) -> None:
    """For a background job that has imported the algorithm, and with it the slow code that views share."""
    import_plots(view_class, *STOCK_VIEWS, *(spec.widget for spec in plugin.views))
