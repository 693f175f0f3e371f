"""The state of one thread's growing trees, held in arrays so that the kernel can stop and carry on."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.ensembles.forest.ordering import TALLIES
from fivetribes.algorithms.trees.layout import COUNT, NODE
from fivetribes.algorithms.trees.workspace import Problem, Rows, Search, new_rows, new_search

MOST_CELLS = 4096  # in one column's histogram: its buckets times the node's classes
MOST_AT_ONCE = 32  # columns whose histograms are held
CELLS_AT_ONCE = 1_000_000  # and their ranks, unless one column has more
BAG, TAKE, SEARCH = range(3)

TASK = np.dtype(
    [
        ("step", "i8"),
        ("tree", "i8"),  # how many of the grove are done
        ("waiting", "i8"),  # how much is in use of the stack and of each of the grove's arrays
        ("nodes", "i8"),
        ("shares", "i8"),
        ("codes", "i8"),
        # The node being split.
        ("node", "i8"),
        ("start", "i8"),
        ("stop", "i8"),
        ("present", "i8"),  # its classes
        ("slots", "i8"),  # cells in a bucket: one for each class, or for rows above and below the mean
        ("steepest", "f8"),  # no row lies further from its mean
        ("wanted", "i8"),  # columns
        ("drawn", "i8"),
        ("bar", "f8"),  # some cut is known to score this much
        # Its best test so far.
        ("column", "i8"),
        ("score", "f8"),
        ("low", "i8"),  # the ranks on either side of the cut
        ("high", "i8"),
        ("gaps", "i8"),  # their branch, or -1 if there are none here
        ("listed", "i8"),  # how much of `Lists.categories` it has
    ]
)
# How a drawn column is counted. A bucket holds 2 ** shift ranks; with no buckets, its rows are just sorted.
PLAN = np.dtype([("shift", "i8"), ("buckets", "i8"), ("reach", "f8")])


class Bags(NamedTuple):
    """How each tree's rows are drawn."""

    members: np.ndarray  # all the rows, as the engine's entries with no rank
    weights: np.ndarray
    origins: np.ndarray  # copies of one row share a number, and are drawn together
    originals: int
    chances: np.ndarray  # of each origin or an earlier one; empty if all are alike
    draws: int  # 0 takes every row once


class Record(NamedTuple):
    """What else is learnt about each tree of a grove."""

    gains: np.ndarray  # trees by columns
    left_out: np.ndarray  # trees by rows: whether the tree never drew it


class Screen(NamedTuple):
    """Histograms of some of the drawn columns."""

    slot: np.ndarray  # by member: its cell within a bucket
    ranks: np.ndarray  # of the members, a column after another
    plans: np.ndarray
    weights: np.ndarray  # columns by cells
    pulls: np.ndarray
    reach: np.ndarray  # columns by buckets: no cut in or beside the bucket scores more
    hopeful: np.ndarray  # by bucket
    running: np.ndarray  # by slot
    means: np.ndarray


class Lists(NamedTuple):
    """Room to put one column in order."""

    unsorted: np.ndarray
    keys: np.ndarray
    tallies: np.ndarray
    categories: np.ndarray  # the ranks at the node, if the best test is on categories


class Bench(NamedTuple):
    """Unlike a lone tree's, its `search.weight` and `search.pull` go by place in `rows.members`."""

    rows: Rows
    search: Search
    screen: Screen
    lists: Lists
    nodes: np.ndarray  # one NODE record, for the node being split
    counts: np.ndarray  # its classes
    slot_of: np.ndarray  # by class
    order: np.ndarray  # the columns, with those drawn at the front
    drawn: np.ndarray  # by origin: how often it is in the bag


def new_bench(problem: Problem) -> Bench:
    (columns, size), rules = problem.columns.shape, problem.rules[0]
    classes, longer = max(2, rules["classes"]), size + 2 * MOST_CELLS  # merged rows follow the real ones
    weights = np.empty(longer)
    rows = new_rows(size + 1, 0, classes)._replace(members=np.empty(size + 1, np.int64), weights=weights)
    at_once = min(MOST_AT_ONCE, columns)
    return Bench(
        rows,
        new_search(problem)._replace(weight=weights, pull=np.empty(longer)),
        Screen(
            np.empty(size, np.uint16),
            np.empty(min(at_once * size, CELLS_AT_ONCE + size), np.uint32),
            np.empty(at_once, PLAN),
            np.empty((at_once, MOST_CELLS)),
            np.empty((at_once, MOST_CELLS)),
            np.empty((at_once, MOST_CELLS)),
            np.empty(MOST_CELLS, np.uint8),
            np.empty(classes),
            np.empty(classes),
        ),
        Lists(
            np.empty(longer, np.int64),
            np.empty(2 * longer, np.int64),
            np.empty(TALLIES, np.int32),
            np.empty(rules["most_values"] + 1, np.int64),
        ),
        np.zeros(1, NODE),
        np.empty(classes, COUNT),
        np.zeros(classes, np.uint16),
        np.empty(columns, np.int64),
        np.empty(size, np.int32),
    )
