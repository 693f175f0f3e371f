"""Asking for memory ahead of its use, for kernels that visit rows in no order."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from fivetribes.contract.primitives.atomics import address_of


@intrinsic
def prefetch(typing: Any, array: Any, position: Any) -> Any:
    """Start loading an element, counted as in `array.flat`, that will be needed soon."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(address_of(context, builder, array, *arguments), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        builder.call(hint, [address, *map(cgutils.int32_t, (0, 3, 1))])  # to read, keep close, data

    return types.void(array, types.int64), generate
