"""What a clustering algorithm takes and returns."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from fivetribes.contract.algorithm import Algorithm, Steps
from fivetribes.contract.model import Feature, Model
from fivetribes.contract.soundness import is_array, require, within
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import counted

if TYPE_CHECKING:
    from fivetribes.data.dataset import Dataset

NOISE = -1
MOST_CLUSTERS = 1000  # that may be asked for; density can find more


class Clustering(Model):
    """Clusters are numbered from 0 here, and shown from 1."""

    labels: np.ndarray  # int32: each training row's cluster, or NOISE

    @property
    def count(self) -> int:
        """How many clusters there are. Override it if one can be empty."""
        return int(self.labels.max(initial=NOISE)) + 1

    @property
    def sizes(self) -> np.ndarray:
        """The rows in each cluster, by its number."""
        return np.bincount(self.labels + 1, minlength=self.count + 1)[1:]

    @property
    def noise(self) -> int:
        return int(np.count_nonzero(self.labels == NOISE))

    @property
    def exemplars(self) -> np.ndarray:
        """The position of the training row that stands for each cluster, if rows do."""
        return np.empty(0, np.int64)

    def predict(self, X: np.ndarray) -> np.ndarray:
        """The cluster that each new prepared row falls in, or NOISE."""
        raise InputError(tr("This clustering cannot place new rows."))

    @property
    def places_new_rows(self) -> bool:
        return type(self).predict is not Clustering.predict

    def verify(self) -> None:
        rows = self.labels.size
        sound = is_array(self.labels, np.int32, rows) and within(self.labels, NOISE, max(rows, MOST_CLUSTERS))
        require(sound, "its clusters are garbled")

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        """As for any model, but `target` only stands in: there is none."""

    def summary(self) -> dict[str, Any]:
        return {"sizes": sorted(filter(None, self.sizes.tolist()), reverse=True), "noise": self.noise}

    def caption(self) -> str:
        return counted(int(np.count_nonzero(self.sizes)), "cluster")


def by_size(labels: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The labels renumbered from the largest cluster down, and the old number of each new one."""
    order = np.argsort(-np.bincount(labels + 1, minlength=count + 1)[1:], kind="stable")
    return np.append(np.argsort(order), NOISE).astype(np.int32)[labels], order


class Criterion(NamedTuple):
    """A model's own measure of its fit, where lower is better. A sweep shows it beside the silhouette."""

    key: str  # in the model's summary
    title: str
    decides: bool = False  # its lowest is the suggestion, since it does not simply fall with more clusters


class Clusterer(Algorithm):
    """Groups a table's rows. It is never shown the target: `data.y` holds -1 throughout."""

    count_parameter: ClassVar[str] = ""  # the one that sets the number of clusters, for a sweep to vary
    criterion: ClassVar[Criterion | None] = None

    def fit(self, data: "Dataset", rng: np.random.Generator) -> Steps[Clustering]:
        raise NotImplementedError
