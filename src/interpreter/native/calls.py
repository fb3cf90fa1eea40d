"""Two built-in functions for Python, in machine code, through which a native state is stepped.

A call through `ctypes`, with the copying around it, takes several times as long as a move of a
small game. These use only Python's stable C interface, and are the same for every game. They hold
Python's lock throughout, so all threads can share one heap. `steps` describes a position.
"""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable, Mapping
from typing import Any

import llvmlite.binding as llvm  # type: ignore[import-untyped]

from interpreter.engine import Move
from interpreter.native.llvm import jit
from interpreter.native.llvm.module import Module
from interpreter.native.steps import AT, LISTED, SIZE

METH_O, METH_FASTCALL = 0x08, 0x80

_IMPORTS = {
    "PyBytes_AsString": ("ptr", "ptr"),
    "PyBytes_FromStringAndSize": ("ptr", "ptr, i64"),
    "PyList_New": ("ptr", "i64"),
    "PyList_SetItem": ("i32", "ptr, i64, ptr"),
    "PyLong_AsLongLong": ("i64", "ptr"),
    "PyLong_FromLongLong": ("ptr", "i64"),
    "PyObject_GetItem": ("ptr", "ptr, ptr"),
    "Py_BuildValue": ("ptr", "ptr, ..."),
    "Py_DecRef": ("void", "ptr"),
}

_FUNCTIONS = f"""
@pair = private constant [3 x i8] c"NL\\00"
@never = private constant i64 0

define internal ptr @step(ptr %self, ptr %arguments, i64 %count) {{
  %addresses = call ptr @PyBytes_AsString(ptr %self)
  %all = load {{ptr, ptr, ptr}}, ptr %addresses, align 1
  %run = extractvalue {{ptr, ptr, ptr}} %all, 0
  %heap = extractvalue {{ptr, ptr, ptr}} %all, 1
  %request = extractvalue {{ptr, ptr, ptr}} %all, 2
  %given = load {{ptr, ptr}}, ptr %arguments
  %number = extractvalue {{ptr, ptr}} %given, 0
  %bytes = extractvalue {{ptr, ptr}} %given, 1
  %code = call i64 @PyLong_AsLongLong(ptr %number)
  store i64 %code, ptr %request
  %position = getelementptr i64, ptr %request, i64 1
  %before = call ptr @PyBytes_AsString(ptr %bytes)
  %size = call i64 @word(ptr %before, i64 {SIZE})
  call void @llvm.memcpy.p0.p0.i64(ptr %position, ptr %before, i64 %size, i1 false)
  call void %run(ptr %heap, ptr @never)
  %at = call i64 @word(ptr %position, i64 {AT})
  %new_size = call i64 @word(ptr %position, i64 {SIZE})
  %after = call ptr @PyBytes_FromStringAndSize(ptr %position, i64 %new_size)
  %result = call ptr (ptr, ...) @Py_BuildValue(ptr @pair, ptr %after, i64 %at)
  ret ptr %result
}}

define internal ptr @moves(ptr %known, ptr %bytes) {{
start:
  %position = call ptr @PyBytes_AsString(ptr %bytes)
  %size = call i64 @word(ptr %position, i64 {SIZE})
  %count = call i64 @word(ptr %position, i64 {LISTED})
  %words = lshr i64 %size, 3
  %first = sub i64 %words, %count
  %list = call ptr @PyList_New(i64 %count)
  %no_list = icmp eq ptr %list, null
  br i1 %no_list, label %failed, label %next
next:
  %i = phi i64 [0, %start], [%following, %put]
  %is_full = icmp eq i64 %i, %count
  br i1 %is_full, label %done, label %read
read:
  %place = add i64 %first, %i
  %code = call i64 @word(ptr %position, i64 %place)
  %key = call ptr @PyLong_FromLongLong(i64 %code)
  %move = call ptr @PyObject_GetItem(ptr %known, ptr %key)
  call void @Py_DecRef(ptr %key)
  %no_move = icmp eq ptr %move, null
  br i1 %no_move, label %failed, label %put
put:
  call i32 @PyList_SetItem(ptr %list, i64 %i, ptr %move)
  %following = add i64 %i, 1
  br label %next
done:
  ret ptr %list
failed:
  call void @Py_DecRef(ptr %list)
  ret ptr null
}}

define internal i64 @word(ptr %words, i64 %place) alwaysinline {{
  %address = getelementptr i64, ptr %words, i64 %place
  %word = load i64, ptr %address, align 1
  ret i64 %word
}}
"""


class _MethodDef(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


def _definitions() -> tuple[dict[str, _MethodDef], jit.Executable]:
    module = Module()
    for name, (result, parameters) in _IMPORTS.items():
        llvm.add_symbol(name, ctypes.cast(ctypes.pythonapi[name], ctypes.c_void_p).value)
        module.include(f"declare {result} @{name}({parameters})")
    module.include(_FUNCTIONS)
    flags = {"step": METH_FASTCALL, "moves": METH_O}
    addresses = module.heap(len(flags))
    for i, name in enumerate(flags):
        addresses.store(module.code, i, f"ptrtoint (ptr @{name} to i64)")
    module.code.end("ret void")
    executable = jit.Executable(module)
    executable.run(heap := executable.heap())
    found = zip(flags, addresses.within(heap), strict=True)
    return {name: _MethodDef(name.encode(), at, flags[name]) for name, at in found}, executable


_DEFINED = _definitions()  # once, since a built-in points into this for as long as it lives


def _built_in(name: str, bound_to: object) -> Callable[..., Any]:
    signature = ctypes.PYFUNCTYPE(
        ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
    )
    new = signature(("PyCFunction_NewEx", ctypes.pythonapi))
    made: Callable[..., Any] = new(ctypes.addressof(_DEFINED[0][name]), bound_to, None)
    return made


def stepping(run: int, heap: memoryview, request: int) -> Callable[[int, bytes], tuple[bytes, int]]:
    """From a move's code and a position, to the next position and its `AT`.

    It calls the function at address `run` on the heap, both of which the caller keeps alive.
    """
    start = ctypes.addressof(ctypes.c_char.from_buffer(heap))
    return _built_in("step", struct.pack("3P", run, start, start + request))


def listing(known: Mapping[int, Move]) -> Callable[[bytes], list[Move]]:
    """From a position to its moves, which are `known` by their codes."""
    return _built_in("moves", known)
