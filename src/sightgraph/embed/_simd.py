"""A vector type for Numba, so that kernels read like their equations and always run as SIMD.

A `Vector` is a whole row of a table held in registers: an LLVM vector, which LLVM splits to fit any
processor. It supports `a + b`, `a - b`, `number * a`, `a * b` and the dot product `a @ b`, and exists only inside
kernels. The width is part of a table's type, so a kernel is compiled once for each width.
"""

# Numba's extension interface is only partly typed.
# mypy: allow-untyped-calls

import operator
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import binding, ir  # type: ignore[import-untyped]
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from sightgraph.core.arrays import Floats

Table = NDArray[np.void]
"""(n,) rows of float32, each padded with zeros to whole cache lines."""

Vector = NDArray[np.float32]
"""To the type checker a vector is the NumPy array that it behaves like."""

_LINE_BYTES = 64
_LINE_FLOATS = 16
_FLOAT = ir.FloatType()
_INT = ir.IntType(32)


def empty_table(n: int, dimensions: int) -> Table:
    """A table whose rows start on cache lines. Its memory is not cleared."""
    row = _row(-(-dimensions // _LINE_FLOATS) * _LINE_FLOATS)
    memory = np.empty(n * row.itemsize + _LINE_BYTES, np.uint8)
    start = -memory.__array_interface__["data"][0] % _LINE_BYTES
    table: Table = memory[start : start + n * row.itemsize].view(row)
    return table


@cache
def register_floats() -> int:
    """The widest vector of which the processor's registers hold seven."""
    return 64 if binding.get_host_cpu_features().get("avx512f") else 16


@cache
def _row(width: int) -> np.dtype[np.void]:
    return np.dtype([("values", np.float32, (width,))])


def to_table(values: Floats) -> Table:
    """Copy (n, d) values into a table."""
    table = empty_table(*values.shape)
    table["values"][:, : values.shape[1]], table["values"][:, values.shape[1] :] = values, 0
    return table


def from_table(table: Table, dimensions: int) -> Floats:
    """Copy a table out as (n, dimensions) float32."""
    return np.array(table["values"][:, :dimensions], np.float32)


class _VectorType(types.Type):
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Vector{width}")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _VectorType) -> None:
        super().__init__(manager, vector, ir.VectorType(_FLOAT, vector.width))


def _row_type(table: Any) -> _VectorType:
    return _VectorType(table.dtype.size // 4)


def _entry_pointer(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    table, index = signature.args[:2]
    data = context.make_array(table)(context, builder, args[0]).data
    return builder.gep(data, [context.cast(builder, args[1], index, types.intp)])


def _row_pointer(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    row_type = context.get_value_type(_row_type(signature.args[0]))
    return builder.bitcast(_entry_pointer(context, builder, signature, args), row_type.as_pointer())


def _load(typing: Any, table: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_row_pointer(context, builder, signature, args), align=4)

    return _row_type(table)(table, index), generate


def _store(typing: Any, table: Any, index: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _row_pointer(context, builder, signature, args), align=4)

    return types.void(table, index, _row_type(table)), generate


def _item_pointer(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    row = builder.bitcast(_row_pointer(context, builder, signature, args), _FLOAT.as_pointer())
    return builder.gep(row, [args[2]])


def _item(typing: Any, table: Any, index: Any, column: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_item_pointer(context, builder, signature, args))

    return types.float32(table, index, types.intp), generate


def _set_item(typing: Any, table: Any, index: Any, column: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[3], _item_pointer(context, builder, signature, args))

    return types.void(table, index, types.intp, types.float32), generate


def _zeros(typing: Any, table: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.get_constant_null(signature.return_type)

    return _row_type(table)(table), generate


def _prefetch(typing: Any, table: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        row = builder.bitcast(_entry_pointer(context, builder, signature, args), cgutils.voidptr_t)
        for offset in range(0, context.get_abi_sizeof(context.get_data_type(table.dtype)), _LINE_BYTES):
            # The flags mean: for reading, into every cache level, as data.
            line = builder.gep(row, [_INT(offset)])
            _call(builder, "llvm.prefetch.p0", ir.VoidType(), [line, _INT(0), _INT(3), _INT(1)])

    return types.void(table, index), generate


def _manhattan(typing: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _sum(builder, _call(builder, f"llvm.fabs.v{vector.width}f32", args[0].type, [args[0]]))

    return types.float32(vector), generate


def _with_signs(typing: Any, number: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sizes = _everywhere(builder, args[0], args[1].type)
        signed = _call(builder, f"llvm.copysign.v{vector.width}f32", args[1].type, [sizes, args[1]])
        # Zero has no sign here, so that the padding of a row stays zero.
        return builder.select(builder.fcmp_unordered("!=", args[1], args[1].type(None)), signed, args[1])

    return vector(types.float32, vector), generate


def _above(typing: Any, vector: Any, floor: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.uitofp(builder.fcmp_ordered(">", *args), args[0].type)

    return vector(vector, vector), generate


def _first_above(typing: Any, vector: Any, floor: Any) -> Any:
    """The first column that is above the floor, or else the width."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", *args), ir.IntType(vector.width))
        return builder.zext(builder.cttz(bits, cgutils.false_bit), ir.IntType(64))

    return types.int64(vector, vector), generate


def _everywhere(builder: Any, number: Any, vector_type: Any) -> Any:
    first = builder.insert_element(vector_type(None), number, _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, vector_type.count)(None))


def _sum(builder: Any, vector: Any) -> Any:
    return _call(builder, f"llvm.vector.reduce.fadd.v{vector.type.count}f32", _FLOAT, [_FLOAT(-0.0), vector])


def _call(builder: Any, name: str, result: Any, args: list[Any]) -> Any:
    signature = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(builder.module.declare_intrinsic(name, fnty=signature), args)


if TYPE_CHECKING:

    def load(table: Table, index: int) -> Vector: ...
    def store(table: Table, index: int, vector: Vector) -> None: ...
    def item(table: Table, index: int, column: int) -> np.float32: ...
    def set_item(table: Table, index: int, column: int, value: np.float32) -> None: ...
    def manhattan(vector: Vector) -> np.float32: ...
    def with_signs(size: float | np.float32, vector: Vector) -> Vector: ...
    def above(vector: Vector, floor: Vector) -> Vector: ...
    def first_above(vector: Vector, floor: Vector) -> int: ...
    def zeros(table: Table) -> Vector: ...
    def prefetch(table: NDArray[Any], index: int) -> None: ...
else:
    load, store, item, set_item = map(intrinsic, (_load, _store, _item, _set_item))
    zeros, prefetch, manhattan, with_signs = map(intrinsic, (_zeros, _prefetch, _manhattan, _with_signs))
    above, first_above = map(intrinsic, (_above, _first_above))


def _add(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.fadd(*args)


def _subtract(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.fsub(*args)


def _multiply(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.fmul(*args)


def _scale(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    number = context.cast(builder, args[0], signature.args[0], types.float32)
    return builder.fmul(_everywhere(builder, number, args[1].type), args[1])


def _dot(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _sum(builder, builder.fmul(*args))


def _define(operation: Any, left: type, generate: Callable[..., Any], result: Any = None) -> None:
    """Teach Numba `left <operation> vector`, which gives a vector unless `result` names another type."""

    def infer(a: Any, b: Any) -> Any:
        return (result or b) if isinstance(a, left) and isinstance(b, _VectorType) else None

    type_callable(operation)(lambda context: infer)
    lower_builtin(operation, left, _VectorType)(generate)


_define(operator.add, _VectorType, _add)
_define(operator.sub, _VectorType, _subtract)
_define(operator.mul, types.Number, _scale)
_define(operator.mul, _VectorType, _multiply)
_define(operator.matmul, _VectorType, _dot, types.float32)
