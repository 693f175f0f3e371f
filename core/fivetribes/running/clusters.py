"""A clustering run's measures, for its scores and its views. `model` may be one from along the way."""

from typing import TYPE_CHECKING

from fivetribes.contract.algorithm import Algorithm, Steps
from fivetribes.contract.clustering import Clustering
from fivetribes.contract.pauses import quietly
from fivetribes.data.dataset import Dataset
from fivetribes.data.preparation import preparing
from fivetribes.data.preparation.derived import derive_data
from fivetribes.data.preparation.encoding import Encoding
from fivetribes.data.table import Column, Table
from fivetribes.data.unsupervised import known_classes
from fivetribes.evaluation.clusters.agreement import Agreement
from fivetribes.evaluation.clusters.profile import Profile, profiling
from fivetribes.evaluation.clusters.silhouettes import Silhouettes, silhouettes
from fivetribes.evaluation.learner import Stream

if TYPE_CHECKING:
    from fivetribes.running.run import Run

_MOST_CELLS = 10_000_000  # of a contingency table


class _Plain(Algorithm):
    """Stands for an algorithm that takes only numbers."""

    scale: bool = True


def points_of(run: "Run") -> Steps[Dataset]:
    """The rows as numbers with no gaps, to measure distances between. Usually they are `run.prepared`."""
    learner = run.learner
    plain = _Plain(scale=getattr(learner.algorithm, "scale", True) is not False)
    alike = Encoding.settle(learner.recipe, plain) == Encoding.settle(learner.recipe, learner.algorithm)
    if alike and run.prepared is not None:
        return run.prepared
    return (yield from preparing(run.dataset, learner.recipe, plain, Stream.PREPARATION.of(run.seed), []))[1]


def silhouettes_of(run: "Run", model: Clustering) -> Steps[Silhouettes]:
    """The same that the run was scored by. It takes a few hundredths of a second, whatever the rows."""
    points = yield from points_of(run)
    return (yield from silhouettes(points.X, model.labels, Stream.JUDGING.of(run.seed)))


def profile_of(run: "Run", model: Clustering) -> Steps[Profile]:
    """Dates and texts are described by the parts and the words that the algorithm was given."""
    data = run.dataset
    if any(feature.form in ("date", "text") for feature in data.features):
        data = yield from quietly(derive_data(run.preparation.by_column.stages[0], data))
    return (yield from quietly(profiling(data, model)))


def known_class(run: "Run") -> Column | None:
    """The target as categories, if it holds classes and was left out of the inputs."""
    assert isinstance(run.source, Table)
    known = known_classes(run.source)
    return None if known is None or known.gaps()[run.dataset.rows].all() else known


def agreement_of(run: "Run", model: Clustering) -> Agreement | None:
    if (known := known_class(run)) is None or model.count * len(known.categories) > _MOST_CELLS:
        return None
    codes = known.values[run.dataset.rows]
    return Agreement.of(model.labels, model.count, codes, known.name, known.categories)
