"""What a cluster map works out off the GUI thread."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fivetribes.contract.clustering import NOISE
from fivetribes.contract.pauses import Pauses
from fivetribes.data.exploring.cloud import Cloud
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.running.cluster_map.directions import Direction, directions_of
from fivetribes.running.cluster_map.plane import Plane, laying
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes_desktop.views.clusters.colours import by_cluster


@dataclass(frozen=True, eq=False)
class Sheet:
    """One model on one plane."""

    run: Run
    model: Any
    plane: Plane
    directions: dict[str, Direction]  # all that could be chosen
    labels: np.ndarray  # for each row of the table, rather than of `run.prepared`
    sizes: np.ndarray  # the rows that are noise, then those of each cluster
    cloud: Cloud
    found: Any = None  # by `study`


def mapping(
    run: Run,
    model: Any,
    earlier: Sheet | None,
    chosen: Sequence[str],
    suggested: Sequence[int],
    study: Callable[[Sheet], Any],
) -> Pauses[Sheet]:
    table = run.source
    assert isinstance(table, Table)
    directions = earlier.directions if earlier else directions_of(run)
    if not directions:
        raise InputError(tr("There is no column with values to draw the rows by."))
    if not chosen or not directions.keys() >= set(chosen):  # the choice may have been made for other data
        columns = {at: name for name, each in directions.items() if each.share is None for at in each.columns}
        chosen = list(dict.fromkeys([*(columns[at] for at in suggested if at in columns), *directions]))
        if suggested:  # a column is not paired with a component
            chosen = [name for name in chosen if directions[name].share is None]
    if earlier and earlier.plane.names == tuple(chosen[:2]):
        plane = earlier.plane
    else:
        plane = yield from laying(table, run.prepared, [directions[name] for name in chosen[:2]])
    labels, sizes = np.full(len(table), NOISE, np.int32), np.zeros(1, np.int64)
    if model is not None:
        labels[run.prepared.rows], sizes = model.labels, np.append(model.noise, model.sizes)
    sheet = Sheet(run, model, plane, directions, labels, sizes, plane.cloud.regrouped(by_cluster(labels)))
    found = None if model is None else study(sheet)
    if isinstance(found, Generator):
        found = yield from found
    return replace(sheet, found=found)
