"""One step of each kind of cell, and the same step backwards.

`values` has a row for each slot below, and `low:high` is this step's units for every sequence in the block.
A gate's slot comes in as its weighted sum. `deltas` has the loss's slope for each value, or for a gate's sum.
"""

from typing import Any

import numpy as np

from fivetribes.algorithms.neural.activations import ONE, SIGMOID, TANH, activate
from fivetribes.contract.kernels import kernel

ELMAN, GRU, LSTM = range(3)
CELLS = {"elman": ELMAN, "gru": GRU, "lstm": LSTM}
GATES = (1, 3, 4)  # the weighted sums that each kind of unit takes

RESET, UPDATE, CANDIDATE, RECALLED = range(4)  # a GRU's slots; RECALLED is what the state adds to CANDIDATE
INPUT, FORGET, OUTPUT = 0, 1, 3  # an LSTM's, with CANDIDATE
STATE, EARLIER_STATE, MEMORY, EARLIER_MEMORY, SQUASHED, SLOTS = range(4, 10)

# For a plain number, Numba would compile another copy of `activate`.
_TANH: Any = np.int64(TANH)
_SIGMOID: Any = np.int64(SIGMOID)


@kernel
def looped_slot(cell: int, gate: int) -> int:
    """Where the earlier state's part of a gate's sum goes."""
    return RECALLED if cell == GRU and gate == CANDIDATE else gate


@kernel(fastmath={"contract"})
def elman_step(values: np.ndarray, low: int, high: int) -> None:
    """Elman (1990): h = tanh(sum)."""
    sums, state = values[0, low:high], values[STATE, low:high]
    for i in range(len(state)):
        state[i] = sums[i]
    activate(state, _TANH)


@kernel(fastmath={"contract"})
def elman_back(values: np.ndarray, deltas: np.ndarray, low: int, high: int) -> None:
    state, d_state, d_sums = values[STATE, low:high], deltas[STATE, low:high], deltas[0, low:high]
    for i in range(len(state)):
        d_sums[i] = d_state[i] * (ONE - state[i] * state[i])
    deltas[EARLIER_STATE, low:high] = 0


@kernel(fastmath={"contract"})
def gru_step(values: np.ndarray, low: int, high: int) -> None:
    """Cho et al. (2014): n = tanh(sum + reset × recalled);  h = update × earlier h + (1 - update) × n."""
    reset, update, new = values[RESET, low:high], values[UPDATE, low:high], values[CANDIDATE, low:high]
    recalled, earlier = values[RECALLED, low:high], values[EARLIER_STATE, low:high]
    state = values[STATE, low:high]
    activate(reset, _SIGMOID)
    activate(update, _SIGMOID)
    for i in range(len(state)):
        new[i] += reset[i] * recalled[i]
    activate(new, _TANH)
    for i in range(len(state)):
        state[i] = new[i] + update[i] * (earlier[i] - new[i])


@kernel(fastmath={"contract"})
def gru_back(values: np.ndarray, deltas: np.ndarray, low: int, high: int) -> None:
    reset, update, new = values[RESET, low:high], values[UPDATE, low:high], values[CANDIDATE, low:high]
    recalled, earlier = values[RECALLED, low:high], values[EARLIER_STATE, low:high]
    d_reset, d_update, d_new = deltas[RESET, low:high], deltas[UPDATE, low:high], deltas[CANDIDATE, low:high]
    d_recalled, d_earlier = deltas[RECALLED, low:high], deltas[EARLIER_STATE, low:high]
    d_state = deltas[STATE, low:high]
    # A loop that writes many arrays is not vectorised.
    for i in range(len(new)):
        d_earlier[i] = d_state[i] * update[i]
        d_new[i] = d_state[i] * (ONE - update[i]) * (ONE - new[i] * new[i])
    for i in range(len(new)):
        d_update[i] = d_earlier[i] * (ONE - update[i]) * (earlier[i] - new[i])
    for i in range(len(new)):
        d_recalled[i] = d_new[i] * reset[i]
        d_reset[i] = d_recalled[i] * (ONE - reset[i]) * recalled[i]


@kernel(fastmath={"contract"})
def lstm_step(values: np.ndarray, low: int, high: int) -> None:
    """Hochreiter and Schmidhuber (1997): c = forget × earlier c + input × n;  h = output × tanh(c)."""
    enter, forget, leave = values[INPUT, low:high], values[FORGET, low:high], values[OUTPUT, low:high]
    new, earlier = values[CANDIDATE, low:high], values[EARLIER_MEMORY, low:high]
    memory, squashed, state = values[MEMORY, low:high], values[SQUASHED, low:high], values[STATE, low:high]
    activate(enter, _SIGMOID)
    activate(forget, _SIGMOID)
    activate(leave, _SIGMOID)
    activate(new, _TANH)
    for i in range(len(state)):
        memory[i] = squashed[i] = forget[i] * earlier[i] + enter[i] * new[i]
    activate(squashed, _TANH)
    for i in range(len(state)):
        state[i] = leave[i] * squashed[i]


@kernel(fastmath={"contract"})
def lstm_back(values: np.ndarray, deltas: np.ndarray, low: int, high: int) -> None:
    enter, forget, leave = values[INPUT, low:high], values[FORGET, low:high], values[OUTPUT, low:high]
    new, earlier = values[CANDIDATE, low:high], values[EARLIER_MEMORY, low:high]
    squashed, d_state = values[SQUASHED, low:high], deltas[STATE, low:high]
    d_enter, d_forget, d_leave = deltas[INPUT, low:high], deltas[FORGET, low:high], deltas[OUTPUT, low:high]
    d_new, d_memory = deltas[CANDIDATE, low:high], deltas[MEMORY, low:high]
    d_earlier = deltas[EARLIER_MEMORY, low:high]
    for i in range(len(new)):
        through = d_state[i] * leave[i]
        d_leave[i] = through * (ONE - leave[i]) * squashed[i]
        d_memory[i] += through * (ONE - squashed[i] * squashed[i])
    for i in range(len(new)):
        through = d_memory[i] * enter[i]
        d_enter[i] = through * (ONE - enter[i]) * new[i]
        d_new[i] = through * (ONE - new[i] * new[i])
    for i in range(len(new)):
        d_earlier[i] = d_memory[i] * forget[i]
        d_forget[i] = d_earlier[i] * (ONE - forget[i]) * earlier[i]
    deltas[EARLIER_STATE, low:high] = 0
