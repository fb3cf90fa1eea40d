"""LLVM without the rules: text goes in, and running machine code comes out.

`code`, `masks` and `streams` write text into a `module`. `jit` compiles and runs it, `templates`
and `kept` spare it that, and `desks` calls it often. `kernels` and `structs` compile a part of
Python.
"""
