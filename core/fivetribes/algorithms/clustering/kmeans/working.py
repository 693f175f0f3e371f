"""One round of k-means: how far rows are from each centre, and so where they go."""

import numpy as np

from fivetribes.algorithms.clustering.kmeans.restarts import Round
from fivetribes.contract.working import MOST_LINES, Working, figure, summed, term
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr
from fivetribes.words import counted

_MOST_CENTRES = 12  # given a column each; past that, only the nearest is


def assignment_working(data: Dataset, before: Round | None, now: Round) -> Working:
    """The rows that changed their cluster come first."""
    moved = np.zeros(len(data), bool) if before is None else before.labels != now.labels
    listed = np.argsort(~moved, kind="stable")[:MOST_LINES]
    numbers = 1 + (listed if data.rows is None else data.rows[listed])
    table = []
    for row, number in zip(listed, numbers, strict=True):
        distances, label = np.linalg.norm(data.X[row] - now.centres, axis=1), now.labels[row]
        cluster = f"{before.labels[row] + 1} → {label + 1}" if before and moved[row] else f"{label + 1}"
        table.append(
            (f"{number}", cluster, *(distances if len(distances) <= _MOST_CENTRES else distances[[label]]))
        )
    to_each = [tr("To {centre}", centre=centre + 1) for centre in range(len(now.centres))]
    columns = (tr("Row"), tr("Cluster"), *(to_each if len(to_each) <= _MOST_CENTRES else [tr("Distance")]))

    point, label = data.X[listed[0]], now.labels[listed[0]]
    squares = summed([f"({figure(x)} − {term(c)})²" for x, c in zip(point, now.centres[label], strict=True)])
    formula = tr(
        "Row {row:,} to centre {centre}: √({squares}) = {distance}",
        row=int(numbers[0]),
        centre=label + 1,
        squares=squares,
        distance=figure(float(np.linalg.norm(point - now.centres[label]))),
    )
    return Working(_sentence(before, int(moved.sum())), [formula], columns, table, 0)


def _sentence(before: Round | None, moved: int) -> str:
    if before is None:
        return tr("It picks some rows as the first centres, and gives every row to the nearest.")
    if not moved:
        return tr(
            "Each centre moves to the mean of its rows. No row is nearer another centre, so it has settled."
        )
    return tr(
        "Each centre moves to the mean of its rows, and each row goes to the nearest. That moves {rows}.",
        rows=counted(moved, "row"),
    )
