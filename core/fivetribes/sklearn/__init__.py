"""Any table algorithm as a scikit-learn estimator: `estimator("cart", max_depth=3).fit(X, y).predict(X)`."""

from typing import Any

from fivetribes.contract.clustering import Clusterer
from fivetribes.contract.discovery import installed
from fivetribes.contract.representation import Representer
from fivetribes.running.fit import algorithm_class
from fivetribes.sklearn.clustering import ClusterEstimator, WeightedClusterEstimator
from fivetribes.sklearn.supervised import Estimator, WeightedEstimator
from fivetribes.sklearn.transforming import CodeEstimator, WeightedCodeEstimator

# Each without row weights and with them.
_SUPERVISED = Estimator, WeightedEstimator
_UNSUPERVISED: dict[type, tuple[Any, Any]] = {
    Clusterer: (ClusterEstimator, WeightedClusterEstimator),
    Representer: (CodeEstimator, WeightedCodeEstimator),
}


def estimator(algorithm: str, /, **parameters: Any) -> Estimator | ClusterEstimator | CodeEstimator:
    """`parameters` are the algorithm's own, plus `random_state` and `task`.

    Where an algorithm can both classify and regress, `y` decides, unless `task` names one of the two.
    """
    kind = algorithm_class(installed().find(algorithm))
    plain, weighted = next(
        (pair for base, pair in _UNSUPERVISED.items() if issubclass(kind, base)), _SUPERVISED
    )
    made = (weighted if kind.accepts.weights else plain)(algorithm, **parameters)
    if not made._tasks():
        raise made._unsuited()
    kind.configured(made._parameters())
    return made
