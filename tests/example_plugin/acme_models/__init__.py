"""Two algorithms. Nothing here imports Qt or NumPy, so listing them costs nothing."""

from fivetribes import Plugin, ViewSpec, hookimpl


@hookimpl
def fivetribes_plugins():
    return [
        Plugin(
            "acme.lasso",
            "Lasso",
            tasks=["regression"],
            algorithm="acme_models.lasso:Lasso",
            family="Regression",
            summary="Fits a straight line that leaves out the inputs that add little.",
            panel="acme_models.panel:LassoPanel",
            views=[
                ViewSpec("Weights", "acme_models.view:WeightsView"),
                ViewSpec("Error", "curves", place="left"),
            ],
        ),
        Plugin(
            "acme.extra-trees",
            "Extra trees",
            tasks=["classification", "regression"],
            algorithm="acme_models.wrapped:ExtraTrees",
            family="Ensembles",
            summary="Averages many trees whose splits are drawn at random. From scikit-learn.",
        ),
    ]
