"""The random generator of `program.streams`, in LLVM."""

from __future__ import annotations

from interpreter.native.code import Code, Value, signed
from interpreter.native.module import Module
from interpreter.program.streams import GAMMA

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
define internal i64 @below(ptr %stream, i64 %bound) alwaysinline {{
  br label %draw
draw:
  %old = load i64, ptr %stream
  %new = add i64 %old, {signed(GAMMA)}
  store i64 %new, ptr %stream
  %mixed = call i64 @mix(i64 %new)
  %a = zext i64 %mixed to i128
  %b = zext i64 %bound to i128
  %product = mul i128 %a, %b
  %low = trunc i128 %product to i64
  %doubtful = icmp ult i64 %low, %bound
  br i1 %doubtful, label %test, label %done, !prof !0
test:
  %biased = call i1 @biased(i64 %low, i64 %bound)
  br i1 %biased, label %draw, label %done, !prof !0
done:
  %high = lshr i128 %product, 64
  %number = trunc i128 %high to i64
  %small = icmp ult i64 %number, %bound
  call void @llvm.assume(i1 %small)
  ret i64 %number
}}
define internal i1 @biased(i64 %low, i64 %bound) alwaysinline {{
  %rest = sub i64 0, %bound
  %threshold = urem i64 %rest, %bound
  %biased = icmp ult i64 %low, %threshold
  ret i1 %biased
}}
"""


class Streams:
    """The streams of one game, by number."""

    def __init__(self, module: Module, count: int) -> None:
        module.include(_GENERATOR)
        self.code: Code = module.code
        self._states = module.array(count)

    def seed(self, mixed_seed: Value, game: Value, number: int) -> None:
        """`mixed_seed` is `mix(seed + GAMMA)`, which all games share."""
        code = self.code
        start = code.add(mixed_seed, code.mul(code.add(code.mul(game, 128), number), GAMMA))
        self._states.store(code, number, code.pure(f"call i64 @mix(i64 {start})"))

    def below(self, number: Value, bound: Value) -> Value:
        stream = self._states.address(self.code, number)
        return self.code.fresh(f"call i64 @below(ptr {stream}, i64 {bound})")
