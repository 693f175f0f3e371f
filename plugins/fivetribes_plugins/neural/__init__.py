"""Neural networks: from the perceptron to deeper networks."""

from dataclasses import replace

from fivetribes.contract.plugin import Plugin, ViewSpec, hookimpl
from fivetribes.translation import marked
from fivetribes_plugins.neural import autoencoder, boltzmann, convolutional, recurrent
from fivetribes_plugins.neural.specs import ERROR, FAMILY, SMALL_ERROR

_PARTS = (convolutional, recurrent, boltzmann, autoencoder)

_NETWORK = ViewSpec("Network", f"{__name__}.network:NetworkView")
_MAP = ViewSpec("Decision surface", "surface", tasks=["classification"])
_CURVE = ViewSpec("Fitted curve", "surface", tasks=["regression"])
_SMALL_MAP = replace(_MAP, widget="small-surface", place="right")
_FIT = ViewSpec("Predicted against actual", f"{__name__}.predictions:PredictionsView", tasks=["regression"])


@hookimpl
def fivetribes_plugins() -> list[Plugin]:
    return [
        Plugin(
            "perceptron",
            "Perceptron",
            tasks=["classification"],
            algorithm="fivetribes.algorithms.neural.perceptron:Perceptron",
            family=FAMILY,
            summary="Separates the classes with a straight line, which it moves after each mistake.",
            help="fivetribes_resources:help/perceptron.md",
            views=[
                _MAP,
                _NETWORK,
                ERROR,
                SMALL_ERROR,
                replace(_NETWORK, title=marked("Weights"), place="right"),
            ],
        ),
        Plugin(
            "mlp",
            "Back-propagation network",
            tasks=["classification", "regression"],
            algorithm="fivetribes.algorithms.neural.mlp:MultiLayerPerceptron",
            family=FAMILY,
            summary="Layers of simple units learn curved patterns by passing their errors backwards.",
            help="fivetribes_resources:help/mlp.md",
            views=[
                _NETWORK,
                _MAP,
                _CURVE,
                _FIT,
                ERROR,
                SMALL_ERROR,
                _SMALL_MAP,
                replace(_FIT, place="right"),
            ],
        ),
        *(plugin for part in _PARTS for plugin in part.PLUGINS),
    ]
