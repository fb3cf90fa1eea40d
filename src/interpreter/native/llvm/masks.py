"""Writes arithmetic on bit masks. One of up to 64 bits is a number, and a longer one a vector.

As in `code`, a mask is a Python `int` if it is known now. Bits from `count` upwards may hold junk
wherever a mask has been flipped.
"""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce

from interpreter.native.llvm import jit
from interpreter.native.llvm.code import ALL, WORD, Value, signed
from interpreter.native.llvm.module import VECTOR, Module

MOST_BITS = 1024


def mask_code(module: Module, count: int) -> MaskCode:
    return MaskCode(module, count) if count <= 64 else WideMaskCode(module, count)


class MaskCode:
    def __init__(self, module: Module, count: int) -> None:
        self.module, self.code, self.count = module, module.code, count
        self.all = (1 << count) - 1
        self.words = 1 << ((count - 1) // 64).bit_length()
        self.kind = "i64" if self.words == 1 else f"<{self.words} x i64>"

    def ones(self, mask: Value) -> int:
        """The bits that may be 1."""
        return self.code.ones(mask)

    def both(self, a: Value, b: Value) -> Value:
        return self.code.both(a, b)

    def either(self, *masks: Value) -> Value:
        return self.code.either(*masks)

    def flip(self, mask: Value) -> Value:
        return self.code.flip(mask)

    def without(self, a: Value, b: Value) -> Value:
        return 0 if a == b else self.both(a, self.flip(b))

    def shift(self, mask: Value, up: int) -> Value:
        return self.code.shift(mask, up)

    def moved(self, mask: Value, shifts: Mapping[int, Value]) -> Value:
        """The places in each `shifts[up]` take the bit that lies so far below them."""
        return self.either(*(self.both(self.shift(mask, up), to) for up, to in shifts.items()))

    def select(self, test: Value, a: Value, b: Value) -> Value:
        return self.code.select(test, a, b)

    def pick(self, options: Mapping[int, Value], key: Value) -> Value:
        """The option for that key, or 0."""
        result: Value = 0
        for each, option in options.items():
            result = self.select(self.code.compare("eq", key, each), option, result)
        return result

    def every(self, test: Value) -> Value:
        """All bits if the test holds, else none."""
        return self.code.sub(0, self.code.compare("ne", test, 0))

    def single(self, place: Value) -> Value:
        return self.code.up(1, place)

    def span(self, first: Value, length: int) -> Value:
        return self.code.up((1 << length) - 1, first)

    def between(self, first: Value, last: Value) -> Value:
        """If there are any such places, they must all exist."""
        code = self.code
        inside = code.both(code.up(ALL, first), code.down(ALL, code.sub(63, last)))
        return code.select(code.compare("sle", first, last), code.both(inside, self.all), 0)

    def before(self, stops: Value, descending: Value) -> Value:
        """The places that a scan passes before it meets a 1."""
        code = self.code
        below = code.sub(code.both(stops, code.sub(0, stops)), 1) if descending != 1 else 0
        above = code.select(stops, code.up(-2, code.highest(stops)), ALL) if descending else 0
        return code.select(descending, above, below)

    def from_flags(self, flags: str, count: int) -> Value:
        """From a vector of truths, which may be a little longer than the mask."""
        bits = self.code.pure(f"bitcast <{count} x i1> {flags} to i{count}")
        if count < 64 * self.words:
            bits = self.code.pure(f"zext i{count} {bits} to i{64 * self.words}")
        if self.words > 1:
            bits = self.code.pure(f"bitcast i{64 * self.words} {bits} to {self.kind}")
        return self.both(bits, self.all)

    def taken(self, mask: Value, other: MaskCode) -> Value:
        """A mask of another length, cut or filled up with 0s."""
        if other.words == self.words:
            return mask
        if isinstance(mask, int):
            return mask & other.all & self.all
        code, sizes = self.code, (f"i{64 * other.words}", f"i{64 * self.words}")
        bits = code.pure(f"bitcast {other.kind} {mask} to {sizes[0]}")
        change = "zext" if self.words > other.words else "trunc"
        bits = code.pure(f"{change} {sizes[0]} {bits} to {sizes[1]}")
        return code.pure(f"bitcast {sizes[1]} {bits} to {self.kind}")

    def to_flags(self, mask: Value, first: int) -> str:
        """A `VECTOR` of truths. LLVM widens some longer ones wrongly, such as 96 with AVX2."""
        parts = f"<{64 * self.words // VECTOR} x i{VECTOR}>"
        split = self.code.pure(f"bitcast {self.kind} {self.text(mask)} to {parts}")
        bits = self.code.pure(f"extractelement {parts} {split}, i64 {first // VECTOR}")
        return self.code.pure(f"bitcast i{VECTOR} {bits} to <{VECTOR} x i1>")

    # To numbers

    def any(self, mask: Value) -> Value:
        return self.code.compare("ne", mask, 0)

    def bit(self, mask: Value, place: Value) -> Value:
        return self.code.bit(mask, place)

    def population(self, mask: Value) -> Value:
        return self.code.population(mask)

    def end(self, mask: Value, from_top: Value) -> Value:
        """The place of the lowest or highest 1, or junk."""
        code = self.code
        highest = code.highest(mask) if from_top else 0
        return code.select(from_top, highest, code.lowest(mask) if from_top != 1 else 0)

    def nth(self, mask: Value, k: Value) -> Value:
        """The place of the kth 1."""
        code = self.code
        if not jit.can_deposit():
            return self.search([mask], k)[0]
        deposited = code.pure(f"call i64 @llvm.x86.bmi.pdep.64(i64 {code.up(1, k)}, i64 {mask})")
        return code.lowest(deposited)

    def search(self, masks: Sequence[Value], k: Value) -> tuple[Value, Value]:
        """The place of the kth 1 of all the masks together, and its rank in that place."""
        code, half = self.code, 32 * self.words
        place: Value = 0
        while half:
            window = self.span(place, half)
            inside = code.add(*(self.population(self.both(mask, window)) for mask in masks))
            beyond = code.compare("sle", inside, k)
            place = code.add(place, code.select(beyond, half, 0))
            k, half = code.sub(k, code.select(beyond, inside, 0)), half // 2
        return place, k

    def places(self, mask: Value, descending: Value = 0) -> Iterator[Value]:
        """A loop over the places of the 1s."""
        return self.code.places(mask, descending)

    # Memory

    def text(self, mask: Value) -> str:
        return str(signed(mask)) if isinstance(mask, int) else mask

    def slot(self, mask: Value) -> str:
        slot = self.code.slot(kind=self.kind)
        self.set(slot, mask)
        return slot

    def get(self, slot: str, ones: int = ALL) -> Value:
        return self.code.get(slot, ones)

    def set(self, slot: str, mask: Value) -> None:
        self.code.set(slot, mask)

    def load(self, address: str, ones: int = ALL) -> Value:
        return self.code.within(self.code.load(f"{self.kind}, ptr {address}, align 8"), ones)

    def store(self, address: str, mask: Value) -> None:
        self.code.do(f"store {self.kind} {self.text(mask)}, ptr {address}, align 8")

    def look_up(self, masks: Sequence[int], index: Value) -> Value:
        return self.module.look_up(masks, index)


class WideMaskCode(MaskCode):
    def __init__(self, module: Module, count: int) -> None:
        super().__init__(module, count)
        self._full, self._word = (1 << 64 * self.words) - 1, MaskCode(module, 64)

    def _split(self, mask: int) -> list[int]:
        return [signed(mask >> 64 * i) for i in range(self.words)]

    def text(self, mask: Value) -> str:
        if isinstance(mask, str):
            return mask
        return f"<{', '.join(f'i64 {word}' for word in self._split(mask))}>"

    def _made(self, instruction: str, ones: int = ALL) -> Value:
        return self._known(self.code.pure(instruction), ones) if ones else 0

    def _known(self, mask: str, ones: int) -> str:
        self.code.possible[mask] = self.code.possible.get(mask, ALL) & ones
        return mask

    def _op(self, op: str, a: Value, b: Value, ones: int = ALL) -> Value:
        return self._made(f"{op} {self.kind} {self.text(a)}, {self.text(b)}", ones)

    def _each(self, word: int) -> int:
        return self._full // WORD * (word & WORD)

    def ones(self, mask: Value) -> int:
        return (mask if isinstance(mask, int) else self.code.possible.get(mask, ALL)) & self._full

    def both(self, a: Value, b: Value) -> Value:
        ones = self.ones(a) & self.ones(b)
        if isinstance(a, int) and isinstance(b, int):
            return ones
        for kept, other in ((a, b), (b, a)):
            if kept == other or (isinstance(other, int) and ones == self.ones(kept)):
                return kept if ones else 0
        sure = self.code.sure_ones(a) & self.code.sure_ones(b)
        return self.code.holding(self._op("and", a, b, ones), sure)

    def either(self, *masks: Value) -> Value:
        fixed = reduce(operator.or_, (self.ones(m) for m in masks if isinstance(m, int)), 0)
        result: Value = fixed
        for mask in dict.fromkeys(masks):
            if self.ones(mask) & ~fixed:
                ones = self.ones(result) | self.ones(mask)
                sure = self.code.sure_ones(result) | self.code.sure_ones(mask)
                result = (
                    self.code.holding(self._op("or", result, mask, ones), sure) if result else mask
                )
        return result

    def flip(self, mask: Value) -> Value:
        if isinstance(mask, int):
            return ~mask & self._full
        flipped = self._op("xor", mask, ALL, ~self.code.sure_ones(mask) & self._full)
        return self.code.holding(flipped, ~self.ones(mask) & self._full)

    def shift(self, mask: Value, up: int) -> Value:
        ones = (self.ones(mask) << up if up > 0 else self.ones(mask) >> -up) & self._full
        if isinstance(mask, int) or not ones or not up:
            return mask if ones and not up else ones

        def words_up(by: int) -> str:
            picks = (i - by if 0 <= i - by < self.words else self.words for i in range(self.words))
            order = f"<{self.words} x i32> <{', '.join(f'i32 {pick}' for pick in picks)}>"
            shuffle = f"shufflevector {self.kind} {mask}, {self.kind} zeroinitializer, {order}"
            return f"{self.kind} {self.code.pure(shuffle) if by else mask}"

        words, bits = divmod(up, 64)
        operands = f"{words_up(words)}, {words_up(words + 1)}, {self.kind} splat (i64 {bits})"
        return self._made(f"call {self.kind} @llvm.fshl.v{self.words}i64({operands})", ones)

    def select(self, test: Value, a: Value, b: Value) -> Value:
        if isinstance(test, int) or a == b:
            return a if test else b
        return self._blend(f"i1 {self.code.flag(test)}", a, b)

    def _blend(self, flags: str, a: Value, b: Value) -> Value:
        arms = f"{self.kind} {self.text(a)}, {self.kind} {self.text(b)}"
        return self._made(f"select {flags}, {arms}", self.ones(a) | self.ones(b))

    def every(self, test: Value) -> Value:
        return self.select(test, self._full, 0)

    def _offsets(self, place: Value) -> Value:
        """In each word, how far the place lies above its start."""
        starts = sum(64 * i << 64 * i for i in range(self.words))
        return self._op("sub", self.code.spread(place, self.words, "i64"), starts)

    def _up(self, word: int, by: Value) -> Value:
        fits = self._op("icmp ult", by, self._each(64))
        return self._blend(f"<{self.words} x i1> {fits}", self._op("shl", self._each(word), by), 0)

    def single(self, place: Value) -> Value:
        if isinstance(place, int):
            return 1 << place if 0 <= place < self.count else 0
        return self._up(1, self._offsets(place))

    def _from(self, place: Value) -> Value:
        if isinstance(place, int):
            return self._full & ALL << min(max(place, 0), MOST_BITS)
        operands = f"{self.kind} {self._offsets(place)}, {self.kind} zeroinitializer"
        return self._up(
            ALL, self._made(f"call {self.kind} @llvm.smax.v{self.words}i64({operands})")
        )

    def span(self, first: Value, length: int) -> Value:
        return self.between(first, self.code.add(first, length - 1))

    def between(self, first: Value, last: Value) -> Value:
        inside = self.without(self._from(first), self._from(self.code.add(last, 1)))
        return self.both(inside, self.all)

    def before(self, stops: Value, descending: Value) -> Value:
        code, place = self.code, self.end(stops, descending)
        onward = self._from(code.add(place, descending))
        return self.select(self.any(stops), self.select(descending, onward, self.flip(onward)), ALL)

    def _filled(self, mask: Value) -> Value:
        """A bit for each word that is not 0."""
        if isinstance(mask, int):
            return sum(1 << i for i, word in enumerate(self._split(mask)) if word)
        flags = str(self._op("icmp ne", mask, 0))
        return MaskCode(self.module, self.words).from_flags(flags, self.words)

    def _at(self, mask: Value, word: Value) -> Value:
        word = self.code.both(word, self.words - 1)
        if isinstance(mask, int):
            return self.module.look_up(self._split(mask), word)
        return self.code.pure(f"extractelement {self.kind} {mask}, i64 {word}")

    def any(self, mask: Value) -> Value:
        return self._word.any(self._filled(mask))

    def bit(self, mask: Value, place: Value) -> Value:
        return self.code.bit(self._at(mask, self.code.shift(place, -6)), place)

    def _used(self, mask: Value) -> list[Value]:
        return [self._at(mask, i) for i in range(-(-self.count // 64))]

    def population(self, mask: Value) -> Value:
        return self.code.add(*map(self.code.population, self._used(mask)))

    def end(self, mask: Value, from_top: Value) -> Value:
        word = self._word.end(self._filled(mask), from_top)
        return self.code.add(
            self.code.mul(word, 64), self._word.end(self._at(mask, word), from_top)
        )

    def nth(self, mask: Value, k: Value) -> Value:
        code, (found, *words), rank = self.code, self._used(mask), k
        start: Value = 0
        left = code.sub(k, code.population(found))
        for i, word in enumerate(words, 1):
            later = code.compare("sle", 0, left)
            found, rank = code.select(later, word, found), code.select(later, left, rank)
            start, left = code.select(later, 64 * i, start), code.sub(left, code.population(word))
        return code.add(start, self._word.nth(found, rank))

    def places(self, mask: Value, descending: Value = 0) -> Iterator[Value]:
        for word in self.code.places(self._filled(mask), descending):
            for place in self.code.places(self._at(mask, word), descending):
                yield self.code.add(self.code.mul(word, 64), place)

    def get(self, slot: str, ones: int = ALL) -> Value:
        return self.load(slot, ones)

    def set(self, slot: str, mask: Value) -> None:
        self.store(slot, mask)

    def load(self, address: str, ones: int = ALL) -> Value:
        return self._known(self.code.load(f"{self.kind}, ptr {address}, align 8"), ones)

    def look_up(self, masks: Sequence[int], index: Value) -> Value:
        if isinstance(index, int) or len(set(masks)) == 1:
            return self.ones(
                masks[min(max(index, 0), len(masks) - 1) if isinstance(index, int) else 0]
            )
        size = 8 * self.words
        data = b"".join(self.ones(mask).to_bytes(size, "little") for mask in masks)
        address = f"getelementptr {self.kind}, ptr {self.module.constant(data)}, i64 {index}"
        ones = reduce(operator.or_, masks)
        return self._made(f"load {self.kind}, ptr {self.code.pure(address)}, align 8", ones)
