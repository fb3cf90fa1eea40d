"""Machine code is compiled once, and is never taken for that of another program or processor."""

import ctypes

import pytest

from interpreter.native import jit
from interpreter.native.module import Module


@pytest.fixture
def compiles(tmp_path, monkeypatch):
    """Grows by one each time that LLVM compiles something, starting with an empty cache."""
    monkeypatch.setenv("RULESRUN_CACHE", str(tmp_path / "cache"))
    texts, translate = [], jit._translate
    monkeypatch.setattr(
        jit, "_translate", lambda text, level: texts.append(text) or translate(text, level)
    )
    return texts


def stored(number):
    """Compiles a function that stores the number, and calls it directly."""
    module = Module()
    (result := module.heap(1)).store(module.code, 0, number)
    module.code.end("ret void")
    executable = jit.Executable(module)
    heap = ctypes.create_string_buffer(executable.heap_bytes)
    ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(executable.address)(heap, None)
    return result.within(memoryview(heap).cast("B"))[0]


def test_the_same_text_is_compiled_once(compiles):
    assert [stored(5), stored(6), stored(5)] == [5, 6, 5]
    assert len(compiles) == 2


def test_another_processor_or_version_compiles_again(compiles, monkeypatch):
    stored(5)
    monkeypatch.setattr(jit, "_translator", lambda: "another")
    assert (stored(5), len(compiles)) == (5, 2)


def test_damaged_code_is_never_run(compiles, tmp_path):
    stored(0x1234567)
    (entry,) = (tmp_path / "cache").glob("code-*")
    data = entry.read_bytes()
    entry.write_bytes(changed := data.replace(b"\x67\x45\x23\x01", b"\x66\x45\x23\x01"))
    assert stored(0x1234567) == 0x1234567
    assert len(compiles) == 1 + (changed != data)
