"""The state of a growing tree, held in arrays so that the kernels can stop and carry on."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.trees.layout import as_bytes
from fivetribes.algorithms.trees.model import Growth
from fivetribes.algorithms.trees.sorting import Sample

GAIN, GAIN_RATIO, GINI, SQUARED_ERROR = range(4)
_CRITERIA = {
    "gain": GAIN,
    "entropy": GAIN,
    "gain-ratio": GAIN_RATIO,
    "gini": GINI,
    "squared-error": SQUARED_ERROR,
}

NO_SPLIT = -1.0
TIE = 1e-10  # scores this close, relatively, are equal, and the first wins
C45_TIE = 1e-6  # C4.5's own margin, in bits
MOST_SURROGATES = 5
MOST_EMPTY_BRANCHES = 32  # more than this at one node are stored as one
_MOST_CELLS_ALWAYS_MIMICKED = (
    100_000  # surrogates add half to the time, so above this they need gaps to earn it
)
_MOST_TABULATED_LOGS = 1 << 20

RULES = np.dtype(
    [
        ("criterion", "i8"),
        ("multiway", "?"),  # a branch per category, and rows with gaps go down all of them
        ("fractional", "?"),  # and there are gaps
        ("unweighted", "?"),  # every row weighs exactly 1 at every node
        ("classes", "i8"),
        ("most_values", "i8"),  # in any one column, and at least 2
        ("max_depth", "i8"),
        ("columns_tried", "i8"),
        ("seed", "i8"),
        ("least_leaf", "f8"),
        ("least_split", "f8"),
        ("least_decrease", "f8"),  # in impurity times weight
        ("many_values", "f8"),  # C4.5 leaves a column with this many out of its average gain
    ],
    align=True,
)
# A node's rows: its own stretch of the lists, and a share of the stretch of rows with a gap at its parent.
PLACE = np.dtype(
    [
        ("node", "i8"),
        ("start", "i8"),
        ("stop", "i8"),
        ("gap_start", "i8"),
        ("gap_stop", "i8"),
        ("share", "f8"),
    ]
)
TASK = np.dtype(
    [
        ("step", "i8"),
        ("node", "i8"),  # the one being split
        ("start", "i8"),  # its rows, once any with gaps have joined them
        ("stop", "i8"),
        ("present", "i8"),  # how many classes it has
        ("left", "f8"),  # the weight that its test sends each way, for surrogates to mimic
        ("right", "f8"),
        ("waiting", "i8"),  # how much is in use of `Rows.waiting` and of each of the tree's arrays
        ("nodes", "i8"),
        ("counts", "i8"),
        ("routes", "i8"),
        ("surrogates", "i8"),
        ("leaves_added", "i8"),  # by all the splits so far
        ("error_removed", "f8"),
    ]
)
# The best test found on one column.
FOUND = np.dtype(
    [
        ("tried", "?"),
        ("flipped", "?"),
        ("gain", "f8"),  # per unit of the node's weight, or NO_SPLIT; for a surrogate, the weight that agrees
        ("score", "f8"),
        ("place", "i8"),  # in the node's sorted list, of the last row on the left; -1 for a category
    ],
    align=True,
)
# A category at a node, and its classes (or for regression one sum) as a run of cells.
GROUP = np.dtype([("code", "i8"), ("start", "i8"), ("stop", "i8"), ("weight", "f8"), ("key", "f8")])


class Problem(NamedTuple):
    """What every thread reads and none changes."""

    rules: np.ndarray  # one RULES record
    columns: np.ndarray
    targets: np.ndarray  # for regression
    offsets: np.ndarray  # column c's categories are offsets[c] to offsets[c + 1] in a list of them all
    mimicked: np.ndarray  # by column: whether a test on it gets surrogates
    logs: np.ndarray  # x log2 x for whole numbers


class Rows(NamedTuple):
    """The rows of the nodes that wait their turn, laid out as a stack, and room to deal them to branches."""

    members: np.ndarray
    weights: np.ndarray
    waiting: np.ndarray  # PLACE
    branch: np.ndarray  # by row
    dealt: np.ndarray  # PLACE by branch; one more holds the rows with gaps
    spare_members: np.ndarray
    spare_weights: np.ndarray
    totals: np.ndarray  # by class; all zero between uses


class Search(NamedTuple):
    """The node being split, and what each column offers."""

    weight: np.ndarray  # by row
    pull: np.ndarray  # by row: weight * (target - the node's mean)
    labels: np.ndarray  # the classes present
    totals: np.ndarray  # by class
    found: np.ndarray  # FOUND by column
    sides: np.ndarray  # by category of every column: its branch in that column's best test


class Scratch(NamedTuple):
    """Room to work on one column. Threads that share a node each have their own."""

    keys: np.ndarray
    amounts: np.ndarray
    groups: np.ndarray
    order: np.ndarray
    cell_of: np.ndarray  # this and the rest are by class
    left: np.ndarray
    right: np.ndarray
    terms: np.ndarray


def problem_for(sample: Sample, growth: Growth, seed: int, whole_weight: float) -> Problem:
    """`whole_weight` is that of the root: the sample's own, unless it is a look at one node."""
    data, weights = sample.data, sample.weights
    values = np.array([len(feature.categories or ()) for feature in data.features], np.int64)
    rules = np.zeros(1, RULES)
    rules["criterion"] = _CRITERIA[growth.criterion]
    rules["multiway"] = multiway = growth.multiway
    rules["fractional"] = fractional = multiway and sample.has_gaps.any()
    rules["unweighted"] = not fractional and (weights == 1).all()
    rules["classes"] = len(data.classes)
    rules["most_values"] = max(2, values.max())
    rules["max_depth"] = len(data) if growth.max_depth is None else min(growth.max_depth, len(data))
    rules["columns_tried"] = min(growth.max_features or len(values), len(values))
    rules["seed"] = seed
    # The lowest limits mean "any row", however light. Fractions of rows could be divided without end.
    lightest = 1.0 if fractional else min(1.0, weights.min())
    least_leaf = growth.min_samples_leaf if growth.min_samples_leaf > 1 else lightest
    least_split = max(2 * least_leaf, growth.min_samples_split if growth.min_samples_split > 2 else 0)
    rules["least_leaf"], rules["least_split"] = least_leaf * (1 - 1e-7), least_split * (1 - 1e-7)
    rules["least_decrease"] = growth.min_impurity_decrease * whole_weight * (1 - TIE)
    many = 0.3 * whole_weight
    rules["many_values"] = np.inf if (values >= many).all() else many
    entropy = _CRITERIA[growth.criterion] < GINI
    whole = np.arange(min(weights.sum() + 1, _MOST_TABULATED_LOGS) if entropy else 1.0, dtype=float)
    logs = whole * np.log2(np.maximum(whole, 1))
    offsets = np.concatenate([[0], np.cumsum(values)])
    mimicked = (sample.has_gaps | (data.X.size <= _MOST_CELLS_ALWAYS_MIMICKED)) & (not multiway)
    return Problem(rules, sample.columns, targets_of(sample), offsets, mimicked, logs)


def targets_of(sample: Sample) -> np.ndarray:
    return np.empty(0) if sample.data.classes else np.require(sample.data.y, np.float64, ["C", "W"])


def new_rows(rows: int, branches: int, classes: int) -> Rows:
    return Rows(
        members=np.empty(0, np.int64),
        weights=np.empty(0),
        waiting=np.empty(64, PLACE),
        branch=np.empty(rows, np.int32),
        dealt=np.empty(branches + 1, PLACE),
        spare_members=np.empty(rows, np.int64),
        spare_weights=np.empty(rows),
        totals=np.zeros(classes),
    )


def new_search(problem: Problem) -> Search:
    (columns, rows), classes = problem.columns.shape, max(1, problem.rules["classes"][0])
    return Search(
        weight=np.empty(rows),
        pull=np.empty(rows),
        labels=np.zeros(classes, np.int64),
        totals=np.zeros(classes),
        found=np.zeros(columns, FOUND),
        sides=np.zeros(problem.offsets[-1], np.uint8),
    )


def new_scratch(problem: Problem) -> Scratch:
    rows, classes = problem.columns.shape[1], max(1, problem.rules["classes"][0])
    values = problem.rules["most_values"][0] + 1
    keys, order = np.empty(rows + 1, np.int64), np.empty(values, np.int64)
    return Scratch(
        keys,
        np.empty(rows + 1),
        np.empty(values, GROUP),
        order,
        np.zeros(classes, np.int64),
        *np.zeros((3, classes)),
    )


def with_room(rows: Rows, members: int, waiting: int) -> Rows:
    if members <= len(rows.members) and waiting <= len(rows.waiting):
        return rows
    return rows._replace(
        members=enlarged(rows.members, members),
        weights=enlarged(rows.weights, members),
        waiting=enlarged(rows.waiting, waiting),
    )


def enlarged(array: np.ndarray, size: int) -> np.ndarray:
    """The array itself if its last axis has this size, or else a copy with room to spare."""
    if array.shape[-1] >= size:
        return array
    larger = np.empty((*array.shape[:-1], max(size, array.shape[-1] * 3 // 2)), array.dtype)
    as_bytes(larger)[..., : array.shape[-1] * array.itemsize] = as_bytes(array)
    return larger
