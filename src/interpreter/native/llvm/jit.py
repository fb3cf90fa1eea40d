"""Turns LLVM text into machine code, and runs it so that Ctrl-C still works."""

from __future__ import annotations

import ctypes
import functools
import mmap
import threading
import weakref
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import llvmlite  # type: ignore[import-untyped]
import llvmlite.binding as llvm  # type: ignore[import-untyped]

from interpreter import cache
from interpreter.native.llvm import templates
from interpreter.native.llvm.module import Module

# LLVM's optimisers take quadratic time, so a big program is only tidied, and a huge one translated.
OPTIMISED_LINES, TIDIED_LINES = 28_000, 40_000
POLL_SECONDS = 0.05
_COMPILING = threading.Lock()
_STARTING = threading.Lock()  # the size of new stacks is a setting of the whole process


@functools.cache
def _host() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        return "", ""


def can_deposit() -> bool:
    """Whether there is a quick `pdep`. AMD's is slow before Zen 3."""
    name, features = _host()
    return "+bmi2" in features and not name.startswith(("znver1", "znver2", "bdver"))


def _machine(level: int) -> llvm.TargetMachine:
    name, features = _host()
    return llvm.Target.from_default_triple().create_target_machine(name, features, level, jit=True)


def _optimise(parsed: llvm.ModuleRef, machine: llvm.TargetMachine, fully: bool) -> None:
    options = llvm.create_pipeline_tuning_options(2)
    options.loop_unrolling = False  # `loops` has unrolled what repays it
    builder = llvm.create_pass_builder(machine, options)
    passes = builder.getModulePassManager() if fully else llvm.create_new_module_pass_manager()
    if not fully:
        passes.add_always_inliner_pass()
        passes.add_sroa_pass()
        passes.add_aggressive_dce_pass()
        passes.add_simplify_cfg_pass()
    passes.run(parsed, builder)
    # llvmlite's `close` frees nothing here, as the wrong base class comes first. The passes hold
    # megabytes of working memory.
    llvm.NewPassManager._dispose(passes)
    passes.detach()


def _translate(text: str, level: int) -> bytes:
    """An object file."""
    with (
        _COMPILING,
        _machine(level) as machine,
        llvm.create_context() as context,
        llvm.parse_assembly(text, context) as parsed,
    ):
        parsed.triple, parsed.data_layout = machine.triple, str(machine.target_data)
        parsed.verify()
        if level:
            _optimise(parsed, machine, fully=level == 2)
        return bytes(machine.emit_object(parsed))


@functools.cache
def translator() -> object:
    """All that decides the machine code, besides the text."""
    versions = llvmlite.__version__, llvm.llvm_version_info, Path(__file__).read_bytes()
    return versions, llvm.get_default_triple(), _host()


def _object_file(module: Module, text: str) -> bytes:
    """Of the module's own text, or of a template that stands for it."""
    lines = module.code.length
    level = 2 if lines <= OPTIMISED_LINES else 1 if lines <= TIDIED_LINES else 0

    def make() -> bytes:
        code = _translate(text, level)
        # glibc would keep LLVM's working memory, and once more for each thread that compiles.
        with suppress(AttributeError, OSError, TypeError):
            ctypes.CDLL(None).malloc_trim(0)
        return code

    return cache.fetch("code", (translator(), level, text), make)


class _Template:
    """Compiled by the first of its modules to be run, even where nothing can be cached."""

    def __init__(self, text: str) -> None:
        self._text, self._code, self._lock = text, b"", threading.Lock()

    def object_file(self, module: Module) -> bytes:
        """Empty if LLVM refuses it."""
        with self._lock, suppress(RuntimeError):
            if text := self._text:
                self._text = ""
                self._code = _object_file(module, text)
        return self._code


class Share(NamedTuple):
    """A module's part in a compile that it has in common with others."""

    template: _Template
    constants: str


def shares(modules: Sequence[Module]) -> dict[int, Share]:
    """By its number, for each module that differs from another in nothing but numbers."""
    found: dict[int, Share] = {}
    for family in templates.families([module.text() for module in modules]):
        if len(family.constants) > 1:
            template = _Template(family.template)
            found |= {number: Share(template, own) for number, own in family.constants.items()}
    return found


class Executable:
    """A module as machine code, which comes from the user's cache if it was ever compiled before.

    `address` is that of `void run(void *heap, int64_t *stop)`, for as long as this object lives.
    Whoever calls it directly provides `heap_bytes` of zeroes, and a stack of up to `stack_bytes`.
    """

    def __init__(self, module: Module, share: Share | None = None) -> None:
        if share and (code := share.template.object_file(module)):
            constants = share.constants
        else:
            code, constants = _object_file(module, module.text()), ""
        # At worst every register is spilt to a place of its own.
        stack_bytes = (2 + 16 * module.code.names // 2**20) * 2**20
        self.__setstate__((code, constants, module.heap_bytes, stack_bytes))

    def __getstate__(self) -> tuple[bytes, str, int, int]:
        return self._state

    def __setstate__(self, state: tuple[bytes, str, int, int]) -> None:
        code, constants, self.heap_bytes, self.stack_bytes = self._state = state
        with _COMPILING:
            context = llvm.create_context()
            linked = llvm.parse_assembly(constants, context)
            engine = llvm.create_mcjit_compiler(linked, _machine(0))
            # The collector would free these two in any order, and the context has to go last.
            # At the exit they stay, since a daemon thread may still be running the code.
            weakref.finalize(self, lambda: (engine.close(), context.close())).atexit = False
            engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            engine.finalize_object()
            self.address: int = engine.get_function_address("run")
        self._run = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(self.address)

    def heap(self, more: int = 0) -> memoryview:
        """Zeroes, which take up memory only once they are touched."""
        try:
            return memoryview(mmap.mmap(-1, self.heap_bytes + more, access=mmap.ACCESS_COPY))
        except (OSError, OverflowError) as refusal:
            raise MemoryError from refusal

    def run(self, heap: memoryview, cancel: threading.Event | None = None) -> None:
        """Runs on a thread with a stack to fit, while this one stays free to take signals.

        Raises `CancelledError` soon after `cancel` is set.
        """
        stop, done = ctypes.c_int64(0), threading.Event()

        def work() -> None:
            try:
                self._run(ctypes.byref(ctypes.c_char.from_buffer(heap)), ctypes.byref(stop))
            finally:
                done.set()

        try:
            with _STARTING:
                usual = threading.stack_size(self.stack_bytes)
                try:
                    threading.Thread(target=work).start()
                finally:
                    threading.stack_size(usual)
            while not done.wait(POLL_SECONDS):
                if cancel and cancel.is_set():
                    raise CancelledError
        finally:
            stop.value = 1
