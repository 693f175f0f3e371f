"""Least squares, logistic regression and stepwise selection."""

from dataclasses import replace

from fivetribes.contract.plugin import Plugin, ViewSpec
from fivetribes.translation import marked

_ALGORITHMS = "fivetribes.algorithms.regression.linear"

_TABLE = ViewSpec("Coefficients", f"{__name__}.coefficients:CoefficientsView")
_EFFECTS = ViewSpec("Effects", f"{__name__}.effects:EffectsView")
_SMALL_EFFECTS = replace(_EFFECTS, title=marked("Largest effects"), place="right", reported=False)
_RESIDUALS = ViewSpec("Residual plot", f"{__name__}.diagnostics:ResidualsView", tasks=["regression"])
_CHECKS = (
    _RESIDUALS,
    ViewSpec("Q-Q", f"{__name__}.diagnostics:QuantilesView", tasks=["regression"]),
    ViewSpec("Leverage", f"{__name__}.diagnostics:LeverageView", tasks=["regression"]),
)

PLUGINS = [
    Plugin(
        "ols",
        "Least squares",
        tasks=["regression"],
        algorithm=f"{_ALGORITHMS}.ols:LeastSquares",
        family="Regression",
        summary="Linear regression, ridge and lasso: adds up an effect for each column.",
        help="fivetribes_resources:help/ols.md",
        views=[
            _TABLE,
            _EFFECTS,
            *_CHECKS,
            ViewSpec("Penalty path", f"{__name__}.paths:PenaltyPathView"),
            replace(_RESIDUALS, title=marked("Residuals of training rows"), place="left", reported=False),
            _SMALL_EFFECTS,
        ],
    ),
    Plugin(
        "logistic",
        "Logistic regression",
        tasks=["classification"],
        algorithm=f"{_ALGORITHMS}.logistic:Logistic",
        family="Regression",
        summary="Finds how each column changes the odds of a class, and says how sure each effect is.",
        help="fivetribes_resources:help/logistic.md",
        views=[
            _TABLE,
            _EFFECTS,
            ViewSpec("Loss as it learns", f"{__name__}.loss:LossView", "left"),
            _SMALL_EFFECTS,
        ],
    ),
    Plugin(
        "stepwise",
        "Stepwise regression",
        tasks=["classification", "regression"],
        algorithm=f"{_ALGORITHMS}.stepwise:Stepwise",
        family="Regression",
        summary="Adds or drops one column at a time, to find a small linear or logistic model.",
        help="fivetribes_resources:help/stepwise.md",
        views=[
            ViewSpec("Steps", f"{__name__}.paths:StepsView"),
            _TABLE,
            _EFFECTS,
            *_CHECKS,
            ViewSpec("Possible next steps", f"{__name__}.paths:OptionsView", "left"),
            _SMALL_EFFECTS,
        ],
    ),
]
