"""Reads and changes of an int64 array by which threads can meet inside a kernel."""

from typing import Any

import numba
from numba.extending import intrinsic


def address_of(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [index])


def _atomic(operation: str) -> Any:
    """Changes `array[index]` in one indivisible step, and gives what it held before."""

    @intrinsic
    def change(typing: Any, array: Any, index: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            place = address_of(context, builder, array, *arguments[:2])
            return builder.atomic_rmw(operation, place, arguments[2], "acq_rel")

        return numba.int64(array, numba.int64, numba.int64), generate

    return change


atomic_add, atomic_max, atomic_swap = map(_atomic, ("add", "max", "xchg"))


@intrinsic
def atomic_read(typing: Any, array: Any, index: Any) -> Any:
    """`array[index]`, read afresh. All that its writer did beforehand can then be seen."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load_atomic(address_of(context, builder, array, *arguments), "acquire", 8)

    return numba.int64(array, numba.int64), generate
