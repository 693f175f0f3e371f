"""A number for each of several rows, which kernels add and multiply as one value.

These are LLVM's portable vectors. Numba's own loops would not keep running sums in registers.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from fivetribes.contract.kernels import AVX512
from fivetribes.contract.primitives.alignment import CACHE_LINE

LANES = 32 if AVX512 else 16  # four registers of float64


class _Lanes(types.Type):
    def __init__(self, number: Any) -> None:
        self.number = number
        super().__init__(f"Lanes({number})")


@register_model(_Lanes)
class _Layout(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        super().__init__(manager, kind, ir.VectorType(manager[kind.number].get_value_type(), LANES))


def _as_lanes(context: Any, builder: Any, signature: Any, values: Any, like: _Lanes) -> list[Any]:
    """The arguments. A lone number stands for the same in every lane."""

    def spread(value: Any, kind: Any) -> Any:
        number, empty = context.cast(builder, value, kind, like.number), context.get_value_type(like)(None)
        one = builder.insert_element(empty, number, cgutils.int32_t(0))
        return builder.shuffle_vector(one, one, ir.VectorType(cgutils.int32_t, LANES)(None))

    return [v if kind == like else spread(v, kind) for v, kind in zip(values, signature.args, strict=True)]


def _define(operation: Any, instruction: str) -> None:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = _as_lanes(context, builder, signature, values, signature.return_type)
        return getattr(builder, instruction)(*operands, flags=["contract"])

    type_callable(operation)(lambda _: lambda a, b: a if isinstance(a, _Lanes) else None)
    lower_builtin(operation, _Lanes, types.Any)(build)


for _name in ("add", "sub", "mul"):
    _define(getattr(operator, _name), f"f{_name}")
    _define(getattr(operator, f"i{_name}"), f"f{_name}")


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, position_kind = signature.args[:2]
    position = [
        context.cast(builder, value, of, types.intp)
        for value, of in zip(cgutils.unpack_tuple(builder, values[1]), position_kind, strict=True)
    ]
    array = context.make_array(kind)(context, builder, values[0])
    first = cgutils.get_item_pointer(context, builder, kind, array, position)
    return builder.bitcast(first, context.get_value_type(_Lanes(kind.dtype)).as_pointer())


@intrinsic
def load(typing: Any, array: Any, position: Any) -> Any:
    """The numbers from this position on, along the last axis."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return _Lanes(array.dtype)(array, position), build


@intrinsic
def store(typing: Any, array: Any, position: Any, lanes: Any) -> Any:
    """They are rounded if the array is of float32."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values)
        builder.store(builder.fptrunc(values[2], address.type.pointee), address, align=4)

    return types.none(array, position, lanes), build


def _hint(numbers: int) -> Any:
    @intrinsic
    def fetch(typing: Any, array: Any, position: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
            first = builder.bitcast(_address(context, builder, signature, values), cgutils.voidptr_t)
            kind = ir.FunctionType(ir.VoidType(), [first.type, *[cgutils.int32_t] * 3])
            hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
            for line in range(0, numbers * array.dtype.bitwidth // 8, CACHE_LINE):
                builder.call(
                    hint, [builder.gep(first, [cgutils.intp_t(line)]), *map(cgutils.int32_t, (0, 2, 1))]
                )

        return types.none(array, position), build

    return fetch


# They start to fetch what will soon be read. Past the array's end they do no harm.
prefetch, prefetch_one = _hint(LANES), _hint(1)


@intrinsic
def filled(typing: Any, number: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _as_lanes(context, builder, signature, values, signature.return_type)[0]

    return _Lanes(number)(number), build


def _choice(comparison: str) -> Any:
    @intrinsic
    def choose(typing: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            left, right, *choices = _as_lanes(context, builder, signature, values, a)
            return builder.select(builder.fcmp_ordered(comparison, left, right), *choices)

        return a(a, b, then, otherwise), build

    return choose


if_less, if_equal = _choice("<"), _choice("==")


@intrinsic
def not_less(typing: Any, a: Any, b: Any) -> Any:
    """A bit for each lane where `a < b` is false, as it is for NaN."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_unordered(">=", *values), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(a, b), build


@intrinsic
def total(typing: Any, lanes: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums, half = values[0], LANES
        while half := half // 2:
            places = ir.VectorType(cgutils.int32_t, half)
            parts = (builder.shuffle_vector(sums, sums, places([*range(at, at + half)])) for at in (0, half))
            sums = builder.fadd(*parts)
        return builder.extract_element(sums, cgutils.int32_t(0))

    return lanes.number(lanes), build


@intrinsic
def as_exponent(typing: Any, lanes: Any) -> Any:
    """The float64 numbers whose exponent bits are the lowest bits of these."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = ir.VectorType(ir.IntType(64), LANES)
        shifted = builder.shl(builder.bitcast(values[0], words), words([52] * LANES))
        return builder.bitcast(shifted, values[0].type)

    return lanes(lanes), build
