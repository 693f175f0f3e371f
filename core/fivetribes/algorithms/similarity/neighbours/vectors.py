"""Writing LLVM's portable vectors, each as long as a block. Numba alone would not keep them in registers."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

BLOCK = 64  # rows; a power of two
FLOATS, WORDS = ir.VectorType(ir.FloatType(), BLOCK), ir.VectorType(cgutils.int32_t, BLOCK)


class Vectors:
    """Reaches an intrinsic's arguments by name, and the fields of its named tuples too."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any, names: str) -> None:
        self._context, self._builder = context, builder
        self._kinds = dict(zip(names.split(), signature.args, strict=True))
        self._values = dict(zip(names.split(), arguments, strict=True))
        for name, kind in list(self._kinds.items()):
            if fields := getattr(kind, "fields", None):
                self._kinds.update(zip(fields, kind.types, strict=True))
                self._values.update(zip(fields, cgutils.unpack_tuple(builder, self[name]), strict=True))

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def item(self, name: str, *position: Any) -> Any:
        return self._builder.load(self._address(name, position))

    def repeated(self, value: Any, lanes: int = BLOCK) -> Any:
        empty = ir.VectorType(value.type, lanes)(None)
        one = self._builder.insert_element(empty, value, cgutils.int32_t(0))
        return self._builder.shuffle_vector(one, one, ir.VectorType(cgutils.int32_t, lanes)(None))

    def load(self, name: str, *position: Any) -> Any:
        """The whole of the array's last axis."""
        return self._builder.load(self._lanes(name, position), align=4)

    def part(self, name: str, lanes: int, *position: Any) -> Any:
        """So many along the last axis, from this position on."""
        kind = ir.VectorType(FLOATS.element, lanes).as_pointer()
        return self._builder.load(self._builder.bitcast(self._address(name, position), kind), align=4)

    def store(self, vector: Any, name: str, *position: Any) -> None:
        self._builder.store(vector, self._lanes(name, position), align=4)

    def any(self, truths: Any) -> Any:
        return cgutils.is_true(self._builder, self._builder.bitcast(truths, ir.IntType(truths.type.count)))

    def call(self, name: str, result: Any, vector: Any) -> Any:
        kind = ir.FunctionType(result, [vector.type])
        return self._builder.call(cgutils.get_or_insert_function(self._builder.module, kind, name), [vector])

    def _lanes(self, name: str, position: Any) -> Any:
        return self._builder.bitcast(self._address(name, (*position, 0)), FLOATS.as_pointer())

    def _address(self, name: str, position: Any) -> Any:
        kind = self._kinds[name]
        array = self._context.make_array(kind)(self._context, self._builder, self[name])
        position = [cgutils.intp_t(at) if isinstance(at, int) else at for at in position]
        return cgutils.get_item_pointer(self._context, self._builder, kind, array, position)
