"""Dealing a node's rows to its branches, in place.

The rows with a gap are not copied to every branch at once. They stay in one stretch, below the branches, and
join each branch when its turn comes; that branch is then on top of the stack, so it has room to swell.
"""

from typing import Any

import numpy as np

from fivetribes.algorithms.trees.layout import EVERY_BRANCH, Arrays
from fivetribes.algorithms.trees.routing import branch_for
from fivetribes.algorithms.trees.sorting import LABEL_MASK, LABEL_SHIFT, RANK_SHIFT, ROW_MASK
from fivetribes.algorithms.trees.workspace import Rows
from fivetribes.contract.kernels import entry, inner


@inner
def assign_branches(
    tree: Arrays, node: Any, columns: np.ndarray, members: np.ndarray, out: np.ndarray
) -> None:
    """Each row's branch, or one past the last branch for a row that is to be shared."""
    for member in members:
        branch = branch_for(node, tree.routes, tree.surrogates, columns, member & ROW_MASK)
        out[member & ROW_MASK] = node.branches if branch == EVERY_BRANCH else branch


@inner
def deal(rows: Rows, node: Any, start: int, stop: int) -> int:
    """Group the members by branch and fill in `rows.dealt`. Returns the branch that lies lowest."""
    members, weights, branches = rows.members[start:stop], rows.weights[start:stop], node.branches
    dealt = rows.dealt[: branches + 1]
    for branch in range(branches + 1):
        dealt[branch].stop, dealt[branch].share = 0, 0.0
    for index in range(len(members)):
        place = dealt[np.uint32(rows.branch[members[index] & ROW_MASK])]
        place.stop += 1
        place.share += weights[index]

    # The largest branch goes last and takes over the gaps' stretch, so a long chain does not pile them up.
    gaps, known, lowest = dealt[branches].stop, 0.0, 0
    for branch in range(branches):
        known += dealt[branch].share
        if gaps and dealt[branch].stop > dealt[lowest].stop:
            lowest = branch
    dealt[branches].start = dealt[branches].stop = start
    filled = start + gaps
    for turn in range(branches):
        branch = (lowest + turn) % branches
        place = dealt[branch]
        size = place.stop
        place.node, place.start, place.stop = node.first_child + branch, filled, filled
        place.share /= known
        place.gap_start, place.gap_stop = start, start + gaps if place.share else start
        filled += size

    for index in range(len(members)):
        rows.spare_members[index], rows.spare_weights[index] = members[index], weights[index]
    for index in range(len(members)):
        place = dealt[np.uint32(rows.branch[rows.spare_members[index] & ROW_MASK])]
        to = np.uint64(place.stop)
        rows.members[to], rows.weights[to] = rows.spare_members[index], rows.spare_weights[index]
        place.stop += 1
    return lowest


@entry
def tally(rows: Rows, place: Any, targets: np.ndarray, node: Any, counts: np.ndarray, used: int) -> int:
    """Record a node's weight, prediction, error and classes. Returns how much of `counts` is then in use."""
    weight = total = squares = 0.0
    first, origin = used, np.nan
    for part in range(2):
        start, stop = (place.gap_start, place.gap_stop) if part else (place.start, place.stop)
        members, weights, share = (
            rows.members[start:stop],
            rows.weights[start:stop],
            place.share if part else 1.0,
        )
        for index in range(len(members)):
            amount = weights[index] * share
            weight += amount
            if len(targets):
                target = targets[members[index] & ROW_MASK]
                origin = target if origin != origin else origin  # keeps precision, and a constant exact
                total += amount * (target - origin)
                squares += amount * (target - origin) ** 2
            elif amount > 0:
                label = members[index] >> LABEL_SHIFT & LABEL_MASK
                if rows.totals[label] == 0:
                    counts[used].label = label
                    used += 1
                rows.totals[label] += amount
    node.weight, node.counts_start, node.counts_size = weight, first, used - first
    if len(targets):
        node.prediction, node.error = origin + total / weight, max(0.0, squares - total * total / weight)
        return used
    most, node.error = 0.0, 0.0
    for index in range(first, used):
        label = counts[index].label
        counts[index].weight = amount = rows.totals[label]
        rows.totals[label] = 0.0
        node.error += min(most, amount)
        if amount > most or (amount == most and label < node.prediction):
            most, node.prediction = amount, label
    return used


@inner
def join_gaps(rows: Rows, place: Any) -> tuple[int, int]:
    """Add a node's share of the rows with gaps to its members. Returns where they all start and stop."""
    gaps = place.gap_stop - place.gap_start
    below = place.gap_stop == place.start  # no other branch needs them now
    to = place.gap_start if below else place.stop
    for index in range(gaps):
        rows.members[to + index] = rows.members[place.gap_start + index]
        rows.weights[to + index] = rows.weights[place.gap_start + index] * place.share
    return (place.gap_start, place.stop) if below else (place.start, place.stop + gaps)


@inner
def merge_columns(
    entries: np.ndarray, place: Any, start: int, spare: np.ndarray, first: int, last: int
) -> None:
    """Do for the sorted lists what `join_gaps` did for the members."""
    for column in range(first, last):
        keys = entries[column]
        own, gaps = keys[place.start : place.stop], keys[place.gap_start : place.gap_stop]
        i = j = 0
        while i < len(own) and j < len(gaps):
            spare[i + j] = min(own[i], gaps[j])
            from_own = own[i] < gaps[j]
            i, j = i + from_own, j + 1 - from_own
        rest = own[i:] if i < len(own) else gaps[j:]
        for index in range(len(rest)):
            spare[i + j + index] = rest[index]
        merged = keys[start : start + len(own) + len(gaps)]
        for index in range(len(merged)):
            merged[index] = spare[index]


@inner
def partition_columns(
    entries: np.ndarray, rows: Rows, task: Any, branches: int, spare: np.ndarray, cursors: np.ndarray,
    first: int, last: int,
) -> None:  # fmt: skip
    """Do for the sorted lists what `deal` did for the members."""
    branch, dealt = rows.branch, rows.dealt
    in_two = branches == 2 and dealt[2].stop == dealt[2].start
    for column in range(first, last):
        keys = entries[column, task.start : task.stop]
        if keys[0] >> RANK_SHIFT == keys[-1] >> RANK_SHIFT:
            continue  # one value: it will never be tested below here, so its rows do not matter
        if in_two:  # write to both sides and advance one, as a jump here would be guessed wrong half the time
            left = right = np.uint64(0)
            for index in range(len(keys)):
                key = keys[index]
                side = np.uint64(branch[key & ROW_MASK])
                keys[left] = spare[right] = key
                left += np.uint64(1) - side
                right += side
            keys = keys[left:]
        else:
            for index in range(branches + 1):
                cursors[index] = dealt[index].start - task.start
            for key in keys:
                taken = np.uint32(branch[key & ROW_MASK])
                spare[np.uint64(cursors[taken])] = key
                cursors[taken] += 1
        for index in range(len(keys)):
            keys[index] = spare[index]
