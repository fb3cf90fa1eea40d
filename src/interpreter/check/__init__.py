"""Resolves names and checks types: a merged document goes in, a typed `Checked` tree comes out.

Each expression becomes an IR expression as it is checked, and definitions, steps and actions are
written out where they are used, so their arguments need no declared types. Checking goes on after a
mistake, and stays silent about whatever depends on it.
"""

from interpreter.check import operands  # noqa: F401  (it registers its forms)
from interpreter.check.game import Request, check
from interpreter.check.tree import Checked

__all__ = ["Checked", "Request", "check"]
