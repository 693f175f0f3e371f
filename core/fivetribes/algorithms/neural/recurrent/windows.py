"""What a network reads, cut into windows and packed side by side."""

from typing import NamedTuple

import numpy as np

from fivetribes.contract.kernels import kernel

FIRST, FIRST_ANSWERED, END_ANSWERED, END = range(4)  # a window's positions among all the tokens


class Inputs(NamedTuple):
    """Either symbols or numbers. The other arrays are empty."""

    symbols: np.ndarray  # int32: each token's row of `clues`
    clues: np.ndarray  # int32 rows of the table, or -1 for none
    numbers: np.ndarray  # float32, a row for each token

    @classmethod
    def of_symbols(cls, symbols: np.ndarray, clues: np.ndarray) -> "Inputs":
        return cls(symbols.astype(np.int32), clues.astype(np.int32, "C"), np.empty((0, 0), np.float32))

    @classmethod
    def of_numbers(cls, numbers: np.ndarray) -> "Inputs":
        return cls(np.empty(0, np.int32), np.empty((0, 0), np.int32), np.require(numbers, np.float32, "C"))


class Packing(NamedTuple):
    """A block has each window's first token, longest window first, then each one's second, and so on."""

    tokens: np.ndarray  # for each row of the block
    answered: np.ndarray  # false for a row that is only read on the way to others
    steps: np.ndarray  # the row at which each step begins
    order: np.ndarray  # the windows, longest first


def cut(starts: np.ndarray, stretch: int, lead_in: int, both_ways: bool) -> np.ndarray:
    """Each window answers for a `stretch` of tokens at most, and reads `lead_in` more on the way there."""
    counts = -(-np.diff(starts) // stretch)
    begin, end = np.repeat(starts[:-1], counts), np.repeat(starts[1:], counts)
    first = begin + stretch * (np.arange(len(begin)) - np.repeat(counts.cumsum() - counts, counts))
    last = np.minimum(first + stretch, end)
    reach = np.minimum(last + lead_in * both_ways, end)
    return np.column_stack([np.maximum(first - lead_in, begin), first, last, reach]).astype(np.int64)


@kernel
def pack(packing: Packing, windows: np.ndarray, chosen: np.ndarray) -> int:
    """Lay out the chosen windows, and return the steps in the longest."""
    order, longest = packing.order, 0
    for place in range(len(chosen)):
        window = chosen[place]
        length = windows[window, END] - windows[window, FIRST]
        while place > 0 and windows[order[place - 1], END] - windows[order[place - 1], FIRST] < length:
            order[place] = order[place - 1]
            place -= 1
        order[place], longest = window, max(longest, length)
    row = 0
    for step in range(longest):
        for place in range(len(chosen)):
            window = order[place]
            token = windows[window, FIRST] + step
            if token >= windows[window, END]:
                break
            packing.tokens[row] = token
            packing.answered[row] = windows[window, FIRST_ANSWERED] <= token < windows[window, END_ANSWERED]
            row += 1
        packing.steps[step + 1] = row
    return longest
