"""The random generator of `program.streams`, in LLVM."""

from __future__ import annotations

from interpreter.native.llvm.code import Code, Value, signed
from interpreter.native.llvm.module import Module
from interpreter.program.streams import GAMMA

# `unbiased` skips to the state whose next number is fair. It is seldom needed.
_GENERATOR = f"""
define internal i64 @mix(i64 %z) alwaysinline {{
  %a = lshr i64 %z, 30
  %b = xor i64 %z, %a
  %c = mul i64 %b, {signed(0xBF58476D1CE4E5B9)}
  %d = lshr i64 %c, 27
  %e = xor i64 %c, %d
  %f = mul i64 %e, {signed(0x94D049BB133111EB)}
  %g = lshr i64 %f, 31
  %h = xor i64 %f, %g
  ret i64 %h
}}
define internal i128 @next(ptr %stream, i64 %bound) alwaysinline {{
  %old = load i64, ptr %stream
  %new = add i64 %old, {signed(GAMMA)}
  store i64 %new, ptr %stream
  %mixed = call i64 @mix(i64 %new)
  %a = zext i64 %mixed to i128
  %b = zext i64 %bound to i128
  %product = mul i128 %a, %b
  ret i128 %product
}}
define internal i64 @unbiased(i64 %state, i64 %bound) noinline cold {{
start:
  %stream = alloca i64
  store i64 %state, ptr %stream
  %rest = sub i64 0, %bound
  %threshold = urem i64 %rest, %bound
  br label %draw
draw:
  %before = load i64, ptr %stream
  %product = call i128 @next(ptr %stream, i64 %bound)
  %low = trunc i128 %product to i64
  %biased = icmp ult i64 %low, %threshold
  br i1 %biased, label %draw, label %done
done:
  ret i64 %before
}}
define internal i64 @below(ptr %stream, i64 %bound) alwaysinline {{
start:
  %state = load i64, ptr %stream
  %first = call i128 @next(ptr %stream, i64 %bound)
  %low = trunc i128 %first to i64
  %doubtful = icmp ult i64 %low, %bound
  br i1 %doubtful, label %again, label %done, !prof !0
again:
  %fair = call i64 @unbiased(i64 %state, i64 %bound)
  store i64 %fair, ptr %stream
  %second = call i128 @next(ptr %stream, i64 %bound)
  br label %done
done:
  %product = phi i128 [%first, %start], [%second, %again]
  %high = lshr i128 %product, 64
  %number = trunc i128 %high to i64
  ret i64 %number
}}
"""


class Streams:
    """The streams of one game, by number."""

    def __init__(self, module: Module, count: int) -> None:
        module.include(_GENERATOR)
        self.code: Code = module.code
        self.states = module.array(count)

    def seed(self, mixed_seed: Value, game: Value, number: int) -> None:
        """`mixed_seed` is `mix(seed + GAMMA)`, which all games share."""
        code = self.code
        start = code.add(mixed_seed, code.mul(code.add(code.mul(game, 128), number), GAMMA))
        self.states.store(code, number, code.pure(f"call i64 @mix(i64 {start})"))

    def below(self, number: Value, bound: Value) -> Value:
        stream = self.states.address(self.code, number)
        return self.code.fresh(f"call i64 @below(ptr {stream}, i64 {bound})")
