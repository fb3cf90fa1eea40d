"""The former names of `evaluator`."""

from interpreter.program.evaluator import Evaluator, Memory, fail

__all__ = ["Meaning", "Memory", "fail"]
Meaning = Evaluator
