"""Neural networks: the perceptron and the back-propagation network."""

from fivetribes.contract.plugin import Plugin, hookimpl

_FAMILY = "Neural networks"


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
        ),
        Plugin(
            "mlp",
            "Back-propagation network",
            tasks=["classification", "regression"],
            algorithm="fivetribes.algorithms.neural.mlp:MultiLayerPerceptron",
            family=_FAMILY,
            summary="Layers of simple units learn curved patterns by passing their errors backwards.",
        ),
    ]
