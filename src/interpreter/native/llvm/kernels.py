"""Compiles a small part of Python to LLVM, for algorithms that are the same in every game.

A kernel is annotated functions, and methods of `structs`. It may assign, test, loop with `while` or
over a `range`, and call its like. Names of modules' numbers are constants. A float is carried in a
word like the rest, and its arithmetic is strict, so all machines agree on it.
"""

from __future__ import annotations

import ast
import inspect
import struct
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from interpreter.native.llvm import structs
from interpreter.native.llvm.code import Code, Value, signed
from interpreter.native.llvm.module import Module

_WHOLE = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.FloorDiv: "udiv",
    ast.Mod: "urem",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.LShift: "shl",
    ast.RShift: "lshr",
}
_REAL = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
_ORDER = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
_SAME = {ast.Eq: "eq", ast.NotEq: "ne", ast.Is: "eq", ast.IsNot: "ne"}


class Typed(NamedTuple):
    value: Value
    type: Any = int


def compiled(entry: Callable[..., None]) -> Module:
    """A module that calls `entry` with the addresses of its heap and its stop flag."""
    module, waiting, written = Module(), [entry], set()
    while waiting:
        if (function := waiting.pop()) in written:
            continue
        written.add(function)
        if body := structs.PRIMITIVES.get(function):
            names = ", ".join(f"i64 %{n}" for n in "abc"[: function.__code__.co_argcount])
            module.parts.append(f"define internal i64 {_symbol(function)}({names}) {{{body}\n}}")
        else:
            module.parts.append(_Function(function, waiting.append).text())
    code = module.code
    heap, stop = (code.fresh(f"ptrtoint ptr {name} to i64") for name in ("%heap", "%stop"))
    code.fresh(f"call i64 {_symbol(entry)}(i64 {heap}, i64 {stop})")
    code.end("ret void")
    return module


def _symbol(function: Callable[..., object]) -> str:
    return f"@{function.__module__.rpartition('.')[2]}.{function.__qualname__}"


@cache
def _definitions(module: str) -> dict[int, ast.FunctionDef]:
    """By their first lines."""
    tree = ast.parse(Path(inspect.getfile(sys.modules[module])).read_text(encoding="utf-8"))
    members = [each for top in tree.body for each in (top, *getattr(top, "body", ()))]
    return {each.lineno: each for each in members if isinstance(each, ast.FunctionDef)}


_hints = cache(get_type_hints)


def _constant(number: float) -> Typed:
    if isinstance(number, float):
        return Typed(struct.unpack("q", struct.pack("d", number))[0], float)
    return Typed(signed(int(number)))


class _Function:
    def __init__(self, function: Any, wanted: Callable[[Any], None]) -> None:
        self.function, self.wanted, self.code = function, wanted, Code()
        self.locals: dict[str, tuple[str, Any]] = {}  # with a slot, and a type
        self.loops: list[tuple[str, str]] = []  # where `continue` and `break` go

    def text(self) -> str:
        function, code = self.function, self.code
        tree = _definitions(function.__module__)[function.__code__.co_firstlineno]
        owner = function.__globals__.get(function.__qualname__.partition(".")[0])
        names = [each.arg for each in tree.args.args]
        for name in names:
            self.locals[name] = code.slot(f"%{name}"), _hints(function).get(name, owner)
        self.block(tree.body)
        code.end("ret i64 0")
        parameters = ", ".join(f"i64 %{name}" for name in names)
        return code.function(f"internal i64 {_symbol(function)}({parameters})", [])

    def refusal(self, node: ast.stmt | ast.expr) -> TypeError:
        where = f"{self.function.__module__}, line {node.lineno}"
        return TypeError(f"{where}: a kernel cannot hold `{ast.unparse(node)}`")

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self.statement(statement)

    def statement(self, node: ast.stmt) -> None:
        code = self.code
        match node:
            case ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                self.value(value)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for target, each in zip(targets, [*map(self.value, values)], strict=True):
                    self.assign(target, each)
            case ast.Assign([target], value):
                self.assign(target, self.value(value))
            case ast.AugAssign(target, op, value):
                self.assign(target, self.binary(op, self.value(target), self.value(value)))
            case ast.Return(value):
                kind = _hints(self.function)["return"]
                code.end(f"ret i64 {self.fitted(self.value(value), kind, node) if value else 0}")
            case ast.If(test, then, otherwise):
                after = code.name()
                for _ in code.when(self.test(test)):
                    self.block(then)
                    code.jump(after)
                self.block(otherwise)
                code.place(after)
            case ast.While(test, body, []):
                for after in code.repeat():
                    code.leave(code.negate(self.test(test)), after)
                    self.loop(body, after)
            case ast.For(target, ast.Call(ast.Name("range"), [*bounds]), body, []):
                first, end = [0, *(self.value(each).value for each in bounds)][-2:]
                slot = code.slot(first)
                for after in code.repeat():
                    code.leave(code.compare("sle", end, code.get(slot)), after)
                    self.assign(target, Typed(code.bump(slot)))
                    self.loop(body, after)
            case ast.Continue() | ast.Break():
                code.jump(self.loops[-1][isinstance(node, ast.Break)])
            case _:
                raise self.refusal(node)

    def loop(self, body: list[ast.stmt], after: str) -> None:
        self.loops.append((self.code.name(), after))
        self.block(body)
        self.code.place(self.loops.pop()[0])

    def assign(self, target: ast.expr, given: Typed) -> None:
        if isinstance(target, ast.Name):
            slot, kind = self.locals.setdefault(target.id, (self.code.slot(), given.type))
            self.code.set(slot, self.fitted(given, kind, target))
        else:
            address, kind = self.address(target)
            self.code.do(f"store i64 {self.fitted(given, kind, target)}, ptr {address}")

    def fitted(self, given: Typed, kind: Any, node: ast.stmt | ast.expr) -> Value:
        """A type checker lets a whole number pass for a float, so it becomes one."""
        if given.type is float and kind is not float:
            raise self.refusal(node)
        return self.word(self.real(given)).value if kind is float else given.value

    def real(self, given: Typed) -> str:
        how = "bitcast" if given.type is float else "sitofp"
        return self.code.pure(f"{how} i64 {given.value} to double")

    def word(self, real: str) -> Typed:
        return Typed(self.code.pure(f"bitcast double {real} to i64"), float)

    def address(self, node: ast.expr) -> tuple[str, Any]:
        match node:
            case ast.Attribute(owner, name):
                base = self.value(owner)
                index: Value = structs.place_of(base.type, name)
                kind = structs.fields(base.type)[name]
            case ast.Subscript(owner, place):
                base = self.value(owner)
                index, kind = self.value(place).value, get_args(base.type)[0]
            case _:
                raise self.refusal(node)
        start = self.code.pure(f"inttoptr i64 {base.value} to ptr")
        return self.code.pure(f"getelementptr i64, ptr {start}, i64 {index}"), kind

    def test(self, node: ast.expr) -> Value:
        return self.code.compare("ne", self.value(node).value, 0)

    def value(self, node: ast.expr) -> Typed:
        code = self.code
        match node:
            case ast.Constant(int(number) | float(number)):
                return _constant(number)
            case ast.Name(name) if name in self.locals:
                return Typed(code.get(self.locals[name][0]), self.locals[name][1])
            case ast.Name(name):
                return _constant(self.function.__globals__[name])
            case ast.Attribute() | ast.Subscript():
                address, kind = self.address(node)
                if structs.INLINE in getattr(kind, "__metadata__", ()):
                    return Typed(code.pure(f"ptrtoint ptr {address} to i64"), get_args(kind)[0])
                return Typed(code.fresh(f"load i64, ptr {address}"), kind)
            case ast.BinOp(left, op, right):
                return self.binary(op, self.value(left), self.value(right))
            case ast.UnaryOp(ast.USub(), operand):
                return self.binary(ast.Sub(), Typed(0), self.value(operand))
            case ast.UnaryOp(ast.Not(), operand):
                return Typed(code.negate(self.test(operand)))
            case ast.Compare(left, ops, others):  # all operands are evaluated
                terms, holds = [*map(self.value, [left, *others])], Typed(1)
                for i, order in enumerate(ops):
                    holds = Typed(code.both(holds.value, self.compare(order, *terms[i : i + 2])))
                return holds
            case ast.BoolOp(op, operands):  # gives a truth value, and not an operand
                result, after = code.slot(), code.name()
                for operand in operands:
                    code.set(result, test := self.test(operand))
                    code.leave(test if isinstance(op, ast.Or) else code.negate(test), after)
                code.place(after)
                return Typed(code.get(result))
            case ast.IfExp(condition, then, otherwise):
                result, other, after = code.slot(), code.name(), code.name()
                code.leave(code.negate(self.test(condition)), other)
                code.set(result, (first := self.value(then)).value)
                code.jump(after)
                code.place(other)
                code.set(result, self.fitted(self.value(otherwise), first.type, node))
                code.place(after)
                return Typed(code.get(result), first.type)
            case ast.Call(_, _, []):
                return self.call(node)
        raise self.refusal(node)

    def binary(self, op: ast.operator, a: Typed, b: Typed) -> Typed:
        code = self.code
        if float in (a.type, b.type) or isinstance(op, ast.Div):
            return self.word(code.pure(f"{_REAL[type(op)]} double {self.real(a)}, {self.real(b)}"))
        if get_origin(a.type) is structs.Row:
            return Typed(code.add(a.value, code.mul(b.value, 8)), a.type)
        return Typed(code.op(_WHOLE[type(op)], a.value, b.value))

    def compare(self, op: ast.cmpop, a: Typed, b: Typed) -> Value:
        code, name = self.code, (_ORDER | _SAME)[type(op)]
        if float in (a.type, b.type):
            return code.truth(code.pure(f"fcmp o{name} double {self.real(a)}, {self.real(b)}"))
        sign = "s" * (type(op) in _ORDER)
        return code.truth(code.pure(f"icmp {sign}{name} i64 {a.value}, {b.value}"))

    def static(self, node: ast.expr) -> Any:
        """A function or a class."""
        match node:
            case ast.Name(name):
                return self.function.__globals__.get(name) or self.function.__builtins__[name]
            case ast.Subscript(generic, argument):
                return self.static(generic)[self.static(argument)]
        raise self.refusal(node)

    def call(self, node: ast.Call) -> Typed:
        code, given = self.code, []
        if isinstance(node.func, ast.Attribute):
            given = [self.value(node.func.value)]
            function = getattr(given[0].type, node.func.attr)
        elif (function := self.static(node.func)) is structs.size_of:
            return Typed(function(self.static(node.args[0])))
        given += map(self.value, node.args)
        if function in (min, max):
            a, b = given
            is_first = self.compare(ast.Lt() if function is min else ast.Gt(), a, b)
            return Typed(code.select(is_first, a.value, self.fitted(b, a.type, node)), a.type)
        if function is float:
            return self.word(self.real(given[0]))
        if function is bool:
            return Typed(code.compare("ne", given[0].value, 0))
        if not inspect.isfunction(function):
            return Typed(self.fitted(given[0], function, node), function)
        self.wanted(function)
        hints, names = _hints(function), function.__code__.co_varnames
        pairs = zip(given, names[: function.__code__.co_argcount], strict=True)
        words = ", ".join(f"i64 {self.fitted(each, hints.get(name), node)}" for each, name in pairs)
        return Typed(code.fresh(f"call i64 {_symbol(function)}({words})"), hints["return"])
