"""Eight numbers worked on as one, inside a kernel: the same step for eight decks at once.

numba vectorises only simple loops. These values are LLVM vectors, which it compiles to the widest
instructions that a processor has, with the same results on every one. They take Python's
arithmetic, bit and comparison operators, and a plain number beside one stands for eight copies.
Whole numbers are unsigned, of 64 bits, or of 32 if loaded from `Shorts`, and a shift must be by
less than that. Beside a wider kind of lanes, a narrower one is widened.

Each function here is a numba intrinsic: it is given the types of its arguments, and returns the
call's signature with a function that writes its instructions, or None for other types.
"""

import operator
from collections.abc import Callable
from math import prod
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.datamodel.models import PrimitiveModel
from numpy.typing import NDArray

LANES = 8
WORD_BITS = 64
CACHE_LINE = 64
ROWS_AHEAD = 16
"""How long before its use a row is prefetched."""

Lanes = Any
"""A value that exists only in compiled code."""
Words = NDArray[np.uint64]
"""Whole lanes in memory: [row, lane]."""
Shorts = NDArray[np.uint32]
"""The same for lanes of 32 bits, which take half the instructions on most processors."""
Node = Any
"""One of numba's types or contexts, or one of LLVM's values or builders."""

at = np.uint64
"""An unsigned index, which numba need not test for counting from the end."""
intrinsic = cast(Callable[[Callable[..., Node]], Callable[..., Lanes]], extending.intrinsic)
_INDEX = ir.IntType(32)


class _LanesType(types.Type):
    def __init__(self, element: ir.Type) -> None:
        self.element, self.vector = element, ir.VectorType(element, LANES)
        super().__init__(f"lanes({element})")


extending.register_model(_LanesType)(
    lambda manager, lanes: PrimitiveModel(manager, lanes, lanes.vector)
)
_FLAGS, _SHORT, _WHOLE = (_LanesType(ir.IntType(bits)) for bits in (1, 32, WORD_BITS))
_REAL = _LanesType(ir.DoubleType())
_HELD_BY = {types.uint32: _SHORT, types.uint64: _WHOLE, types.float64: _REAL}


def aligned_zeros(shape: tuple[int, ...], dtype: type[np.generic]) -> NDArray[Any]:
    """They start with a line of the processor's cache, so that no row of 64 bytes straddles two."""
    size = prod(shape) * np.dtype(dtype).itemsize
    spare = np.zeros(size + CACHE_LINE, dtype=np.uint8)
    return spare[-spare.ctypes.data % CACHE_LINE :][:size].view(dtype).reshape(shape)


@intrinsic
def load(typing: Node, array: Node, row: Node) -> Node:
    """One row of `Words`, `Shorts` or floats."""

    def write(context: Node, builder: Node, signature: Node, values: Node) -> Node:
        return builder.load(_row_pointer(context, builder, array, *values), align=4)

    return (_held_by(array)(array, types.intp), write) if array.ndim == 2 else None


@intrinsic
def store(typing: Node, array: Node, row: Node, lanes: Node) -> Node:
    def write(context: Node, builder: Node, signature: Node, values: Node) -> None:
        builder.store(values[2], _row_pointer(context, builder, array, *values[:2]), align=4)

    return (types.void(array, types.intp, _held_by(array)), write) if array.ndim == 2 else None


@intrinsic
def look_up(typing: Node, table: Node, indices: Node) -> Node:
    """The numbers at those flat indices into a contiguous table, of floats or of `Ints`."""
    kind, letter = (_REAL, "f") if isinstance(table.dtype, types.Float) else (_WHOLE, "i")

    def write(context: Node, builder: Node, signature: Node, values: Node) -> Node:
        array, entry = context.make_array(table)(context, builder, values[0]), table.dtype
        for lane in range(LANES if context.enable_boundscheck else 0):
            index = builder.extract_element(values[1], _INDEX(lane))
            cgutils.do_boundscheck(context, builder, index, array.nitems)
        first = _convert(builder, builder.ptrtoint(array.data, _WHOLE.element), _WHOLE)
        offsets = builder.mul(values[1], _WHOLE.vector([entry.bitwidth // 8] * LANES))
        pointers = builder.inttoptr(
            builder.add(first, offsets), ir.VectorType(array.data.type, LANES)
        )
        entries = ir.VectorType(context.get_value_type(entry), LANES)
        name = f"llvm.masked.gather.v{LANES}{letter}{entry.bitwidth}.v{LANES}p0"
        every = _FLAGS.vector([1] * LANES)
        found = _call(builder, name, entries, pointers, _INDEX(1), every, entries(None))
        return found if entries == kind.vector else builder.fpext(found, _REAL.vector)

    return kind(table, _WHOLE), write


@intrinsic
def look_up_row(typing: Node, table: Node, indices: Node, row: Node) -> Node:
    """The numbers at one row of flat indices, by eight plain loads.

    For indices that are in memory already this is about as quick as a processor's own gather, and
    on some it is far quicker.
    """
    kind = _held_by(table)

    def write(context: Node, builder: Node, signature: Node, values: Node) -> Node:
        found = kind.vector(None)
        for lane, pointer in enumerate(_entry_pointers(context, builder, signature, values)):
            found = builder.insert_element(found, builder.load(pointer), _INDEX(lane))
        return found

    return kind(table, indices, types.intp), write


@intrinsic
def prefetch_row(typing: Node, table: Node, indices: Node, row: Node) -> Node:
    """Start fetching what `look_up_row` will want, without waiting for it."""

    def write(context: Node, builder: Node, signature: Node, values: Node) -> None:
        to_read, into_every_cache, as_data = map(_INDEX, (0, 3, 1))
        for pointer in _entry_pointers(context, builder, signature, values):
            address = builder.bitcast(pointer, cgutils.voidptr_t)
            hints = to_read, into_every_cache, as_data
            _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, *hints)

    return types.void(table, indices, types.intp), write


@intrinsic
def any_of(typing: Node, flags: Node) -> Node:
    def write(context: Node, builder: Node, signature: Node, values: Node) -> Node:
        one_number = ir.IntType(LANES)
        return builder.icmp_unsigned("!=", builder.bitcast(*values, one_number), one_number(0))

    return types.boolean(_FLAGS), write


@intrinsic
def count_ones(typing: Node, lanes: Node) -> Node:
    """In lanes, or in one word."""

    def write(context: Node, builder: Node, signature: Node, values: Node) -> Node:
        if lanes == types.uint64:
            return builder.ctpop(*values)
        return _call(builder, f"llvm.ctpop.v{LANES}{lanes.element}", lanes.vector, *values)

    counts = types.int64 if lanes == types.uint64 else lanes
    return (counts(lanes), write) if lanes in (_SHORT, _WHOLE, types.uint64) else None


@intrinsic
def where(typing: Node, flags: Node, if_true: Node, if_false: Node) -> Node:
    common = _common(if_true, if_false)

    def write(context: Node, builder: Node, signature: Node, values: Node) -> Node:
        return builder.select(values[0], *(_convert(builder, each, common) for each in values[1:]))

    return (common(_FLAGS, if_true, if_false), write) if _are_numbers(if_true, if_false) else None


@intrinsic
def as_words(typing: Node, lanes: Node) -> Node:
    """From 32 bits to 64."""

    def write(context: Node, builder: Node, signature: Node, values: Node) -> Node:
        return _convert(builder, values[0], _WHOLE)

    return _WHOLE(_SHORT), write


@intrinsic
def same_bits(typing: Node, lanes: Node) -> Node:
    """Floats read as whole numbers, or the reverse."""
    other = _WHOLE if lanes == _REAL else _REAL

    def write(context: Node, builder: Node, signature: Node, values: Node) -> Node:
        return builder.bitcast(values[0], other.vector)

    return other(lanes), write


def _call(builder: Node, name: str, returns: ir.Type, *values: Node) -> Node:
    shape = ir.FunctionType(returns, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), values)


def _held_by(array: Node) -> _LanesType:
    if array.layout != "C" or array.dtype not in _HELD_BY:
        raise TypeError(f"lanes cannot be kept in {array}")
    return _HELD_BY[array.dtype]


def _row_pointer(context: Node, builder: Node, kind: Node, value: Node, row: Node) -> Node:
    array = context.make_array(kind)(context, builder, value)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, row, builder.extract_value(array.shape, 0))
    return builder.gep(builder.bitcast(array.data, _held_by(kind).vector.as_pointer()), [row])


def _entry_pointers(context: Node, builder: Node, signature: Node, values: Node) -> list[Node]:
    """For the arguments (table, indices, row)."""
    table = context.make_array(signature.args[0])(context, builder, values[0])
    row = _row_pointer(context, builder, signature.args[1], *values[1:])
    first, pointers = builder.bitcast(row, _held_by(signature.args[1]).element.as_pointer()), []
    for lane in map(_INDEX, range(LANES)):
        index = builder.zext(builder.load(builder.gep(first, [lane])), _WHOLE.element)
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, index, table.nitems)
        pointers.append(builder.gep(table.data, [index]))
    return pointers


def _are_numbers(*kinds: Node) -> bool:
    return all(isinstance(kind, _LanesType | types.Number) for kind in kinds)


def _common(*kinds: Node) -> _LanesType:
    """The type in which they are combined."""
    if any(kind == _REAL or isinstance(kind, types.Float) for kind in kinds):
        return _REAL
    return _SHORT if _SHORT in kinds and _WHOLE not in kinds else _WHOLE


def _convert(builder: Node, value: Node, to: _LanesType) -> Node:
    """A whole number that becomes a float must be under 2^31, which every processor does fast."""
    if not isinstance(value.type, ir.VectorType):
        alone = builder.insert_element(ir.VectorType(value.type, LANES)(None), value, _INDEX(0))
        value = builder.shuffle_vector(alone, alone, ir.VectorType(_INDEX, LANES)(None))
    if value.type == to.vector:
        return value
    if to == _REAL:
        return builder.sitofp(builder.trunc(value, ir.VectorType(_INDEX, LANES)), to.vector)
    is_narrower = value.type.element.width < to.element.width
    return (builder.zext if is_narrower else builder.trunc)(value, to.vector)


def _define(name: str, for_whole: str, for_real: str = "") -> None:
    """Give lanes an operator, as the name of an LLVM instruction or the sign of a comparison."""
    compares = not for_whole[0].isalpha()

    @intrinsic
    def apply(typing: Node, left: Node, right: Node) -> Node:
        common = _common(left, right)

        def write(context: Node, builder: Node, signature: Node, values: Node) -> Node:
            both = [_convert(builder, value, common) for value in values]
            if compares:
                compare = builder.fcmp_ordered if common == _REAL else builder.icmp_unsigned
                return compare(for_whole, *both)
            return getattr(builder, for_real if common == _REAL else for_whole)(*both)

        return (_FLAGS if compares else common)(left, right), write

    def choose(left: Node, right: Node) -> Node:
        if _are_numbers(left, right) and _LanesType in (type(left), type(right)):
            return lambda left, right: apply(left, right)
        return None

    for spelling in [name] if compares else [name, f"i{name}"]:
        extending.overload(getattr(operator, f"__{spelling}__"), strict=False)(choose)


@extending.overload(operator.invert, strict=False)
def _invert(lanes: Node) -> Node:
    return (lambda lanes: lanes ^ -1) if lanes == _WHOLE else None


_define("add", "add", "fadd")
_define("sub", "sub", "fsub")
_define("mul", "mul", "fmul")
_define("truediv", "udiv", "fdiv")
_define("and", "and_")
_define("or", "or_")
_define("xor", "xor")
_define("lshift", "shl")
_define("rshift", "lshr")
_define("lt", "<")
_define("gt", ">")
