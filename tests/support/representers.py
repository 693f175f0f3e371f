"""A third party's algorithm that learns codes, for testing the host."""

import numpy as np

from fivetribes import Field, Plugin, Progress, Representation, Representer, hookimpl
from fivetribes.contract.discovery import installed
from fivetribes.contract.soundness import require

SEEN = []  # the data of each fit


class Axes(Representation):
    means: np.ndarray
    axes: np.ndarray

    @property
    def input_size(self):
        return len(self.means)

    @property
    def code_size(self):
        return len(self.axes)

    def encode(self, X):
        return (X - self.means) @ self.axes.T

    def decode(self, codes):
        return codes @ self.axes + self.means

    def verify(self):
        require(self.axes.shape[1:] == self.means.shape, "its axes are garbled")


class Projecting(Representer):
    """Principal components."""

    size: int = Field(2, ge=1, le=100, title="Code size", search=[1, 2, 3])

    def fit(self, data, rng):
        SEEN.append(data)
        means = data.X.mean(axis=0)
        axes = np.linalg.svd(data.X - means, full_matrices=False)[2][: self.size]
        yield Progress(1, 1, model=lambda: Axes(means=means, axes=axes[:1]))
        return Axes(means=means, axes=axes)


@hookimpl
def fivetribes_plugins():
    return [Plugin("acme.axes", "Axes", ["representation"], f"{__name__}:Projecting")]


def with_representers(monkeypatch):
    SEEN.clear()
    monkeypatch.setattr(installed(), "plugins", installed().plugins | {p.id: p for p in fivetribes_plugins()})
    return installed()
