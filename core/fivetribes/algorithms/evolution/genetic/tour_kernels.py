"""The loops of edge assembly. A tour is held as `links`: each place's two neighbours, with -1 for none."""

import numpy as np

from fivetribes.contract.kernels import entry, inlined, inner
from fivetribes.contract.primitives.dice import chance

Place = int | np.int64  # a bare constant would have a helper compiled again for it

_TRIED_AGAINST_ALL = 32  # of a loop's places, where none has a near neighbour outside it


@entry
def assemble(
    mothers: np.ndarray,
    fathers: np.ndarray,
    children: np.ndarray,
    distances: np.ndarray,
    nearest: np.ndarray,
    seed: int,
    pairs: np.ndarray,
    lists: np.ndarray,
) -> None:
    """The last two are room to work in: 4 by places by 2, and 4 by twice the places plus 1."""
    count, size = children.shape
    unshared, links, seen = pairs[:2], pairs[2], pairs[3]
    for child in range(count):
        _link(mothers[child], links)
        _link(mothers[child], unshared[0])
        _link(fathers[child], unshared[1])
        for place in range(size):
            for side in range(2):
                neighbour = links[place, side]
                if neighbour in (unshared[1, place, 0], unshared[1, place, 1]):
                    unshared[0, place, side] = -1
                    _relink(unshared[1], place, neighbour, np.int64(-1))
                seen[place, side] = -1
        _exchange_cycles(unshared, links, seen, lists[0], seed, child * (4 * size + 2))
        _join_loops(links, distances, nearest, lists[0], lists[1], lists[2], lists[3])
        _walk(links, np.int64(0), children[child])


@inner
def _exchange_cycles(
    unshared: np.ndarray, links: np.ndarray, seen: np.ndarray, path: np.ndarray, seed: int, draw: int
) -> None:
    """Walk the mother's and the father's edges by turns. Of the cycles that close, some go over to his."""
    size, none = len(links), np.int64(-1)
    share, offset = 0.5 * chance(seed, draw), int(chance(seed, draw + 1) * size)
    draw += 2
    for start in range(size):
        path[0], end = (start + offset) % size, 0
        seen[path[0], 0] = 0
        while max(unshared[end & 1, path[end], 0], unshared[end & 1, path[end], 1]) >= 0:
            here, edges, side = path[end], unshared[end & 1], int(2 * chance(seed, draw))
            there = edges[here, side] if edges[here, side] >= 0 else edges[here, 1 - side]
            _relink(edges, here, there, none)
            _relink(edges, there, here, none)
            end, draw = end + 1, draw + 1
            path[end], first = there, seen[there, end & 1]
            if first < 0:
                seen[there, end & 1] = end
                continue
            if chance(seed, draw) < share:
                for at in range(first + (first & 1), end, 2):
                    _relink(links, path[at], path[at + 1], none)
                    _relink(links, path[at + 1], path[at], none)
                for at in range(first + 1 - (first & 1), end, 2):
                    _relink(links, path[at], none, path[at + 1])
                    _relink(links, path[at + 1], none, path[at])
            for at in range(first + 1, end):
                seen[path[at], at & 1] = -1
            end, draw = first, draw + 1
        seen[path[0], 0] = -1


@inner
def _join_loops(
    links: np.ndarray,
    distances: np.ndarray,
    nearest: np.ndarray,
    members: np.ndarray,
    loop_of: np.ndarray,
    sizes: np.ndarray,
    starts: np.ndarray,
) -> None:
    """While there are several loops, join the smallest to another by the cheapest exchange of two edges."""
    size, loops = len(links), 0
    for place in range(size):
        loop_of[place] = -1
    for place in range(size):
        if loop_of[place] < 0:
            starts[loops], sizes[loops] = place, _walk(links, place, members)
            for at in range(sizes[loops]):
                loop_of[members[at]] = loops
            loops += 1
    for _ in range(loops - 1):
        loop = 0
        for other in range(loops):
            loop = other if sizes[other] < sizes[loop] else loop
        length = _walk(links, starts[loop], members)
        least, a, b, c, d, anywhere = np.inf, -1, -1, -1, -1, False
        while a < 0:
            for at in range(0, length, 1 + length // _TRIED_AGAINST_ALL if anywhere else 1):
                here = members[at]
                for rank in range(size if anywhere else nearest.shape[1]):
                    there = rank if anywhere else nearest[here, rank]
                    if loop_of[there] == loop:
                        continue
                    for sides in range(4):
                        mine, theirs = links[here, sides & 1], links[there, sides >> 1]
                        added = distances[here, there] + distances[mine, theirs]
                        cost = added - distances[here, mine] - distances[there, theirs]
                        if cost < least or a < 0:
                            least, a, b, c, d = cost, here, mine, there, theirs
            anywhere = True
        _relink(links, a, b, c)
        _relink(links, b, a, d)
        _relink(links, c, d, a)
        _relink(links, d, c, b)
        for at in range(length):
            loop_of[members[at]] = loop_of[c]
        sizes[loop_of[c]] += length
        sizes[loop] = size + 1


@inner
def _link(tour: np.ndarray, links: np.ndarray) -> None:
    before = tour[-1]
    for place in tour:
        links[before, 1], links[place, 0] = place, before
        before = place


@inlined
def _relink(links: np.ndarray, place: int, old: Place, new: Place) -> None:
    links[place, 0 if links[place, 0] == old else 1] = new


@inner
def _walk(links: np.ndarray, start: Place, visited: np.ndarray) -> int:
    """Note the places of one loop in order, and count them."""
    before, here, count = links[start, 0], start, 0
    while count == 0 or here != start:
        visited[count] = here
        before, here, count = here, links[here, 0] + links[here, 1] - before, count + 1
    return count
