"""The subspace that a run's views show. It is held as its columns, which mean the same in every model."""

import numpy as np

from fivetribes.algorithms.clustering.clique.labelling import Place
from fivetribes.algorithms.clustering.clique.model import SubspaceClusters
from fivetribes.translation import tr
from fivetribes_desktop.views.base import Frame, Selection


def columns_of(model: SubspaceClusters, subspace: Place) -> tuple[int, ...]:
    return tuple(model.levels[subspace[0]].columns[subspace[1]].tolist())


def subspace_over(model: SubspaceClusters, columns: tuple[int, ...]) -> Place | None:
    if not 0 < len(columns) <= len(model.levels):
        return None
    found = np.flatnonzero((model.levels[len(columns) - 1].columns == columns).all(axis=1))
    return (len(columns) - 1, int(found[0])) if len(found) else None


def picked(model: SubspaceClusters, selection: Selection) -> Place | None:
    return subspace_over(model, selection.value) if isinstance(selection.value, tuple) else None


def chosen(model: SubspaceClusters, selection: Selection) -> Place:
    """The one that was picked, or else the first that labels rows."""
    return picked(model, selection) or model.labelling_subspaces[0]


def choose(model: SubspaceClusters, subspace: Place, selection: Selection) -> None:
    selection.columns = None  # so that the grid turns to it
    selection.set(columns_of(model, subspace))


def lack(frame: Frame) -> str:
    """Why there is no subspace to show, if there is none."""
    if frame.model is not None and frame.model.levels:
        return ""
    return tr("Looking for dense cells…") if frame.learning else tr("No dense cell was found.")
