"""The compiler of kernels, against Python itself."""

from __future__ import annotations

import pytest

from interpreter.native.llvm import jit, kernels
from interpreter.native.llvm.structs import Struct, Words, structure

LIMIT = 7


def tangle(a: int, b: int) -> int:
    total, share = 0, 0.5
    for i in range(a, b):
        if i % 3 == 0 and not i & 4:
            continue
        if total > 900 or 40 < i <= b - LIMIT:
            break
        total += max(i, LIMIT) << 1 if share < i / 4 else -min(i, 3)
        a, b = b, a ^ i // 2
        share = share * 1.25 - 0.0625
    while total > 50:
        total -= LIMIT
    return total * 1000 + a - b + (share >= 2)


class Sum(Struct):
    a: int
    b: int
    answer: int

    def work(self) -> None:
        self.answer = tangle(self.a, self.b)


def entry(task: Sum, stop: Words) -> None:
    task.work()


def with_a_list(task: Sum, stop: Words) -> None:
    task.answer = [1, 2][task.a]


def test_a_kernel_gives_what_python_does():
    executable = jit.Executable(kernels.compiled(entry))
    heap = executable.heap()
    task = structure(Sum).from_buffer(heap)
    for task.a, task.b in [(a, b) for a in (0, 1, 5, 38) for b in (0, 2, 13, 45, 90)]:
        executable.run(heap)
        assert task.answer == tangle(task.a, task.b)


def test_what_a_kernel_cannot_hold_is_named():
    with pytest.raises(TypeError, match=r"line \d+: a kernel cannot hold `\[1, 2\]`"):
        kernels.compiled(with_a_list)
