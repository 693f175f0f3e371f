"""What this family's kernels are built from: compiler options, casts and the processor's bit counts."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

# These kernels allocate nothing. Without reference counts, threads that share an array do not contend.
LOOP = {"_nrt": False}
# Called by other kernels only, so no time goes on compiling an entry point for Python.
HELPER = {**LOOP, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}

# Casts. One width of argument means one compiled version; an unsigned index needs no test for negatives.
int64: Any = np.int64
uint32: Any = np.uint32


@intrinsic
def count_bits(typing_context: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, values: builder.ctpop(values[0])


@intrinsic
def highest_bit(typing_context: Any, word: Any) -> Any:
    """The position of the highest set bit. `word` must not be 0."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        zeros = builder.ctlz(values[0], context.get_constant(types.boolean, True))
        return builder.sub(context.get_constant(types.int64, 63), zeros)

    return types.int64(types.int64), generate
