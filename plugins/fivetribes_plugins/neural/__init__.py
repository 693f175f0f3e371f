"""Neural networks: the perceptron and the back-propagation network."""

from dataclasses import replace

from fivetribes.contract.plugin import Plugin, ViewSpec, hookimpl

_FAMILY = "Neural networks"

_NETWORK = ViewSpec("Network", f"{__name__}.network:NetworkView")
_ERROR = ViewSpec("Error", f"{__name__}.error:ErrorView")
_MAP = ViewSpec("Decision surface", "surface", tasks=["classification"])
_CURVE = ViewSpec("Fitted curve", "surface", tasks=["regression"])
_SMALL_MAP = replace(_MAP, widget="small-surface", place="right")
_FIT = ViewSpec("Predicted against actual", f"{__name__}.predictions:PredictionsView", tasks=["regression"])
_SMALL_ERROR = replace(_ERROR, title="Error as it learns", place="left")


@hookimpl
def fivetribes_plugins() -> list[Plugin]:
    return [
        Plugin(
            "perceptron",
            "Perceptron",
            tasks=["classification"],
            algorithm="fivetribes.algorithms.neural.perceptron:Perceptron",
            family=_FAMILY,
            summary="Separates the classes with a straight line, which it moves after each mistake.",
            help="fivetribes_resources:help/perceptron.md",
            views=[_MAP, _NETWORK, _ERROR, _SMALL_ERROR, replace(_NETWORK, title="Weights", place="right")],
        ),
        Plugin(
            "mlp",
            "Back-propagation network",
            tasks=["classification", "regression"],
            algorithm="fivetribes.algorithms.neural.mlp:MultiLayerPerceptron",
            family=_FAMILY,
            summary="Layers of simple units learn curved patterns by passing their errors backwards.",
            help="fivetribes_resources:help/mlp.md",
            views=[
                _NETWORK,
                _MAP,
                _CURVE,
                _FIT,
                _ERROR,
                _SMALL_ERROR,
                _SMALL_MAP,
                replace(_FIT, place="right"),
            ],
        ),
    ]
