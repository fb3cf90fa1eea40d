"""Machine code is compiled once, and is never taken for that of another program or processor."""

import ctypes
import math
from functools import partial

import pytest

from interpreter import cache, load, simulate
from interpreter.native import playouts
from interpreter.native.llvm import jit, kept
from interpreter.native.llvm.module import Module


@pytest.fixture
def compiles(tmp_path, monkeypatch):
    """Grows by one each time that LLVM compiles something, starting with an empty cache."""
    monkeypatch.setenv("RULESRUN_CACHE", str(tmp_path / "cache"))
    texts, translate = [], jit._translate
    monkeypatch.setattr(
        jit, "_translate", lambda text, level: texts.append(text) or translate(text, level)
    )
    return texts


def storing(write):
    """A module that stores what `write` gives, and the place where it does."""
    module = Module()
    result = module.heap(1)
    result.store(module.code, 0, write(module, result.load(module.code)))
    module.code.end("ret void")
    return module, result


def call(module, result, share=None, given=0):
    executable = jit.Executable(module, share)
    heap = ctypes.create_string_buffer(executable.heap_bytes)
    cell = result.within(memoryview(heap).cast("B"))
    cell[0] = given
    ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(executable.address)(heap, None)
    return cell[0]


def stored(number):
    return call(*storing(lambda module, given: number))


def together(write, cases, given):
    """What each case makes of the given number, when they share all the compiles that they can."""
    written = [storing(partial(write, case)) for case in cases]
    shares = jit.shares([module for module, _ in written])
    return [call(*each, shares.get(number), given) for number, each in enumerate(written)]


def test_the_same_text_is_compiled_once(compiles):
    assert [stored(5), stored(6), stored(5)] == [5, 6, 5]
    assert len(compiles) == 2


def test_another_processor_or_version_compiles_again(compiles, monkeypatch):
    stored(5)
    monkeypatch.setattr(jit, "translator", lambda: "another")
    assert (stored(5), len(compiles)) == (5, 2)


def test_damaged_code_is_never_run(compiles, tmp_path):
    stored(0x1234567)
    (entry,) = (tmp_path / "cache").glob("code-*")
    data = entry.read_bytes()
    entry.write_bytes(changed := data.replace(b"\x67\x45\x23\x01", b"\x66\x45\x23\x01"))
    assert stored(0x1234567) == 0x1234567
    assert len(compiles) == 1 + (changed != data)


def operand(case, module, given):
    return module.code.op("sdiv", module.code.add(given, case), 2)


def table(case, module, given):
    return module.table([0] * case + [case, 9, 9]).load(module.code, given)


def array(case, module, given):
    cells = module.array(case)
    cells.store(module.code, case - 1, given)
    return module.code.add(cells.load(module.code, case - 1), cells.load(module.code, 0), case)


def vector(case, module, given):
    code = module.code
    start = code.fresh(f"insertelement <2 x i64> splat (i64 {case}), i64 {given}, i64 0")
    product = code.fresh(f"mul <2 x i64> {start}, <i64 {case}, i64 10>")
    return code.fresh(f"call i64 @llvm.vector.reduce.add.v2i64(<2 x i64> {product})")


def wide(case, module, given):
    code = module.code
    shift = code.fresh(f"zext i64 {given} to i256")
    return code.fresh(f"trunc i256 {code.fresh(f'lshr i256 {case << 200}, {shift}')} to i64")


@pytest.mark.parametrize(
    ("write", "cases", "given", "expected"),
    [
        (operand, [2, -12, 2**40], 4, [3, -4, 2**39 + 2]),
        (table, [1, 2, 3], 3, [9, 9, 3]),
        (array, [2, 200, 30], 5, [7, 205, 35]),
        (vector, [1, 2, 3], 5, [15, 30, 45]),
        (wide, [1, 2, 3], 199, [2, 4, 6]),
    ],
)
def test_other_numbers_share_a_compile(compiles, write, cases, given, expected):
    assert (together(write, cases, given), len(compiles)) == (expected, 1)


def test_sharing_needs_no_cache(compiles, tmp_path):
    (tmp_path / "cache").write_text("a file is in the way")
    assert (together(operand, [2, 4, 6], 0), len(compiles)) == ([1, 2, 3], 1)


def test_other_instructions_are_compiled_apart(compiles):
    cases = [("add", 2), ("mul", 2), ("add", 3), ("sub", 2), ("mul", 3)]
    found = together(lambda case, module, x: module.code.op(case[0], x, case[1]), cases, 10)
    assert (found, len(compiles)) == ([12, 20, 13, 8, 30], 3)


def test_a_literal_that_llvm_insists_on(compiles):
    def absolute(case, module, given):
        return module.code.fresh(f"call i64 @llvm.abs.i64(i64 {given}, i1 {case})")

    assert together(absolute, ["true", "false"], -7) == [7, 7]
    assert len(compiles) == 3  # the template, which is refused, and then each


CARDS = """
format: 1
name: Cards
players: 2
components:
  Card: {sheet: cards.csv}
parameters:
  bonus: {type: 0..9, default: 0}
actions:
  wait: win player
flow: ask 1 to wait
measures:
  worth: ace.worth + bonus
"""


@pytest.fixture
def writings(compiles, monkeypatch):
    """Grows by one each time that the text of a game is written."""
    written, write = [], playouts.Playouts._write
    monkeypatch.setattr(playouts.Playouts, "_write", lambda self: written.append(1) or write(self))
    monkeypatch.setattr(cache, "STARTED", math.inf)
    kept._package.cache_clear()
    yield written
    kept._package.cache_clear()


@pytest.fixture
def worth(tmp_path):
    def measured(on_sheet=3, rules=CARDS, **parameters):
        (tmp_path / "cards.csv").write_text(f"name,worth\nace,{on_sheet}\ntwo,2\n")
        (tmp_path / "cards.yaml").write_text(rules)
        return simulate(load(tmp_path / "cards.yaml", parameters=parameters), 2).measures.worth.mean

    return measured


def test_a_game_is_written_once_until_anything_changes(writings, worth):
    assert (worth(), worth(), len(writings)) == (3, 3, 1)
    assert (worth(on_sheet=4), worth(bonus=2), worth(**{"Card.ace.worth": 6})) == (4, 5, 6)
    assert worth(rules=CARDS.replace("+ bonus", "+ 4")) == 7


def test_another_version_of_the_package_writes_again(writings, worth, monkeypatch, tmp_path):
    (package := tmp_path / "package").mkdir()
    monkeypatch.setattr(kept, "PACKAGE", package)
    monkeypatch.setattr(kept, "__file__", str(package / "kept.py"))
    for text in ("one", "two", "one"):
        (package / "kept.py").write_text(text)
        kept._package.cache_clear()
        assert worth() == 3
    assert len(writings) == 2


def test_nothing_is_kept_for_sources_newer_than_the_process(writings, worth, monkeypatch):
    monkeypatch.setattr(cache, "STARTED", 0)
    assert (worth(), worth(), len(writings)) == (3, 3, 2)
