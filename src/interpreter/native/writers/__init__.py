"""A program's IR goes in, and the LLVM text of its flow comes out, for a driver to build on.

`flow` is the door, and `emitter` what all share. `docs/native.md` says which file does what.
"""
