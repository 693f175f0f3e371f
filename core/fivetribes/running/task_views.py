"""The stock views that each task brings."""

from fivetribes.contract.plugin import ViewSpec

ROWS_VIEW = "Rows"  # the title of the view that a confusion matrix opens

BEST = (ViewSpec("Progress", "best-so-far"), ViewSpec("Best solution", "solution"))
RETURNS = (ViewSpec("Progress", "returns"), ViewSpec("Policy", "policy"))
CURVES = (ViewSpec("Progress", "curves"),)
CLUSTER_CURVES = (ViewSpec("Progress", "curves", "left"),)
CLUSTERS = (
    ViewSpec("Map", "cluster-map"),
    ViewSpec("Profile", "cluster-profile"),
    ViewSpec("In words", "cluster-words"),
    ViewSpec("Choose k", "sweep", reported=False),
    ViewSpec("Silhouettes", "small-silhouettes", "left", reported=False),
    ViewSpec("Sizes", "cluster-sizes", "right", reported=False),
)
CLUSTER_SCORES = (ViewSpec("Silhouettes", "silhouettes"), ViewSpec("Known classes", "agreement"))
CODES = (
    ViewSpec("Reconstructions", "reconstructions"),
    ViewSpec("Code map", "code-map"),
    ViewSpec("Unusual rows", "unusual-rows", reported=False),
    ViewSpec("Reconstruction error", "rebuilding-scores", "right"),
)
FOLDS = ViewSpec("Error by fold", "folds", "left")
CLASS_SCORES = (
    ViewSpec("Summary", "scores"),
    ViewSpec("Classes", "class-scores"),
    ViewSpec("Confusion matrix", "confusion"),
    ViewSpec(ROWS_VIEW, "rows", reported=False),
    ViewSpec("ROC", "roc"),
    ViewSpec("Precision-recall", "precision-recall"),
    ViewSpec("Calibration", "calibration"),
    FOLDS,
    ViewSpec("Actual (down) and predicted (across)", "small-confusion", "right", reported=False),
)
NUMBER_SCORES = (
    ViewSpec("Predicted against actual", "fit"),
    ViewSpec("Residuals", "residuals"),
    ViewSpec(ROWS_VIEW, "rows", reported=False),
    ViewSpec("Summary", "scores", "left"),
    FOLDS,
)
FORECAST = ViewSpec("Forecast", "forecast")
SERIES_SCORES = (ViewSpec("Forecast", "forecast", reported=False), *NUMBER_SCORES)
TOKEN_SCORES = (
    ViewSpec("Summary", "scores"),
    ViewSpec("Sequences", "tagged-sequences", reported=False),
    ViewSpec("Classes", "class-scores"),
    ViewSpec("Confusion matrix", "confusion"),
    ViewSpec(ROWS_VIEW, "rows", reported=False),
    *CLASS_SCORES[-2:],
)
