"""What this family's kernels are built from: casts and the processor's bit counts."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

# Casts. One width of argument means one compiled version; an unsigned index needs no test for negatives.
int64: Any = np.int64
uint32: Any = np.uint32


@intrinsic
def highest_bit(typing_context: Any, word: Any) -> Any:
    """The position of the highest set bit. `word` must not be 0."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        zeros = builder.ctlz(values[0], context.get_constant(types.boolean, True))
        return builder.sub(context.get_constant(types.int64, 63), zeros)

    return types.int64(types.int64), generate
